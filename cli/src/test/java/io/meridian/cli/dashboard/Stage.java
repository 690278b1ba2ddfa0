package io.meridian.cli.dashboard;

import io.meridian.cli.local.EmbeddedBroker;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.TopicAdmin;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** A dashboard on a real broker, whose output topics the test writes itself. */
final class Stage implements AutoCloseable {
    final KafkaSettings kafka;
    final Dashboard dashboard = Dashboard.bind(0);
    final URI address;
    private final Path folder;
    private @Nullable EmbeddedBroker broker;

    Stage(Path folder) throws IOException {
        this.folder = folder;
        broker = EmbeddedBroker.start(folder.resolve("first"), 0);
        kafka = KafkaSettings.DEFAULT.withBootstrapServers(broker.bootstrapServers());
        createTopics();
        address = URI.create(dashboard.serve(kafka, Truth.UNKNOWN));
    }

    private void createTopics() throws IOException {
        try (TopicAdmin admin = new TopicAdmin(kafka)) {
            admin.createMissing();
        }
    }

    /** Each pair is a model and its estimate. */
    void publish(Stream<Map.Entry<String, String>> estimates) {
        try (var producer =
                new KafkaProducer<>(kafka.producerProperties(), new StringSerializer(), new StringSerializer())) {
            estimates.forEach(estimate -> {
                var unused = producer.send(
                        new ProducerRecord<>(kafka.topics().estimates(), estimate.getKey(), estimate.getValue()));
            });
        }
    }

    void stopBroker() {
        if (broker != null) {
            broker.close();
            broker = null;
        }
    }

    /** On the same port, with empty topics. */
    void startAnotherBroker() throws IOException {
        broker = EmbeddedBroker.start(
                folder.resolve("second"), URI.create("//" + kafka.servers()).getPort());
        createTopics();
    }

    @Override
    public void close() {
        dashboard.close();
        stopBroker();
    }
}
