package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import java.util.Arrays;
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
    private double least;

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
        begin(y, centres.size());
        if (centres.isEmpty()) {
            y.requireOnManifold();
            return this;
        }
        for (int i = 0; i < centres.size(); i++) {
            consider(centres, i);
        }
        return end();
    }

    /** Begins the search for another sample's nearest of so many centres. */
    void begin(PointSample y, int centres) {
        if (distances.length < centres) {
            distances = new double[centres];
        }
        Arrays.fill(distances, Double.NaN);
        sample = y;
        nearest = -1;
        least = Double.POSITIVE_INFINITY;
    }

    /** Of centres that are equally near, the first in the list wins. */
    void consider(List<Centre> centres, int i) {
        Centre centre = centres.get(i);
        if (sample.manifold.isSurelyBeyond(centre.x.point(), sample.location, least)) {
            return;
        }
        double distance = centre.measure(sample).distance;
        distances[i] = distance;
        if (distance < least || (distance == least && i < nearest)) {
            least = distance;
            nearest = i;
            Vectors.copy(sample.log, nearestLog);
        }
    }

    /** The distance of the nearest centre so far. */
    double least() {
        return least;
    }

    Assignment end() {
        sample.distance = least;
        Vectors.copy(nearestLog, sample.log);
        return this;
    }
}
