package io.meridian.geometry.monitor;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Objects;

/**
 * Tells a dead sensor by its exactly repeated rows. Counts and switches repeat too, so a run is dead only from the length
 * that the stream's own share of repeats makes improbable.
 */
public final class Repeats implements Part {
    private static final double LOG_IMPROBABLE = Math.log(1e-4);

    /** Of the last row. */
    private long hash;

    private long run;
    /** The runs that have ended, and their repeats while they were not dead. */
    private long runs;

    private long repeats;
    /** The rows since the last dead one, with it as 0. */
    private long sinceDead = Integer.MAX_VALUE;

    /** Adds a row by its {@link #hash}. */
    public void add(long next) {
        boolean dead = isDead(next);
        if (run > 0 && next != hash) {
            // A dead start says nothing of how the live sensor repeats.
            if (run > 1 && !isDeadStart()) {
                repeats += Math.min(run - 1, (long) mostRepeats());
            }
            runs++;
            run = 0;
        }
        hash = next;
        run++;
        sinceDead = dead ? 0 : sinceDead + 1;
    }

    /** After a row that was no repeat, adds rows that each differ from the one before, by the hash of the last. */
    public void addDistinct(int rows, long last) {
        runs += rows;
        sinceDead += rows;
        hash = last;
    }

    public boolean repeatsLast(long next) {
        return next == hash;
    }

    /** Whether a row with this hash would be dead, if it came next. */
    public boolean isDead(long next) {
        return next == hash && run > 1 && run > mostRepeats();
    }

    /** Of the values, the target and the label. */
    public static long hash(Sample row) {
        return hash(row, row.target()) + Objects.hashCode(row.label());
    }

    public static long hash(Numbers row, double target) {
        return 31 * hashOfValues(row) + Double.doubleToRawLongBits(target);
    }

    /** For the rows of a window, whose markers come from elsewhere and go on while the sensor is dead. */
    public static long hashOfValues(Numbers row) {
        long hash = 0;
        double[] values = row.values();
        int from = row.offset();
        int length = row.length();
        // No term waits for the one before, so the processor takes several at a time.
        for (int i = 0; i < length; i++) {
            hash += Long.rotateLeft(Double.doubleToRawLongBits(values[from + i]), 7 * i + (i >> 6));
        }
        return hash;
    }

    /** A new stream is taken to repeat one row in three. */
    private double mostRepeats() {
        return LOG_IMPROBABLE / Math.log((repeats + 1.0) / (repeats + runs + 3));
    }

    /** The runs that have ended, and their repeats. */
    public double[] counts() {
        return new double[] {(double) runs, (double) repeats};
    }

    /** Goes on from the {@link #counts} of another stream. */
    public void setCounts(double[] counts) {
        runs = (long) Math.min(counts[0], 1e15);
        repeats = (long) Math.min(counts[1], 1e15);
    }

    /** The number of equal rows that the stream ends with. */
    public long run() {
        return run;
    }

    public boolean anyDeadAmongLast(int rows) {
        return sinceDead < rows;
    }

    /** The model has learnt from rows that were not added here, so that the first run is not its start. */
    public void markLateStart() {
        runs = Math.max(runs, 1);
    }

    private boolean isDeadStart() {
        return runs == 0 && sinceDead == 0;
    }

    /** Whether a row with this hash would be the first to differ, in a stream that has been dead from its start. */
    public boolean endsDeadStart(long next) {
        return isDeadStart() && next != hash;
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(hash);
        out.writeLong(run);
        out.writeLong(runs);
        out.writeLong(repeats);
        out.writeLong(sinceDead);
    }

    @Override
    public void read(StateReader in, int version) {
        hash = in.readLong();
        run = in.readLong();
        runs = in.readLong();
        repeats = in.readLong();
        sinceDead = in.readLong();
    }
}
