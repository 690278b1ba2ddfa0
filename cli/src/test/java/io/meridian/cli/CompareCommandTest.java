package io.meridian.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.cli.client.ComparisonReport;
import io.meridian.geometry.PeerGroup.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareCommandTest {
    /** The median is 2, and the median distance 1. */
    static final String RANKED = """
            {"model":"pump-3","distance":7.0,"unlike":7.0}
            {"model":"pump-1","distance":1.0,"unlike":1.0}
            {"model":"pump-2","distance":0.0,"unlike":0.0}
            """;

    private static final String PUMPS = mean("pump-3", 0) + mean("pump-1", 1) + mean("pump-2", 2) + mean("pump-3", 9);

    @TempDir
    Path folder;

    static String mean(String model, double point) {
        return """
                {"model": "%s", "task": "mean", "manifold": "euclidean", "point": [%s], "standard_error": 0.5}
                """.formatted(model, point);
    }

    @Test
    void ranksTheLastEstimatesAndNamesThoseLeftOut() throws IOException {
        String estimates = PUMPS + mean("pump-4", 4) + """
                {"model": "pump-4", "status": "stopped"}
                {"model": "pump-\\u001b[2J", "status": "warming-up", "point": null}
                """;
        Call call = compare("", estimates);
        assertThat(call.out()).isEqualTo(RANKED);
        assertThat(call.err()).contains("'pump-4': stopped", ": warming up").doesNotContain("\033");
        assertThat(compare("--between pump-1 pump-4", estimates).err()).contains("as it is stopped");
    }

    @Test
    void manyThatAreLeftOutAreListedOnRequest() throws IOException {
        String estimates = IntStream.range(0, 30)
                .mapToObj(i -> "{\"model\": \"m" + i + "\", \"point\": null}\n")
                .collect(Collectors.joining());
        Call call = compare("", estimates);
        assertThat(call.exitCode()).isEqualTo(1);
        assertThat(call.err()).contains("and 20 more: warming up", "--left-out lists all 30", "no model is left");
        assertThat(compare("--left-out", estimates).out()).hasLineCount(30);
    }

    @Test
    void measuresAPair() throws IOException {
        assertThat(compare("--between pump-3 pump-1", PUMPS).out())
                .startsWith("{\"model\":\"pump-3\",\"other\":\"pump-1\",\"distance\":8.0,\"standard_errors\":11.3137");
        Call unknown = compare("--between pump-1 pmp-3", PUMPS);
        assertThat(unknown.exitCode()).isEqualTo(2);
        assertThat(unknown.err()).contains("no model 'pmp-3'; did you mean 'pump-3'?");
    }

    @Test
    void severalDefinitionsNeedAChoice() throws IOException {
        String estimates = PUMPS + "{\"model\": \"cov\", \"task\": \"mean\", \"manifold\": \"spd\", \"point\": [[1]]}";
        Call call = compare("", estimates);
        assertThat(call.exitCode()).isEqualTo(2);
        assertThat(call.out()).isEmpty();
        assertThat(call.err())
                .contains("3 of mean on euclidean 1, such as 'pump-1'", "1 of mean on spd", "--like", "give --metric");
        assertThat(compare("--between pump-1 cov", estimates).err()).contains("name two of one definition");
        assertThat(compare("--match pump-*", estimates)).isEqualTo(new Call(0, RANKED, ""));
        assertThat(compare("--like pump-2", estimates)).isEqualTo(new Call(0, RANKED, ""));
        assertThat(compare("--match pump", estimates).err()).contains("no model matches 'pump'");
        assertThat(compare("--metric flat", estimates).err()).contains("log-euclidean");
    }

    @Test
    void aTableShowsNamesAsText() {
        assertThat(ComparisonReport.table(List.of(new Place("%s\033[2J\n", 0.5, 12))))
                .isEqualTo("""
                UNLIKE  DISTANCE  MODEL
                12.00   0.5000    %s\\u001b[2J\\u000a
                """);
    }

    private Call compare(String options, String estimates) throws IOException {
        return Call.of(("compare " + options).strip(), Files.writeString(folder.resolve("estimates.jsonl"), estimates));
    }
}
