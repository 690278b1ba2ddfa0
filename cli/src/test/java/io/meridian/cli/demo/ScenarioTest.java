package io.meridian.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.meridian.cli.files.Fit;
import io.meridian.connectors.codec.SampleDecoder;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;
import io.meridian.job.app.JsonOutputs;
import io.meridian.job.config.Config;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Learners;
import io.meridian.job.engine.Log;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The simulated sensors against the job's decoder and learners, with no broker between them. */
class ScenarioTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int SECONDS = 10;

    @ParameterizedTest
    @EnumSource
    void showsItsPointInTenSeconds(Scenario scenario) throws IOException {
        for (int seed = 1; seed <= 2; seed++) {
            Scoreboard board = play(scenario, scenario.config().models(), seed);
            assertThat(board.failure()).as(String.join("\n", board.table())).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MACHINE_HEALTH, freeze-after, 9000, pump-2",
        "EEG, band, 40-50, headset-1",
        "ORIENTATION, half-life, 1e6, drone-1",
        "DRIFTING_SUBSPACE, half-life, 1e6, line-1"
    })
    void failsUnderAnUnfitOption(Scenario scenario, String option, String value, String model) throws IOException {
        ModelDefinition unfit = scenario.config().models().get(0).with(option, value);
        assertThat(play(scenario, List.of(unfit), 1).failure().orElseThrow()).contains(model);
    }

    @ParameterizedTest
    @EnumSource(names = {"MACHINE_HEALTH", "EEG", "ORIENTATION", "DRIFTING_SUBSPACE"})
    void aRecipeRunsTheFileInExamples(Scenario scenario) throws IOException {
        Config example = Config.load(Path.of("../examples/recipes", scenario + ".yaml"));
        assertThat(scenario.config())
                .usingRecursiveComparison()
                .ignoringFields("models.place")
                .isEqualTo(example);
    }

    private static Scoreboard play(Scenario scenario, List<ModelDefinition> models, long seed) throws IOException {
        List<byte[]> estimates = new ArrayList<>();
        List<byte[]> incidents = new ArrayList<>();
        List<Reject> rejects = new ArrayList<>();
        Config config = scenario.config();
        InputOptions input = ModelDefinition.inputOptions(config.input(), config.models(), false);
        JsonOutputs outputs = new JsonOutputs(
                input.columnNames(),
                (model, estimate) -> estimates.add(estimate),
                (model, score) -> {},
                (model, incident) -> incidents.add(incident),
                rejects::add,
                dropped -> {});
        Fit fit = new Fit(new Learners(models).live(), outputs, 20, Log.NONE);
        SampleDecoder decoder = new SampleDecoder(input);
        Map<String, Sensor> sensors = scenario.sensors(seed);
        int rows = SECONDS * scenario.rowsPerSecond();
        for (int row = 0; row < rows; row++) {
            for (Map.Entry<String, Sensor> sensor : sensors.entrySet()) {
                byte[] message = JSON.writeValueAsBytes(sensor.getValue().next());
                decoder.decode(sensor.getKey().getBytes(UTF_8), message, Origin.kafka("samples", 0, row), fit);
            }
        }
        fit.publishAll();
        Scoreboard board = new Scoreboard(scenario.goal, sensors);
        for (byte[] incident : incidents) {
            board.note(JSON.readTree(incident));
        }
        for (byte[] record : estimates) {
            board.note(JSON.readTree(record));
        }
        assertThat(rejects).isEmpty();
        assertThat(board.allReached(rows)).isTrue();
        return board;
    }
}
