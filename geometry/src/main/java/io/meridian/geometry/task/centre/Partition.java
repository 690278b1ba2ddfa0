package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Centres, with the clusters of a summary shared out among them by distance; and batch k-means from there. */
final class Partition {
    private static final int MOST_ROUNDS = 4;
    /** A change is worth following up if it leaves less than this share of the cost. */
    private static final double PROGRESS = 0.995;
    /** The search ends after so many exchanges in a row without progress. */
    private static final int MOST_FAILURES = 3;

    /** The most local searches in a row, from a poor start. */
    private static final int MOST_SEARCHES = 8;

    private final Geodesic manifold;
    private final List<Cluster> clusters;
    private final List<double[]> locations;
    private final List<Cluster> centres;
    /** For each cluster, the index of its centre. */
    private final int[] owners;
    /** For each cluster, its weight times its squared distance from that centre. */
    private final double[] costs;
    /** For each centre, the weighted sum of the logarithms of its clusters. */
    private final double[][] logSums;

    private final double cost;

    Partition(Geodesic manifold, List<Cluster> clusters, List<double[]> points) {
        this(
                manifold,
                clusters,
                clusters.stream().map(cluster -> cluster.location(manifold)).toList(),
                points,
                new int[clusters.size()]);
    }

    /** The search for each cluster's centre begins at its guess. */
    private Partition(
            Geodesic manifold, List<Cluster> clusters, List<double[]> locations, List<double[]> points, int[] guesses) {
        this.manifold = manifold;
        this.clusters = clusters;
        this.locations = locations;
        centres = points.stream()
                .map(point -> new Cluster(point.clone(), Double.MIN_NORMAL, 0))
                .toList();
        owners = new int[clusters.size()];
        costs = new double[clusters.size()];
        logSums = new double[points.size()][manifold.size()];
        Arrays.setAll(owners, i -> guesses[i] < points.size() ? guesses[i] : 0);
        int[] starts = owners.clone();
        double[] gaps = new double[points.size()];
        for (int start = 0; start < points.size(); start++) {
            Arrays.fill(gaps, Double.NaN);
            for (int i = 0; i < starts.length; i++) {
                if (starts[i] == start) {
                    assign(i, gaps);
                }
            }
        }
        cost = Arrays.stream(costs).sum();
    }

    /**
     * By the triangle inequality, most centres are too far from the guessed one to be nearer (Elkan, 2003).
     *
     * @param gaps their distances from it, which the first cluster with this guess fills in
     */
    private void assign(int i, double[] gaps) {
        double[] v = new double[manifold.size()];
        Cluster guessed = centres.get(owners[i]);
        if (Double.isNaN(gaps[0])) {
            double[] location = guessed.location(manifold);
            Arrays.setAll(gaps, j -> j == owners[i] ? 0 : manifold.log(centres.get(j).point, location, v));
        }
        double first = manifold.log(guessed.point, locations.get(i), v);
        double least = first;
        double[] log = v.clone();
        for (int j = 0; j < gaps.length; j++) {
            // Rounding in a far guess's distances must not hide a centre.
            if (gaps[j] < 1.001 * (first + least) && centres.get(j) != guessed) {
                double distance = manifold.log(centres.get(j).point, locations.get(i), v);
                if (distance < least) {
                    least = distance;
                    owners[i] = j;
                    Vectors.copy(v, log);
                }
            }
        }
        Cluster cluster = clusters.get(i);
        Cluster centre = centres.get(owners[i]);
        costs[i] = cluster.weight * least * least;
        centre.weight += cluster.weight;
        centre.squares += cluster.squares + costs[i];
        Vectors.add(cluster.weight, log, logSums[owners[i]]);
    }

    private Partition withCentres(List<double[]> points, int[] guesses) {
        return new Partition(manifold, clusters, locations, points, guesses);
    }

    /** The sum of squares, but for that within the clusters, which no choice of centres changes. */
    double cost() {
        return cost;
    }

    /** The number of centres that have a cluster. */
    long centresInUse() {
        return Arrays.stream(owners).distinct().count();
    }

    /**
     * A local search. Lloyd's iteration cannot move a centre past others, so each exchange adds some centres where the cost
     * is high, and then merges as many where that is cheap.
     */
    Partition improved(RandomGenerator random) {
        int k = centres.size();
        // An exchange takes time in k², so many centres get fewer.
        int mostExchanges = Math.max(MOST_FAILURES, Math.min(12, 512 / k));
        Partition best = converged();
        for (int tried = 0, failures = 0; tried < mostExchanges && failures < MOST_FAILURES && best.cost > 0; tried++) {
            Partition next = best.withMoreCentres(1 + random.nextInt(2 + k / 4), random)
                    .converged()
                    .mergedDownTo(k)
                    .converged();
            failures = next.cost < PROGRESS * best.cost ? 0 : failures + 1;
            best = best.orBetter(next);
        }
        return best;
    }

