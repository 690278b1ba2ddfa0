package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Euclidean;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.method.Method;
import io.meridian.geometry.method.Rrm;
import io.meridian.geometry.method.Update;
import java.util.List;

/** A factor of a product, or a whole manifold, that has a coreset of its own. All the models of a task share it. */
final class Factor {
    /** The clusters in a coreset of small points. */
    static final int MOST_CLUSTERS = 64;
    /** Beyond this size no number of clusters covers the noise, and a few suffice to follow a drift. */
    private static final int LARGE_SIZE = 16;

    private static final int MOST_CLUSTERS_IF_LARGE = 16;
    /** While they are not solved for, it is enough to tell the bulk of large points from their outliers. */
    private static final int THINNED_CLUSTERS_IF_LARGE = 8;
    /** Beyond this size, clusters cannot cover samples that scatter widely but in no order. */
    private static final int LARGEST_COVERABLE = 9;

    /** In radii of positive curvature. Plain steps are given up before the spread reaches this. */
    private static final double WIDEST_PLAIN = 1;

    final Coreset.Workspace workspace;
    /** For a {@link Sketch}. */
    final Coreset.Workspace sketchWorkspace;
    /** Its place and length in the arrays of the whole manifold. */
    final int offset;

    final int size;
    final double injectivityRadius;
    /** Whether a coreset can stand for widely spread samples. */
    final boolean isCoverable;

    /** The room in a coreset that only stands by. */
    final int thinnedCapacity;

    final Rrm gradient;
    /** Scratch space. */
    final double[] tangent;

    final double[] secondTangent;
    final double[] location;
    /** A sample's log at the fast iterate of a {@link PolyakAverage}. */
    final double[] fastLog;

    private final double[] point;
    private final double[] sample;

    private Factor(Geodesic manifold, Loss loss, int offset) {
        this.offset = offset;
        size = manifold.size();
        workspace = new Coreset.Workspace(manifold, loss, size <= LARGE_SIZE ? MOST_CLUSTERS : MOST_CLUSTERS_IF_LARGE);
        // A median's coreset gives its clusters equal weights, which follows a shape best. A median needs more of them.
        sketchWorkspace = new Coreset.Workspace(
                manifold.hasExactLog() ? new Euclidean(size) : manifold,
                Loss.ABSOLUTE,
                loss == Loss.ABSOLUTE && size <= LARGE_SIZE ? 2 * MOST_CLUSTERS : MOST_CLUSTERS);
        injectivityRadius = manifold.injectivityRadius();
        // Nor can clusters cover a whole product, whose factors differ in their units.
        isCoverable = size <= LARGEST_COVERABLE && manifold.factors().size() == 1;
        thinnedCapacity = size <= LARGE_SIZE ? MOST_CLUSTERS : THINNED_CLUSTERS_IF_LARGE;
        gradient = new Rrm(manifold, Method.GRADIENT, Update.EXP);
        tangent = new double[size];
        secondTangent = new double[size];
        location = new double[size];
        fastLog = new double[size];
        point = new double[size];
        sample = new double[size];
    }

    /** The mean on a product is the product of the means, but a median is of the whole. */
    static Factor[] of(Geodesic manifold, Loss loss) {
        List<Geodesic> parts = loss == Loss.SQUARED ? manifold.factors() : List.of(manifold);
        Factor[] factors = new Factor[parts.size()];
        for (int i = 0, offset = 0; i < factors.length; offset += factors[i].size, i++) {
            factors[i] = new Factor(parts.get(i), loss, offset);
        }
        return factors;
    }

    /** Its part of a point, until the next call. */
    double[] ofPoint(double[] whole) {
        System.arraycopy(whole, offset, point, 0, size);
        return point;
    }

    /** Its part of a sample's location, until the next call. */
    double[] ofSample(double[] whole) {
        System.arraycopy(whole, offset, sample, 0, size);
        return sample;
    }

    /** The squared length of its part of a tangent. */
    double square(double[] v) {
        return Vectors.dot(v, offset, v, offset, size);
    }

    boolean isMedian() {
        return workspace.median;
    }

    /** Whether geodesics meet again. */
    boolean isClosed() {
        return Double.isFinite(injectivityRadius);
    }

    /** The mean eigenvalue of the Hessian of d²/2, at a point x of its own and for a sample at this distance. */
    double hessian(double[] x, double distance) {
        return (1 + (size - 1) * hessianAcross(x, distance)) / size;
    }

    /** Towards the sample it is 1. Across, it is t·coth t or t·cot t, as if the curvature were constant. */
    double hessianAcross(double[] x, double distance) {
        double t = distance / workspace.manifold.meanCurvatureRadius(x);
        if (!(t > 0)) {
            return 1;
        }
        double within = Math.min(t, WIDEST_PLAIN);
        return workspace.manifold.hasNegativeCurvature() ? t / Math.tanh(t) : within / Math.tan(within);
    }

    /** The length over which it curves near the point x. A flat circle counts as curved, by its circumference. */
    double curvatureRadius(double[] x) {
        return Math.min(workspace.manifold.curvatureRadius(ofPoint(x)), injectivityRadius / Math.PI * 2);
    }
}
