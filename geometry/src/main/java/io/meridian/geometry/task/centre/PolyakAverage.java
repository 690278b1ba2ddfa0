package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.linalg.DecompositionFailed;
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

    /** Takes a sample's log at the fast iterate, for {@link #add}, and returns its length. */
    double measure(double[] location) {
        return factor.workspace.manifold.log(fast.point(), location, factor.fastLog);
    }

    /**
     * Learns the sample that was last measured, and returns whether the stream is still steady.
     *
     * @param share the sample's, of the total weight
     * @param variance the samples' mean squared distance
     */
    boolean add(double distance, double share, double boost, double variance) {
        if (gamma(share, boost) > 1) {
            // The sample weighs too much for the fast iterate to keep ahead of the average.
            return false;
        }
        putOffSample(distance, share, boost);
        return (pendingSamples < MiniBatch.LONGEST && pendingGamma < LONGEST_STEP) || flush(variance);
    }

    /** How many more samples, of at most this share, surely leave the fast iterate where it is. */
    int samplesBeforeStep(double share, double boost) {
        return (int) Math.min(
                MiniBatch.LONGEST - 1 - pendingSamples, (LONGEST_STEP - pendingGamma) / gamma(share, boost) - 0.5);
    }

    /**
     * Learns the first samples of a run, each of weight 1, and writes their distances from the fast iterate.
     *
     * @return how many came before the first bad one
     */
    int addRun(SampleRun run, int count, double past, double boost) {
        if (!median) {
            int learnt = run.addLogs(fast.point(), count);
            double share = 1 / (past + learnt);
            putOff(learnt, share, gamma(share, boost), gamma(share, boost), run.logSum);
            return learnt;
        }
        for (int i = 0; i < count; i++) {
            try {
                run.distances[i] = measure(run.location(i));
            } catch (BadSample | DecompositionFailed e) {
                return i;
            }
            putOffSample(run.distances[i], 1 / (past + i + 1), boost);
        }
        return count;
    }

    private double gamma(double share, double boost) {
        return (median ? MEDIAN_GAIN : MEAN_GAIN) * boost * share;
    }

    private void putOffSample(double distance, double share, double boost) {
        double gamma = gamma(share, boost);
        // Never more than half way: far out in hyperbolic space, rounding throws a longer step wide of its sample.
        putOff(1, share, gamma, Math.min(median ? gamma * scale / distance : gamma, 0.5), factor.fastLog);
        if (median) {
            double growth = 1 + 2 * boost * share;
            scale = distance > scale ? scale * growth : Math.max(scale / growth, LEAST_SCALE);
        }
    }

    /** Earlier steps shrink with their samples' share, so that samples of one weight count alike and can be summed. */
    private void putOff(int count, double share, double gamma, double length, double[] logSum) {
        double kept = 1 - count * share;
        Vectors.combine(kept, pendingStep, length, logSum, pendingStep);
        pendingGamma = kept * pendingGamma + count * gamma;
        pendingShare = kept * pendingShare + count * share;
        pendingSamples += count;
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
