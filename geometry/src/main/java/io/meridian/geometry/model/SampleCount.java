package io.meridian.geometry.model;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Detector;

/** How far one model has come: the samples that have reached its task, and whether they are enough to freeze it. */
final class SampleCount implements Detector.Context {
    private static final Key<Long> SKIPPED = Key.count("skipped");

    private final long freezeAfter;
    private final StreamModel model;

    private long samples;
    /** Those that came from a dead sensor, or before the model started again. They do not bring a freeze nearer. */
    private long skipped;

    private boolean reachedFreezeAfter;
    /** Of the sample at hand. */
    private long time;

    SampleCount(long freezeAfter, StreamModel model, long samples) {
        this.freezeAfter = freezeAfter;
        this.model = model;
        this.samples = samples;
    }

    long samples() {
        return samples;
    }

    /** The samples that were not skipped. */
    long used() {
        return samples - skipped;
    }

    boolean hasReachedFreezeAfter() {
        return reachedFreezeAfter;
    }

    void beginSample(long sampleTime) {
        time = sampleTime;
    }

    /** Returns whether this sample is to freeze the model. Only one does, so that a thaw holds. */
    boolean endSample(boolean skip) {
        samples++;
        if (skip) {
            skipped++;
        } else if (used() >= freezeAfter && !reachedFreezeAfter) {
            reachedFreezeAfter = true;
            return true;
        }
        return false;
    }

    /** Only without {@code freeze-after}. */
    void addRun(int learnt) {
        samples += learnt;
    }

    void merge(SampleCount part) {
        samples += part.samples;
        skipped += part.skipped;
    }

    void skipAll() {
        skipped = samples;
    }

    /** Counts towards {@code freeze-after} anew. */
    void startAgain() {
        skipAll();
        reachedFreezeAfter = false;
    }

    @Override
    public long count() {
        return samples + 1;
    }

    @Override
    public long time() {
        return time;
    }

    @Override
    public boolean isFrozen() {
        return model.isFrozen();
    }

    @Override
    public boolean hasOpenIncident() {
        return model.incident() != null;
    }

    /** The dropped samples count as skipped too. */
    void describe(long dropped, Estimate.Builder estimate) {
        if (skipped + dropped > 0) {
            estimate.put(SKIPPED, skipped + dropped);
        }
    }

    void set(Estimate estimate) {
        samples = estimate.count();
        skipped = Math.min(samples, estimate.find(SKIPPED).orElse(0L));
        reachedFreezeAfter = used() >= freezeAfter;
    }

    void writeFreeze(StateWriter out) {
        out.writeBoolean(reachedFreezeAfter);
    }

    void readFreeze(StateReader in) {
        reachedFreezeAfter = in.readBoolean();
    }

    void writeSkipped(StateWriter out) {
        out.writeLong(skipped);
    }

    void readSkipped(StateReader in) {
        skipped = in.readLong();
    }
}
