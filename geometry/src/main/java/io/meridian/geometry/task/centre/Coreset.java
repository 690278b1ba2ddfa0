package io.meridian.geometry.task.centre;

import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A bounded summary of a stream, as weighted clusters. A sample joins a cluster within the radius, or else starts one.
 * When room runs out, the closest clusters merge and the radius grows, as in BIRCH (Zhang, Ramakrishnan and Livny, 1996).
 *
 * <p>For a median, distances count relative to each cluster's length scale, which is small where the samples are dense. Far
 * outliers then merge with each other, and neither crowd out nor pollute the clusters that may come to decide the answer.
 */
final class Coreset implements Part {
    /** What the coresets on one manifold share. */
    static final class Workspace {
        final Geodesic manifold;
        final boolean median;
        final int capacity;
        private final double[] log;
        private final double[] scratch;

        Workspace(Geodesic manifold, Loss loss, int capacity) {
            this.manifold = manifold;
            this.capacity = capacity;
            median = loss == Loss.ABSOLUTE;
            log = new double[manifold.size()];
            scratch = new double[manifold.size()];
        }
    }

    /** A half-life has made a cluster with this share of the weight irrelevant. */
    private static final double FORGOTTEN = 1e-9;
    /** The least factor by which the radius grows when room runs out. */
    private static final double RADIUS_GROWTH = 1.1;
    /** In many dimensions, two samples lie √2 times as far from each other as from their centre. */
    private static final double LARGEST_RELATIVE_RADIUS = 1.5;
    /** A median's cluster takes no more samples once it has so many times its even share of the weight. */
    private static final double FULL = 2;

    /** Normal samples in d dimensions hold a median as firmly as one cluster of 1 + 0.8/d times their median distance. */
    private static final double SMOOTHING = 0.8;

    private final Workspace workspace;
    private final Geodesic manifold;
    private final List<Cluster> clusters = new ArrayList<>();
    private double radius;
    private int lastJoined;
    /** Of the last sample, to tell when a sensor is stuck. */
    private long lastHash;

    /** Squared distances that count for the spread, but are no cluster's: those of outliers whose place is not known. */
    private double unplacedSquares;

    Coreset(Workspace workspace) {
        this.workspace = workspace;
        manifold = workspace.manifold;
    }

    /** Starts from samples that are known only as one cluster, and for a median by their median distance. */
    Coreset(Workspace workspace, Cluster all, double scale) {
        this(workspace);
        if (workspace.median) {
            all.lengthScale = scale;
            clusters.add(within(scale * (1 + SMOOTHING / manifold.size()), all));
        } else {
            clusters.addAll(SigmaPoints.of(manifold, all, workspace.capacity / 2));
        }
    }

    /** Leaves a cluster no larger than the radius, and counts the rest of its squares as unplaced. */
    private Cluster within(double rmsRadius, Cluster cluster) {
        double own = Math.min(cluster.squares, cluster.weight * rmsRadius * rmsRadius);
        unplacedSquares += cluster.squares - own;
        cluster.squares = own;
        return cluster;
    }

    Barycentre barycentre(double tolerance) {
        return new Barycentre(manifold, workspace.median, clusters, tolerance);
    }

    double unplacedSquares() {
        return unplacedSquares;
    }

    void addUnplaced(double squares) {
        unplacedSquares += squares;
    }

    /** Gives the clusters this weight in all, in their present proportions. */
    void scaleTo(double weight) {
        Cluster.scaleTo(weight, clusters);
    }

    /** Copies of its clusters. */
    List<Cluster> copies() {
        return clusters.stream().map(Cluster::copy).toList();
    }

    /** Takes clusters over, beyond its capacity if need be: it can then be solved, but must be {@link #cutDown} to go on. */
    void include(List<Cluster> others) {
        clusters.addAll(others);
    }

    /** Takes clusters over in the place of its own. */
    void replaceWith(List<Cluster> others) {
        clusters.clear();
        include(others);
    }

    /** Brings it within its capacity, by adding its clusters anew as if they were samples. */
    void cutDown(double[] centre, double scale) {
        if (clusters.size() <= workspace.capacity) {
            return;
        }
        List<Cluster> all = List.copyOf(clusters);
        clusters.clear();
        double total = Cluster.totalWeight(all);
        for (Cluster cluster : all) {
            double[] location = cluster.location(manifold);
            add(location, cluster.weight, total, manifold.log(centre, location, workspace.log) + scale);
            clusters.get(lastJoined).squares += cluster.squares;
        }
        Calibration.fit(manifold, workspace.median, clusters, centre);
    }

    /** The radius shrinks too, by a quarter of the rate, as the old samples that made it grow fade. */
    void forget(double decay) {
        for (int i = 0; i < clusters.size(); i++) {
            clusters.get(i).scale(decay);
        }
        unplacedSquares *= decay;
        radius *= 1 - (1 - decay) / 4;
    }

    /**
     * Adds a sample of a stream that may drift.
     *
     * @param total the weight of all the samples
     * @param lengthScale for a median, at least the sample's own
     */
    void add(double[] location, double weight, double total, double lengthScale) {
        if (!addIfStuck(location, weight)) {
            int capacity = workspace.capacity;
            Place place = workspace.median
                    ? nearest(location, lengthScale, radius, FULL * total / capacity)
                    : new Place(firstWithinRadius(location), 1);
            put(location, weight, place, capacity);
        }
    }

    /** Adds a sample of a steady stream, whose clusters need not move: once they are in place, only an outlier starts another. */
    void addSteady(double[] location, double weight, double lengthScale, int capacity) {
        if (!addIfStuck(location, weight)) {
            boolean hasRoom = clusters.size() < capacity * 3 / 4;
            double reach = hasRoom ? 0 : workspace.median ? LARGEST_RELATIVE_RADIUS : 2 * radius;
            put(location, weight, nearest(location, lengthScale, reach, Double.POSITIVE_INFINITY), capacity);
        }
    }

