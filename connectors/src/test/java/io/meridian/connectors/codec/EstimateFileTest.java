package io.meridian.connectors.codec;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EstimateFileTest {
    private static final List<String> RECORDS = List.of(
            "{\"model\": \"a\", \"point\": [1]}",
            "{\n  \"point\": [\n    2\n  ]\n}",
            "{\"model\": \"a\", \"point\": [3]}",
            "{\"model\": \"a\", \"status\": \"too-large\"}",
            "{\"model\": \"b\", \"status\": \"stopped\", \"point\": null}");

    @TempDir
    Path folder;

    @Test
    void theLastEstimateOfEachModelIsFoundInEverySpelling() throws IOException {
        String lines = String.join("\r\n", RECORDS);
        for (byte[] bytes : List.of(
                lines.getBytes(UTF_8),
                ("\uFEFF" + lines).getBytes(UTF_8),
                ("\uFEFF" + lines).getBytes(UTF_16LE),
                RECORDS.toString().getBytes(UTF_8),
                gzip("\uFEFF" + lines))) {
            var latest = EstimateFile.latest(Files.write(folder.resolve("estimates"), bytes));
            assertThat(latest.keySet()).containsExactly("a", "default", "b");
            assertThat(latest.values())
                    .extracting(estimate -> estimate.get("point"))
                    .containsExactly(List.of(3.0), List.of(2.0), null);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' '                              | holds no estimate
            {"point": [1]}~{"x": [1]}        | line 2 is no estimate, as it has no field point
            {"point": [1]}~{"point": [1      | line 2 is no estimate, as it is not JSON or is cut short
            [1, 2]                           | line 1 is no estimate
            {"model": 7, "point": [1]}       | name is no text
            {"model": "", "point": [1]}      | name is empty
            """)
    void anythingElseIsRefusedWithItsLine(String text, String message) throws IOException {
        Path file = Files.writeString(folder.resolve("bad"), text.replace('~', '\n'));
        assertThatThrownBy(() -> EstimateFile.latest(file)).hasMessageContainingAll(file.toString(), message);
    }

    @Test
    void aFileThatIsMissingOrCutIsRefused() throws IOException {
        Path file = folder.resolve("cut.gz");
        assertThatThrownBy(() -> EstimateFile.latest(file)).hasMessageContaining("no such file");
        Files.write(file, Arrays.copyOf(gzip(String.join("\n", RECORDS)), 40));
        assertThatThrownBy(() -> EstimateFile.latest(file)).hasMessageContaining("cut short");
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
