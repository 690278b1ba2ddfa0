package io.meridian.job.flink;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.api.common.operators.ProcessingTimeService;

/**
 * Runs a costly action for each item that has changed, oldest first: at most once in an interval, and in
 * a small share of the time, whatever the size and the number of the items.
 */
final class Throttle<T> {
    /** The action takes one part in so many of the time. */
    private static final int TIME_PARTS = 32;

    /** Unused time counts for so long, so that one slow run, such as the first, delays nothing. */
    private static final long CREDIT_MILLIS = 5000;

    private final Set<T> waiting = new LinkedHashSet<>();
    private final ProcessingTimeService clock;
    private final long intervalMillis;
    private final Consumer<T> action;
    private boolean timerIsSet;
    private long lastRound = Long.MIN_VALUE;

    /** The time by which the runs so far are within their share. */
    private long paidAt = Long.MIN_VALUE;

    Throttle(ProcessingTimeService clock, long intervalMillis, Consumer<T> action) {
        this.clock = clock;
        this.intervalMillis = intervalMillis;
        this.action = action;
    }

    void add(T item) {
        waiting.add(item);
        setTimer();
    }

    /** Runs the action for all that wait, now. That uses the share too, but runs up no debt beyond its own cost. */
    void flush() {
        long start = clock.getCurrentProcessingTime();
        while (!waiting.isEmpty()) {
            runFirst();
        }
        lastRound = start;
        paidAt = Math.max(paidAt, start + TIME_PARTS * (clock.getCurrentProcessingTime() - start));
    }

    private void setTimer() {
        if (!timerIsSet && !waiting.isEmpty()) {
            timerIsSet = true;
            long now = clock.getCurrentProcessingTime();
            if (now < lastRound) {
                // The clock was set back.
                lastRound = now;
                paidAt = now;
            }
            var unused = clock.registerTimer(Math.max(now, Math.max(paidAt, lastRound + intervalMillis)), this::round);
        }
    }

    private void round(long time) {
        // A flush may have come since the timer was set.
        if (time >= lastRound + intervalMillis) {
            lastRound = clock.getCurrentProcessingTime();
            runWithinShare();
        }
        timerIsSet = false;
        setTimer();
    }

    private void runWithinShare() {
        while (!waiting.isEmpty() && paidAt <= clock.getCurrentProcessingTime()) {
            long start = clock.getCurrentProcessingTime();
            runFirst();
            long spent = clock.getCurrentProcessingTime() - start;
            paidAt = Math.max(paidAt, start - CREDIT_MILLIS) + TIME_PARTS * spent;
        }
    }

    private void runFirst() {
        Iterator<T> first = waiting.iterator();
        T item = first.next();
        first.remove();
        action.accept(item);
    }
}
