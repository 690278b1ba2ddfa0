package io.meridian.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FitCoordinatesTest {
    @TempDir
    Path folder;

    private Call fit(Path output, String... records) throws IOException {
        Path input = Files.writeString(
                folder.resolve("in.jsonl"), String.join("\n", records).replace('\'', '"'));
        return Call.of("fit --task mean --manifold euclidean --coordinates " + output, input);
    }

    @Test
    void eachScoreHasItsRowAndAnEarlierArrayIsReplaced() throws IOException {
        Path array = folder.resolve("x.npy");
        for (int run = 0; run < 2; run++) {
            Call call = fit(array, "{'model':'a','x':[1,2]}", "{'model':'a','x':[4,1]}", "{'model':'b','x':[0,0]}");
            assertThat(call.exitCode()).as(call.err()).isZero();
        }
        byte[] bytes = Files.readAllBytes(array);
        assertThat(new String(bytes, 0, 128, StandardCharsets.ISO_8859_1))
                .contains("'shape': (3, 2)")
                .endsWith("\n");
        double[] rows = new double[(bytes.length - 128) / 8];
        ByteBuffer.wrap(bytes, 128, bytes.length - 128)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asDoubleBuffer()
                .get(rows);
        assertThat(rows).isEqualTo(new double[] {Double.NaN, Double.NaN, 3, -1, Double.NaN, Double.NaN});
        assertThat(Call.of("fit --task mean --manifold euclidean", array).out()).contains("[3.0,-1.0]");
        assertThat(Call.of("fit --task mean --manifold euclidean --coordinates " + array, array)
                        .err())
                .contains("would overwrite the input");
    }

    @Test
    void otherDataAndPipesAreRefused() throws IOException {
        Path data = Files.writeString(
                folder.resolve("data.npy"), "\u0093NUMPY{'descr': '<f8'", StandardCharsets.ISO_8859_1);
        assertThat(fit(data, "{'x':[1]}").err()).contains("would overwrite");
        assertThat(data).content(StandardCharsets.ISO_8859_1).endsWith("'<f8'");
        assertThat(fit(Path.of("/dev/stdout"), "{'x':[1]}").err()).contains("for a pipe");
    }

    @Test
    void modelsOfTwoSizesMakeNoArray() throws IOException {
        Call call = fit(folder.resolve("x.npy"), "{'model':'a','xs':[[1],[2]]}", "{'model':'b','xs':[[1,1],[2,2]]}");
        assertThat(call.err()).contains("'b' has 2 coordinates");
        assertThat(call.exitCode()).isOne();
    }
}
