package io.meridian.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.cli.Call;
import io.meridian.cli.SampleRows;
import io.meridian.job.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A parallel model from {@code send --spread} to its estimate, on a real broker and a real mini-cluster. */
@Timeout(240)
class ParallelRunTest {
    private static final int ROWS = 100_000;

    @TempDir
    Path folder;

    @Test
    void spreadSamplesCountOnceAndTheModelOutlivesItsParts() throws Exception {
        Path rows = Files.writeString(
                folder.resolve("rows.csv"),
                IntStream.rangeClosed(1, ROWS)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining("\n", "x\n", "\n")));
        Path reset = Files.writeString(folder.resolve("reset.jsonl"), "{\"command\": \"reset\"}\n");
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0)) {
            Path file = configure(broker, true);
            Client client = new Client(Config.load(file).kafka());
            try (LocalRun run = new LocalRun()) {
                run.start(Config.load(file), folder.resolve("data"), 0);
                assertThat(Call.of("send --spread --model m --config", file, rows)
                                .exitCode())
                        .isZero();
                assertMean(client.estimate("m", ROWS), ROWS);
                for (int partition = 0; partition < 2; partition++) {
                    assertThat(SampleRows.in(
                                    client.kafka(), List.of(new TopicPartition("meridian.samples", partition))))
                            .hasSizeGreaterThan(ROWS / 4);
                }
                assertThat(Call.of("send --spread --model m --config", file, reset)
                                .err())
                        .contains("no fixed place", "tell");
            }
            try (LocalRun run = new LocalRun()) {
                run.start(Config.load(configure(broker, false)), folder.resolve("data"), 0);
                assertThat(Call.of("send --spread --model m --config", file, rows)
                                .exitCode())
                        .isZero();
                assertMean(client.estimate("m", 2 * ROWS), 2 * ROWS);
            }
        }
    }

    private Path configure(EmbeddedBroker broker, boolean parallel) throws IOException {
        return Files.writeString(folder.resolve("meridian.yaml"), """
                kafka: {bootstrap-servers: '%s', partitions: 2}
                flink: {parallelism.default: 2}
                models: [{task: mean, manifold: euclidean, dim: 1, parallel: %s}]
                """.formatted(broker.bootstrapServers(), parallel));
    }

    private static void assertMean(JsonNode estimate, int count) {
        assertThat(estimate.get("n").asInt()).isEqualTo(count);
        assertThat(estimate.at("/point/0").asDouble()).isCloseTo((ROWS + 1) / 2.0, within(1e-6));
        assertThat(estimate.path("warning").asText()).doesNotContain("partitions");
    }
}