    /** The repeats of a stuck sensor get a cluster of their own, as a median may come to sit right on them. */
    private boolean addIfStuck(double[] location, double weight) {
        long hash = hash(location);
        boolean repeats = hash == lastHash && lastJoined < clusters.size();
        lastHash = hash;
        if (repeats && clusters.get(lastJoined).squares == 0) {
            clusters.get(lastJoined).weight += weight;
        } else if (repeats) {
            put(location, weight, new Place(-1, clusters.get(lastJoined).lengthScale), workspace.capacity);
        }
        return repeats;
    }

    /** The cluster that a sample is to join, or −1 for a new one with this length scale. */
    private record Place(int cluster, double lengthScale) {}

    private void put(double[] location, double weight, Place place, int capacity) {
        if (place.cluster >= 0) {
            lastJoined = place.cluster;
            clusters.get(lastJoined).absorb(manifold, workspace.log, weight, workspace.scratch);
            return;
        }
        Cluster fresh = new Cluster(new double[location.length], weight, 0);
        manifold.lift(location, fresh.point);
        fresh.lengthScale = place.lengthScale;
        if (clusters.size() >= capacity) {
            makeRoom(capacity);
        }
        lastJoined = clusters.size();
        clusters.add(fresh);
    }

    /** 64 bits, since {@link Arrays#hashCode(double[])} often collides on small whole numbers. */
    private static long hash(double[] location) {
        long hash = 1;
        for (double value : location) {
            hash = (Long.rotateLeft(hash, 29) ^ Long.rotateLeft(Double.doubleToRawLongBits(value), 32))
                            * 0x9E3779B97F4A7C15L
                    + 1;
        }
        return hash;
    }

    /** Begins with the cluster that was joined last, as a drift mostly stays there. Leaves the log in the workspace. */
    private int firstWithinRadius(double[] location) {
        int i = lastJoined;
        for (int tried = 0; tried < clusters.size(); tried++, i++) {
            i = i < clusters.size() ? i : 0;
            double[] point = clusters.get(i).point;
            if (!manifold.isSurelyBeyond(point, location, radius)
                    && manifold.log(point, location, workspace.log) <= radius) {
                return i;
            }
        }
        return -1;
    }

    /**
     * The nearest cluster that is not full, if its samples lie within so many length scales. A length scale changes no faster
     * than the place does, which bounds the sample's own. Leaves the log in the workspace.
     */
    private Place nearest(double[] location, double lengthScaleBound, double reach, double fullWeight) {
        double lengthScale = workspace.median ? lengthScaleBound : 1;
        int best = -1;
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < clusters.size(); i++) {
            Cluster cluster = clusters.get(i);
            if (manifold.isSurelyBeyond(cluster.point, location, Math.max(least, lengthScale - cluster.lengthScale))) {
                continue;
            }
            double distance = manifold.log(cluster.point, location, workspace.log);
            lengthScale = distance + cluster.lengthScale < lengthScale ? distance + cluster.lengthScale : lengthScale;
            if (distance < least && (cluster.weight < fullWeight || distance == 0)) {
                best = i;
                least = distance;
            }
        }
        if (best < 0) {
            return new Place(-1, lengthScale);
        }
        Cluster cluster = clusters.get(best);
        manifold.log(cluster.point, location, workspace.log);
        boolean fits = Math.hypot(least, cluster.rmsRadius()) <= reach * Math.min(lengthScale, cluster.lengthScale);
        return new Place(fits ? best : -1, lengthScale);
    }

    /** Frees a quarter of the room at once, as finding the closest pairs takes every distance. */
    private void makeRoom(int capacity) {
        double total = Cluster.totalWeight(clusters);
        clusters.removeIf(cluster -> cluster.weight <= FORGOTTEN * total);
        int excess = clusters.size() - capacity * 3 / 4;
        if (excess > 0) {
            radius *= RADIUS_GROWTH;
        }
        while (excess > 0) {
            excess -= mergeCheapest(excess, new ClusterPairs(manifold, workspace.median, clusters));
        }
        radius = workspace.median ? Math.min(radius, LARGEST_RELATIVE_RADIUS) : radius;
    }

    /** Merges up to so many pairs, and returns how many. A cluster that has moved is not used again. */
    private int mergeCheapest(int most, ClusterPairs pairs) {
        Set<Cluster> used = new HashSet<>();
        for (ClusterPairs.Pair pair : pairs.cheapest(3 * most)) {
            if (used.size() < 2 * most && !used.contains(pair.a()) && !used.contains(pair.b())) {
                pair.b().merge(manifold, pair.a(), workspace.log, workspace.scratch);
                clusters.remove(pair.a());
                Collections.addAll(used, pair.a(), pair.b());
                // A median's light outliers merge at any distance, which says nothing of the others.
                radius = workspace.median && radius > 0 ? radius : Math.max(radius, pair.relativeDistance() / 2);
            }
        }
        return used.size() / 2;
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        out.writeParts(clusters);
        out.writeDouble(radius);
        out.writeInt(lastJoined);
        out.writeDouble(unplacedSquares);
        out.writeLong(lastHash);
    }

    @Override
    public void read(StateReader in, int version) {
        clusters.addAll(in.readParts(() -> new Cluster(new double[manifold.size()], 0, 0)));
        radius = in.readDouble();
        lastJoined = in.readInt();
        if (version >= 2) {
            unplacedSquares = in.readDouble();
            lastHash = in.readLong();
        } else if (workspace.median) {
            clusters.forEach(cluster -> within(cluster.lengthScale, cluster));
        }
    }
}
