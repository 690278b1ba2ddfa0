package io.meridian.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.cli.Call;
import io.meridian.job.config.Config;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code tell recenter} on a real broker and a real mini-cluster. */
@Timeout(240)
class SessionsClusterIT {
    @TempDir
    Path folder;

    /** The variances 1 and 4 become 1e6 and 4e6, and the job restarts between the command and the new session. */
    @Test
    void aNewSessionIsWhitenedByItsOwnMeanAfterARestart() throws Exception {
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0)) {
            Path file = Files.writeString(folder.resolve("meridian.yaml"), """
                    kafka: {bootstrap-servers: '%s', partitions: 1}
                    models: [{task: classify, manifold: spd, dim: 1, recenter: true, features: true}]
                    """.formatted(broker.bootstrapServers()));
            Client client = new Client(Config.load(file).kafka());
            try (LocalRun run = new LocalRun()) {
                run.start(Config.load(file), folder.resolve("data"), 0);
                client.send(pairs("{\"xs\": [[1], [4]], \"label\": [\"low\", \"high\"]}"));
                assertThat(Call.of("tell recenter m --config", file).exitCode()).isZero();
                client.readUntil(client.kafka().topics().estimates(), estimate -> estimate.has("previous_mean"));
            }
            try (LocalRun run = new LocalRun()) {
                run.start(Config.load(file), folder.resolve("data"), 0);
                client.send(pairs("{\"xs\": [[1e6], [4e6]]}"));
                List<JsonNode> scores = client.readUntil(
                        client.kafka().topics().scores(),
                        score -> score.get("n").asInt() == 200);
                JsonNode last = scores.get(scores.size() - 1);
                assertThat(scores.subList(scores.size() - 2, scores.size()))
                        .extracting(score -> score.get("predicted").asText())
                        .containsExactly("low", "high");
                assertThat(last.at("/coordinates/0").asDouble()).isCloseTo(Math.log(2), within(0.02));
            }
        }
    }

    private static List<Map.Entry<String, String>> pairs(String record) {
        return Collections.nCopies(50, Map.entry("m", record));
    }
}
