package io.meridian.job.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.job.config.Glob;
import io.meridian.job.config.ModelDefinition;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IncidentsTest {
    private static final long MINUTE = 60_000;
    private static final Map<String, String> HEALTH = Map.of("task", "health", "dim", "2", "freeze-after", "300");
    private static final Map<String, String> LINE = Map.of("task", "mean", "manifold", "euclidean", "dim", "1");
    private static final Map<String, String> TIMED_LINE =
            Map.of("task", "mean", "manifold", "euclidean", "dim", "1", "silent-after", "10min");
    private static final Map<String, String> TIMED_HEALTH =
            Map.of("task", "health", "dim", "2", "freeze-after", "300", "silent-after", "10min");
    private static final double[] ONE = {1};

    @Test
    void aFaultOpensAndClosesOnceAndItsEstimateDoesNotWait() throws Exception {
        try (Bench bench = pump(HEALTH).open(null)) {
            breakDown(bench);
            JsonNode open = bench.incidents().get(0);
            assertThat(open.get("model").asText()).isEqualTo("m");
            assertThat(open.at("/channel_names/0").asText()).isEqualTo("flow");
            assertThat(open.get("since_n").asInt()).isBetween(395, 405);
            // The clock has stood still, so no timer has published this.
            JsonNode estimate = bench.estimates().get(bench.estimates().size() - 1);
            assertThat(estimate.get("n")).isEqualTo(open.get("n"));
            assertThat(estimate.at("/incident/channel_names")).isEqualTo(open.get("channel_names"));
            assertThat(bench.gauge("open_incidents/change")).isOne();
            rows(bench, 400, 0);
            assertThat(told(bench)).containsExactly("1 open change", "1 closed change");
            assertThat(bench.estimates().get(bench.estimates().size() - 1).hasNonNull("incident"))
                    .isFalse();
            assertThat(bench.gauge("open_incidents/change")).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"'reset'", "'drop'", "'accept'", "'set', 'estimate': HEALTHY"})
    void aCommandClosesItAfterARestoreAndNoIdRepeats(String command) throws Exception {
        OperatorSubtaskState state;
        String healthy;
        try (Bench bench = pump(HEALTH).open(null)) {
            rows(bench, 350, 0);
            healthy = bench.last("m").toString();
            breakDown(bench);
            state = bench.snapshot();
        }
        try (Bench bench = pump(HEALTH).open(state)) {
            assertThat(bench.gauge("open_incidents/change")).isOne();
            bench.tell("m", "{'command': 'freeze'}", "{'command': 'set', 'point': []}");
            assertThat(told(bench)).isEmpty();
            bench.tell("m", "{'command': " + command.replace("HEALTHY", healthy) + "}");
            assertThat(bench.rejects()).hasSize(1);
            assertThat(told(bench)).containsExactly("1 closed change");
            assertThat(bench.incidents().get(0).get("n").asInt()).isEqualTo(780);
            assertThat(bench.incidents().get(0).at("/channel_names/0").asText()).isEqualTo("flow");
            state = bench.snapshot();
        }
        try (Bench bench = pump(HEALTH).open(state)) {
            breakDown(bench);
            assertThat(told(bench)).containsExactly("2 open change");
            assertThat(bench.last("m").at("/incident/id").asInt()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSecondFaultShowsInTheEstimateAndInTheClosingRecord(boolean byCommand) throws Exception {
        try (Bench bench = pump(HEALTH).open(null)) {
            breakDown(bench);
            Random random = new Random(1);
            for (int i = 0; i < 100; i++) {
                bench.send("m", new double[] {5 + random.nextGaussian(), 20 + random.nextGaussian()});
            }
            // The clock has stood still, so no timer has published this.
            assertThat(bench.estimates().get(bench.estimates().size() - 1).at("/incident/channels"))
                    .hasToString("[2,1]");
            if (byCommand) {
                bench.tell("m", "{'command': 'reset'}");
            } else {
                rows(bench, 400, 0);
            }
            assertThat(bench.incidents())
                    .extracting(record -> record.get("channels").toString())
                    .containsExactly("[2]", "[2,1]");
        }
    }

    @Test
    void aWatchedMeanIsArmedByTheJsonOfItsEstimate() throws Exception {
        try (Bench bench = pump(Map.of("task", "mean", "manifold", "euclidean", "dim", "2", "incidents", "true"))
                .open(null)) {
            rows(bench, 1500, 0);
            bench.tell("m", "{'command': 'thaw'}");
            String healthy = bench.last("m").toString();
            bench.tell("m", "{'command': 'reset'}", "{'command': 'set', 'estimate': " + healthy + "}");
            rows(bench, 50, 3);
            assertThat(told(bench)).containsExactly("1 open change");
        }
    }

    @Test
    void expiryClosesAFaultAndASilence() throws Exception {
        try (Bench bench = pump(TIMED_HEALTH).expiringAfter(Duration.ofHours(1)).open(null)) {
            breakDown(bench);
            bench.readUntil(120 * MINUTE);
            assertThat(bench.gauge("models")).isZero();
            breakDown(bench);
            bench.checkpoint();
            assertThat(told(bench))
                    .containsExactly(
                            "1 open change", "2 open silent", "2 closed silent", "1 closed change", "3 open change");
        }
    }

    @Test
    void aModelThatHasStoppedStillGetsItsClosingRecord() throws Exception {
        OperatorSubtaskState state;
        try (Bench bench = pump(HEALTH).open(null)) {
            breakDown(bench);
            state = bench.snapshot();
        }
        try (Bench bench = Bench.of(LINE).open(state)) {
            bench.tell("m", "{'command': 'accept'}");
            assertThat(told(bench)).isEmpty();
            bench.tell("m", "{'command': 'reset'}");
            assertThat(told(bench)).containsExactly("1 closed change");
        }
    }

    @Test
    void acceptLeavesAModelAloneThatIsNotWatched() throws Exception {
        try (Bench bench = Bench.of(LINE).open(null)) {
            bench.tell("m", "{'x': [1]}", "{'command': 'accept'}", "{'x': [3]}");
            assertThat(bench.rejects()).singleElement().asString().contains("bad-command", "incidents: true");
            assertThat(bench.last("m").at("/point/0").asDouble()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"heap", "rocksdb"})
    void eachSilenceOpensOneIncidentWhichTheNextSampleCloses(String backend) throws Exception {
        try (Bench bench = Bench.of(TIMED_LINE).on(backend).caching(1).open(null)) {
            bench.tell("m-quiet", "{'x': [1], 't': 1798761600000}");
            for (int minute = 3; minute <= 39; minute += 3) {
                bench.send("m-busy", ONE);
                assertThat(toldAt(bench, minute)).hasSize(minute < 10 ? 0 : 1);
            }
            assertThat(bench.incidents()).containsExactly(Bench.JSON.readTree("""
                    {"model": "m-quiet", "id": 1, "state": "open", "kind": "silent", "n": 1, "t": 1798762200000,
                     "since_n": 1, "since": 1798761600000, "channels": [], "channel_names": []}"""));
            assertThat(bench.last("m-quiet").at("/incident/kind").asText()).isEqualTo("silent");
            bench.tell("m-busy", "{'command': 'drop'}");
            bench.send("m-quiet", ONE);
            assertThat(told(bench)).containsExactly("1 open silent", "1 closed silent");
            assertThat(toldAt(bench, 48)).hasSize(2);
            assertThat(toldAt(bench, 50)).hasSize(3).endsWith("2 open silent");
        }
    }

    @Test
    void neitherARestartNorAnOutageCountsAndTheTimeBeforeThemDoes() throws Exception {
        OperatorSubtaskState state;
        try (Bench bench = Bench.of(TIMED_LINE).open(null)) {
            bench.send("m", ONE);
            bench.readUntil(4 * MINUTE);
            state = bench.snapshot();
        }
        try (Bench bench = Bench.of(TIMED_LINE).open(state, 1000 * MINUTE)) {
            assertThat(toldAt(bench, 1003)).isEmpty();
            bench.harness.setProcessingTime(2000 * MINUTE);
            assertThat(toldAt(bench, 2002)).isEmpty();
            assertThat(toldAt(bench, 2004)).containsExactly("1 open silent");
        }
    }

    @Test
    void aBacklogOpensNone() throws Exception {
        try (Bench bench = Bench.of(TIMED_LINE).open(null)) {
            bench.send("m", ONE);
            bench.harness.setProcessingTime(60 * MINUTE);
            bench.send("m", ONE);
            // Kafka answered all along, and the job has now read all that it held.
            for (long time = 0; time <= 60 * MINUTE; time += 5000) {
                bench.harness.processWatermark(time);
            }
            assertThat(toldAt(bench, 69)).isEmpty();
            assertThat(toldAt(bench, 71)).containsExactly("1 open silent");
        }
    }

    @Test
    void aSilenceRightAfterALongOutageIsNotPutOffByItsLength() throws Exception {
        try (Bench bench = Bench.of(TIMED_LINE).open(null)) {
            bench.harness.setProcessingTime(1000 * MINUTE);
            bench.send("m", ONE);
            assertThat(toldAt(bench, 1009)).isEmpty();
            assertThat(toldAt(bench, 1021)).containsExactly("1 open silent");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"heap", "rocksdb"})
    void aSilenceIsToldOnlyOnceARestoreCannotUndoIt(String backend) throws Exception {
        OperatorSubtaskState untold;
        try (Bench bench = pump(TIMED_HEALTH).on(backend).open(null)) {
            rows(bench, 1, 0);
            bench.snapshot();
            bench.readUntil(11 * MINUTE);
            breakDown(bench);
            bench.harness.notifyOfCompletedCheckpoint(1);
            untold = bench.snapshot();
            assertThat(told(bench)).isEmpty();
        }
        OperatorSubtaskState after;
        try (Bench bench = pump(TIMED_HEALTH).on(backend).open(untold)) {
            assertThat(told(bench)).containsExactly("1 open silent", "1 closed silent", "2 open change");
            after = bench.snapshot();
        }
        try (Bench bench = pump(TIMED_HEALTH).on(backend).open(after)) {
            assertThat(told(bench)).isEmpty();
        }
    }

    @Test
    void silentAfterCanBeSetAndTakenAway() throws Exception {
        OperatorSubtaskState state;
        try (Bench bench = Bench.of(LINE).open(null)) {
            bench.send("m", ONE);
            bench.readUntil(60 * MINUTE);
            state = bench.snapshot();
        }
        try (Bench bench = Bench.of(TIMED_LINE).open(state)) {
            assertThat(toldAt(bench, 9)).isEmpty();
            assertThat(toldAt(bench, 11)).containsExactly("1 open silent");
            state = bench.snapshot();
        }
        try (Bench bench = Bench.of(LINE).open(state)) {
            assertThat(toldAt(bench, 60)).containsExactly("1 closed silent");
        }
    }

    private static Bench.Setup pump(Map<String, String> options) {
        return Bench.of(List.of(new ModelDefinition(new Glob("m*"), options, "speed,flow", "test")));
    }

    private static void breakDown(Bench bench) throws Exception {
        rows(bench, 400, 0);
        rows(bench, 30, 20);
    }

    private static void rows(Bench bench, int count, double shift) throws Exception {
        Random random = new Random(count);
        for (int i = 0; i < count; i++) {
            bench.send("m", new double[] {random.nextGaussian(), shift + random.nextGaussian()});
        }
    }

    private static List<String> toldAt(Bench bench, int minute) throws Exception {
        bench.readUntil(minute * MINUTE);
        bench.checkpoint();
        return told(bench);
    }

    private static List<String> told(Bench bench) throws IOException {
        return bench.incidents().stream()
                .map(each -> each.get("id") + " " + each.get("state").asText() + " "
                        + each.get("kind").asText())
                .toList();
    }
}
