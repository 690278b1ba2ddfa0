package io.meridian.job.flink;

import io.meridian.job.engine.Outputs;
import java.io.Serializable;
import java.util.function.LongSupplier;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Turns the engine's typed results into the elements of a {@link LearnOperator}'s main and side outputs.
 *
 * @param <T> the elements of the main output
 */
@FunctionalInterface
public interface Emitter<T> extends Serializable {
    /** The time stamp of a Flink record that has none. */
    long NO_TIMESTAMP = Long.MIN_VALUE;

    /**
     * Called once on each subtask.
     *
     * @param eventTime gives the time stamp for the result at hand, or {@link #NO_TIMESTAMP}
     */
    Outputs open(Output<StreamRecord<T>> output, LongSupplier eventTime);

    static <R> StreamRecord<R> stamped(R result, LongSupplier eventTime) {
        long time = eventTime.getAsLong();
        return time == NO_TIMESTAMP ? new StreamRecord<>(result) : new StreamRecord<>(result, time);
    }

    /** If not, no estimate is computed for it. */
    default boolean wantsEstimates() {
        return true;
    }
}
