package io.meridian.benchmarks.scale;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.meridian.benchmarks.scale.JobProcess.Scrape;
import io.meridian.cli.local.EmbeddedBroker;
import io.meridian.connectors.codec.SampleEncoder;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.TopicAdmin;
import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Origin;
import io.meridian.geometry.linalg.Vectors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** {@code bin/benchmark scale}: prints one JSON object of figures for each number of models. */
public final class ScaleBenchmark {
    private static final List<Integer> SIZES = List.of(100_000, 1_000_000);
    private static final int DIM = 16;
    private static final int SAMPLES_PER_RECORD = 4;

    private final Map<String, Number> figures = new LinkedHashMap<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private final int models;
    private final Path folder;
    private final KafkaSettings kafka;
    private long sent;

    private ScaleBenchmark(int models, Path folder, KafkaSettings kafka) {
        this.models = models;
        this.folder = folder;
        this.kafka = kafka;
    }

    public static void run() throws Exception {
        for (int models : SIZES) {
            Path folder = Files.createTempDirectory("meridian-benchmark-");
            // A million models take gigabytes, which Ctrl-C must not leave behind.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteDirectoryQuietly(folder.toFile())));
            try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0)) {
                KafkaSettings kafka = KafkaSettings.DEFAULT.withBootstrapServers(broker.bootstrapServers());
                try (TopicAdmin admin = new TopicAdmin(kafka)) {
                    admin.createMissing();
                }
                ScaleBenchmark benchmark = new ScaleBenchmark(models, folder, kafka);
                benchmark.learn();
                benchmark.recover();
                System.out.println(new ObjectMapper().writeValueAsString(benchmark.figures));
            }
        }
    }

    /** Every model learns, then one in a hundred again; then the job is killed. */
    private void learn() throws Exception {
        figures.put("models", models);
        sendToEvery(1);
        try (JobProcess job = start()) {
            long start = System.nanoTime();
            List<Scrape> loading = checkpointsUntilAllIsStored(job);
            figures.put("load_s", secondsSince(start));
            figures.put("longest_checkpoint_under_load_ms", most(loading, "lastCheckpointDuration"));
            Scrape loaded = loading.get(loading.size() - 1);
            figures.put("state_bytes_per_model", Math.round(loaded.sum("lastCheckpointFullSize") / models));
            sendToEvery(100);
            List<Scrape> touched = checkpointsUntilAllIsStored(job);
            figures.put("checkpoint_of_1_percent_ms", most(touched, "lastCheckpointDuration"));
            figures.put("checkpoint_of_1_percent_bytes", most(touched, "lastCheckpointSize"));
        }
    }

    /** From the start of the JVM until every model is restored and published again; then a clean stop. */
    private void recover() throws Exception {
        long start = System.nanoTime();
        try (JobProcess job = start()) {
            figures.put("recovery_s", secondsSince(start));
            Scrape recovered = job.scrape();
            if (Math.round(recovered.sum("meridian_models")) != models || recovered.sum("meridian_samples") > 0) {
                throw new IllegalStateException("the checkpoint did not hold every model and sample");
            }
            long stop = System.nanoTime();
            job.stop();
            figures.put("stop_with_savepoint_s", secondsSince(stop));
        }
        try (Stream<Path> files = Files.walk(folder.resolve("data"))) {
            long bytes = files.filter(
                            file -> Files.isRegularFile(file) && file.toString().contains("savepoint-"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
            figures.put("savepoint_bytes_per_model", bytes / models);
        }
    }

    private JobProcess start() throws Exception {
        JobProcess job = new JobProcess(folder, kafka.servers(), DIM);
        try {
            job.awaitReady();
            return job;
        } catch (Exception e) {
            job.close();
            throw e;
        }
    }

    /** Of two checkpoints that end after the last sample was learnt, the second began after it. */
    private List<Scrape> checkpointsUntilAllIsStored(JobProcess job) throws Exception {
        List<Scrape> checkpoints = new ArrayList<>(List.of(job.scrape()));
        job.await(() -> {
            Scrape now = job.scrape();
            if (completed(now) > completed(checkpoints.get(checkpoints.size() - 1))) {
                checkpoints.add(now);
            }
            return checkpoints.stream()
                            .filter(each -> Math.round(each.sum("meridian_samples")) == sent)
                            .count()
                    >= 2;
        });
        return checkpoints.subList(1, checkpoints.size());
    }

    /** A record that gets lost stalls the wait for the count of samples. */
    private void sendToEvery(int stride) {
        try (var producer =
                new KafkaProducer<>(kafka.producerProperties(), new StringSerializer(), new ByteArraySerializer())) {
            for (int model = 0; model < models; model += stride) {
                var unused = producer.send(new ProducerRecord<>(kafka.topics().samples(), "model-" + model, record()));
                sent += SAMPLES_PER_RECORD;
            }
        }
    }

    /** No two are alike, or RocksDB's compression would flatter the size. */
    private byte[] record() {
        double[] values = new double[SAMPLES_PER_RECORD * DIM];
        for (int sample = 0; sample < SAMPLES_PER_RECORD; sample++) {
            double[] x = random.doubles(DIM, 1, 2).toArray();
            Vectors.scale(1 / Vectors.norm(x), x, values, sample * DIM);
        }
        return SampleEncoder.encode(
                new Batch("", SAMPLES_PER_RECORD, Batch.FLAT, values, Annotations.NONE, Origin.file("", 0)));
    }

    private static double completed(Scrape scrape) {
        return scrape.sum("numberOfCompletedCheckpoints");
    }

    private static long most(List<Scrape> scrapes, String metric) {
        return Math.round(
                scrapes.stream().mapToDouble(scrape -> scrape.sum(metric)).max().orElseThrow());
    }

    private static double secondsSince(long nanos) {
        return Math.round((System.nanoTime() - nanos) / 1e8) / 10.0;
    }
}
