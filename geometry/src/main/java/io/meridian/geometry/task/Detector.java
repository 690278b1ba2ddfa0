package io.meridian.geometry.task;

import io.meridian.geometry.Incident;
import io.meridian.geometry.annotation.PublicApi;
import java.util.List;

/**
 * Watches one model's samples for a lasting change. Unlike an estimator, it goes on while the model is frozen.
 *
 * @param <S> a sample as the model's {@link Estimator} has read it
 */
@PublicApi
public interface Detector<S> {
    enum Verdict {
        /** The sample shows neither that all is well nor that it is not. */
        UNKNOWN,
        NORMAL,
        /** The sample is wrong, but may be the only one. */
        OUTLIER,
        /** The latest samples together show a change. */
        ALARM
    }

    /** Where a model stands when a sample comes. */
    interface Context {
        /** The number of the sample, from 1. */
        long count();

        long time();

        boolean isFrozen();

        boolean hasOpenIncident();
    }

    /** Judges a sample by itself and those before it. This comes before the sample is scored or learnt. */
    Verdict watch(S sample, Context context);

    /** What the latest alarms show. */
    Incident.Finding finding();

    /**
     * The positions, from 1, of the channels that the latest alarm shows a fault in, beside those that are blamed already. It
     * may err now and then: only a channel that keeps being named joins the open incident.
     */
    default List<Integer> suspects(List<Integer> blamed) {
        return List.of();
    }

    /** Whether it knows enough to raise an alarm. */
    boolean isArmed();

    /** Hears that the open incident has closed. */
    default void endIncident() {}

    /**
     * Takes what comes next as normal, and so is unarmed for a while. Returns false if it cannot, and the model is to start
     * again.
     */
    default boolean accept() {
        return false;
    }
}
