package io.meridian.connectors.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NumberListParserTest {
    private static final int ROUNDS = Integer.getInteger("numbers.rounds", 10_000);

    private final Random random = new Random(1);
    private final NumberListParser.Reuse parsers = new NumberListParser.Reuse();

    @Test
    void readsPrintedDoublesBack() throws IOException {
        for (int i = 0; i < ROUNDS; i++) {
            double number = random.nextGaussian() * Math.pow(10, random.nextInt(-12, 22));
            assertReadsAsJavaDoes(Double.toString(number));
            assertReadsAsJavaDoes(rounded(new BigDecimal(number), RoundingMode.HALF_EVEN));
        }
    }

    @Test
    void roundsTheDecimalsNextToAMidpointAndToAPowerOfTwo() throws IOException {
        for (int i = 0; i < ROUNDS; i++) {
            double power = Math.scalb(1.0, random.nextInt(-30, 64));
            double number = i % 2 == 0
                    ? power * (1 + random.nextDouble())
                    : power + random.nextInt(-4, 5) * Math.ulp(power) / 2;
            BigDecimal midpoint = new BigDecimal(number).add(new BigDecimal(Math.ulp(number) / 2));
            assertReadsAsJavaDoes(rounded(midpoint, RoundingMode.UP));
            assertReadsAsJavaDoes(rounded(midpoint, RoundingMode.DOWN));
        }
    }

    @Test
    void readsNumbersTooLongOrTooFarForALong() throws IOException {
        for (String text : List.of(
                "-0.0",
                "0e99999999999999999999",
                "1e-99999999999999999999",
                "1e-4294967296",
                "18446744073709551617",
                "9223372036854775807",
                "0.000000000000000000000000001e27",
                "100000000e-8",
                "9007199254740993")) {
            assertReadsAsJavaDoes(text);
        }
    }

    @Test
    void aRecordReadsTheSameWhateverCameBeforeIt() throws IOException {
        List<String> records = List.of(
                "{\"a\":[1,{\"b\":\"c\"}]}\n",
                "{}",
                "{\"a\":\"open",
                "{\"a\":[1,",
                "{} x",
                "{}{}",
                "{} 1",
                "{]",
                "[{}]",
                "");
        for (String before : records) {
            for (String record : records) {
                byte[] first = before.getBytes(UTF_8);
                byte[] second = ("  " + record).getBytes(UTF_8);
                tokens(parsers.parserOf(first, 0, first.length));
                assertThat(tokens(parsers.parserOf(second, 2, second.length - 2)))
                        .isEqualTo(tokens(Json.FACTORY.createParser(second, 2, second.length - 2)));
            }
        }
    }

    private static List<String> tokens(JsonParser json) {
        List<String> tokens = new ArrayList<>();
        try (json) {
            while (json.nextToken() != null) {
                tokens.add(json.getText() + " at " + json.currentTokenLocation().getByteOffset());
            }
        } catch (IOException e) {
            tokens.add(String.valueOf(Json.malformed(e).getMessage()));
        }
        return tokens;
    }

    private String rounded(BigDecimal number, RoundingMode mode) {
        return number.round(new MathContext(random.nextInt(15, 21), mode)).toString();
    }

    /** Once in the middle of a record, and once within a word of its end. */
    private void assertReadsAsJavaDoes(String text) throws IOException {
        byte[] bytes = ("{\"x\":[" + text + "," + text + "]}").getBytes(UTF_8);
        List<Double> numbers = new ArrayList<>();
        try (JsonParser json = Json.FACTORY.createParser(bytes, 0, bytes.length)) {
            json.nextToken();
            json.nextValue();
            ((NumberListParser) json).readNumbers(numbers::add);
        }
        assertThat(numbers).as(text).isEqualTo(List.of(Double.valueOf(text), Double.valueOf(text)));
    }
}
