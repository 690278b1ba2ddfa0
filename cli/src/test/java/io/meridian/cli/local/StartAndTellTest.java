package io.meridian.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.meridian.cli.Call;
import io.meridian.job.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code start-from} and the patterns of {@code tell}, on a real broker and a real mini-cluster. Every sample is 10. */
@Timeout(240)
class StartAndTellTest {
    @TempDir
    Path folder;

    @Test
    void onlyNewModelsGetTheFileAndPatternsReachTheKnownOnes() throws Exception {
        Path starts = Files.writeString(folder.resolve("starts.jsonl"), """
                {"point": [0], "n": 1000}
                {"model": "pump-1", "point": [20], "n": 1}
                """);
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0)) {
            Path file = Files.writeString(folder.resolve("meridian.yaml"), """
                    kafka: {bootstrap-servers: '%s'}
                    flink: {parallelism.default: 1}
                    models:
                      - {match: 'big', task: mean, manifold: euclidean, dim: 1, parallel: true, start-from: starts.jsonl, init-weight: 4}
                      - {task: mean, manifold: euclidean, dim: 1, start-from: starts.jsonl, init-weight: 4}
                    """.formatted(broker.bootstrapServers()));
            Config config = Config.load(file);
            Client client = new Client(config.kafka());
            try (LocalRun run = new LocalRun()) {
                run.start(config.withStarts(notice -> {}), folder.resolve("data"), 0);
                Files.delete(starts);
                send(file, "pump-1", "pump-2", "fan-1", "fan-*", "big");
                assertMean(client, "pump-1", 2, 15);
                for (String model : new String[] {"pump-2", "fan-1", "fan-*", "big"}) {
                    assertMean(client, model, 1, 2);
                }
                assertThat(Call.of("tell freeze pump-* --config", file).err())
                        .hasLineCount(1)
                        .contains("to 2 models");
                assertThat(Call.of("tell freeze fan-* --config", file).err()).contains("very name", "to 1 model");
                assertThat(Call.of("tell drop fna-1 --config", file).err()).contains("'fna-1' has no model yet");
                Call none = Call.of("tell reset fan-1 valve-? --config", file);
                assertThat(none.exitCode()).isEqualTo(1);
                assertThat(none.err()).contains("no model matches 'valve-?'", "nothing was sent");
            }
            Files.writeString(starts, "{\"point\": [5], \"n\": 1000}");
            try (LocalRun run = new LocalRun()) {
                run.start(config, folder.resolve("data"), 0);
                send(file, "pump-1", "pump-2", "fan-1", "pump-3", "big");
                assertMean(client, "pump-1", 3, 15);
                assertMean(client, "pump-2", 2, 2);
                assertMean(client, "fan-1", 2, 20 / 6.0);
                assertMean(client, "big", 2, 20 / 6.0);
                assertMean(client, "pump-3", 1, 6);
            }
        }
    }

    private void send(Path config, String... models) throws IOException {
        StringBuilder rows = new StringBuilder();
        for (String model : models) {
            rows.append("{\"model\": \"%s\", \"x\": [10]}\n".formatted(model));
        }
        Call call = Call.of(
                "send --config", config, Files.writeString(Files.createTempFile(folder, "rows", ".jsonl"), rows));
        assertThat(call.exitCode()).as(call.err()).isZero();
    }

    private static void assertMean(Client client, String model, int count, double mean) throws IOException {
        assertThat(client.estimate(model, count).at("/point/0").asDouble())
                .as(model)
                .isCloseTo(mean, within(1e-9));
    }
}
