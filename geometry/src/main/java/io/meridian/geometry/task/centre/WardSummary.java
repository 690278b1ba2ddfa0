package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bounded summary of a stream for k-means, as weighted clusters. A sample joins one, unless it adds less to the sum of
 * squares to merge two others and let it start its own (Ward, 1963). That needs no length scale.
 *
 * <p>Each cluster remembers the cost of its cheapest merge. Merges and samples mostly raise these costs, so only the least
 * are computed anew, and a sample takes time in proportion to the number of clusters.
 */
final class WardSummary implements Part {
    /**
     * In the cost of a merge, each cluster is heavier by this share of the average one. Otherwise the first samples from a
     * new place would be too light to be kept apart, late in a stream.
     */
    private static final double PRIOR_SHARE = 1.0 / 16;
    /** The most merge costs that one sample has computed anew. */
    private static final int MOST_UPDATES = 16;

    private static final double MOST_COST = Double.MAX_VALUE / 2;

    private final Geodesic manifold;
    private final int capacity;
    private final List<Cluster> clusters = new ArrayList<>();
    private final double[] mergeCosts;
    /** For each cluster, at most the cost of merging with the one whose partner is sought. */
    private final double[] leastCosts;

    private final boolean flat;
    private final @Nullable DistanceBounds bounds;
    private final double[] log;
    private final double[] scratch;

    /** The cluster with this index, and the cost of merging with it. */
    private record Partner(int index, double cost) {}

    WardSummary(Geodesic manifold, int capacity) {
        this.manifold = manifold;
        this.capacity = capacity;
        mergeCosts = new double[capacity];
        leastCosts = new double[capacity];
        flat = CentreTable.suits(manifold);
        bounds = DistanceBounds.suit(manifold) ? new DistanceBounds(manifold) : null;
        log = new double[manifold.size()];
        scratch = new double[manifold.size()];
    }

    /** Copies of the clusters, merged down to so many. */
    static List<Cluster> mergedDownTo(int count, Geodesic manifold, List<Cluster> clusters) {
        WardSummary summary = new WardSummary(manifold, clusters.size());
        clusters.forEach(cluster -> summary.include(cluster.copy()));
        for (int excess = clusters.size() - count; excess > 0; excess--) {
            summary.mergeCheapest(Double.POSITIVE_INFINITY, 0, clusters.size());
        }
        return summary.clusters;
    }

    List<Cluster> clusters() {
        return clusters;
    }

    /** Takes over a cluster, for which there must be room. */
    void include(Cluster cluster) {
        mergeCosts[clusters.size()] = 0;
        clusters.add(cluster);
    }

    /** Multiplies the weights, and drops the clusters that end below the least weight, however far off they lie. */
    void forget(double factor, double leastWeight) {
        for (int i = clusters.size() - 1; i >= 0; i--) {
            Cluster cluster = clusters.get(i);
            cluster.weight *= factor;
            cluster.squares *= factor;
            mergeCosts[i] *= factor;
            if (cluster.weight <= leastWeight) {
                remove(i);
            }
        }
    }

    /** Adds a sample to earlier ones of about this total weight, and returns the cluster that it is now in. */
    Cluster add(double[] location, double weight, double total) {
        double prior = PRIOR_SHARE * total / capacity;
        Partner nearest = partnerOf(location, weight, prior, -1);
        if (nearest.index >= 0) {
            Cluster cluster = clusters.get(nearest.index);
            boolean joins = clusters.size() < capacity
                    ? manifold.log(cluster.point, location, log) <= manifold.resolution(cluster.point)
                    : !mergeCheapest(nearest.cost, prior, MOST_UPDATES);
            if (joins) {
                manifold.log(cluster.point, location, log);
                cluster.absorb(manifold, log, weight, scratch);
                moved(nearest.index);
                return cluster;
            }
        }
        Cluster fresh = new Cluster(new double[location.length], weight, 0);
        manifold.lift(location, fresh.point);
        include(fresh);
        return fresh;
    }

    /** Starts again from any number of clusters. */
    void replaceWith(List<Cluster> others) {
        clusters.clear();
        if (bounds != null) {
            bounds.reset();
        }
        double total = Cluster.totalWeight(others);
        for (Cluster other : others) {
            add(other.location(manifold), other.weight, total).squares += other.squares;
        }
    }

    /** The most promising cluster is measured first, which rules most others out. Of equal ones the first wins. */
    private Partner partnerOf(double[] location, double weight, double prior, int except) {
        int best = boundCosts(location, weight, prior, except);
        if (best < 0) {
            return new Partner(-1, Double.POSITIVE_INFINITY);
        }
        int first = best;
        double least = cost(clusters.get(first), location, weight, prior, Double.POSITIVE_INFINITY);
        for (int i = 0; i < clusters.size(); i++) {
            if (leastCosts[i] <= least && i != first && i != except) {
                double cost = cost(clusters.get(i), location, weight, prior, least);
                if (cost < least || (cost == least && i < best)) {
                    best = i;
                    least = cost;
                }
            }
        }
        return new Partner(best, least);
    }

