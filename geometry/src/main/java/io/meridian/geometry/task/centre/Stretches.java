package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/**
 * The path of an estimate since some start, cut into stretches of samples. Over a stretch with the share a of the weight, the
 * estimate moves by a·H⁻¹ times the stretch's mean field. So the moves are batch means that already allow for the Hessian H,
 * on any manifold and for any loss, and they cost one log for each stretch.
 *
 * <p>Variances are in the square of a unit of length that the caller gives.
 */
final class Stretches implements Part {
    /** A stretch is this share of the samples before it, so that it outgrows any correlation. */
    private static final int GROWTH = 16;

    private static final int SHORTEST = 4;
    /** Under a half-life they stop growing at this share of the weight. */
    private static final double MOST_SHARE = 1.0 / 4;
    /** But not below so many samples, which keeps their logs a small part of the work. */
    private static final int SHORTEST_STEADY = 24;

    final Inflation inflation = new Inflation();

    private final Geodesic manifold;
    private final double[] scratch;
    /** The location of the estimate when the open stretch began. */
    private final double[] anchor;
    /** The last move, reversed and weighted as in the sums. Moves are short, so it serves at the next point as it is. */
    private final double[] lastMove;
    /** Its expected product with the error that it left, weighted likewise. */
    private double lastOverlap;

    // Of the closed stretches, as of the end of the last.
    private long closedSamples;
    private double closedVariance;
    private double closedStartShare = 1;

    // Of the open stretch.
    private long samples;
    private double openVariance;
    /** The share of the weight that came before it. */
    private double kept = 1;

    Stretches(Geodesic manifold, double[] scratch) {
        this.manifold = manifold;
        this.scratch = scratch;
        anchor = new double[manifold.size()];
        lastMove = new double[manifold.size()];
    }

    /** Forgets the path, and starts at x. */
    void startAt(double[] x) {
        inflation.clear();
        Vectors.scale(0, lastMove);
        lastOverlap = 0;
        closedSamples = 0;
        closedVariance = 0;
        closedStartShare = 1;
        open(x);
    }

    private void open(double[] x) {
        manifold.locate(x, anchor);
        samples = 0;
        openVariance = 0;
        kept = 1;
    }

    /** Notes so many samples, which together have this share of the weight and add this to the naive variance. */
    void add(long count, double share, double variance) {
        double rest = 1 - share;
        samples += count;
        openVariance = rest * rest * openVariance + variance;
        kept *= rest;
    }

    /** Σ (share·distance)², the variance that the samples would give a mean in flat space if they were independent. */
    double naiveVariance() {
        return kept * kept * closedVariance + openVariance;
    }

    /** The share of the weight that came before the path. */
    double startShare() {
        return kept * closedStartShare;
    }

    /** The number of independent samples that the closed stretches are worth. */
    double effectiveSamples() {
        return closedSamples / inflation.factor();
    }

    /** The same at the least. */
    double sureSamples() {
        return closedSamples / inflation.upperBound();
    }

    boolean isDue() {
        return samples >= SHORTEST
                && (samples * GROWTH >= closedSamples || (samples >= SHORTEST_STEADY && kept <= 1 - MOST_SHARE));
    }

    /** The length of the open stretch's move, which ends at x. NaN at the very edge of the supported range. */
    double measure(double[] x) {
        try {
            return manifold.log(x, anchor, scratch);
        } catch (BadSample | DecompositionFailed e) {
            return Double.NaN;
        }
    }

    /** Ends the open stretch at x, which has just been {@linkplain #measure measured}. */
    void close(double[] x, double unit) {
        double share = 1 - kept;
        double variance = naiveVariance();
        // Each stretch counts by its length, whatever the size of the errors was then.
        double weight = samples / variance;
        double gain = Math.sqrt(weight) / unit;
        // The first move is mostly the error of the start.
        if (closedSamples > 0 && Double.isFinite(gain)) {
            Vectors.scale(gain, scratch);
            // A move is the stretch's own noise, less its share of the error before it.
            inflation.add(
                    Vectors.dot(scratch, scratch),
                    weight * (openVariance + share * share * closedVariance),
                    Vectors.dot(scratch, lastMove),
                    -share * lastOverlap * Math.sqrt(weight));
            Vectors.copy(scratch, lastMove);
            lastOverlap = Math.sqrt(weight) * (openVariance - share * kept * closedVariance);
        }
        closedSamples += samples;
        closedVariance = variance;
        // It ends at 0, not among the subnormal numbers, which are slow.
        closedStartShare = startShare() < Centre.NEGLIGIBLE ? 0 : startShare();
        open(x);
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(inflation);
        out.writeDoubles(anchor);
        out.writeDoubles(lastMove);
        out.writeDouble(lastOverlap);
        out.writeLong(closedSamples);
        out.writeDouble(closedVariance);
        out.writeDouble(closedStartShare);
        out.writeLong(samples);
        out.writeDouble(openVariance);
        out.writeDouble(kept);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(inflation);
        in.readDoubles(anchor);
        in.readDoubles(lastMove);
        lastOverlap = in.readDouble();
        closedSamples = in.readLong();
        closedVariance = in.readDouble();
        closedStartShare = in.readDouble();
        samples = in.readLong();
        openVariance = in.readDouble();
        kept = in.readDouble();
    }
}
