package io.meridian.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.config.StartFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code start-from} through {@code fit}. Every sample is 10, so that each mean is a plain weighted average. */
class StartFromTest {
    private static final String MEAN = "fit --task mean --manifold euclidean ";
    private static final String FLEET = "{'task': 'mean', 'point': [0], 'n': 90, 'weight': 90, 'rejected': 5, 't': 7}";
    private static final String OWN = "{'model': 'a', 'point': [20], 'n': 10, 'rejected': 2, 't': 3}";

    @TempDir
    Path folder;

    @Test
    void aKnownDeviceGoesOnAndANewOneBeginsItsCounts() throws IOException {
        var models = fit("", starts("{'model': 'a', 'point': [99]}", FLEET, OWN), rows("a", 10) + rows("b", 10));
        assertModel(models.get("a"), 15, 20);
        assertThat(models.get("a").get("rejected").asInt()).isEqualTo(2);
        assertThat(models.get("a").get("t").asInt()).isEqualTo(3);
        assertModel(models.get("b"), 1, 10);
        assertThat(models.get("b").get("rejected").asInt()).isZero();
        assertThat(models.get("b").get("t").isNull()).isTrue();
    }

    @Test
    void withoutAnEstimateAmongSeveralAModelStartsFromNothing() throws IOException {
        Path starts = starts(OWN, "{'model': 'c', 'point': null}");
        assertModel(fit("", starts, rows("b", 10)).get("b"), 10, 10);
        assertThat(call("", starts, rows("b", 1)).err()).contains("any other starts from nothing", "warming up");
    }

    @Test
    void otherTasksAndNoticesAreLeftOut() throws IOException {
        Path starts = starts(
                "{'model': 'b', 'task': 'pca', 'point': [[1], [0]]}", OWN, "{'model': 'a', 'status': 'too-large'}");
        assertModel(fit("", starts, rows("b", 10)).get("b"), 15, 10);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --init-weight 10                  | 5 | learning
            --init-weight 1000                | 1 | learning
            --init-weight 5 --freeze-after 5  | 5 | frozen
            --freeze-after 0                  | 0 | frozen
            --init-weight 10 --parallel true  | 5 | learning
            """)
    void aNewDeviceWeighsAndFreezesByItsOwnSamples(String flags, double mean, String status) throws IOException {
        JsonNode model = fit(flags + " ", starts(FLEET), rows("b", 10)).get("b");
        assertModel(model, mean, 10);
        assertThat(model.get("status").asText()).isEqualTo(status);
    }

    @Test
    void theStartCountsOnceAmongParts() throws IOException {
        Path half = Files.writeString(folder.resolve("half.jsonl"), rows("b", 5));
        Path other = Files.writeString(folder.resolve("other.jsonl"), rows("b", 5));
        assertModel(
                estimates(Call.of(MEAN + "--parallel true --start-from", starts(FLEET), half, other))
                        .get("b"),
                1,
                10);
    }

    @Test
    void aFrozenEstimateScoresWithItsThreshold() throws IOException {
        Path scores = folder.resolve("scores.jsonl");
        Path starts = starts("{'point': [0], 'n': 500, 'status': 'frozen', 'threshold': 4}");
        assertModel(fit("--scores " + scores + " ", starts, rows("b", 1)).get("b"), 0, 1);
        assertThat(Files.readString(scores)).contains("\"distance\":10.0", "\"threshold\":4.0", "\"alarm\":true");
    }

    @Test
    void resetMakesANewDeviceAndDropANewModel() throws IOException {
        Path starts = starts(FLEET, OWN);
        String command = rows("a", 3) + "{\"model\": \"a\", \"command\": \"%s\"}\n" + rows("a", 10);
        assertModel(fit("", starts, command.formatted("reset")).get("a"), 1, 10);
        assertModel(fit("", starts, command.formatted("drop")).get("a"), 15, 20);
    }

    @Test
    void aPathInTheConfigurationIsRelativeToIt() throws IOException {
        starts(FLEET);
        Path config = Files.writeString(
                folder.resolve("job.yaml"), "models: [{task: mean, manifold: euclidean, start-from: starts.jsonl}]");
        Path rows = Files.writeString(folder.resolve("rows.jsonl"), rows("b", 10));
        assertModel(estimates(Call.of("fit --config", config, rows)).get("b"), 1, 10);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --dim 1    | {'model': 'z', 'point': [1, 2]}              | estimate of 'z' that does not fit
            --dim 1    | {'task': 'median', 'point': [1]}             | no estimate of the task mean on euclidean
            --dim 1    | {'point': [1], 'centre': [5], 'scale': [2]}  | give the model standardize
            --dim 1    | {'point': [1], 't': 'noon'}                  | its t must be a number
            --dim 1    | {'point': null}                              | warming up
            --dim 1    | {'x': [1]}                                   | line 1 is no estimate
            --init [1] | {'point': [1]}                               | both give the start
            """)
    void aMisfitFailsBeforeAnyRow(String flags, String estimate, String message) throws IOException {
        Call call = call(flags + " ", starts(estimate), rows("b", 1));
        assertThat(call.exitCode()).isEqualTo(2);
        assertThat(call.err()).hasLineCount(1).contains(message);
        assertThat(call.out()).isEmpty();
    }

    @Test
    void aStartIsNotTakenForLearning() throws IOException {
        assertThat(call("", starts(OWN), "{\"model\": \"a\", \"x\": [1, 2]}\n").err())
                .contains("every sample was rejected");
    }

    @Test
    void tooManyEstimatesAreRefused() throws IOException {
        Map<String, String> options = Map.of(
                "task",
                "mean",
                "manifold",
                "euclidean",
                "start-from",
                starts(FLEET, OWN).toString());
        assertThatThrownBy(() -> StartFiles.read(List.of(ModelDefinition.forAll(options)), 100, notice -> {}))
                .hasMessageContainingAll("past their limit", "tell set");
    }

    private static String rows(String model, int count) {
        return ("{\"model\": \"" + model + "\", \"x\": [10]}\n").repeat(count);
    }

    private Path starts(String... estimates) throws IOException {
        return Files.writeString(
                folder.resolve("starts.jsonl"), String.join("\n", estimates).replace('\'', '"'));
    }

    private Call call(String flags, Path starts, String rows) throws IOException {
        return Call.of(MEAN + flags + "--start-from", starts, Files.writeString(folder.resolve("rows.jsonl"), rows));
    }

    private Map<String, JsonNode> fit(String flags, Path starts, String rows) throws IOException {
        return estimates(call(flags, starts, rows));
    }

    private static Map<String, JsonNode> estimates(Call call) throws IOException {
        assertThat(call.exitCode()).as(call.err()).isZero();
        Map<String, JsonNode> models = new HashMap<>();
        for (String line : call.out().lines().toList()) {
            JsonNode estimate = new ObjectMapper().readTree(line);
            models.put(estimate.get("model").asText(), estimate);
        }
        return models;
    }

    private static void assertModel(JsonNode estimate, double mean, int count) {
        assertThat(estimate.at("/point/0").asDouble()).isCloseTo(mean, within(1e-9));
        assertThat(estimate.get("n").asInt()).isEqualTo(count);
    }
}
