package io.meridian.job.datastream;

import static io.meridian.job.datastream.ResultEmitter.INCIDENTS;
import static io.meridian.job.datastream.ResultEmitter.REJECTS;
import static io.meridian.job.datastream.ResultEmitter.SCORES;
import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.junit.jupiter.api.Test;

/** The wall clock, the rows' times and the user's watermarks are three different things. */
class ClocksTest {
    @Test
    void aSilenceIsTimedByTheWallClockAndNeedsNoCheckpoint() throws Exception {
        try (Rig rig = rig("silent-after", "10s")) {
            rig.send(Event.of("a", 1000, 1));
            for (long ahead = 1000; ahead < 60_000; ahead += 1000) {
                rig.harness.processWatermark(Rig.NOW + ahead);
            }
            rig.pass(9000);
            assertThat(rig.side(INCIDENTS)).isEmpty();
            rig.pass(3000);
            assertThat(rig.last("a").get("incident")).isInstanceOf(Map.class);
            rig.send(Event.of("a", 2000, 1));
            assertThat(rig.side(INCIDENTS))
                    .extracting(each -> each.incident().state())
                    .containsExactly(Incident.State.OPEN, Incident.State.CLOSED);
        }
    }

    @Test
    void withoutWatermarksTheRowsOwnTimesAndThenSilenceReleaseThem() throws Exception {
        try (Rig rig = rig("lateness", "10s")) {
            rig.send(Event.of("a", 2000, 1), Event.of("a", 1000, 1), Event.of("a", 20_000, 1));
            rig.pass(3000);
            assertThat(scored(rig)).containsExactly(1000L, 2000L);
            rig.pass(10_000);
            assertThat(scored(rig)).containsExactly(1000L, 2000L, 20_000L);
        }
    }

    @Test
    void rowsThatHaveOvertakenTheWatermarkWaitForIt() throws Exception {
        try (Rig rig = rig("lateness", "10s")) {
            rig.harness.processWatermark(0);
            rig.send(Event.of("a", 50_000, 1), Event.of("a", 90_000, 1));
            rig.pass(4000);
            rig.send(Event.of("a", 1000, 1));
            rig.pass(4000);
            assertThat(scored(rig)).isEmpty();
            rig.harness.processWatermark(70_000);
            rig.pass(1000);
            assertThat(scored(rig)).containsExactly(1000L, 50_000L);
            assertThat(rig.side(REJECTS)).isEmpty();
            assertThat(rig.harness.getSideOutput(SCORES)).allMatch(score -> score.getTimestamp() > 70_000);
        }
    }

    @Test
    void theLastEstimateHasEveryRowAndIsAheadOfTheLastWatermark() throws Exception {
        try (Rig rig = rig("lateness", "1h")) {
            rig.send(Event.of("a", 1000, 1), Event.of("a", 2000, 3));
            rig.harness.processWatermark(5000);
            rig.harness.processWatermark(Watermark.MAX_WATERMARK);
            List<Object> output = List.copyOf(rig.harness.getOutput());
            assertThat(output).endsWith(Watermark.MAX_WATERMARK);
            StreamRecord<?> last = (StreamRecord<?>) output.get(output.size() - 2);
            Estimate estimate = ((ModelEstimate) last.getValue()).estimate();
            assertThat(estimate.count()).isEqualTo(2);
            assertThat(last.getTimestamp()).isEqualTo(5001);
        }
    }

    @Test
    void aScoreHasItsElementsTimeStamp() throws Exception {
        try (Rig rig = rig("step", "auto")) {
            rig.send(Event.of("a", 7000, 1), Event.of("a", 3000, 3), new Event("a", null, new double[] {1}, null));
            assertThat(rig.harness.getSideOutput(SCORES))
                    .extracting(score -> score.hasTimestamp() ? score.getTimestamp() : null)
                    .containsExactly(7000L, 3000L, null);
        }
    }

    @Test
    void aRestoredModelsEstimateIsStampedPastTheStoredWatermark() throws Exception {
        OperatorSubtaskState state;
        try (Rig rig = rig("step", "auto")) {
            rig.send(Event.of("a", 1000, 1));
            rig.harness.processWatermark(5000);
            state = rig.harness.snapshot(1, 1);
        }
        try (Rig rig =
                new Rig(learning -> learning.model(ElementsTest.MEAN).vector(Event::values), Rig::askForAll, state)) {
            assertThat(rig.harness.extractOutputStreamRecords())
                    .extracting(StreamRecord::getTimestamp)
                    .containsExactly(5001L);
        }
    }

    private static Rig rig(String option, String value) throws Exception {
        Map<String, Object> options = new HashMap<>(ElementsTest.MEAN);
        options.put(option, value);
        return new Rig(learning -> learning.model(options).vector(Event::values).time(Event::millis));
    }

    private static List<Long> scored(Rig rig) {
        return rig.side(SCORES).stream().map(each -> each.score().time()).toList();
    }
}
