package io.meridian.example;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.meridian.cli.client.Watcher;
import io.meridian.cli.local.EmbeddedBroker;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.TopicAdmin;
import io.meridian.job.config.Config;
import io.meridian.job.config.Glob;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plug-in's jar, given to the finished jars in processes that could not find it otherwise. */
class PluginIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String MODELS = """
            models:
              - {match: load, task: expectile, dim: 1, tau: 0.75, step: "constant:1"}
              - {match: gain, task: mean, manifold: positive, dim: 1}
            """;
    private static final String SAMPLES = """
            {"model": "load", "x": [8]}
            {"model": "load", "x": [2]}
            {"model": "gain", "x": [2]}
            {"model": "gain", "x": [8]}
            """;

    @TempDir
    Path folder;

    private Path jar;
    private Path config;
    private Path samples;

    @BeforeEach
    void writeFiles() throws IOException {
        jar = Files.copy(Path.of("target/example-plugin.jar"), folder.resolve("my plugin.jar"));
        config = Files.writeString(folder.resolve("meridian.yaml"), MODELS);
        samples = Files.writeString(folder.resolve("samples.jsonl"), SAMPLES);
    }

    @Test
    void listAndFitFindIt() throws Exception {
        assertThat(meridian("", "list").exits(0)).doesNotContain("expectile", "  positive ");
        assertThat(meridian(jar, "list").exits(0)).contains("  expectile ", "  positive ");
        assertThat(meridian(jar, "fit", "--help").exits(0)).contains("--tau");
        assertLearnt(estimates(meridian(jar, "fit", "--config", config, samples).exits(0)));
    }

    @Test
    void aPluginThatCannotLoadIsRefusedInOneLine() throws Exception {
        assertRefused(folder.resolve("absent.jar"), "cannot read");
        assertRefused(samples, "no jar has META-INF/services");
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve("io.meridian.geometry.Plugin"), "org.example.Absent");
        assertRefused(folder, "org.example.Absent not found");
    }

    @Test
    void runFindsIt() throws Exception {
        try (EmbeddedBroker broker = startBroker("");
                Jvm job = meridian(jar, "run", "--config", config, "--data-dir", folder.resolve("data"))) {
            assertLearnt(learnThrough(job));
        }
    }

    /** Flink's own command line, which gives the job's jar and the plug-in a class loader apart from Flink's. */
    @Test
    void aClusterFindsItOnTheUserClassPath() throws Exception {
        Files.writeString(folder.resolve("config.yaml"), """
                execution.target: local
                io.tmp.dirs: %s
                jobmanager.bind-host: 127.0.0.1
                taskmanager.bind-host: 127.0.0.1
                rest.address: 127.0.0.1
                rest.bind-address: 127.0.0.1
                """.formatted(folder));
        Stream<?> flinkRun = Stream.of(
                // As in the env.java.opts.all that Flink ships.
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-cp",
                flinkAlone(),
                "org.apache.flink.client.cli.CliFrontend",
                "run",
                "-C",
                jar.toUri(),
                "../../job/target/meridian-job.jar",
                "--config",
                config);
        String checkpoints = "flink: {execution.checkpointing.dir: '%s'}%n"
                .formatted(folder.resolve("checkpoints").toUri());
        try (EmbeddedBroker broker = startBroker(checkpoints);
                Jvm job = Jvm.start(folder, Map.of("FLINK_CONF_DIR", folder.toString()), flinkRun)) {
            assertLearnt(learnThrough(job));
        }
    }

    /** What a cluster's lib folder stands for: nothing of Meridian or Kafka. */
    private static String flinkAlone() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> new File(entry).getName().matches("(?!.*(meridian|example|kafka)).*\\.jar"))
                .collect(joining(File.pathSeparator));
    }

    private EmbeddedBroker startBroker(String moreConfig) throws IOException {
        EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0);
        Files.writeString(
                config, MODELS + moreConfig + "kafka: {bootstrap-servers: '" + broker.bootstrapServers() + "'}");
        return broker;
    }

    private Map<String, JsonNode> learnThrough(Jvm job) throws Exception {
        KafkaSettings kafka = Config.load(config).kafka();
        try (TopicAdmin admin = new TopicAdmin(kafka)) {
            admin.createMissing();
        }
        meridian(jar, "send", "--config", config, samples).exits(0);
        Instant deadline = Instant.now().plusSeconds(90);
        Map<String, JsonNode> latest = new HashMap<>();
        try (Watcher watcher = new Watcher(kafka, kafka.topics().estimates(), new Glob("*"))) {
            for (var updates = watcher.latest(); ; updates = watcher.next()) {
                latest.putAll(
                        estimates(updates.stream().map(Watcher.Update::value).collect(joining("\n"))));
                if (latest.values().stream()
                                .mapToInt(each -> each.get("n").asInt())
                                .sum()
                        == 4) {
                    return latest;
                }
                assertThat(job.process().isAlive() && Instant.now().isBefore(deadline))
                        .as(job.output())
                        .isTrue();
            }
        }
    }

    /** From 0 the expectile goes ¾ of the way to 8, then ¼ of the way to 2. The geometric mean of 2 and 8 is 4. */
    private static void assertLearnt(Map<String, JsonNode> estimates) {
        assertThat(estimates.get("load").at("/point/0").asDouble()).isCloseTo(5, within(1e-12));
        assertThat(estimates.get("gain").at("/point/0").asDouble()).isCloseTo(4, within(1e-12));
    }

    private void assertRefused(Path plugins, String cause) throws Exception {
        assertThat(meridian(plugins, "list").exits(2)).hasLineCount(1).contains("MERIDIAN_PLUGINS", cause);
    }

    private static Map<String, JsonNode> estimates(String output) throws IOException {
        Map<String, JsonNode> byModel = new HashMap<>();
        for (String line : output.lines().filter(text -> text.startsWith("{")).toList()) {
            JsonNode estimate = JSON.readTree(line);
            byModel.put(estimate.get("model").asText(), estimate);
        }
        return byModel;
    }

    private Jvm meridian(Object plugins, Object... arguments) throws IOException {
        return Jvm.start(
                folder,
                Map.of("MERIDIAN_PLUGINS", plugins.toString()),
                Stream.concat(Stream.of("-jar", "../../cli/target/meridian.jar"), Stream.of(arguments)));
    }
}
