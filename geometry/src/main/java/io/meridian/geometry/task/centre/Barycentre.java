package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The batch mean or median of weighted clusters, by gradient descent from one start or several. */
final class Barycentre {
    private static final int MOST_ITERATIONS = 100;
    private static final int SAMPLE_TRIAL_EVERY = 4;
    /** A global search descends from so many of its best starts. */
    private static final int DESCENTS = 3;
    /** Up to this size, as on the circle, the sphere and SO(3), a log is cheap and local minima are many. */
    private static final int SMALL_SIZE = 4;
    /** The starts of a global search on larger manifolds. */
    private static final int MOST_STARTS = 16;

    private final Geodesic manifold;
    private final boolean median;
    private final List<Cluster> clusters;
    private final List<double[]> locations;
    private final double tolerance;
    private final double total;
    /** The distance to the cut locus, on the small manifolds where that is the same in every direction. */
    private final double cutDistance;

    /** A descent ends once the mean of the field is below this share of its typical length. */
    Barycentre(Geodesic manifold, boolean median, List<Cluster> clusters, double tolerance) {
        this(
                manifold,
                median,
                clusters,
                clusters.stream().map(cluster -> cluster.location(manifold)).toList(),
                tolerance);
    }

    /** For clusters whose locations are at hand. */
    Barycentre(Geodesic manifold, boolean median, List<Cluster> clusters, List<double[]> locations, double tolerance) {
        this.manifold = manifold;
        this.clusters = clusters;
        this.tolerance = tolerance;
        this.median = median;
        cutDistance = manifold.size() <= SMALL_SIZE && manifold.factors().size() == 1
                ? manifold.injectivityRadius()
                : Double.POSITIVE_INFINITY;
        this.locations = locations;
        total = Cluster.totalWeight(clusters);
    }

    /** The cost at one point, with its gradient. */
    final class Candidate {
        double[] x;
        /** The weighted sum of the samples' squared distances. */
        double squares;

        private double cost;
        /** The negative gradient of the cost. */
        private final double[] downhill;
        /** Downhill over this is the Karcher step for a mean, and the Weiszfeld step for a median. */
        private double divisor;
        /** The typical distance of each cluster's samples. */
        private final double[] distances = new double[clusters.size()];

        Candidate(double[] x) {
            this.x = x;
            downhill = new double[x.length];
            double[] log = new double[x.length];
            double resolution = median ? manifold.resolution(x) : 0;
            double coincidentWeight = 0;
            for (int i = 0; i < distances.length; i++) {
                Cluster cluster = clusters.get(i);
                double distance = manifold.log(x, locations.get(i), log);
                squares += cluster.squares + cluster.weight * distance * distance;
                distances[i] = median ? Math.sqrt(distance * distance + Math.pow(cluster.rmsRadius(), 2)) : distance;
                cost += cluster.weight * (median ? distances[i] : meanCost(cluster, distance, log));
                if (median && distances[i] <= resolution) {
                    coincidentWeight += cluster.weight;
                } else {
                    double factor = median ? cluster.weight / distances[i] : cluster.weight;
                    Vectors.add(factor, log, downhill);
                    divisor += factor;
                }
            }
            // Vardi and Zhang (2000): samples at the point itself cancel a gradient up to their weight.
            if (coincidentWeight > 0) {
                Vectors.scale(Math.max(0, 1 - coincidentWeight / Vectors.norm(downhill)), downhill);
            }
        }

        /**
         * d²/2, unless the cluster lies across the cut locus. Its samples beyond that are nearer the other way round.
         * Taking them as spread evenly along the geodesic, this lowers the cost, and shortens the log to their mean log.
         */
        private double meanCost(Cluster cluster, double distance, double[] log) {
            double halfWidth = Math.min(Math.sqrt(3 * cluster.squares / cluster.weight), cutDistance / 2);
            double beyond = distance + halfWidth - cutDistance;
            if (!(beyond > 0 && halfWidth > 0)) {
                return distance * distance / 2;
            }
            Vectors.scale(1 - cutDistance * beyond / halfWidth / distance, log);
            return distance * distance / 2 - cutDistance * beyond * beyond / (2 * halfWidth);
        }

        /** The weighted median of the samples' distances. */
        double medianDistance() {
            return Quantiles.weighted(
                    distances,
                    clusters.stream().mapToDouble(cluster -> cluster.weight).toArray(),
                    0.5);
        }

