package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Manifold;
import io.meridian.geometry.method.Field;
import io.meridian.geometry.method.Iterate;
import io.meridian.geometry.method.Scheme;
import io.meridian.geometry.state.Archive;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The steps that a mean still owes. Once a sample's share of the weight is tiny, the logarithms of a block of samples
 * are averaged in the tangent space and taken as one step. That is exact in flat space and off by the square of the
 * block's share elsewhere, and it spares an exp for each sample.
 */
final class Block implements Field {
    static final int LONGEST = 64;
    private static final int SHORTEST = 16;

    /** The most that a block's samples weigh together. */
    private static final double SHARE = 1.0 / 128;

    /** The step that the samples so far add up to. A model has none until its first block. */
    private double @Nullable [] owed;

    private int samples;

    /** Whether samples with this share of the weight are light enough to begin a block. */
    static boolean suits(double share) {
        return share < SHARE / SHORTEST;
    }

    /** How many more such samples complete it. */
    int room(double share) {
        return (share < SHARE / LONGEST ? LONGEST : SHORTEST) - samples;
    }

    /** Whether the model has come to take blocks at all. */
    boolean isInUse() {
        return owed != null;
    }

    boolean isEmpty() {
        return samples == 0;
    }

    /** Takes in the summed logarithms of so many samples, each with this share, and returns whether the step is due. */
    boolean add(int count, double share, double[] logs) {
        if (owed == null) {
            owed = new double[logs.length];
        }
        Vectors.combine(samples == 0 ? 0 : 1 - count * share, owed, share, logs, owed);
        samples += count;
        return room(share) <= 0 || share > SHARE;
    }

    /** Takes the step, if one is owed. */
    void pay(Scheme gradient, Iterate x) {
        if (samples > 0) {
            samples = 0;
            gradient.step(x, this, 1);
        }
    }

    @Override
    public double[] at(double[] x) {
        return Objects.requireNonNull(owed);
    }

    /** Where the step would take x, in a new array. */
    double[] end(Manifold manifold, double[] x) {
        double[] end = x.clone();
        if (samples > 0) {
            manifold.exp(x, at(x), 1, end);
        }
        return end;
    }

    void persist(Archive archive, int size) {
        owed = archive.keep(owed, () -> new double[size], (v, a) -> a.keep(v));
        samples = archive.keep(samples);
    }
}
