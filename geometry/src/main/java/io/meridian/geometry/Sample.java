package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import org.jspecify.annotations.Nullable;

/**
 * One sample: its numbers and what came with them. {@link #of} is the simple way to make one. To allocate nothing, keep one
 * instance, point it at each sample's numbers with {@link #set(double[], int, int, int[])}, and then set the rest.
 */
@PublicApi
public final class Sample extends Numbers {
    public static final long NO_TIME = Long.MIN_VALUE;

    public static final long NO_QUERY = -1;

    private final Provenance provenance = new Provenance();
    private long queryId = NO_QUERY;
    private double weight = 1;
    private long time = NO_TIME;
    private @Nullable String label;
    private double target = Double.NaN;
    private @Nullable String keep;

    /**
     * A copy of a point, with weight 1 and nothing else.
     *
     * @param point a {@code double[]}, a {@code double[][]} by rows, or lists of numbers or of such arrays. Arrays of floats
     *     or ints are not read. A missing number is NaN
     */
    public static Sample of(Object point) {
        Sample sample = new Sample();
        sample.set(point);
        return sample;
    }

    /** Also resets all that came with the numbers. */
    @Override
    public void set(double[] values, int offset, int length, int[] nesting) {
        super.set(values, offset, length, nesting);
        weight = 1;
        time = NO_TIME;
        label = null;
        keep = null;
        queryId = NO_QUERY;
        target = Double.NaN;
    }

    /** The number of samples that this one counts as, from 0 to 1e50. */
    public double weight() {
        return weight;
    }

    public void weight(double weight) {
        this.weight = weight;
    }

    /** Milliseconds since the epoch, or {@link #NO_TIME}. */
    public long time() {
        return time;
    }

    public void time(long time) {
        this.time = time;
    }

    /** The class for {@code classify}, or the marker of an {@code epoch}. Scores repeat it. */
    public @Nullable String label() {
        return label;
    }

    /** A whole number is kept as its plain digits, so that 1 and 1.0 are one label. */
    public void label(@Nullable String label) {
        this.label = label == null ? null : Labels.canonical(label);
    }

    /** The value y that a regression is to predict, or NaN. */
    public double target() {
        return target;
    }

    public void target(double target) {
        this.target = target;
    }

    /** The query that an oracle's sample answers, or {@link #NO_QUERY}. */
    public long queryId() {
        return queryId;
    }

    public void queryId(long queryId) {
        this.queryId = queryId;
    }

    /** The fields that the sample's score is to repeat, as the text of a JSON object. No model looks into it. */
    public @Nullable String keep() {
        return keep;
    }

    public void keep(@Nullable String keep) {
        this.keep = keep;
    }

    /** Where it came from, for the caller to fill in. {@link #set} leaves it as it is. */
    public Provenance provenance() {
        return provenance;
    }

    /** Becomes these numbers, with the weight, time, label and kept fields of another sample. */
    public void derive(Sample from, double[] values) {
        derive(from, values, FLAT);
    }

    /** The same for numbers that are nested. */
    public void derive(Sample from, double[] values, int[] nesting) {
        set(values, 0, values.length, nesting);
        weight = from.weight;
        time = from.time;
        label = from.label;
        keep = from.keep;
    }
}
