package io.meridian.geometry.task.centre;

import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/** Picks the samples of one class that are tested: all at first, and ever fewer as one more test comes to matter less. */
final class Thinning implements Part {
    /** The mean gap between tests grows by one for so many samples, up to a limit. */
    private static final int SAMPLES_PER_STRIDE = 1024;

    private static final int LONGEST_STRIDE = 128;
    /** 2⁶⁴ over the golden ratio. Its multiples by squares vary the gaps, which could otherwise keep step with a period in the data. */
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    private long samples;
    /** The count of samples at which the next is picked. */
    private long due;

    boolean picksNext() {
        return samples >= due;
    }

    /**
     * Counts a sample.
     *
     * @param memory the most samples that a half-life remembers
     * @return how many samples it stands for, which is 0 unless it was picked
     */
    int count(double memory) {
        if (samples++ < due) {
            return 0;
        }
        int stride = 1 + (int) Math.min(LONGEST_STRIDE - 1, Math.min((double) samples, memory) / SAMPLES_PER_STRIDE);
        long hash = (samples * samples * GOLDEN) >>> 32;
        due = samples + ((hash * (2L * stride - 1)) >>> 32);
        return stride;
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(samples);
        out.writeLong(due);
    }

    @Override
    public void read(StateReader in, int version) {
        samples = in.readLong();
        due = in.readLong();
    }
}
