package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sample, measured from the nearest of several centres. */
final class Assignment {
    PointSample sample;
    /** The index of that centre, or −1 if there is none yet. */
    int nearest;

    @Nullable
    String label;

    /** The distance from each centre, or NaN where the search could do without it. */
    double[] distances = new double[0];

    private final double[] nearestLog;

    Assignment(Geodesic manifold) {
        sample = new PointSample(manifold);
        nearestLog = new double[manifold.size()];
    }

    /** Becomes that of another sample, whose nearest centre is known. */
    Assignment of(PointSample y, List<Centre> centres, int known) {
        sample = centres.get(known).measure(y);
        nearest = known;
        return this;
    }

    /** Becomes that of another sample, which it measures from each centre. */
    Assignment of(PointSample y, List<Centre> centres) {
        sample = y;
        nearest = -1;
        if (centres.isEmpty()) {
            y.requireOnManifold();
            return this;
        }
        if (distances.length < centres.size()) {
            distances = new double[centres.size()];
        }
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < centres.size(); i++) {
            Centre centre = centres.get(i);
            boolean beyond = y.manifold.isSurelyBeyond(centre.x.point(), y.location, least);
            distances[i] = beyond ? Double.NaN : centre.measure(y).distance;
            if (distances[i] < least) {
                least = y.distance;
                nearest = i;
                Vectors.copy(y.log, nearestLog);
            }
        }
        y.distance = least;
        Vectors.copy(nearestLog, y.log);
        return this;
    }
}
