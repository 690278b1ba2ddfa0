package io.meridian.job.flink;

import java.util.List;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;

/**
 * The milliseconds for which the job could read its samples, over all its restarts. Idleness is measured by it: by the
 * wall clock, a stop or an outage would expire models whose samples are waiting, or could not be sent.
 *
 * <p>Meridian's source gives a watermark for each second in which Kafka answered, once it has emitted all that Kafka then
 * held. Under {@link TimeSource#PROCESSING_TIME} the operator's own ticks stand in for those.
 */
final class RunningTime {
    /** A longer step between two watermarks spans an outage. */
    private static final long LONGEST_STEP_MILLIS = 5000;

    private final ListState<Long> state;
    private final ProcessingTimeService wall;
    private final long startedAt;
    private long confirmed;

    /** The wall clock's time when {@link #confirmed} was the running time. */
    private long confirmedAt;

    RunningTime(OperatorStateStore store, ProcessingTimeService wall) throws Exception {
        this.wall = wall;
        state = store.getUnionListState(new ListStateDescriptor<>("running-time", Types.LONG));
        for (long ofSubtask : state.get()) {
            confirmed = Math.max(confirmed, ofSubtask);
        }
        startedAt = wall.getCurrentProcessingTime();
        confirmedAt = startedAt;
    }

    /** Whether a watermark is of a backlog from before this start. */
    boolean isReplay(long watermark) {
        return watermark < startedAt;
    }

    void advance(long watermark) {
        if (isReplay(watermark)) {
            return;
        }
        if (watermark > confirmedAt && watermark - confirmedAt <= LONGEST_STEP_MILLIS) {
            confirmed += watermark - confirmedAt;
        }
        confirmedAt = watermark;
    }

    /** The time up to which every sample has arrived. */
    long confirmed() {
        return confirmed;
    }

    /** The most that the time can be, which it is unless an outage comes to light. */
    long now() {
        return confirmed + Math.max(0, wall.getCurrentProcessingTime() - confirmedAt);
    }

    long wallClock() {
        return wall.getCurrentProcessingTime();
    }

    /** When a time will be confirmed, if the watermarks keep pace with the wall clock from now on. */
    long toWallClock(long time) {
        return wall.getCurrentProcessingTime() + time - confirmed;
    }

    void save() throws Exception {
        state.update(List.of(confirmed));
    }
}
