package io.meridian.job.flink;

import java.util.function.LongSupplier;

/**
 * Tells a backlog by a task that no longer waits for input. A user's records may have no time stamps to tell it by, and the
 * {@link PublishBudget} must know, or estimates would take the time that is needed to catch up.
 */
final class Saturation {
    /** A task that waits for less of its time is taken to be behind. */
    private static final double LEAST_IDLE_SHARE = 0.1;

    private final LongSupplier idleMillis;
    private long lookedAt;
    private long idleThen;
    private boolean saturated;

    /** The supplier gives the task's whole idle time so far. */
    Saturation(LongSupplier idleMillis, long now) {
        this.idleMillis = idleMillis;
        lookedAt = now;
        idleThen = idleMillis.getAsLong();
    }

    /** Judges the time since the last look. */
    void look(long now) {
        long idle = idleMillis.getAsLong();
        saturated = idle - idleThen < LEAST_IDLE_SHARE * (now - lookedAt);
        lookedAt = now;
        idleThen = idle;
    }

    /** The record's time stamp for the budget: long ago, while the task is saturated. */
    long sentAt(long timestamp) {
        return saturated ? 0 : timestamp;
    }
}
