package io.meridian.benchmarks.pipeline;

import io.meridian.cli.local.EmbeddedBroker;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.TopicAdmin;
import io.meridian.connectors.kafka.TopicRole;
import io.meridian.connectors.kafka.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** A real broker with a samples topic for each load, in a folder that goes when it is closed. */
final class Testbed implements AutoCloseable {
    static final int PARTITIONS = 4;

    /** In the names of the threads that send a load or read its estimates, and so are no part of the job. */
    static final String CLIENT = "benchmark-client";

    private final Path folder = Files.createTempDirectory("meridian-benchmark-");
    private final EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0);
    private final IdentityHashMap<Load, String> topics = new IdentityHashMap<>();
    private final Producer<String, byte[]> producer =
            new KafkaProducer<>(producerProperties(), new StringSerializer(), new ByteArraySerializer());
    private int jobs;
    private volatile @Nullable Exception loss;

    /** A full topic takes gigabytes, which Ctrl-C must not leave behind. */
    Testbed() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteDirectoryQuietly(folder.toFile())));
    }

    /** Throws if an earlier record was lost, for which a job would wait in vain. */
    void send(Load load, int record) {
        requireNoLoss();
        var unused = producer.send(
                new ProducerRecord<>(topic(load), load.model(record), load.value(record)),
                (sent, failure) -> loss = failure == null ? loss : failure);
    }

    private void requireNoLoss() {
        if (loss != null) {
            throw new IllegalStateException("a record of the load did not reach the broker", loss);
        }
    }

    /** Sends the load, unless its topic is there already. */
    void fill(Load load) throws IOException {
        if (topics.containsKey(load)) {
            return;
        }
        createTopics(load, "none");
        for (int i = 0; i < load.records(); i++) {
            send(load, i);
        }
        producer.flush();
        requireNoLoss();
    }

    /** Starts a job with no state, which reads the samples from the first and has an estimates topic of its own. */
    RunningJob start(Contender contender, Load load) throws Exception {
        String name = "job-" + ++jobs;
        return new RunningJob(contender, createTopics(load, name), Files.createDirectory(folder.resolve(name)));
    }

    @Override
    public void close() throws IOException {
        producer.close();
        broker.close();
        FileUtils.deleteDirectory(folder.toFile());
    }

    private String topic(Load load) {
        return topics.computeIfAbsent(load, unused -> "samples-" + topics.size());
    }

    private Properties producerProperties() {
        Properties properties = KafkaSettings.DEFAULT
                .withBootstrapServers(broker.bootstrapServers())
                .producerProperties();
        properties.setProperty("client.id", CLIENT);
        // A partition that has just been made may refuse the first request and take the second. The first is then lost.
        properties.setProperty("max.in.flight.requests.per.connection", "1");
        return properties;
    }

    private KafkaSettings createTopics(Load load, String estimates) throws IOException {
        Topics names = Topics.DEFAULT.with(TopicRole.SAMPLES, topic(load)).with(TopicRole.ESTIMATES, estimates);
        KafkaSettings settings = new KafkaSettings(
                broker.bootstrapServers(), estimates, names, PARTITIONS, KafkaSettings.DEFAULT.delivery(), Map.of());
        try (TopicAdmin admin = new TopicAdmin(settings)) {
            admin.createMissing();
        }
        return settings;
    }
}
