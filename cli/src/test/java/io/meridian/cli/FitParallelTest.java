package io.meridian.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.meridian.job.testing.WithFaultyPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With each file as a part, {@code fit} gives what it would for the files as one stream. */
class FitParallelTest {
    private static final String MEAN = "fit --task mean --manifold euclidean";
    private static final String PARALLEL_MEAN = MEAN + " --parallel true";

    @TempDir
    Path folder;

    private int files;

    private Path file(String extension, List<String> lines) throws IOException {
        return Files.write(
                folder.resolve(files++ + extension),
                lines.stream().map(line -> line.replace('\'', '"')).toList());
    }

    private Path records(String... lines) throws IOException {
        return file(".jsonl", List.of(lines));
    }

    private static List<JsonNode> estimates(Call call) throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(call.out())
                .readAll();
    }

    private static void assertMean(JsonNode estimate, long count, double mean) {
        assertThat(estimate.get("n").asLong()).isEqualTo(count);
        assertThat(estimate.get("point").get(0).asDouble()).isCloseTo(mean, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({MEAN, PARALLEL_MEAN})
    void filesWithTheColumnsInAnotherOrderAreReadOnlyByName(String fit) throws IOException {
        Path first = file(".csv", List.of("x,y", "1,10"));
        Path second = file(".csv", List.of("y,x", "30,3"));
        Call mixed = Call.of(fit, first, second);
        assertThat(mixed.out()).isEmpty();
        assertThat(mixed.err()).contains("'x,y' in one file and 'y,x' in another", "--columns");
        assertMean(estimates(Call.of(fit + " --columns x,y", first, second)).get(0), 2, 2);
    }

    /** More files than can be open at once, of which the first is by far the longest. */
    @Test
    void modelsRejectsAndCommandsAreAsInOneStream() throws IOException {
        Random random = new Random(1);
        List<String> faults = List.of(
                "'x':[1,2]",
                "'x':oops",
                "'command':'freeze'",
                "'command':'thaw'",
                "'command':'reset'",
                "'command':'drop'",
                "'command':'set','point':[5]");
        List<Path> inputs = new ArrayList<>();
        for (int i = 0; i < 4 * Runtime.getRuntime().availableProcessors() + 3; i++) {
            inputs.add(file(
                    ".jsonl",
                    IntStream.range(0, i == 0 ? 5000 : random.nextInt(200))
                            .mapToObj(row -> "{'model':'m%d',%s}"
                                    .formatted(
                                            random.nextInt(6),
                                            random.nextInt(20) == 0
                                                    ? faults.get(random.nextInt(faults.size()))
                                                    : "'x':[" + random.nextInt(100) + "]"))
                            .toList()));
        }
        Path wholeRejects = folder.resolve("whole");
        Path partsRejects = folder.resolve("parts");
        Call whole = Call.of(MEAN + " --dim 1 --rejects " + wholeRejects, inputs.toArray());
        Call parts = Call.of(PARALLEL_MEAN + " --dim 1 --rejects " + partsRejects, inputs.toArray());

        assertThat(parts.err()).contains("wrong-size").isEqualTo(whole.err());
        assertThat(partsRejects).hasSameTextualContentAs(wholeRejects);
        assertThat(estimates(parts)).isNotEmpty().zipSatisfy(estimates(whole), (merged, one) -> {
            List.of("model", "status", "n", "rejected")
                    .forEach(field -> assertThat(merged.get(field)).isEqualTo(one.get(field)));
            assertThat(merged.path("point").path(0).asDouble())
                    .isCloseTo(one.path("point").path(0).asDouble(), within(1e-9));
        });
        assertThat(Call.of(PARALLEL_MEAN + " --dim 1", inputs.toArray()).out()).isEqualTo(parts.out());
    }

    @Test
    void initCountsOnce() throws IOException {
        Call call = Call.of(
                PARALLEL_MEAN + " --init [10] --init-weight 2", records("{'x':[1]}"), records(), records("{'x':[3]}"));
        assertMean(estimates(call).get(0), 2, (2 * 10 + 1 + 3) / 4.0);
    }

    @Test
    void otherModelsSeeTheFilesInOrderAndAreScored() throws IOException {
        Path config = file(
                ".yaml",
                List.of(
                        "models:",
                        "  - {match: '*', name: '{key}/all', task: mean, manifold: euclidean, dim: 1, parallel: true}",
                        "  - {match: '*', name: '{key}/last', task: mean, manifold: euclidean, dim: 1, step: 'constant:1'}"));
        int rows = 20_000;
        Path first =
                file(".csv", IntStream.range(0, rows).mapToObj(i -> i + ".5").toList());
        Path second = file(".csv", List.of(rows + ".5"));
        Path scores = folder.resolve("scores");
        List<JsonNode> estimates = estimates(Call.of("fit --config", config, "--scores", scores, first, second));
        assertMean(estimates.get(0), rows + 1, rows / 2.0 + 0.5);
        assertMean(estimates.get(1), rows + 1, rows + 0.5);
        assertThat(Files.readAllLines(scores)).hasSize(rows + 1).allMatch(score -> score.contains("default/last"));
    }

    @Test
    void everyStillPrintsAtItsCounts() throws IOException {
        Call call = Call.of(PARALLEL_MEAN + " --every 2", records("{'x':[1]}"), records("{'x':[3]}", "{'x':[8]}"));
        assertThat(estimates(call)).satisfiesExactly(two -> assertMean(two, 2, 2), all -> assertMean(all, 3, 4));
    }

    @Test
    void filesOfDifferentSizesAreAnError() throws IOException {
        Path wider = records("{'x':[1,2]}");
        Call call = Call.of(PARALLEL_MEAN, records("{'x':[1]}"), wider);
        assertThat(call.err()).hasLineCount(1).contains(wider.toString(), "cannot be merged", "set dim");
        assertThat(call.out()).isEmpty();
        assertThat(call.exitCode()).isEqualTo(2);
    }

    @Test
    void theFirstDamagedFileIsTheErrorAfterTheRejectsBeforeIt() throws IOException {
        Path[] damaged = {folder.resolve("a.gz"), folder.resolve("b.gz")};
        for (Path file : damaged) {
            Files.write(file, new byte[] {0x1f, (byte) 0x8b, 8});
        }
        Path good = records("{'x':[1]}", "{'x':oops}");
        Call call = Call.of(PARALLEL_MEAN, good, damaged[0], damaged[1]);
        assertThat(call).isEqualTo(Call.of(MEAN, good, damaged[0], damaged[1]));
        assertThat(call.err()).contains("rejected 1", "a.gz").doesNotContain("b.gz");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --half-life 10                | half-life cannot be merged
            --scores /dev/null            | scores cannot be merged
            --tag a --value b --time t --columns c | tag and parallel
            """)
    void whatNeedsTheWholeStreamIsRefusedAtTheStart(String flags, String message) throws IOException {
        Call call = Call.of(PARALLEL_MEAN + " " + flags, records("{'x':[1]}"));
        assertThat(call.err()).contains(message);
        assertThat(call.exitCode()).isEqualTo(2);
    }

    /** The faulty task's point is the sum of its samples. */
    @Test
    @ExtendWith(WithFaultyPlugin.class)
    void aPartThatStopsIsReportedAndTheOthersCount() throws IOException {
        Call call = Call.of(
                "fit --task faulty --parallel true",
                records("{'x':[1]}", "{'x':[2],'label':'learn'}", "{'x':[4]}"),
                records("{'x':[8]}"));
        assertThat(call.out()).contains("\"n\":2,\"rejected\":2", "[9.0]", "fault in learn");
        assertThat(call.err()).contains("a part of the model", "1 of the models stopped");
        assertThat(call.exitCode()).isOne();
    }
}
