package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/** Tells when steps of 1/n on one factor cannot be trusted: its samples drift, or scatter widely. */
final class DriftDetector implements Part {
    /** The trend is a fading mean with this gain, so that by chance its square is about 1/63 of the variance. */
    private static final double TREND_GAIN = 1.0 / 32;
    /** A squared trend beyond this share of the variance is no chance: it is over five standard errors. */
    private static final double SIGNIFICANT = 0.5;
    /** A median's steps could not undo an outlier with more than this share of the weight, such as its first sample. */
    private static final double MOST_MEDIAN_SHARE = 1.0 / 8;

    // In radii of curvature. Where geodesics meet again, a smaller drift or spread can reach another local minimum.
    private static final double HARMLESS_DRIFT = 0.3;
    private static final double HARMLESS_DRIFT_IF_CLOSED = 0.05;
    // At these spreads, steps of 1/n have up to 1.08 times the batch error.
    private static final double WIDE_SPREAD = 1.5;
    private static final double WIDE_SPREAD_IF_CLOSED = 0.8;

    /** A sample is far beyond this share of the way to the cut locus, where its log may flip as the estimate moves. */
    private static final double FAR = 0.6;
    /** The share of the weight that may be far. */
    private static final double MOST_FAR_SHARE = 0.01;

    /** The recent mean of the field, which is near 0 unless the stream drifts. */
    final double[] trend;
    /** The weight of the samples that were far. */
    double farWeight;

    /** The total weight when the stream last drifted, and when it was last seen to be wide. */
    private double weightAtLastDrift;

    private double weightWhenLastWide;
    /** The samples' variance at the last inspection that found no drift. */
    private double steadyVariance = Double.POSITIVE_INFINITY;

    private final Factor factor;
    private final double farSquare;

    DriftDetector(Factor factor) {
        this.factor = factor;
        trend = new double[factor.size];
        farSquare = Math.pow(FAR * factor.injectivityRadius, 2);
    }

    void forget(double decay) {
        farWeight = faded(farWeight, decay);
        weightAtLastDrift = faded(weightAtLastDrift, decay);
        weightWhenLastWide = faded(weightWhenLastWide, decay);
    }

    /** Ends at 0, not among the subnormal numbers, which are slow. */
    private static double faded(double weight, double decay) {
        return weight < 1e-290 ? 0 : decay * weight;
    }

    /** Notes a sample at this squared distance. */
    void add(double square, double w) {
        if (square > farSquare) {
            farWeight += w;
        }
    }

    /** Looks at the sample that was just added, at this distance within the factor, and returns whether the stream drifts. */
    boolean inspect(Arrival arrival, double distance, double variance) {
        double gain = !factor.isMedian() ? TREND_GAIN : distance > 0 ? TREND_GAIN / distance : 0;
        for (int i = 0; i < trend.length; i++) {
            trend[i] += gain * arrival.sample.log[factor.offset + i] - TREND_GAIN * trend[i];
        }
        double[] x = arrival.centre.x.point();
        double radius = factor.curvatureRadius(x);
        // A median's field has length 1.
        boolean drifts = factor.isMedian()
                ? Vectors.dot(trend, trend) > SIGNIFICANT || arrival.share() > MOST_MEDIAN_SHARE
                : Vectors.dot(trend, trend) > SIGNIFICANT * variance + Math.pow(harmlessDrift(radius), 2)
                        || hasJumped(arrival, variance, radius);
        if (drifts) {
            noteDrift(arrival.total());
        } else {
            steadyVariance = variance;
        }
        if (factor.isCoverable ? isWide(variance, radius, arrival.total()) : isWideOnAverage(variance, x)) {
            weightWhenLastWide = arrival.total();
        }
        return drifts;
    }

    /** A trend takes several inspections to show. Far samples, by then, would have become part of the spread. */
    private boolean hasJumped(Arrival arrival, double variance, double radius) {
        return arrival.share() < TREND_GAIN / 4
                && variance > 1.1 * steadyVariance + Math.pow(harmlessDrift(radius), 2) / 4;
    }

    /** The part of a sum of squared distances that is not owed to the latest drift. */
    double steadySquares(double squares, double weight) {
        return factor.isMedian() || weight == 0 ? squares : Math.min(squares, 1.1 * steadyVariance * weight);
    }

    /** Adds what another has seen, of other samples. */
    void include(DriftDetector other) {
        farWeight += other.farWeight;
        weightAtLastDrift += other.weightAtLastDrift;
        weightWhenLastWide += other.weightWhenLastWide;
    }

    void noteDrift(double total) {
        weightAtLastDrift = total;
    }

    /** Whether it has drifted since the total weight was this. */
    boolean driftedSince(double weight) {
        return weightAtLastDrift > weight;
    }

    boolean wasWideSince(double weight) {
        return weightWhenLastWide > weight;
    }

    private double harmlessDrift(double radius) {
        return (factor.isClosed() ? HARMLESS_DRIFT_IF_CLOSED : HARMLESS_DRIFT) * radius;
    }

    private boolean isWide(double variance, double radius, double total) {
        double wide = factor.isClosed()
                ? Math.min(WIDE_SPREAD_IF_CLOSED * radius, factor.injectivityRadius / 4)
                : WIDE_SPREAD * radius;
        return variance > wide * wide || hasManyFar(total);
    }

    /** Whether samples near the cut locus are a share of this weight that matters. */
    boolean hasManyFar(double total) {
        return farWeight > MOST_FAR_SHARE * total;
    }

    /** In many dimensions the curvature of the average direction counts, which may be far less than the largest. */
    private boolean isWideOnAverage(double variance, double[] x) {
        double radius = factor.workspace.manifold.meanCurvatureRadius(factor.ofPoint(x));
        return variance > Math.pow(WIDE_SPREAD_IF_CLOSED * radius * (factor.isClosed() ? 1 : 1.25), 2);
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(trend);
        out.writeDouble(farWeight);
        out.writeDouble(weightAtLastDrift);
        out.writeDouble(weightWhenLastWide);
        out.writeDouble(steadyVariance);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(trend);
        farWeight = in.readDouble();
        weightAtLastDrift = in.readDouble();
        weightWhenLastWide = in.readDouble();
        steadyVariance = in.readDouble();
    }
}
