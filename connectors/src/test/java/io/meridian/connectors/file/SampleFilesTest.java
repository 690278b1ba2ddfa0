package io.meridian.connectors.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.meridian.connectors.Collected;
import io.meridian.connectors.Mutations;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Limits;
import io.meridian.connectors.record.Origin;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SampleFilesTest {
    @ParameterizedTest
    @CsvSource({"1, <f8", "2, >f8", "3, <f4", "1, >f4", "1, <i8", "1, >i4", "1, <u2"})
    void readsArraysOfEveryVersionTypeAndByteOrder(int version, String type) throws IOException {
        Collected found = read(gzip(npy(version, type, "False", "5000, 2, 3", 30_000)));
        assertThat(found.samples).hasSize(5000);
        assertThat(found.samples.get(4999).x()).containsExactly(29994.0, 29995.0, 29996.0, 29997.0, 29998.0, 29999.0);
        assertThat(found.samples.get(4999).nesting()).containsExactly(3, 3);
        assertThat(found.origins.get(4999)).isEqualTo(Origin.file("-", 5000));
    }

    @Test
    void readsFortranOrderRowByRow() throws IOException {
        assertThat(read(npy(1, "<i4", "True", "2, 2, 3", 12)).points())
                .containsExactly(List.of(0.0, 4.0, 8.0, 2.0, 6.0, 10.0), List.of(1.0, 5.0, 9.0, 3.0, 7.0, 11.0));
    }

    @ParameterizedTest
    @CsvSource({"<f8, False", "<i4, True"})
    void codesInAnArrayAreGaps(String type, String fortran) throws IOException {
        Collected found = new Collected();
        InputOptions options = new InputOptions(Map.of("missing", "0,3"), null, true);
        SampleFiles.read("-", new ByteArrayInputStream(npy(1, type, fortran, "4, 1", 4)), options, found);
        assertThat(found.points()).flatMap(x -> x).containsExactly(Double.NaN, 1.0, 2.0, Double.NaN);
    }

    @Test
    void readsArraysThatFollowEachOther() throws IOException {
        ByteArrayOutputStream both = new ByteArrayOutputStream();
        both.write(npy(1, "<f8", "True", "2,", 2));
        both.write(npy(1, "<f4", "False", "1, 2", 2));
        assertThat(read(both.toByteArray()).points()).containsExactly(List.of(0.0), List.of(1.0), List.of(0.0, 1.0));
    }

    @Test
    void readsLargeArraysOnDiskAmongOthersUpToWhereTheFileIsCut(@TempDir Path folder) throws IOException {
        int width = 7001;
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        all.write(npy(2, "<i4", "True", "2, 2", 4));
        all.write(npy(1, "<f8", "False", "310, " + width, 310 * width));
        all.write(npy(3, ">f4", "False", "1, 3", 3));
        all.write(npy(1, ">f4", "False", "60, " + width, 50 * width + 1));
        Path file = Files.write(folder.resolve("arrays.npy"), all.toByteArray());
        Collected found = new Collected();
        try (InputStream in = new FileInputStream(file.toFile())) {
            assertThatThrownBy(() -> SampleFiles.read(file, in, InputOptions.NONE, found))
                    .isInstanceOf(BadFile.class)
                    .hasMessageContaining("after 50 of its 60 samples");
        }
        for (int row = 0; row < 310; row++) {
            assertThat(found.samples.get(2 + row).x().get(width - 1)).isEqualTo((row + 1.0) * width - 1);
        }
        assertThat(found.samples.get(312).x()).containsExactly(0.0, 1.0, 2.0);
        assertThat(found.samples.get(314).x().get(0)).isEqualTo(width);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <f8 | True  | 3, 3            | cut short
            <c8 | False | 2, 3            | astype
            <f8 | False | 3, 3            | after 2 of its 3 samples
            <f8 | False | 2, 99999999999  | the shape is
            """)
    void refusesArraysWithTheRemedy(String type, String fortran, String shape, String message) {
        assertThatThrownBy(() -> read(npy(1, type, fortran, shape, 6)))
                .isInstanceOf(BadFile.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {~  "x": [1]~}             | UTF-8  | spread over several lines
            [~{"x":[1]},~{"x":[2]}~]   | UTF-8  | JSON list
            [{"x":[1]},~{"x":[2]}]     | UTF-8  | JSON list
            [1.5, 2, 3]~[4, 5, 6]      | UTF-8  | JSON list
            {"x":[1]}~{"x":[2]}        | UTF-16 | save text as UTF-8
            """)
    void refusesJsonThatIsNotJsonLinesAsAWhole(String lines, Charset charset, String message) {
        InputStream in = new ByteArrayInputStream(lines.replace('~', '\n').getBytes(charset));
        assertThatThrownBy(() -> SampleFiles.read("a.jsonl", in, InputOptions.NONE, new Collected()))
                .isInstanceOf(BadFile.class)
                .hasMessageContaining(message);
    }

    @Test
    void aGzipFileThatIsCutShortIsAnError() throws IOException {
        byte[] whole = gzip("1,2\n3,4\n".repeat(1000).getBytes(UTF_8));
        assertThatThrownBy(() -> read(Arrays.copyOf(whole, whole.length - 9))).hasMessageContaining("cut short");
    }

    @Test
    void countsJsonLinesAcrossBlankBrokenAndOversizedOnes() throws IOException {
        String huge = "{\"x\":[" + "1,".repeat(Limits.RECORD_BYTES) + "1]}";
        String text = "\uFEFF{\"x\":[1]}\r\n\r\n{\"x\":[\n" + huge + "\n  \n{\"x\":[2]}";
        Collected found = read(text.getBytes(UTF_8));
        assertThat(found.points()).containsExactly(List.of(1.0), List.of(2.0));
        assertThat(found.origins).extracting(Origin::position).containsExactly(1L, 6L);
        assertThat(found.rejected()).containsExactly("3:malformed", "4:too-large");
    }

    static Stream<byte[]> soundFiles() throws IOException {
        byte[] table = "# note\na,b,c\n1.5,\"2\",3\n4,NA,6e1\n7,8,9\n".getBytes(UTF_8);
        return Stream.of(
                table,
                gzip(table),
                "Title\n\na; \"b\"\r\n1,5; \"2\"\r\n3; \"4,5\"\r\n".getBytes(UTF_8),
                "# a b\n 1.5  2\n 3  4\n".getBytes(UTF_8),
                "{\"x\":[1,2]}\n{\"model\":\"m\",\"xs\":[[3,4]],\"t\":[5]}\n".getBytes(UTF_8),
                npy(1, "<f8", "False", "2, 2", 4));
    }

    @ParameterizedTest
    @MethodSource("soundFiles")
    void aDamagedFileGivesRowsInOrderOrAMessage(byte[] sound) {
        Mutations.of(sound, 3000).forEach(damaged -> {
            try {
                assertThat(read(damaged).origins.stream().map(Origin::position).toList())
                        .isSorted();
            } catch (IOException e) {
                assertThat(e).isInstanceOfAny(BadFile.class, BadColumns.class).hasMessageStartingWith("-: ");
            }
        });
    }

    private static Collected read(byte[] bytes) throws IOException {
        Collected found = new Collected();
        SampleFiles.read("-", new ByteArrayInputStream(bytes), InputOptions.of(Map.of()), found);
        return found;
    }

    /** An array of the numbers 0, 1, 2 and so on. */
    private static byte[] npy(int version, String type, String fortran, String shape, int numbers) {
        byte[] header = "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n"
                .formatted(type, fortran, shape)
                .getBytes(ISO_8859_1);
        ByteBuffer out = ByteBuffer.allocate(12 + header.length + 8 * numbers).order(ByteOrder.LITTLE_ENDIAN);
        out.put("\u0093NUMPY".getBytes(ISO_8859_1)).putShort((short) version).putInt(header.length);
        out.position(version == 1 ? 10 : 12).put(header);
        out.order(type.startsWith("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        for (int i = 0; i < numbers; i++) {
            if (type.endsWith("i8")) {
                out.putLong(i);
            } else if (type.endsWith("i4")) {
                out.putInt(i);
            } else if (type.endsWith("2")) {
                out.putShort((short) i);
            } else if (type.endsWith("4")) {
                out.putFloat(i);
            } else {
                out.putDouble(i);
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }
}
