package io.meridian.geometry.task.centre;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Score;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MacQueen's k-means (1967): each sample moves its nearest centre, and the first distinct samples are the start. */
class MacQueen extends SeveralCentres {
    private static final Key<Long> CLUSTER = Key.count("cluster");

    final int k;
    private final @Nullable CentreSearch search;

    MacQueen(KMeans task) {
        super(task.mean, task.assignment);
        k = task.k;
        search = CentreSearch.suits(mean.manifold, k) ? new CentreSearch(mean.manifold, k) : null;
        int size = mean.manifold.size();
        double[] init = task.init;
        if (init != null) {
            placeCentres(IntStream.range(0, k)
                    .mapToObj(i -> new Cluster(Arrays.copyOfRange(init, i * size, (i + 1) * size), task.initWeight, 0))
                    .toList());
        }
    }

    @Override
    final Assignment assign(PointSample y) {
        return search == null || centres.size() != k ? super.assign(y) : search.assign(y, centres, assignment);
    }

    @Override
    public void score(Assignment y, Score.Builder score) {
        boolean known = centres.size() == k;
        score.distance(known ? y.sample.distance : Double.NaN).put(CLUSTER, known ? (long) y.nearest : null);
    }

    @Override
    public double @Nullable [] residual(Assignment y) {
        return centres.size() == k ? y.sample.log : null;
    }

    @Override
    public void learn(Assignment y, double weight) {
        if (y.nearest < 0 || (centres.size() < k && y.sample.distance > resolution(y))) {
            startCentre(y.sample, weight);
        } else {
            teach(y.nearest, y.sample, weight);
        }
    }

    @Override
    public void describe(Estimate.Builder estimate) {
        if (centres.size() == k) {
            describeCentres(estimate);
        }
    }

    @Override
    public void set(Estimate estimate) {
        setCentres(estimate, k);
    }
}
