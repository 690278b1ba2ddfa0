package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import java.util.Arrays;
import java.util.List;

/** Finds the nearest of k centres by {@link DistanceBounds}, mostly with two logs in place of k. */
final class CentreSearch {
    private final DistanceBounds bounds;
    /** Where the centres were at the last search. */
    private final double[][] points;

    private final double[] atLeast;

    CentreSearch(Geodesic manifold, int k) {
        bounds = new DistanceBounds(manifold);
        points = new double[k][manifold.size()];
        atLeast = new double[k];
    }

    static boolean suits(Geodesic manifold, int k) {
        return k > 2 && DistanceBounds.suit(manifold);
    }

    /** Makes y the assignment of a sample. */
    Assignment assign(PointSample sample, List<Centre> centres, Assignment y) {
        bounds.measureFrom(sample.location, centres.get(0).x.point(), points.length);
        int first = 0;
        for (int j = 0; j < points.length; j++) {
            double[] point = centres.get(j).x.point();
            if (!Arrays.equals(point, points[j])) {
                Vectors.copy(point, points[j]);
                bounds.moved(j);
            }
            atLeast[j] = bounds.to(j, point);
            first = atLeast[j] < atLeast[first] ? j : first;
        }
        y.begin(sample, points.length);
        y.consider(centres, first);
        for (int j = 0; j < points.length; j++) {
            if (j != first && atLeast[j] <= y.least()) {
                y.consider(centres, j);
            }
        }
        return y.end();
    }
}
