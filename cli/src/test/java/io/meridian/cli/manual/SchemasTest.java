package io.meridian.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.meridian.cli.Call;
import io.meridian.connectors.codec.JsonEncoder;
import io.meridian.connectors.codec.SampleDecoder;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;
import io.meridian.connectors.record.SampleSink;
import io.meridian.job.config.BadConfig;
import io.meridian.job.config.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** The schemas accept what the code writes and reads, refuse what it refuses, and name the same fields. */
class SchemasTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final String EVERY_SETTING = """
            kafka:
              bootstrap-servers: [a:1, b:2]
              group: g
              partitions: 4
              topics: {samples: [s, "t.*"], estimates: e, scores: c, rejects: r, incidents: i}
              properties: {linger.ms: 1}
            delivery: exactly-once
            flink: {state: {backend.type: rocksdb}}
            input: {columns: [2-5, a], key: k, time: t, label: l, weight: w, target: y, tag: g, value: v, keep: [id], where: a > 0, missing: [-9999, MM], messages: m, separator: tab, header: 2, comment: none, time-format: day-first, decimal: comma, time-unit: ms}
            models: [{match: "a*", name: "{key}/b", columns: 1-3, task: mean, manifold: sphere, init: [1, 0, 0], half-life: 2.5, scores: true}]
            """;

    @TempDir
    Path folder;

    @Test
    void estimatesAndScoresHaveExactlyTheFieldsOfTheirSchemas() throws IOException {
        List<JsonNode> estimates = new ArrayList<>();
        List<JsonNode> scores = new ArrayList<>();
        Random random = new Random(1);
        Path table = Files.writeString(
                folder.resolve("rows.csv"),
                "t,class,a,b,c\n"
                        + IntStream.range(0, 60)
                                .mapToObj(i -> "%d,k%d,%s,%s,%s\n"
                                        .formatted(
                                                i,
                                                i % 2,
                                                random.nextDouble(),
                                                random.nextDouble(),
                                                random.nextDouble()))
                                .collect(Collectors.joining())
                        // A dead sensor, for one window.
                        + "60,k0,0.5,0.5,0.5\n".repeat(4)
                        // And a fault.
                        + "61,k0,0.5,0.4,60\n62,k0,0.4,0.5,61\n".repeat(6));
        for (String model : List.of(
                "mean --manifold so3 --as rotvec --alarm-rate 0.2 --freeze-after 50",
                "median --manifold torus(dim=1)_x_euclidean(dim=2)",
                "mean --manifold spd --window 4",
                "pca --rank 2 --standardize 5 --alarm-rate 0.2",
                "robust-pca --rank 2 --band 8-12 --rate 100",
                "health --freeze-after 20",
                "kmeans --clusters 2 --manifold euclidean --lateness 5s",
                "classify --manifold spd --epoch 0:5",
                "classify --manifold spd --epoch 0:5 --covariance erp",
                "median --manifold spd --epoch 0:5 --recenter true --features true --freeze-after 3",
                "regression --target t",
                "oracle --manifold sphere")) {
            Path scored = folder.resolve("scores.jsonl");
            Object[] words = Stream.concat(
                            Stream.of(model.split(" ")).map(word -> word.replace('_', ' ')),
                            Stream.of("--scores", scored, table))
                    .toArray();
            Call call = Call.of("fit --every 1 --columns a,b,c --time t --label class --keep class --task", words);
            assertThat(call.exitCode()).as(call.err()).isZero();
            estimates.addAll(lines(call.out()));
            scores.addAll(lines(Files.readString(scored)));
        }
        Call watched = Call.of(
                "fit --columns a,b,c --task mean --manifold euclidean --freeze-after 50 --incidents",
                folder.resolve("incidents.jsonl"),
                table);
        estimates.addAll(lines(watched.out()));
        // Only the job warns.
        assertDescribes("estimate", estimates, "warning");
        assertDescribes("score", scores);
    }

    @Test
    void comparisonsHaveExactlyTheFieldsOfTheirSchema() throws IOException {
        Path file = Files.writeString(folder.resolve("estimates.jsonl"), """
                {"model": "a", "manifold": "euclidean", "point": [1], "standard_error": 0.1}
                {"model": "b", "manifold": "euclidean", "point": [2], "standard_error": 0.1}
                {"model": "c", "status": "stopped"}
                """);
        assertDescribes(
                "comparison",
                lines(Stream.of("compare", "compare --between a b", "compare --left-out")
                        .map(words -> Call.of(words, file).out())
                        .collect(Collectors.joining())));
    }

    @Test
    void incidentsHaveExactlyTheFieldsOfTheirSchema() throws IOException {
        Random random = new Random(1);
        Path table = Files.writeString(
                folder.resolve("rows.csv"),
                IntStream.range(0, 800)
                        .mapToObj(i -> random.nextGaussian() + "," + (random.nextGaussian() + (i / 50 == 8 ? 20 : 0)))
                        .collect(Collectors.joining("\n", "speed,flow\n", "\n")));
        Path file = folder.resolve("incidents.jsonl");
        assertThat(Call.of("fit --task health --freeze-after 300 --incidents", file, table)
                        .exitCode())
                .isZero();
        assertDescribes("incident", lines(Files.readString(file)));
    }

    @Test
    void rejectsHaveExactlyTheFieldsOfTheirSchema() throws IOException {
        List<JsonNode> rejects = new ArrayList<>();
        for (Origin origin : List.of(Origin.kafka("samples", 0, 7), Origin.file("a.jsonl", 1))) {
            for (String record : List.of("{" + "x".repeat(999), "{\"model\": \"m\", \"xs\": [[1], [\"a\"]]}")) {
                for (Reject reject : rejectsOf(record, origin)) {
                    rejects.add(JSON.readTree(JsonEncoder.reject(reject)));
                }
            }
        }
        assertDescribes("reject", rejects);
    }

    @Test
    void theDecoderAndTheSchemaOfSamplesAgree() throws IOException {
        List<JsonNode> good = lines("""
                {"model": "m", "x": [[1, null], [0, 1]], "t": "2027-01-01T00:00:00Z", "weight": 0.5, "label": "a", "y": 1, "query_id": 3, "meridian_keep": "{}"}
                {"model": "m", "xs": [[1], [2]], "t": [1798761600000, 1798761600004], "label": [1, null]}
                {"model": "m", "x": [[1, 2], [[1, 0], [0, 1]]]}
                {"model": "m", "x": [2, 0.5], "t": 1798761600000, "tag_count": 3}
                {"model": "m", "command": "thaw"}
                {"model": "m", "command": "set", "point": [1]}
                {"model": "m", "command": "set", "estimate": {"point": [1]}}
                """ + Files.readString(Path.of("../examples/samples.jsonl")));
        assertDescribes("sample", good);
        Origin origin = Origin.kafka("samples", 0, 0);
        assertThat(good)
                .allSatisfy(record ->
                        assertThat(rejectsOf(record.toString(), origin)).isEmpty());
        assertThat(lines("""
                {"model": "m"}
                {"model": "", "x": [1]}
                {"model": "m", "x": ["one"]}
                {"model": "m", "x": [1], "xs": [[1]]}
                {"model": "m", "xs": []}
                {"model": "m", "x": [1], "t": {}}
                {"model": "m", "x": [1], "weight": "heavy"}
                {"model": "m", "command": "stop"}
                """)).allSatisfy(record -> {
            assertThat(schema("sample").validate(record)).isNotEmpty();
            assertThat(rejectsOf(record.toString(), origin)).isNotEmpty();
        });
    }

    @Test
    void theReaderAndTheSchemaOfTheConfigurationAgree() throws IOException {
        JsonNode config = yaml(EVERY_SETTING);
        assertThat(load(config).models()).hasSize(1);
        assertDescribes("config", List.of(config));
        for (String block : List.of("", "/kafka", "/kafka/topics", "/input")) {
            JsonNode described =
                    schema("config").getSchemaNode().at(block.replace("/", "/properties/") + "/properties");
            assertThat(names(config.at(block))).isEqualTo(names(described));
        }
        assertThat(names(config.get("input"))).containsExactlyInAnyOrderElementsOf(InputOptions.NAMES);
        for (String block : List.of("", "/kafka", "/kafka/topics", "/input", "/models/0")) {
            JsonNode spoilt = config.deepCopy();
            spoilt.withObject(block).put("unheard-of", 1);
            assertThat(schema("config").validate(spoilt)).as(block).isNotEmpty();
            assertThatThrownBy(() -> load(spoilt)).isInstanceOf(BadConfig.class);
        }
    }

    @Test
    void theExampleConfigurationsAreValid() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("../examples"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".yaml")))
                    .hasSizeGreaterThan(5)
                    .allSatisfy(file -> assertThat(schema("config").validate(yaml(Files.readString(file))))
                            .isEmpty());
        }
    }

    private static void assertDescribes(String name, List<JsonNode> records, String... unseen) {
        Schema schema = schema(name);
        Set<String> fields = new TreeSet<>(List.of(unseen));
        for (JsonNode record : records) {
            assertThat(schema.validate(record)).as(record.toString()).isEmpty();
            fields.addAll(names(record));
        }
        assertThat(fields).hasSameElementsAs(names(schema.getSchemaNode().get("properties")));
    }

    private static Schema schema(String name) {
        String base = "https://schemas.invalid/";
        return SchemaRegistry.withDefaultDialect(
                        SpecificationVersion.DRAFT_2020_12,
                        registry -> registry.schemas(id -> {
                            try {
                                return id.startsWith(base)
                                        ? Files.readString(Path.of("../schemas", id.substring(base.length())))
                                        : null;
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                        }))
                .getSchema(SchemaLocation.of(base + name + ".schema.json"));
    }

    private static Set<String> names(JsonNode object) {
        return object.propertyStream().map(Map.Entry::getKey).collect(Collectors.toCollection(TreeSet::new));
    }

    private static List<JsonNode> lines(String text) throws IOException {
        return JSON.readerFor(JsonNode.class).<JsonNode>readValues(text).readAll();
    }

    private static JsonNode yaml(String text) {
        return JSON.valueToTree(new Yaml().load(text));
    }

    private Config load(JsonNode config) throws IOException {
        return Config.load(Files.writeString(folder.resolve("meridian.yaml"), config.toString()));
    }

    private static List<Reject> rejectsOf(String record, Origin origin) {
        List<Reject> rejects = new ArrayList<>();
        new SampleDecoder(InputOptions.NONE).decode(null, record.getBytes(UTF_8), origin, new SampleSink() {
            @Override
            public void accept(Batch batch) {}

            @Override
            public void command(Command command) {}

            @Override
            public void reject(Reject reject) {
                rejects.add(reject);
            }
        });
        return rejects;
    }
}
