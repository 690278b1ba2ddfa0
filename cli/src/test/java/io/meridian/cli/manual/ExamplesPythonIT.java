package io.meridian.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.cli.local.Client;
import io.meridian.cli.local.LocalRun;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.job.config.Config;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Python examples against a real run. Each runs twice, as a user's second try meets the models of the first. */
@Timeout(180)
class ExamplesPythonIT {
    private static final Path EXAMPLES = Path.of("../examples/python");
    private static final LocalRun RUN = new LocalRun();

    private static Shell shell;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        String config = Files.readString(EXAMPLES.resolve("meridian.yaml")) + "kafka: {partitions: 7}\n";
        KafkaSettings kafka = RUN.startTemporary(Config.load(Files.writeString(folder.resolve("m.yaml"), config)))
                .kafka();
        shell = new Shell(EXAMPLES, Map.of("KAFKA_SERVERS", kafka.servers(), "PYTHONDONTWRITEBYTECODE", "1"));
    }

    @AfterAll
    static void stop() {
        RUN.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "covariances.py; standard deviations: [1. 2. 3.]",
                "subspace.py; cosines with the batch components: [1. 1.]",
                // 2 − √2.
                "oracle.py; minimum: 0.59, least eigenvalue: 0.59"
            })
    void printsTheRightAnswer(String example, String answer) throws Exception {
        assertThat(shell.run("python3 " + example + "; python3 " + example).lines())
                .containsExactly(answer, answer);
    }

    @Test
    void pythonAndJavaPutAModelOnTheSamePartition() throws Exception {
        Client java = new Client(
                KafkaSettings.DEFAULT.withBootstrapServers(shell.environment().get("KAFKA_SERVERS")));
        List<String> models = List.of("cov-a", "cov-b", "cov-c", "cov-d");
        java.send(models.stream()
                .map(model -> Map.entry(model, "{\"x\": [1, 0, 0, 0, 1, 0, 0, 0, 1]}"))
                .toList());
        shell.run("""
                python3 -c 'import client, numpy
                for c in "abcd": client.Meridian().send("cov-" + c, client.as_binary([numpy.eye(3)]))'
                """);
        for (String model : models) {
            assertThat(java.estimate(model, 2).has("warning")).isFalse();
        }
    }
}
