package io.meridian.geometry.task.centre;

import io.meridian.geometry.manifold.Geodesic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The samples of several k-means models that have been merged, as the union of their summaries. That is clustered in batch,
 * and only when the centres are asked for. So it does not matter how each part had shared out or numbered its centres.
 */
final class KMeansPool {
    /** A part's centre stands for the same samples as its clusters do if their weights differ by less than this share. */
    private static final double SAME_WEIGHT = 0.25;

    private final Geodesic manifold;
    private final int k;
    private final List<Cluster> clusters = new ArrayList<>();
    /** Each part's centres, in the order of their numbers. */
    private final List<List<Cluster>> parts = new ArrayList<>();

    private @Nullable List<Cluster> centres;

    KMeansPool(Geodesic manifold, int k) {
        this.manifold = manifold;
        this.k = k;
    }

    /**
     * Adds a part that has at least one centre.
     *
     * @param sampled whether its summary has seen only some of the samples
     */
    void add(List<Cluster> ownCentres, List<Cluster> summary, boolean sampled, double weight) {
        List<Cluster> copies = summary.stream().map(Cluster::copy).toList();
        if (sampled) {
            calibrate(copies, ownCentres);
            Cluster.scaleTo(weight, copies);
        }
        clusters.addAll(copies);
        parts.add(ownCentres);
        centres = null;
    }

    /** Gives each centre's clusters its mean, weight and sum of squares, which come from all the samples. */
    private void calibrate(List<Cluster> summary, List<Cluster> ownCentres) {
        int[] owners = summary.stream().mapToInt(c -> nearest(ownCentres, c)).toArray();
        for (int j = 0; j < ownCentres.size(); j++) {
            int owner = j;
            Cluster centre = ownCentres.get(j);
            List<Cluster> owned = IntStream.range(0, owners.length)
                    .filter(i -> owners[i] == owner)
                    .mapToObj(summary::get)
                    .toList();
            if (Math.abs(Cluster.totalWeight(owned) - centre.weight) < SAME_WEIGHT * centre.weight) {
                Cluster.scaleTo(centre.weight, owned);
                Calibration.fit(manifold, false, owned, centre.point);
                double within = owned.stream().mapToDouble(c -> c.squares).sum();
                double missing = centre.squares - Cluster.squaresAbout(manifold, centre.point, owned);
                if (Math.abs(missing) < within) {
                    owned.forEach(cluster -> cluster.squares *= 1 + missing / within);
                }
            }
        }
    }

    private int nearest(List<Cluster> among, Cluster cluster) {
        return Cluster.nearest(manifold, among, cluster.location(manifold), new double[manifold.size()]);
    }

    boolean isFull() {
        return parts.size() >= Pool.MOST_PARTS;
    }

    List<Cluster> clusters() {
        return clusters;
    }

    /** The k centres, or fewer if there are not so many distinct samples. */
    List<Cluster> centres() {
        if (centres == null) {
            List<Cluster> start = Collections.max(parts, (a, b) -> a.size() - b.size());
            centres = numbered(new Partition(manifold, clusters, Partition.pointsOf(start))
                    .solved(k, new SplittableRandom(0))
                    .centres());
        }
        return centres;
    }

    /**
     * A centre keeps the number that it has in the first part where that is still free, and the rest take the numbers that
     * are left in the order in which the parts know them. So the numbers last for as long as the parts' own do.
     */
    private List<Cluster> numbered(List<Cluster> found) {
        @Nullable Cluster[] placed = new Cluster[found.size()];
        Set<Cluster> known = new LinkedHashSet<>();
        for (List<Cluster> part : parts) {
            for (int i = 0; i < part.size(); i++) {
                Cluster match = found.get(nearest(found, part.get(i)));
                if (known.add(match)) {
                    match.alignWith(manifold, part.get(i).point);
                    placed[i] = placed[i] == null ? match : placed[i];
                }
            }
        }
        known.addAll(found);
        Arrays.asList(placed).forEach(known::remove);
        var rest = known.iterator();
        return Arrays.stream(placed).map(c -> c == null ? rest.next() : c).toList();
    }
}
