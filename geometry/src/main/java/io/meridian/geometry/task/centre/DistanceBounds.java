package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.manifold.Spd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lower bounds on the distances from one location to a list of points, for one log in all. Where the curvature is nowhere
 * positive, d(x, y) ≥ ‖log_o(x) − log_o(y)‖ for any origin o, and near o the two hardly differ. The bounds only spare
 * measurements, so no result depends on them, and they are not stored.
 */
final class DistanceBounds {
    /** The error of a log is taken to be within so many resolutions. */
    private static final double ROUNDING = 1e4;
    /** The origin is chosen anew after so many queries for each point, so that it stays among them. */
    private static final int QUERIES_PER_POINT = 32;

    /** A point's log at the origin, and a bound on its error. */
    private static final class Image {
        final double[] log;
        double error;
        boolean current;

        Image(int size) {
            log = new double[size];
        }
    }

    private final Geodesic manifold;
    private final List<Image> images = new ArrayList<>();
    private final double[] origin;
    private final double[] query;
    private final double[] scratch;
    private double originError;
    private int queriesLeft;

    DistanceBounds(Geodesic manifold) {
        this.manifold = manifold;
        origin = new double[manifold.size()];
        query = new double[manifold.size()];
        scratch = new double[manifold.size()];
    }

    /** Hyperbolic space qualifies too, but has a cheaper bound of its own. */
    static boolean suit(Geodesic manifold) {
        return manifold instanceof Spd;
    }

    /** Notes that the point with this index has changed. */
    void moved(int i) {
        if (i < images.size()) {
            images.get(i).current = false;
        }
    }

    /** Notes that the point with this index has left the list. */
    void removed(int i) {
        if (i < images.size()) {
            Image spare = images.remove(i);
            spare.current = false;
            images.add(spare);
        }
    }

    /** Notes that all points have changed. */
    void reset() {
        queriesLeft = 0;
    }

    /** Measures from this location from now on. The point is one of so many, and may become the origin. */
    void measureFrom(double[] location, double[] point, int count) {
        if (--queriesLeft < 0) {
            queriesLeft = QUERIES_PER_POINT * count;
            Vectors.copy(point, origin);
            originError = ROUNDING * manifold.resolution(origin);
            images.forEach(image -> image.current = false);
        }
        project(location, query);
    }

    /** At most the distance to this point, which has this index. */
    double to(int i, double[] point) {
        while (images.size() <= i) {
            images.add(new Image(point.length));
        }
        Image image = images.get(i);
        if (!image.current) {
            manifold.locate(point, scratch);
            project(scratch, image.log);
            image.error = originError + ROUNDING * manifold.resolution(point);
            image.current = true;
        }
        double bound = 0.999 * Math.sqrt(Vectors.difference(query, 0, image.log, scratch)) - image.error;
        return bound > 0 ? bound : 0;
    }

    private void project(double[] location, double[] log) {
        try {
            manifold.log(origin, location, log);
        } catch (BadSample | DecompositionFailed e) {
            // Its bounds are then 0, and the measurement itself decides.
            Arrays.fill(log, Double.NaN);
        }
    }
}
