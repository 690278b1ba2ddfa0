package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.manifold.Manifold;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.List;

/** Samples that lie close together, kept as their running mean. */
final class Cluster implements Part {
    final double[] point;
    double weight;
    /** The weighted sum of the squared distances from the point. */
    double squares;
    /** The length that distances from this cluster are divided by when a {@link Coreset} decides what to merge. */
    double lengthScale = 1;

    Cluster(double[] point, double weight, double squares) {
        this.point = point;
        this.weight = weight;
        this.squares = squares;
    }

    /** What joining two weights at this squared distance adds to their sum of squares (Welford; Ward). */
    static double addedSquares(double a, double b, double square) {
        return a * (b / (a + b)) * square;
    }

    /** Takes in a weight at the end of the tangent v: one RRM step of a mean. */
    void absorb(Geodesic manifold, double[] v, double added, double[] scratch) {
        manifold.exp(point, v, added / (weight + added), scratch);
        manifold.repair(scratch);
        Vectors.copy(scratch, point);
        squares += addedSquares(weight, added, Vectors.dot(v, v));
        weight += added;
    }

    /** Takes in the samples of another cluster. The two arrays are scratch space. */
    void merge(Geodesic manifold, Cluster other, double[] log, double[] scratch) {
        manifold.log(point, other.location(manifold), log);
        absorb(manifold, log, other.weight, scratch);
        squares += other.squares;
    }

    static double totalWeight(List<Cluster> clusters) {
        return clusters.stream().mapToDouble(cluster -> cluster.weight).sum();
    }

    /** Gives the clusters this weight in all, in their present proportions. */
    static void scaleTo(double weight, List<Cluster> clusters) {
        double total = totalWeight(clusters);
        if (total > 0) {
            clusters.forEach(cluster -> cluster.scale(weight / total));
        }
    }

    /** The weighted sum of the squared distances of the clusters' samples from x. */
    static double squaresAbout(Geodesic manifold, double[] x, List<Cluster> clusters) {
        double[] log = new double[x.length];
        return clusters.stream()
                .mapToDouble(c -> c.squares + c.weight * Math.pow(manifold.log(x, c.location(manifold), log), 2))
                .sum();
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

    /** Gives its point the sign, basis or frame that lies nearest to those of x. */
    void alignWith(Geodesic manifold, double[] x) {
        Vectors.copy(Barycentre.alignedWith(manifold, x, point), point);
    }

    /** The root mean square distance of its samples. */
    double rmsRadius() {
        return weight > 0 ? Math.sqrt(squares / weight) : 0;
    }

    /** Multiplies the weights of its samples. */
    void scale(double factor) {
        weight *= factor;
        squares *= factor;
    }

    Cluster copy() {
        Cluster copy = new Cluster(point.clone(), weight, squares);
        copy.lengthScale = lengthScale;
        return copy;
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(point);
        out.writeDouble(weight);
        out.writeDouble(squares);
        out.writeDouble(lengthScale);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(point);
        weight = in.readDouble();
        squares = in.readDouble();
        lengthScale = in.readDouble();
    }
}