        private Cluster nearest() {
            int nearest = 0;
            for (int i = 1; i < distances.length; i++) {
                nearest = distances[i] < distances[nearest] ? i : nearest;
            }
            return clusters.get(nearest);
        }

        /** The cost that one step would reach in flat space. */
        private double costAfterStep() {
            return divisor > 0 && !median ? cost - Vectors.dot(downhill, downhill) / divisor / 2 : cost;
        }

        private boolean isStationary() {
            return Vectors.norm(downhill) <= tolerance * total * (median ? 1 : Math.sqrt(squares / total));
        }

        /** Within half the injectivity radius of a point, samples have only one mean or median (Afsari, 2011). */
        private boolean isOnlyMinimum() {
            return isStationary() && Arrays.stream(distances).allMatch(d -> d < manifold.injectivityRadius() / 2);
        }

        /** The same candidate, in another representation of its point. */
        private Candidate movedTo(double[] samePoint) {
            x = samePoint;
            return this;
        }

        private Candidate orBetter(Candidate other) {
            boolean better =
                    other.cost < cost * (1 - 1e-9) || (other.isStationary() && !isStationary() && other.cost <= cost);
            return better ? other : this;
        }
    }

    /** The best point found, with the sign, basis or frame that lies nearest to those of x. */
    Candidate solve(double[] x, History.Effort effort) {
        Candidate best = descend(new Candidate(x));

        if (effort != History.Effort.LOCAL && !best.isOnlyMinimum()) {
            for (Candidate start : bestStarts(effort)) {
                best = best.orBetter(descend(start));
            }
        }
        return best.movedTo(alignedWith(manifold, x, best.x));
    }

    /** The weighted sum of the samples' fields at x, which is the negative gradient of the cost. */
    double[] fieldAt(double[] x) {
        return new Candidate(x).downhill;
    }

    private List<Candidate> bestStarts(History.Effort effort) {
        boolean all = effort == History.Effort.EXHAUSTIVE || manifold.size() <= SMALL_SIZE;
        int starts = Math.min(clusters.size(), all ? Factor.MOST_CLUSTERS : MOST_STARTS);
        return IntStream.range(0, starts)
                .mapToObj(i -> new Candidate(clusters.get(i * clusters.size() / starts).point))
                .sorted(Comparator.comparingDouble(Candidate::costAfterStep))
                .limit(DESCENTS)
                .toList();
    }

    /** The same point as {@code found}, in the sign, basis or frame that the geodesic from x arrives with. */
    static double[] alignedWith(Geodesic manifold, double[] x, double[] found) {
        double[] location = new double[x.length];
        double[] v = new double[x.length];
        double[] arrived = new double[x.length];
        manifold.locate(found, location);
        manifold.log(x, location, v);
        manifold.exp(x, v, 1, arrived);
        // The geodesic can miss: by a substitute for log, or by rounding, from an x that an outlier has drawn far off.
        boolean same =
                manifold.supports(arrived) && manifold.log(arrived, location, v) <= 100 * manifold.resolution(found);
        return same ? arrived : found;
    }

    /** Gradient descent, with each step's length from the secant of the last one (Barzilai and Borwein, 1988). */
    private Candidate descend(Candidate start) {
        Candidate at = start;
        double gain = 1;
        for (int i = 0; i < MOST_ITERATIONS && !at.isStationary(); i++) {
            // A median often sits on a sample, which a descent only creeps up to.
            if (median && i % SAMPLE_TRIAL_EVERY == 1 && at.nearest().squares == 0) {
                Candidate onSample = new Candidate(at.nearest().point);
                if (onSample.isStationary() && onSample.cost <= at.cost * (1 + 1e-12)) {
                    return onSample;
                }
            }
            double[] moved = new double[at.x.length];
            manifold.exp(at.x, at.downhill, gain / at.divisor, moved);
            if (!manifold.supports(moved)) {
                gain /= 4;
                continue;
            }
            manifold.repair(moved);
            Candidate next = new Candidate(moved);
            double[] carried = at.downhill.clone();
            manifold.transport(at.x, moved, at.downhill, carried);
            // Slopes, unlike costs, keep their digits near the minimum and beside a far outlier.
            double slopeLeft = Vectors.dot(next.downhill, carried) / Vectors.dot(at.downhill, at.downhill);
            if (slopeLeft > -0.5) {
                at = next;
            }
            gain = Math.min(16, gain / Math.max(1 - slopeLeft, 0.4));
        }
        return at;
    }
}
