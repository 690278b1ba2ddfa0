package io.meridian.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.cli.Meridian;
import io.meridian.cli.local.EmbeddedBroker;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.TopicAdmin;
import io.meridian.job.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.ejml.data.DGrowArray;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;
import org.ejml.dense.row.SingularOps_DDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Parallel models are killed under load and rescaled, and must end as the batch answers of all that was sent. */
@Timeout(600)
class ParallelClusterIT {
    private static final List<String> MODELS = List.of("mean", "pca");
    private static final List<String> TOPICS = List.of("first", "second");
    private static final double[] DEVIATIONS = {5, 3, 0.5, 0.3, 0.2};
    private static final int DIM = DEVIATIONS.length;
    private static final int RANK = 2;

    private final Random random = new Random(1);
    private final DMatrixRMaj sum = new DMatrixRMaj(DIM, 1);
    private final DMatrixRMaj sumOfSquares = new DMatrixRMaj(DIM, DIM);
    private int count;

    @TempDir
    Path folder;

    @Test
    void eachSampleCountsOnceThroughKillsAndRescales() throws Exception {
        // The processes look here for Flink's own options.
        Files.writeString(folder.resolve("config.yaml"), "rest.bind-address: 127.0.0.1");
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0);
                Jvms jvms = new Jvms(folder)) {
            KafkaSettings kafka = Config.load(configure(broker, 1)).kafka();
            try (TopicAdmin topics = new TopicAdmin(kafka)) {
                topics.createMissing();
            }
            try (Admin admin = Admin.create(kafka.adminProperties());
                    Reader reader = new Reader(kafka, "read_uncommitted")) {
                int partitions = 2;
                for (int parallelism : List.of(2, 3)) {
                    Process job = start(jvms, broker, parallelism);
                    long before = (long) count * MODELS.size();
                    // First until a checkpoint has new samples, and then until the estimates are ahead of it.
                    try (var producer = producer(kafka)) {
                        while (checkpointed(admin, kafka) <= before) {
                            send(producer, partitions);
                            poll(reader, job);
                        }
                        int atCheckpoint = count;
                        while (least(reader) <= atCheckpoint) {
                            send(producer, partitions);
                            poll(reader, job);
                        }
                    }
                    jvms.kill("job-" + parallelism);
                    admin.createPartitions(Map.of(
                                    "first", NewPartitions.increaseTo(++partitions),
                                    "second", NewPartitions.increaseTo(partitions)))
                            .all()
                            .get();
                }
                try (var producer = producer(kafka)) {
                    send(producer, partitions);
                }
                Process job = start(jvms, broker, 1);
                while (checkpointed(admin, kafka) < (long) count * MODELS.size() || least(reader) < count) {
                    poll(reader, job);
                }
                reader.readToEnd();
                assertThat(reader.rejects).isEmpty();
                assertBatchAnswers(reader.estimates.get("mean"), reader.estimates.get("pca"));
            }
        }
    }

    private void assertBatchAnswers(JsonNode mean, JsonNode pca) {
        assertThat(mean.get("n").asInt()).isEqualTo(count);
        assertThat(pca.get("n").asInt()).isEqualTo(count);
        DMatrixRMaj covariance = new DMatrixRMaj(DIM, DIM);
        DMatrixRMaj basis = new DMatrixRMaj(DIM, RANK);
        for (int i = 0; i < DIM; i++) {
            assertThat(mean.at("/point/" + i).asDouble()).isCloseTo(sum.get(i) / count, within(1e-9));
            for (int j = 0; j < RANK; j++) {
                basis.set(i, j, pca.at("/point/" + i + "/" + j).asDouble());
            }
        }
        CommonOps_DDRM.multTransB(-1.0 / count, sum, sum, covariance);
        CommonOps_DDRM.addEquals(covariance, sumOfSquares);
        DMatrixRMaj axes = new DMatrixRMaj(DIM, DIM);
        SingularOps_DDRM.svd(covariance, axes, new DGrowArray(), new DMatrixRMaj(DIM, DIM));
        DMatrixRMaj lesserAxes = CommonOps_DDRM.extract(axes, 0, DIM, RANK, DIM);
        assertThat(NormOps_DDRM.normF(basis)).isCloseTo(Math.sqrt(RANK), within(1e-9));
        assertThat(NormOps_DDRM.normF(CommonOps_DDRM.multTransA(lesserAxes, basis, null)))
                .isLessThan(1e-3);
    }

    /** The partitions differ in their means, so that no part alone has the answer. */
    private void send(KafkaProducer<String, String> producer, int partitions) {
        for (int i = 0; i < 100; i++) {
            int partition = random.nextInt(partitions);
            double[] row = new double[DIM];
            Arrays.setAll(row, j -> DEVIATIONS[j] * random.nextGaussian() + (j % 2 == 0 ? 0 : partition));
            String topic = TOPICS.get(random.nextInt(TOPICS.size()));
            for (String model : MODELS) {
                var unused = producer.send(
                        new ProducerRecord<>(topic, partition, model, "{\"x\":" + Arrays.toString(row) + "}"));
            }
            DMatrixRMaj x = new DMatrixRMaj(row);
            CommonOps_DDRM.addEquals(sum, x);
            CommonOps_DDRM.multAddTransB(x, x, sumOfSquares);
            count++;
        }
        producer.flush();
    }

    private static KafkaProducer<String, String> producer(KafkaSettings kafka) {
        return new KafkaProducer<>(kafka.producerProperties(), new StringSerializer(), new StringSerializer());
    }

    private static void poll(Reader reader, Process job) throws IOException {
        assertThat(job.isAlive()).as("the job runs; see %s", Jvms.LOGS).isTrue();
        reader.poll();
    }

    private static int least(Reader reader) {
        return MODELS.stream()
                .map(reader.estimates::get)
                .mapToInt(estimate -> estimate == null ? 0 : estimate.get("n").asInt())
                .min()
                .orElseThrow();
    }

    /** The job commits its offsets when a checkpoint is complete. */
    private static long checkpointed(Admin admin, KafkaSettings kafka) throws Exception {
        return admin.listConsumerGroupOffsets(kafka.group()).partitionsToOffsetAndMetadata().get().values().stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    private Process start(Jvms jvms, EmbeddedBroker broker, int parallelism) throws IOException {
        String config = configure(broker, parallelism).toString();
        return jvms.start(
                "job-" + parallelism,
                System.getProperty("java.class.path"),
                Meridian.class,
                List.of(
                        "run",
                        "--config",
                        config,
                        "--data-dir",
                        folder.resolve("data").toString()));
    }

    private Path configure(EmbeddedBroker broker, int parallelism) throws IOException {
        return Files.writeString(
                folder.resolve("meridian.yaml"), """
                kafka: {bootstrap-servers: '%s', partitions: 2, topics: {samples: [first, second]}}
                flink: {parallelism.default: %d, execution.checkpointing.interval: 3 s}
                models:
                  - {match: mean, task: mean, manifold: euclidean, dim: 5, parallel: true}
                  - {match: pca, task: pca, dim: 5, rank: 2, parallel: true}
                """.formatted(broker.bootstrapServers(), parallelism));
    }
}
