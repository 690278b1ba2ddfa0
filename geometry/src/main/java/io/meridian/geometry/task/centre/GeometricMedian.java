package io.meridian.geometry.task.centre;

import io.meridian.geometry.manifold.Geodesic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The point with the least sum of distances to a batch of locations, of any size. */
public final class GeometricMedian {
    /** The search for the best of several minima is on a sample of this size. The whole batch then takes few passes. */
    private static final int SAMPLE = 1000;

    /** The candidates for the start. Half of them would have to be outliers for it to be one. */
    private static final int STARTS = 32;

    /** Times the count: 1e-4 at 100,000, where the median's own standard error is thirty times that. */
    private static final double TOLERANCE = 1e-9;

    private GeometricMedian() {}

    /** Of two locations, it is their midpoint. There must be one at least. */
    public static double[] of(Geodesic manifold, List<double[]> locations) {
        List<double[]> shuffled = new ArrayList<>(locations);
        Collections.shuffle(shuffled, new Random(0));
        double[] x = medoid(manifold, shuffled.subList(0, Math.min(STARTS, shuffled.size())));
        x = solve(manifold, shuffled.subList(0, Math.min(SAMPLE, shuffled.size())), x, History.Effort.GLOBAL);
        return locations.size() > SAMPLE ? solve(manifold, locations, x, History.Effort.LOCAL) : x;
    }

    private static double[] medoid(Geodesic manifold, List<double[]> locations) {
        double[] v = new double[manifold.tangentSize()];
        return locations.stream()
                .map(location -> lift(manifold, location))
                .min(Comparator.comparingDouble(x -> locations.stream()
                        .mapToDouble(y -> manifold.log(x, y, v))
                        .sorted()
                        .toArray()[locations.size() / 2]))
                .orElseThrow();
    }

    private static double[] solve(Geodesic manifold, List<double[]> locations, double[] start, History.Effort effort) {
        List<Cluster> clusters = locations.stream()
                .map(location -> new Cluster(lift(manifold, location), 1, 0))
                .toList();
        return new Barycentre(manifold, locations.size() > 2, clusters, locations, TOLERANCE * locations.size())
                .solve(start, effort)
                .x;
    }

    /** The location's own array where it is the point, which halves the memory. */
    private static double[] lift(Geodesic manifold, double[] location) {
        double[] x = new double[location.length];
        manifold.lift(location, x);
        return Arrays.equals(x, location) ? location : x;
    }
}
