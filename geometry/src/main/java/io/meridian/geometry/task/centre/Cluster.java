package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.manifold.Manifold;
import io.meridian.geometry.state.Archive;
import java.util.List;

/** Samples that lie close together, kept as their running mean. */
final class Cluster {
    final double[] point;
    double weight;

    /** The weighted sum of the squared distances from the point. */
    double squares;

    /** The length that distances from this cluster are measured against when the summary decides what to merge. */
    double unit = 1;

    Cluster(double[] point, double weight, double squares) {
        this.point = point;
        this.weight = weight;
        this.squares = squares;
    }

    /** Takes in a weight at the end of the tangent v: one RRM step of a mean. */
    void absorb(Geodesic manifold, double[] v, double added, double[] scratch) {
        double share = added / (weight + added);
        manifold.exp(point, v, share, scratch);
        manifold.repair(scratch);
        Vectors.copy(scratch, point);
        squares += weight * share * Vectors.dot(v, v);
        weight += added;
    }

    /** The index of the cluster nearest to a location, or −1 if there is none. */
    static int nearest(Geodesic manifold, List<Cluster> clusters, double[] location, double[] scratch) {
        int best = -1;
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < clusters.size(); i++) {
            if (manifold.isSurelyBeyond(clusters.get(i).point, location, least)) {
                continue;
            }
            double distance = manifold.log(clusters.get(i).point, location, scratch);
            if (distance < least) {
                best = i;
                least = distance;
            }
        }
        return best;
    }

    double[] location(Manifold manifold) {
        double[] location = new double[point.length];
        manifold.locate(point, location);
        return location;
    }

    /** How far its samples lie from the point, unmoved by a few that lie very far. */
    double blur() {
        return weight > 0 ? Math.min(Math.sqrt(squares / weight), unit) : 0;
    }

    void persist(Archive archive) {
        archive.keep(point);
        weight = archive.keep(weight);
        squares = archive.keep(squares);
        unit = archive.keep(unit);
    }
}
