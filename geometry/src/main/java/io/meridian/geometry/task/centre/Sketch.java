package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.method.Update;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.List;

/**
 * The shape of the samples of one part of a {@code parallel} model. A merged centre may lie far from the part's own, and how
 * the samples pull there depends on more than their spread.
 *
 * <p>It is a {@link Coreset} of their logs at an anchor near their centre, so a sample costs one log on the manifold however
 * many clusters there are. Where exp does not invert log, it is a coreset of the samples themselves.
 */
final class Sketch implements Part {
    /** It gets all of so many samples, and as many again whenever the weight grows by the factor e. */
    private static final int FULL_SAMPLES_OF_MEAN = 4096;
    /** Seen from afar, a mean's samples pull much as they do at their centre, which is known. A median's do not. */
    private static final int FULL_SAMPLES_OF_MEDIAN = 32768;
    /** After so many, a steady mean's clusters need not be kept equally heavy, which is most of the cost. */
    private static final int PLACING_SAMPLES = 128;

    private final Factor factor;
    private final Geodesic manifold;
    private final Coreset coreset;
    private final double[] anchor;
    /** The total weight when the anchor was last moved. */
    private double weightAtAnchor;
    /** The weight of the samples since the last one that it got. */
    private double skippedWeight;

    private boolean skipped;

    /** An empty one, to be read. */
    Sketch(Factor factor) {
        this.factor = factor;
        manifold = factor.workspace.manifold;
        coreset = new Coreset(factor.sketchWorkspace);
        anchor = new double[factor.size];
    }

    /** Takes over the clusters that stand for the samples so far. */
    Sketch(Factor factor, double[] centre, List<Cluster> clusters) {
        this(factor);
        anchorAt(centre, clusters);
    }

    private void anchorAt(double[] centre, List<Cluster> clusters) {
        Vectors.copy(centre, anchor);
        weightAtAnchor = Cluster.totalWeight(clusters);
        if (manifold.hasExactLog()) {
            clusters.forEach(cluster -> manifold.log(anchor, cluster.location(manifold), cluster.point));
        }
        coreset.replaceWith(clusters);
    }

    /** Notes a sample at this location within the factor, whose {@link Coreset} length scale is at most so large. */
    void add(Arrival arrival, double[] location, double lengthScale, boolean drifts) {
        skippedWeight += arrival.weight;
        if (skippedWeight < arrival.total() / fullSamples()) {
            skipped = true;
            return;
        }
        if (manifold.hasExactLog()) {
            if (arrival.past > 2 * weightAtAnchor) {
                anchorAt(factor.ofPoint(arrival.centre.x.point()), clusters());
            }
            manifold.log(anchor, location, factor.tangent);
        }
        double[] place = manifold.hasExactLog() ? factor.tangent : location;
        if (drifts || factor.isMedian() || arrival.count < PLACING_SAMPLES) {
            coreset.add(place, skippedWeight, arrival.total(), lengthScale);
        } else {
            coreset.addSteady(place, skippedWeight, lengthScale, factor.sketchWorkspace.capacity);
        }
        skippedWeight = 0;
    }

    /** How many samples of weight 1 it is sure to skip next, after earlier ones of this weight. */
    int samplesToSkip(double past) {
        return (int) Math.max(0, Math.ceil(past / fullSamples() - skippedWeight) - 1);
    }

    void skip(int samples) {
        skippedWeight += samples;
        skipped = true;
    }

    /** Whether it has left out any of the samples. */
    boolean hasSkipped() {
        return skipped;
    }

    private int fullSamples() {
        return factor.isMedian() ? FULL_SAMPLES_OF_MEDIAN : FULL_SAMPLES_OF_MEAN;
    }

    /** New clusters, on the manifold. */
    List<Cluster> clusters() {
        List<Cluster> clusters = coreset.copies();
        if (manifold.hasExactLog()) {
            for (Cluster cluster : clusters) {
                double[] log = cluster.point.clone();
                if (!Update.EXP.tryMove(manifold, anchor, log, 1, cluster.point)) {
                    // Rounding has taken an outlier over the edge of the supported range. Only its distance is kept.
                    Vectors.copy(anchor, cluster.point);
                    cluster.squares += cluster.weight * Vectors.dot(log, log);
                }
                manifold.repair(cluster.point);
            }
        }
        return clusters;
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(coreset);
        out.writeDoubles(anchor);
        out.writeDouble(weightAtAnchor);
        out.writeDouble(skippedWeight);
        out.writeBoolean(skipped);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(coreset);
        in.readDoubles(anchor);
        weightAtAnchor = in.readDouble();
        skippedWeight = in.readDouble();
        skipped = in.readBoolean();
    }
}
