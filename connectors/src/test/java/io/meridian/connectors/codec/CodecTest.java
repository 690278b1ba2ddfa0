package io.meridian.connectors.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.connectors.Collected;
import io.meridian.connectors.Collected.Sample;
import io.meridian.connectors.Mutations;
import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Limits;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CodecTest {
    private static final Origin ORIGIN = Origin.kafka("samples", 2, 40);
    private static final double NAN = Double.NaN;

    private final SampleDecoder decoder = new SampleDecoder(InputOptions.NONE);

    @Test
    void readsEveryFieldAndRaggedNesting() {
        Collected found = decode(null, """
                {"x": [[1, null], [[3], [NaN]], 5], "other": {"x": 1}, "t": 1798761600000, "weight": 2,
                 "y": -1.5, "label": "rest", "model": "m"}""");
        assertThat(found.samples)
                .containsExactly(new Sample(
                        "m", List.of(1.0, NAN, 3.0, NAN, 5.0), List.of(2, 2, 1), 1798761600000L, 2, -1.5, "rest"));
    }

    @Test
    void theKeyNamesTheModelBeforeTheField() {
        assertThat(decode("key", "{\"model\":\"field\",\"x\":1}").samples.get(0).model())
                .isEqualTo("key");
    }

    @Test
    void judgesEachSampleOfAListAlone() {
        Collected found = decode("m", "{\"xs\":[[1,2],[3,\"a\"],[5],[6],[1e999]],\"weight\":[1,1,2,\"b\",1]}");
        assertThat(found.points()).containsExactly(List.of(1.0, 2.0), List.of(5.0));
        assertThat(found.origins).extracting(Origin::index).containsExactly(0, 2);
        assertThat(found.rejects).extracting(r -> r.origin().index()).containsExactly(1, 3, 4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                             | malformed    | empty
            [1,2]                          | malformed    | not a JSON object
            {"xs":[[1],[2],                | malformed    | not valid JSON
            {"x":[1]}{"x":[2]}             | malformed    | more follows
            {"x":[1],"x":[2]}              | malformed    | more than one
            {"xs":[[1],[2]],"t":[1]}       | malformed    | 1 values for 2 samples
            {"x":[[[[[[[[[[[[[[[[[[1       | too-deep     | 16 levels
            {"x":[1e999]}                  | overflow     | 1e999
            {"x":"text"}                   | not-a-number | text
            {"x":[1],"weight":NaN}         | not-a-number | weight
            {"x":[]}                       | no-sample    | empty
            {"x":1,"y":2,"z":3}            | no-sample    | columns to x,y,z
            {"z":[1]}                      | no-sample    | x or xs
            {"x":[1],"t":"1/2/2027"}       | bad-time     | ISO 8601
            {"x":[1],"t":"1798761600000"}  | bad-time     | without quotes
            {"x":[1],"label":{}}           | bad-label    | as text
            """)
    void aBadRecordIsOneRejectOfItsModel(String json, String kind, String cause) {
        Collected found = decode("m", json);
        assertThat(found.samples).isEmpty();
        assertThat(found.rejects).singleElement().satisfies(reject -> {
            assertThat(reject).isEqualTo(new Reject(kind, reject.reason(), "m", json, ORIGIN));
            assertThat(reject.reason()).contains(cause);
        });
    }

    @Test
    void refusesBadNamesTombstonesAndHugeRecords() {
        for (String key : new String[] {null, "", "m".repeat(Limits.NAME + 1)}) {
            assertThat(decode(key, "{\"x\":[1]}").rejected()).containsExactly("40:bad-name");
        }
        assertThat(decodeBytes("m", null).rejected()).containsExactly("40:tombstone");
        assertThat(decodeBytes("m", new byte[Limits.RECORD_BYTES + 1]).rejected())
                .containsExactly("40:too-large");
    }

    @Test
    void roundsAsTheJdkDoesEvenHalfwayBetweenDoubles() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            double x = random.nextGaussian() * Math.pow(10, random.nextInt(80) - 40);
            BigDecimal halfway = new BigDecimal(x).add(new BigDecimal(Math.ulp(x) / 2));
            assertThat(decode("m", "{\"x\":[" + x + "]}").points()).containsExactly(List.of(x));
            assertThat(decode("m", "{\"x\":[" + x + "," + halfway + "]}").points())
                    .containsExactly(List.of(x, Double.parseDouble(halfway.toString())));
        }
    }

    /** A record that starts with a space is read by Jackson alone. */
    @Test
    void listsOfNumbersAreReadAsJacksonReadsThem() {
        String[] parts = {
            "0",
            "7",
            "12345678",
            "9007199254740993",
            "-",
            "+",
            ".",
            ".5",
            "e",
            "E-3",
            "e400",
            ",",
            ",",
            ", ",
            " ",
            "\n",
            "],[",
            "null",
            "d",
            "/",
            ":",
            "é"
        };
        Random random = new Random(1);
        int sound = 0;
        for (int i = 0; i < 50_000; i++) {
            String list = random.ints(random.nextInt(7), 0, parts.length)
                    .mapToObj(part -> parts[part])
                    .collect(Collectors.joining());
            String record = (i % 2 == 0 ? "{\"xs\":[[%s]]}" : "{\"x\":[[%s]],\"t\":12345}").formatted(list);
            Collected found = decode("m", record);
            Collected expected = decode("m", " " + record);
            assertThat(found.samples).as(record).isEqualTo(expected.samples);
            assertThat(found.rejected()).as(record).isEqualTo(expected.rejected());
            sound += found.samples.size();
        }
        assertThat(sound).isGreaterThan(1000);
    }

    @Test
    void readsTheDocumentedBinaryLayout() {
        // One sample of two rows and one column in float32, with t = 7.
        byte[] value = HexFormat.of()
                .parseHex("01040100" + "01000000" + "02000000" + "01000000" + "0000803f000020c0" + "0700000000000000");
        assertThat(decodeBytes("m", value).samples)
                .containsExactly(new Sample("m", List.of(1.0, -2.5), List.of(1, 1), 7, 1, NAN, null));
    }

    static Stream<Batch> batches() {
        double[] values = {1, 0.1, NAN, -4e-300, 5, 6, 7, 8};
        long[] times = {5, Annotations.NO_TIME};
        Annotations numeric = new Annotations(times, new double[] {2, 0}, new double[] {NAN, 3}, null);
        Annotations labelled = new Annotations(times, null, null, new String[] {"é\"\n", null});
        return Stream.of(
                new Batch("m", 2, Batch.FLAT, values, Annotations.NONE, ORIGIN),
                new Batch("m", 2, Batch.matrix(2, 2), values, numeric, ORIGIN),
                new Batch("m", 2, new int[] {1, 3}, values, numeric, ORIGIN),
                new Batch("m", 2, Batch.FLAT, values, labelled, ORIGIN));
    }

    @ParameterizedTest
    @MethodSource("batches")
    void samplesSurviveKafkaAndTheWayBetweenTasks(Batch batch) throws IOException {
        List<Sample> expected = Collected.of(batch).samples;
        assertThat(decodeBytes("m", SampleEncoder.encode(batch)).samples).isEqualTo(expected);

        Reject reject = batch.reject(1, "kind", "reason");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        batch.write(new DataOutputStream(bytes));
        reject.write(new DataOutputStream(bytes));
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        assertThat(Collected.of(Batch.read(in)).samples).isEqualTo(expected);
        assertThat(Reject.read(in)).isEqualTo(reject);
    }

    @Test
    void aLongBatchSurvivesTheWayBetweenTasks() throws IOException {
        double[] values = new Random(1).doubles(2500).toArray();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new Batch("m", 5, Batch.FLAT, values, Annotations.NONE, ORIGIN).write(new DataOutputStream(bytes));
        Batch read = Batch.read(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
        assertThat(read.values()).containsExactly(values);
        assertThat(read.origin()).isEqualTo(ORIGIN);
    }

    @ParameterizedTest
    @MethodSource("batches")
    void damagedBytesGiveSamplesOrRejectsAndLeaveNoTrace(Batch batch) {
        byte[] sound = SampleEncoder.encode(batch);
        Mutations.of(sound, 5000).forEach(damaged -> {
            Collected found = decodeBytes("m", damaged);
            assertThat(found.samples.size() + found.rejects.size()).isPositive();
            found.rejects.forEach(r -> assertThat(JsonEncoder.reject(r)).doesNotContain('\n'));
            assertThat(decodeBytes("m", sound).samples).isEqualTo(Collected.of(batch).samples);
        });
    }

    @Test
    void writesEstimatesAndRejects() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("n", 3L);
        fields.put("t", null);
        fields.put("point", List.of(new double[][] {{1, NAN}}, Map.of("ok", true)));
        assertThat(JsonEncoder.estimate("a\"b", fields)).asString(UTF_8).isEqualTo("""
                {"model":"a\\"b","n":3,"t":null,"point":[[[1.0,null]],{"ok":true}]}""");
        assertThat(JsonEncoder.reject(new Reject("k", "r", null, "e", ORIGIN.indexed())))
                .asString(UTF_8)
                .isEqualTo("""
                        {"kind":"k","reason":"r","record":"e","topic":"samples","partition":2,"offset":40,"index":0}""");
    }

    private Collected decode(String key, String json) {
        return decodeBytes(key, json.getBytes(UTF_8));
    }

    private Collected decodeBytes(String key, byte[] value) {
        Collected found = new Collected();
        decoder.decode(key == null ? null : key.getBytes(UTF_8), value, ORIGIN, found);
        return found;
    }
}
