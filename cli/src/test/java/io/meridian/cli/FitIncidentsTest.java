package io.meridian.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FitIncidentsTest {
    private static final String HEALTH = "fit --task health --key device";

    @TempDir
    Path folder;

    /** The second sensor is 50 deviations too high in the rows from 2,001 to 2,300. */
    private Path table(String device, String sensor, int rows) throws IOException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder("device,flow,\"" + sensor + "\",current\n");
        for (int row = 1; row <= rows; row++) {
            double shift = row > 2000 && row <= 2300 ? 50 : 0;
            text.append(device + "," + random.nextGaussian() + "," + (shift + random.nextGaussian()) + ","
                    + random.nextGaussian() + "\n");
        }
        return Files.writeString(folder.resolve("pumps.csv"), text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " --columns 2-4", " --columns flow,3,current"})
    void writesAnOpeningAndAClosingWithTheHeadersName(String columns) throws IOException {
        Path file = folder.resolve("incidents.jsonl");
        Path input = table("pump", "pressure, bar", 3000);
        // The second run replaces the file of the first.
        for (int run = 0; run < 2; run++) {
            Call call = Call.of(HEALTH + columns + " --incidents", file, input);
            assertThat(call.err()).isEmpty();
            assertThat(call.out()).hasLineCount(1).contains("\"armed\":true");
        }
        List<JsonNode> records = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(file.toFile())
                .readAll();
        assertThat(records).extracting(record -> record.get("state").asText()).containsExactly("open", "closed");
        assertThat(records.get(0).at("/channel_names/0").asText()).isEqualTo("pressure, bar");
        assertThat(records.get(0).get("n").asLong()).isBetween(2001L, 2020L);
    }

    @Test
    void withoutAFileTheyAreShownAsText() throws IOException {
        Call call = Call.of(HEALTH, table("%s", "p\u001b[2J", 3000));
        assertThat(call.err()).matches("""
                        MODEL +START +END +KIND +SENSORS
                        %s +sample \\d+ +sample 2\\d+ +change +p\\\\u001b\\[2J
                        armed after 1000 samples, which were taken for healthy; .*
                        """);
    }

    /** The faults are those that docs/files.md says the example has. */
    @Test
    void theReadmesLineFindsTheFaultsOfItsFile() throws IOException {
        String line = "fit --task health --key device --time time ";
        String table = Call.of(line + "../examples/pumps.csv").err();
        assertThat(table)
                .hasLineCount(4)
                .containsPattern("pump-1 +2027-01-02T(04:5|05:0).* 2027.* change +pressure\n")
                .containsPattern("pump-2 +2027-01-02T(12:5|13:0).* open +change +vibration\n");
        assertThat(Files.readString(Path.of("../README.md"))).contains(line + "examples/pumps.csv\n" + table);
    }

    @Test
    void saysThatAModelDidNotArm() throws IOException {
        Call call = Call.of(HEALTH, table("pump", "pressure", 100));
        assertThat(call.exitCode()).isZero();
        assertThat(call.err())
                .contains("1 of the models ended not armed", "'pump'", "after 100 samples", "freeze-after")
                .doesNotContain("no incidents");
    }

    @Test
    void overwritesNeitherDataNorAnotherOutput() throws IOException {
        Path input = table("pump", "pressure", 10);
        Path other = Files.copy(input, folder.resolve("other.csv"));
        assertThat(Call.of(HEALTH + " --incidents", input, input).err()).contains("would overwrite the input");
        assertThat(Call.of(HEALTH + " --incidents", other, input).err()).contains("would overwrite");
        assertThat(other).hasSameTextualContentAs(input).isNotEmptyFile();
        assertThat(Call.of(HEALTH + " --incidents true", input).err()).contains("takes the file to write");
        assertThat(Call.of(HEALTH + " --incidents", folder.resolve("a"), "--scores", folder.resolve("./a"), input)
                        .err())
                .contains("give each its own file");
    }
}
