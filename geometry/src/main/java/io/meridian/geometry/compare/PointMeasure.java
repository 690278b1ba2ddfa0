package io.meridian.geometry.compare;

import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.task.centre.GeometricMedian;
import java.util.List;

/** Geodesic distances among locations. One that is only rounding is 0, so that equal models come out equal. */
final class PointMeasure implements Measure<double[]> {
    private final Geodesic manifold;
    private final double[] tangent;

    PointMeasure(Geodesic manifold) {
        this.manifold = manifold;
        tangent = new double[manifold.tangentSize()];
    }

    @Override
    public double between(double[] a, double[] b) {
        double[] x = new double[manifold.size()];
        manifold.lift(a, x);
        return distances(x, List.of(b))[0];
    }

    @Override
    public double[] fromMedian(List<double[]> locations) {
        double[] median = GeometricMedian.of(manifold, locations);
        return distances(manifold.size() == 1 ? midway(median, locations) : median, locations);
    }

    /** On a line any point between the middle two is a median, and the usual choice is their midpoint. */
    private double[] midway(double[] median, List<double[]> locations) {
        double[] offsets = new double[locations.size()];
        for (int i = 0; i < offsets.length; i++) {
            manifold.log(median, locations.get(i), tangent);
            offsets[i] = tangent[0];
        }
        double[] midpoint = new double[1];
        manifold.exp(median, new double[] {Measure.median(offsets)}, 1, midpoint);
        return midpoint;
    }

    private double[] distances(double[] x, List<double[]> locations) {
        double resolution = manifold.resolution(x);
        return locations.stream()
                .mapToDouble(location -> manifold.log(x, location, tangent))
                .map(distance -> distance > resolution ? distance : 0)
                .toArray();
    }
}
