package io.meridian.connectors.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonWriterTest {
    private final JsonWriter writer = new JsonWriter();

    @Test
    void writesTheBytesThatJacksonDoes() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            int[] units = random.ints(random.nextInt(6), 0, i % 2 == 0 ? 0x90 : 0x10000)
                    .toArray();
            String text = new String(units, 0, units.length);
            long whole = i == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(Long.SIZE);
            double[] vector = random.longs(random.nextInt(40))
                    .mapToDouble(Double::longBitsToDouble)
                    .toArray();
            byte[] expected = Json.object(json -> {
                json.writeStringField("model", text);
                json.writeNumberField(text, whole);
                json.writeFieldName("vector");
                Json.numbers(json, vector, 0, vector.length);
            });
            assertThat(writer.begin(text)
                            .field(text, whole)
                            .field("vector", vector)
                            .finish())
                    .isEqualTo(expected);
        }
    }

    @Test
    void separatesEmptyAndNestedValues() {
        List<Object> list = List.of(List.of(), Map.of(), "[", new double[0], 1, 0.5f, new BigDecimal("1.10"), false);
        assertThat(writer.begin("{")
                        .field("list", list)
                        .field("far", Double.NEGATIVE_INFINITY)
                        .verbatim("keep", "{\"é\":1}")
                        .finish())
                .asString(UTF_8)
                .isEqualTo("""
                        {"model":"{","list":[[],{},"[",[],1,0.5,1.10,false],"far":null,"keep":{"é":1}}""");
    }

    @Test
    void aRecordThatFailsLeavesNothingInTheNext() {
        assertThatThrownBy(() -> writer.begin("a").field("x", List.of(new Object())))
                .isInstanceOf(IllegalStateException.class);
        assertThat(writer.begin("b").finish()).asString(UTF_8).isEqualTo("{\"model\":\"b\"}");
    }
}
