package io.meridian.geometry.task;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Seed;
import io.meridian.geometry.monitor.Score;
import io.meridian.geometry.state.Archive;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One model's part of a task. A call that throws {@link BadSample} must leave the state as it was. */
public interface Estimator {
    /** Validates a sample and keeps it in the task's scratch space. Changes no state. */
    void read(Sample sample);

    /** Scores the sample just read. Changes no state. */
    default void score(Score score) {}

    /** The distance of the sample just scored below which all is rounding, and so no cause for alarm. */
    default double resolution() {
        return 0;
    }

    /** Learns the sample just read, with a positive weight. */
    void learn(double weight);

    /**
     * Learns the leading samples of a run, where that is quicker than to read and learn each, and to the same effect.
     * They have weight 1. It stops before a bad sample, and throws nothing.
     *
     * @param run a view of the first, from which {@link Numbers#next} leads to the others
     * @return how many were learnt
     */
    default int learnRun(Numbers run, int count) {
        return 0;
    }

    /** Brings the point that scores are taken from up to the estimate, before the model is frozen. */
    default void settle() {}

    /** Adds {@code point} and the task's other fields, once they are known. Changes no state. */
    void describe(Map<String, @Nullable Object> estimate);

    /** Starts a new estimator from what {@link #describe} gave, or from its point alone. */
    void set(Seed seed);

    /**
     * Starts a new estimator from one that has learnt so many samples under the other kind of step, automatic or explicit,
     * where the task's signature tells the two apart. The former is not used again.
     */
    default void continueFrom(Estimator former, long samples) {
        Map<String, @Nullable Object> estimate = new HashMap<>();
        estimate.put("n", samples);
        former.describe(estimate);
        if (estimate.get("point") != null) {
            set(new Seed(estimate));
        }
    }

    /** Lists all the state, for saving and restoring alike. */
    void persist(Archive archive);
}