    /**
     * A search for k centres from a start that may be poor, or have fewer. It stops short of k where every cluster has a
     * centre of its own.
     */
    Partition solved(int k, RandomGenerator random) {
        Partition best = this;
        while (best.centres.size() < k && best.hasClusterOffCentre()) {
            best = best.withMoreCentres(1, random);
        }
        Partition anew = best.withMoreCentres(2 * best.centres.size(), random)
                .converged()
                .mergedDownTo(best.centres.size());
        best = anew.converged().orBetter(best.converged());
        for (int search = 0; search < MOST_SEARCHES; search++) {
            Partition before = best;
            best = best.improved(random);
            if (!(best.cost < PROGRESS * before.cost)) {
                break;
            }
        }
        return best;
    }

    private Partition orBetter(Partition other) {
        return other.cost < cost ? other : this;
    }

    private boolean hasClusterOffCentre() {
        return IntStream.range(0, costs.length)
                .anyMatch(
                        i -> Math.sqrt(costs[i] / clusters.get(i).weight) > manifold.resolution(clusters.get(i).point));
    }

    /** Each with the weight and the sum of squares of its clusters. */
    List<Cluster> centres() {
        return centres;
    }

    /** Each new centre is a cluster that is drawn in proportion to its cost, as in k-means++. */
    private Partition withMoreCentres(int count, RandomGenerator random) {
        List<double[]> points = new ArrayList<>(pointsOf(centres));
        double[] left = costs.clone();
        int[] guesses = owners.clone();
        double[] v = new double[manifold.size()];
        for (int added = 0; added < count; added++) {
            double[] point = clusters.get(draw(left, random)).point;
            for (int i = 0; i < left.length; i++) {
                double distance = manifold.log(point, locations.get(i), v);
                double lower = clusters.get(i).weight * distance * distance;
                if (lower < left[i]) {
                    left[i] = lower;
                    guesses[i] = points.size();
                }
            }
            points.add(point);
        }
        return withCentres(points, guesses);
    }

    private static int draw(double[] weights, RandomGenerator random) {
        double rest = random.nextDouble() * Arrays.stream(weights).sum();
        int i = 0;
        while (i < weights.length - 1 && rest >= weights[i]) {
            rest -= weights[i++];
        }
        return i;
    }

    private Partition mergedDownTo(int count) {
        return withCentres(pointsOf(WardSummary.mergedDownTo(count, manifold, centres)), new int[owners.length]);
    }

    static List<double[]> pointsOf(List<Cluster> clusters) {
        return clusters.stream().map(cluster -> cluster.point).toList();
    }

    /** Lloyd's iteration, with one Karcher step in each round. */
    private Partition converged() {
        Partition best = this;
        for (int round = 0; round < MOST_ROUNDS; round++) {
            Partition next = best.stepped();
            if (!(next.cost < PROGRESS * best.cost)) {
                return best.orBetter(next);
            }
            best = next;
        }
        return best;
    }

    private Partition stepped() {
        List<double[]> points = new ArrayList<>();
        for (int i = 0; i < centres.size(); i++) {
            double[] moved = new double[manifold.size()];
            double[] step = new double[manifold.size()];
            Vectors.scale(1 / centres.get(i).weight, logSums[i], step);
            manifold.exp(centres.get(i).point, step, 1, moved);
            points.add(manifold.supports(moved) ? moved : centres.get(i).point);
        }
        return withCentres(points, owners);
    }

    /** The centres, each in the place of a near one of the other's, so that cluster numbers keep their meaning. */
    List<Cluster> inOrderOf(Partition other) {
        List<Cluster> left = new ArrayList<>(centres);
        Cluster[] placed = new Cluster[centres.size()];
        double[] v = new double[manifold.size()];
        double[] moves = other.centres.stream()
                .map(old -> old.location(manifold))
                .mapToDouble(old -> manifold.log(centres.get(Cluster.nearest(manifold, centres, old, v)).point, old, v))
                .toArray();
        // The centres that stay choose first, so that one which is moved far takes no other's number.
        IntStream.range(0, placed.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> moves[i]))
                .forEach(i -> {
                    Cluster old = other.centres.get(i);
                    Cluster match = left.remove(Cluster.nearest(manifold, left, old.location(manifold), v));
                    match.alignWith(manifold, old.point);
                    placed[i] = match;
                });
        return List.of(placed);
    }
}
