package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.method.Iterate;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;

/**
 * Averaged stochastic gradient (Polyak and Juditsky, 1992; for the median, Cardot, Cénac and Zitt, 2013). A fast iterate
 * takes long steps, of the order n^−0.7, and the answer is the running mean of its path. On a steady stream that is as
 * accurate as the batch answer whatever the Hessian of the cost, where steps of 1/n need it to be the identity.
 *
 * <p>The fast iterate lags behind a small change, so what is averaged is the end of a rough Newton step from it. The two
 * iterates part at a larger change, and the average must then no longer be trusted.
 */
final class PolyakAverage implements Part {
    /** The average is as good as the batch answer only if the fast iterate forgets much faster than it does. */
    private static final double MEAN_GAIN = 2;
    /** The same in units of the median distance. */
    private static final double MEDIAN_GAIN = 3;

    private static final double EXPONENT = 0.7;
    /** For a wide mean under positive curvature, and the most for a median. */
    private static final double INVERSE_HESSIAN = 1.5;
    /** The same for a wide mean where geodesics do not meet again. */
    private static final double INVERSE_HESSIAN_IF_OPEN = 0.5;
    /** A mini-batch ends once its steps add up to this share of the way. */
    private static final double LONGEST_STEP = 1.0 / 16;

    /**
     * By chance, the iterates lie √(γ/2h) apart in units of the scale, at the Hessian h. This is the square of four such
     * deviations over γ, at the h = 0.4 of a widely spread stream.
     */
    private static final double SIGNIFICANT = 20;
    /** Iterates that are within this share of the scale lead to the same batch answer, to second order. */
    private static final double HARMLESS = 0.1;
    /** The factor by which a median's scale can exceed its own mean by chance. */
    private static final double SIGNIFICANT_GROWTH = 4;
    /** A scale of 0 could never grow. */
    private static final double LEAST_SCALE = 1e-290;

    private final Factor factor;
    private final boolean median;
    private final Iterate fast;
    private final Iterate average;
    /** The steps of the fast iterate that are put off, their total length as a share of the way, and their number. */
    private final double[] pendingStep;

    private double pendingGamma;
    private int pendingSamples;
    /** The share of the total weight that those samples have. */
    private double pendingShare;
    /** Follows the median distance from the fast iterate, so that no outlier can inflate it. */
    private double scale;

    private double meanScale;

    /** Starts at x, where the samples' median distance is the scale. */
    PolyakAverage(Factor factor, double[] x, double scale) {
        this.factor = factor;
        median = factor.isMedian();
        fast = new Iterate(x.clone());
        average = new Iterate(x.clone());
        pendingStep = new double[x.length];
        this.scale = Math.max(scale, LEAST_SCALE);
        meanScale = this.scale;
    }

    double[] point() {
        return average.point();
    }

    /** The samples' median distance, if this is a median. */
    double scale() {
        return meanScale;
    }

    /** n^0.3, the factor from a sample's share of the weight to its step. It changes slowly, and is worth keeping. */
    static double boost(double count) {
        return Math.pow(count, 1 - EXPONENT);
    }

    /**
     * Learns a sample, and returns whether the stream is still steady.
     *
     * @param share the sample's, of the total weight
     * @param variance the samples' mean squared distance
     */
    boolean add(double[] location, double share, double boost, double variance) {
        double gamma = (median ? MEDIAN_GAIN : MEAN_GAIN) * boost * share;
        if (gamma > 1) {
            // The sample weighs too much for the fast iterate to keep ahead of the average.
            return false;
        }
        double[] log = factor.tangent;
        double distance = factor.workspace.manifold.log(fast.point(), location, log);
        // Never more than half way: far out in hyperbolic space, rounding throws a longer step wide of its sample.
        Vectors.add(Math.min(median ? gamma * scale / distance : gamma, 0.5), log, pendingStep);
        if (median) {
            double growth = 1 + 2 * boost * share;
            scale = distance > scale ? scale * growth : Math.max(scale / growth, LEAST_SCALE);
        }
        pendingGamma += gamma;
        pendingShare += share * (1 - pendingShare);
        return (++pendingSamples < MiniBatch.LONGEST && pendingGamma < LONGEST_STEP) || flush(variance);
    }

    private boolean flush(double variance) {
        Geodesic manifold = factor.workspace.manifold;
        double[] before = factor.secondTangent;
        double[] after = factor.tangent;
        logOfFast(before);
        factor.gradient.advance(fast, pendingStep, 1);
        double apart = logOfFast(after);
        double limit = (SIGNIFICANT * pendingGamma / pendingSamples + HARMLESS * HARMLESS)
                * (median ? meanScale * meanScale : variance);
        boolean steady = scale <= SIGNIFICANT_GROWTH * meanScale
                && (apart * apart <= limit || apart <= manifold.resolution(average.point()));
        if (steady) {
            // The step over γ is the mean field, so this is the end of a Newton step from the fast iterate.
            double newtonSteps = inverseHessian(variance) / pendingGamma;
            Vectors.scale(1 + newtonSteps, after);
            Vectors.add(-newtonSteps, before, after);
            factor.gradient.advance(average, after, pendingShare);
            meanScale += pendingShare * (scale - meanScale);
        }
        Arrays.fill(pendingStep, 0);
        pendingGamma = 0;
        pendingSamples = 0;
        pendingShare = 0;
        return steady;
    }

    /** A guess, which for a median is in median distances. Any value converges, but a wrong one makes the path jitter. */
    private double inverseHessian(double variance) {
        boolean isNegative = factor.workspace.manifold.hasNegativeCurvature();
        if (median) {
            // Of round normal samples in flat space: 1.9 on a line, 1.4 in a plane, and 1 in the limit.
            double flat = Math.min(1 + 1.0 / factor.size, INVERSE_HESSIAN);
            return isNegative ? flat / factor.hessianAcross(average.point(), meanScale) : flat;
        }
        if (isNegative) {
            return 1 / factor.hessian(average.point(), Math.sqrt(variance));
        }
        return factor.isClosed() ? INVERSE_HESSIAN : INVERSE_HESSIAN_IF_OPEN;
    }

    /** From the average to the fast iterate. */
    private double logOfFast(double[] log) {
        factor.workspace.manifold.locate(fast.point(), factor.location);
        return factor.workspace.manifold.log(average.point(), factor.location, log);
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(fast);
        out.writePart(average);
        out.writeDoubles(pendingStep);
        out.writeDouble(pendingGamma);
        out.writeInt(pendingSamples);
        out.writeDouble(pendingShare);
        out.writeDouble(scale);
        out.writeDouble(meanScale);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(fast);
        in.readPart(average);
        in.readDoubles(pendingStep);
        pendingGamma = in.readDouble();
        pendingSamples = in.readInt();
        pendingShare = in.readDouble();
        scale = in.readDouble();
        meanScale = in.readDouble();
    }
}