    /** Fills {@link #leastCosts}, and returns the index of the least, or −1 if there is no cluster to merge with. */
    private int boundCosts(double[] location, double weight, double prior, int except) {
        if (bounds != null && !clusters.isEmpty()) {
            bounds.measureFrom(location, clusters.get(0).point, clusters.size());
        }
        int best = -1;
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < clusters.size(); i++) {
            Cluster other = clusters.get(i);
            double cost =
                    Cluster.addedSquares(weight + prior, other.weight + prior, leastSquare(i, other.point, location));
            leastCosts[i] = cost < MOST_COST ? cost : MOST_COST;
            if (leastCosts[i] < least && i != except) {
                best = i;
                least = leastCosts[i];
            }
        }
        return best;
    }

    /** At most the squared distance of a cluster's point. */
    private double leastSquare(int i, double[] point, double[] location) {
        if (flat) {
            return (1 - 1e-9) * Vectors.squaredDistance(point, location, scratch);
        }
        return bounds == null ? 0 : Math.pow(bounds.to(i, point), 2);
    }

    /** The cost of merging with a cluster, or infinity if that surely exceeds the limit. */
    private double cost(Cluster other, double[] location, double weight, double prior, double limit) {
        double perSquare = Cluster.addedSquares(weight + prior, other.weight + prior, 1);
        if (manifold.isSurelyBeyond(other.point, location, Math.sqrt(limit / perSquare))) {
            return Double.POSITIVE_INFINITY;
        }
        double distance = manifold.log(other.point, location, log);
        return Math.min(perSquare * distance * distance, MOST_COST);
    }

    /** Merges the cheapest pair if that costs less than the limit, and returns whether it did. */
    private boolean mergeCheapest(double limit, double prior, int mostUpdates) {
        int first = -1;
        Partner second = new Partner(-1, limit);
        for (int update = 0; update < mostUpdates; update++) {
            int i = cheapest();
            if (mergeCosts[i] >= second.cost) {
                break;
            }
            Partner partner = partnerOf(clusters.get(i).location(manifold), clusters.get(i).weight, prior, i);
            mergeCosts[i] = partner.cost;
            if (partner.cost < second.cost) {
                first = i;
                second = partner;
            }
        }
        if (first >= 0) {
            merge(first, second.index);
        }
        return first >= 0;
    }

    private int cheapest() {
        int best = 0;
        for (int i = 1; i < clusters.size(); i++) {
            best = mergeCosts[i] < mergeCosts[best] ? i : best;
        }
        return best;
    }

    /** The heavier cluster moves, as the shorter step loses fewer digits. */
    private void merge(int a, int b) {
        int lighter = clusters.get(a).weight < clusters.get(b).weight ? a : b;
        clusters.get(a + b - lighter).merge(manifold, clusters.get(lighter), log, scratch);
        moved(a + b - lighter);
        remove(lighter);
    }

    private void moved(int index) {
        if (bounds != null) {
            bounds.moved(index);
        }
    }

    private void remove(int index) {
        clusters.remove(index);
        if (bounds != null) {
            bounds.removed(index);
        }
        System.arraycopy(mergeCosts, index + 1, mergeCosts, index, clusters.size() - index);
    }

    /**
     * The sum of squares within the clusters, judged by the median one, so that a trace of an outlier does not count. In many
     * dimensions most clusters are single samples, so the cluster of the median sample is asked too.
     */
    double typicalSquares() {
        double[] squares = clusters.stream()
                .mapToDouble(cluster -> cluster.squares)
                .sorted()
                .toArray();
        double total = Cluster.totalWeight(clusters);
        double typical = Math.max(squares.length * squares[squares.length / 2], total * medianVariance(total));
        return Math.min(Arrays.stream(squares).sum(), 4 * typical);
    }

    /** The weighted median of the clusters' variances. */
    private double medianVariance(double total) {
        double below = 0;
        for (Cluster cluster : clusters.stream()
                .sorted(Comparator.comparingDouble(Cluster::rmsRadius))
                .toList()) {
            below += cluster.weight;
            if (below >= total / 2) {
                return Math.pow(cluster.rmsRadius(), 2);
            }
        }
        return 0;
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        out.writeParts(clusters);
        out.writeDoubles(mergeCosts, clusters.size());
    }

    @Override
    public void read(StateReader in, int version) {
        clusters.addAll(in.readParts(() -> new Cluster(new double[manifold.size()], 0, 0)));
        if (version == 1) {
            // The radius within which a sample joined a cluster, and the last one joined.
            in.readDouble();
            in.readInt();
        } else {
            in.readDoubles(mergeCosts, clusters.size());
        }
    }
}
