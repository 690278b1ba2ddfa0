package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.state.Archive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A bounded summary of a stream, as weighted clusters. A sample joins a cluster within the radius, or else starts one.
 * When room runs out, the closest clusters merge and the radius grows.
 *
 * <p>For a median, distances count relative to the distance from the estimate. Far outliers then merge with each other,
 * and neither crowd out nor drag away the clusters that decide the answer.
 */
final class Summary {
    /** What the summaries on one manifold share. */
    static final class Kit {
        final Geodesic manifold;
        final Loss loss;
        final int capacity;
        private final double[] v;
        private final double[] scratch;

        Kit(Geodesic manifold, Loss loss, int capacity) {
            this.manifold = manifold;
            this.loss = loss;
            this.capacity = capacity;
            v = new double[manifold.size()];
            scratch = new double[manifold.size()];
        }

        double unit(double fromEstimate, double scale) {
            return loss == Loss.ABSOLUTE ? fromEstimate + scale : 1;
        }

        /** The harm in merging two clusters. For k-means it is Ward's: the cost that the merge adds. */
        double gap(Cluster a, Cluster b, double distance) {
            return loss == Loss.NEAREST
                    ? distance * distance / (1 / a.weight + 1 / b.weight)
                    : distance / Math.max(Math.min(a.unit, b.unit), 1e-9 * distance + Double.MIN_VALUE);
        }
    }

    /** A half-life has made a cluster of this share irrelevant. */
    private static final double FORGOTTEN = 1e-9;

    private final Kit kit;
    private final List<Cluster> clusters = new ArrayList<>();
    private double radius;
    private int lastJoined;

    Summary(Kit kit) {
        this.kit = kit;
    }

    /** Starts from all that the estimate x has taken in so far. */
    Summary(Kit kit, double[] x, double weight, double squares, double scale) {
        this(kit);
        clusters.add(new Cluster(x.clone(), weight, squares));
        clusters.get(0).unit = kit.unit(0, scale);
    }

    Barycentre barycentre() {
        return new Barycentre(kit.manifold, kit.loss, clusters);
    }

    boolean isEmpty() {
        return clusters.isEmpty();
    }

    void include(Cluster cluster) {
        clusters.add(cluster);
    }

    Partition partition(List<double[]> centres) {
        return new Partition(kit.manifold, clusters, centres);
    }

    /** The better of Lloyd's iterations from these centres, and from merging the clusters down to as many. */
    Partition bestPartition(Partition start) {
        Partition own = start.refined();
        if (clusters.size() < start.size()) {
            return own;
        }
        Summary merged = new Summary(kit);
        clusters.forEach(
                cluster -> merged.include(new Cluster(cluster.point.clone(), cluster.weight, cluster.squares)));
        for (int excess = clusters.size() - start.size(); excess > 0; ) {
            excess -= merged.mergeClosest((excess + 2) / 3, kit.v, 0);
        }
        Partition fresh = partition(
                        merged.clusters.stream().map(cluster -> cluster.point).toList())
                .refined();
        return fresh.cost() < own.cost() ? fresh : own;
    }

    void forget(double decay) {
        for (int i = 0; decay < 1 && i < clusters.size(); i++) {
            clusters.get(i).weight *= decay;
            clusters.get(i).squares *= decay;
        }
        radius *= (3 + decay) / 4;
    }

    /**
     * Adds a sample.
     *
     * @param x the estimate
     * @param distance the sample's from the estimate
     * @param scale the samples' typical distance from the estimate
     */
    void add(double[] location, double weight, double[] x, double distance, double scale) {
        double unit = kit.unit(distance, scale);
        int joined = kit.loss == Loss.NEAREST ? nearestWithinRadius(location) : firstWithinRadius(location, unit);
        if (joined >= 0) {
            clusters.get(joined).absorb(kit.manifold, kit.v, weight, kit.scratch);
            lastJoined = joined;
            return;
        }
        Cluster fresh = new Cluster(new double[location.length], weight, 0);
        kit.manifold.lift(location, fresh.point);
        fresh.unit = unit;
        if (clusters.size() >= kit.capacity) {
            makeRoom(x, scale);
        }
        lastJoined = clusters.size();
        clusters.add(fresh);
    }

    /** A stream that drifts mostly stays with the cluster that it joined last. Leaves the way there in the kit. */
    private int firstWithinRadius(double[] location, double unit) {
        int i = lastJoined;
        for (int tried = 0; tried < clusters.size(); tried++, i++) {
            i = i < clusters.size() ? i : 0;
            Cluster cluster = clusters.get(i);
            double reach = radius * (unit < cluster.unit ? unit : cluster.unit);
            if (!kit.manifold.isSurelyBeyond(cluster.point, location, reach)
                    && kit.manifold.log(cluster.point, location, kit.v) <= reach) {
                return i;
            }
        }
        return -1;
    }

    /** The radius shrinks here as it grows in making room, so that the most unusual few percent start new clusters. */
    private int nearestWithinRadius(double[] location) {
        radius *= 1 - 0.01 / kit.capacity;
        int i = Cluster.nearest(kit.manifold, clusters, location, kit.v);
        return i >= 0 && kit.manifold.log(clusters.get(i).point, location, kit.v) <= radius ? i : -1;
    }

    /** Frees a quarter of the room at once, as finding the closest pairs takes every distance. */
    private void makeRoom(double[] x, double scale) {
        double total = clusters.stream().mapToDouble(cluster -> cluster.weight).sum();
        clusters.removeIf(cluster -> cluster.weight < FORGOTTEN * total);
        int excess = clusters.size() - kit.capacity * 3 / 4;
        if (excess > 0) {
            radius *= 1.1;
        }
        while (excess > 0) {
            excess -= mergeClosest(excess, x, scale);
        }
    }

    /** Merges up to so many pairs, closest first, and returns how many. A cluster that has moved is not used again. */
    private int mergeClosest(int most, double[] x, double scale) {
        record Pair(Cluster a, Cluster b, double gap) {}
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < clusters.size(); i++) {
            Cluster a = clusters.get(i);
            double[] location = a.location(kit.manifold);
            if (kit.loss == Loss.ABSOLUTE) {
                a.unit = kit.unit(kit.manifold.log(x, location, kit.v), scale);
            }
            for (Cluster b : clusters.subList(0, i)) {
                double distance = kit.manifold.log(b.point, location, kit.v);
                pairs.add(new Pair(a, b, kit.gap(a, b, distance)));
            }
        }
        pairs.sort(Comparator.comparingDouble(Pair::gap));
        Set<Cluster> used = new HashSet<>();
        for (Pair pair : pairs.subList(0, Math.min(2 * most, pairs.size()))) {
            if (used.size() < 2 * most && !used.contains(pair.a) && !used.contains(pair.b)) {
                kit.manifold.log(pair.b.point, pair.a.location(kit.manifold), kit.v);
                pair.b.absorb(kit.manifold, kit.v, pair.a.weight, kit.scratch);
                pair.b.squares += pair.a.squares;
                clusters.remove(pair.a);
                Collections.addAll(used, pair.a, pair.b);
                radius = Math.max(
                        radius, (kit.loss != Loss.NEAREST ? pair.gap : radius == 0 ? Vectors.norm(kit.v) : 0) / 2);
            }
        }
        return used.size() / 2;
    }

    void persist(Archive archive) {
        archive.keepAll(clusters, () -> new Cluster(new double[kit.manifold.size()], 0, 0), Cluster::persist);
        radius = archive.keep(radius);
        lastJoined = archive.keep(lastJoined);
    }
}
