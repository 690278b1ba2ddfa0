package io.meridian.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.cli.Meridian;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.job.config.Config;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's process and the job in a closed loop, through a real broker. */
class OracleLoopClusterIT {
    private static final double GAMMA = 0.25;

    @TempDir
    Path folder;

    @Test
    void theLoopGoesOnAcrossARestartInTheMiddleOfAnIteration() throws Exception {
        Config config = Config.load(
                Files.writeString(
                        folder.resolve("meridian.yaml"),
                        "models: [{task: oracle, manifold: euclidean, dim: 1, method: extragradient, step: 'constant:0.25', init: [8]}]"));
        try (LocalRun run = new LocalRun()) {
            KafkaSettings kafka = run.start(config, folder.resolve("data"), 0).kafka();
            assertThat(Meridian.commandLine().execute("tell", "reset", "root", "--bootstrap-servers", kafka.servers()))
                    .isZero();
            answer(new Client(kafka), 1, 5);
        }
        try (LocalRun run = new LocalRun()) {
            Client client =
                    new Client(run.start(config, folder.resolve("data"), 0).kafka());
            // A process that restarts too may well answer its last query again.
            answer(client, 5, 10);

            double expected = 8 * Math.pow(1 - GAMMA + GAMMA * GAMMA, 5);
            assertThat(client.estimate("root", 10).get("point").get(0).asDouble())
                    .isCloseTo(expected, within(1e-12));
            assertThat(client.readUntil(client.kafka().topics().rejects(), reject -> true)
                            .get(0)
                            .get("kind")
                            .asText())
                    .isEqualTo("stale");
        }
    }

    /** With the field V(x) = −x. */
    private static void answer(Client client, int first, int last) throws Exception {
        for (int id = first; id <= last; id++) {
            JsonNode estimate = client.estimate("root", id - 1);
            String answer = "{\"x\": [%s], \"query_id\": %s}"
                    .formatted(-estimate.get("query").get(0).asDouble(), estimate.get("query_id"));
            client.send(List.of(Map.entry("root", answer)));
        }
    }
}
