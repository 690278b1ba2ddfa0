package io.meridian.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputFilesTest {
    private static final String MEAN = "fit --task mean --manifold euclidean ";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"--scores", "--rejects"})
    void anOutputReplacesEarlierOutputButNoData(String option) throws IOException {
        Path input = Files.writeString(folder.resolve("b.csv"), "a,b\n1,2\n3,x\n");
        for (String data : new String[] {
            "1,2\n", "{\"model\":\"p\",\"x\":[1,2]}\n", "{\"model\":\"p\",\"task\":\"mean\",\"n\":1}\n"
        }) {
            Path meantAsInput = Files.writeString(folder.resolve("a"), data);
            Call call = Call.of(MEAN + option, meantAsInput, input);
            assertThat(call.exitCode()).isEqualTo(2);
            assertThat(call.err()).contains("name a new file after " + option);
            assertThat(meantAsInput).hasContent(data);
        }
        Path output = folder.resolve("out.jsonl");
        for (int run = 0; run < 2; run++) {
            assertThat(Call.of(MEAN + option, output, input).exitCode()).isZero();
            assertThat(output).content().hasLineCount(1);
        }
    }

    @Test
    void columnsWithSpacesBetweenThemAreNoFiles() {
        assertThat(Call.of(MEAN + "--columns ax ay az a.csv").err()).contains("ay: no such file", "by commas");
    }
}
