package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.method.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Stands for samples of which only the mean and the spread are known. Where space curves, one point would pull otherwise than
 * they do from afar. Pairs of opposite points at their root mean square distance, along orthogonal directions, pull as they
 * do if they scatter alike in all directions (Julier and Uhlmann, 1997).
 */
final class SigmaPoints {
    /** Below this spread, in radii of curvature, samples pull as their mean does to within 1%. */
    private static final double LEAST_CURVED_SPREAD = 0.15;

    /** The pairs that several clusters share out by weight. */
    private static final int PAIRS = 64;

    private SigmaPoints() {}

    /** Up to so many clusters in the place of one, which is returned itself where that does as well. */
    static List<Cluster> of(Geodesic manifold, Cluster all, int most) {
        double spread = all.rmsRadius();
        return !manifold.hasExactLog() || spread <= LEAST_CURVED_SPREAD * manifold.curvatureRadius(all.point)
                ? List.of(all)
                : split(manifold, all, most / 2, new Random(0));
    }

    /** The same for each of several clusters, with more pairs for the heavier ones and other directions for each. */
    static List<Cluster> ofEach(Geodesic manifold, List<Cluster> clusters) {
        double total = Cluster.totalWeight(clusters);
        Random random = new Random(Double.doubleToLongBits(clusters.get(0).squares));
        List<Cluster> points = new ArrayList<>();
        for (Cluster cluster : clusters) {
            boolean curved = cluster.squares > 0 && Double.isFinite(manifold.curvatureRadius(cluster.point));
            int pairs = Math.max(1, (int) Math.round(PAIRS * (cluster.weight / total)));
            points.addAll(
                    curved && manifold.hasExactLog() ? split(manifold, cluster, pairs, random) : List.of(cluster));
        }
        return points;
    }

    private static List<Cluster> split(Geodesic manifold, Cluster all, int mostPairs, Random random) {
        double spread = all.rmsRadius();
        if (spread >= manifold.injectivityRadius() / 2) {
            return List.of(all);
        }
        List<double[]> axes = tangentAxes(manifold, all.point, mostPairs, random);
        List<Cluster> points = new ArrayList<>();
        for (int i = 0; i < 2 * axes.size(); i++) {
            Cluster sigma = new Cluster(new double[all.point.length], all.weight / (2 * axes.size()), 0);
            sigma.lengthScale = all.lengthScale;
            if (!Update.EXP.tryMove(manifold, all.point, axes.get(i / 2), i % 2 == 0 ? spread : -spread, sigma.point)) {
                return List.of(all);
            }
            points.add(sigma);
        }
        return points.isEmpty() ? List.of(all) : points;
    }

    /** Up to so many orthonormal tangents at x, by Gram–Schmidt from random ones. */
    private static List<double[]> tangentAxes(Geodesic manifold, double[] x, int most, Random random) {
        List<double[]> axes = new ArrayList<>();
        while (axes.size() < most) {
            double[] v = new double[x.length];
            Vectors.gaussian(random, v);
            manifold.project(x, v);
            axes.forEach(axis -> Vectors.add(-Vectors.dot(axis, v), axis, v));
            if (Vectors.norm(v) < 1e-6) {
                break;
            }
            Vectors.normalize(v);
            axes.add(v);
        }
        return axes;
    }
}
