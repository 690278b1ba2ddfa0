package io.meridian.geometry.manifold;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.linalg.Vectors;
import java.util.List;

/** A manifold with a logarithm and a distance. Means, medians and clusters need that. */
@PublicApi
public interface Geodesic extends Manifold {
    /**
     * v = log_x(y). At the cut locus, where several geodesics are shortest, a fixed rule picks one.
     *
     * @param y a location
     * @return the distance, which is the length of v
     * @throws BadSample if y turns out not to be on the manifold
     */
    double log(double[] x, double[] y, double[] v);

    /** A cheap lower bound for a nearest-neighbour search: true proves d(x, y) > r, and false says nothing. */
    default boolean isSurelyBeyond(double[] x, double[] y, double r) {
        return false;
    }

    /**
     * Adds the logs of the first locations to {@code sum}, and writes their distances.
     *
     * @param v scratch space for one tangent
     * @return how many were added: {@code count}, or the index of the first that is not on the manifold
     */
    default int addLogs(double[] x, double[][] ys, int count, double[] v, double[] distances, double[] sum) {
        for (int i = 0; i < count; i++) {
            try {
                distances[i] = log(x, ys[i], v);
            } catch (BadSample | DecompositionFailed e) {
                return i;
            }
            Vectors.add(1, v, sum);
        }
        return count;
    }

    /** Whether {@link #log} inverts exp, and is not a substitute. */
    default boolean hasExactLog() {
        return true;
    }

    /** The distance within which log is unique. It is finite where geodesics come back together. */
    default double injectivityRadius() {
        return Double.POSITIVE_INFINITY;
    }

    /** The length over which the curvature near x shows, 1/√|K|. */
    default double curvatureRadius(double[] x) {
        return Double.POSITIVE_INFINITY;
    }

    /** The same for the Ricci curvature, which is the mean over all the planes through a typical direction. */
    default double meanCurvatureRadius(double[] x) {
        return curvatureRadius(x);
    }

    /** Whether geodesics part faster than in flat space. Otherwise the curvature is taken to be positive, or 0. */
    default boolean hasNegativeCurvature() {
        return false;
    }

    /** The manifolds that this is the product of, in the order of its arrays. */
    default List<Geodesic> factors() {
        return List.of(this);
    }

    /** The smallest distance from x that rounding errors leave meaningful. */
    default double resolution(double[] x) {
        return 1e-13 * Vectors.norm(x);
    }
}
