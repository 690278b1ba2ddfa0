package io.meridian.geometry.task.centre;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Seed;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.state.Archive;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A task that keeps several running means, and scores a sample by the nearest. */
abstract class Centres implements Task {
    final Mean mean;
    /** The index of the centre nearest to the sample at hand, or −1. */
    int nearest;

    private final double[] nearestPull;

    Centres(Mean mean) {
        this.mean = mean;
        nearestPull = new double[mean.pull.length];
    }

    @Override
    public Space space() {
        return mean.space;
    }

    abstract class Several implements Estimator {
        final List<Centre.Running> centres = new ArrayList<>();

        /** Finds {@link #nearest}, and leaves the way there in the mean's scratch space. */
        @Override
        public void read(Sample sample) {
            mean.parse(sample);
            nearest = -1;
            double least = Double.POSITIVE_INFINITY;
            for (int i = 0; i < centres.size(); i++) {
                centres.get(i).measure();
                if (mean.distance < least) {
                    least = mean.distance;
                    nearest = i;
                    Vectors.copy(mean.pull, nearestPull);
                }
            }
            mean.distance = least;
            Vectors.copy(nearestPull, mean.pull);
            if (nearest < 0) {
                // With no centre to measure from, only this shows that the sample is on the manifold.
                mean.manifold.lift(mean.location, mean.pull);
            }
        }

        @Override
        public double resolution() {
            return centres.get(nearest).resolution();
        }

        /** Adds the centres, their weights and spreads, and the spread of all samples about their own centres. */
        final void describeCentres(Map<String, @Nullable Object> estimate) {
            List<Cluster> all = centres.stream().map(Centre.Running::conclude).toList();
            double total = all.stream().mapToDouble(centre -> centre.weight).sum();
            estimate.put(
                    "point",
                    all.stream().map(centre -> mean.space.write(centre.point)).toList());
            estimate.put(
                    "weights", all.stream().mapToDouble(centre -> centre.weight).toArray());
            estimate.put(
                    "spread",
                    total > 0
                            ? Math.sqrt(all.stream()
                                            .mapToDouble(centre -> centre.squares)
                                            .sum()
                                    / total)
                            : 0);
        }

        final void setCentres(Seed seed, int count) {
            List<?> points = Numbers.elements(seed.point());
            if (points.size() != count) {
                throw Seed.unusable("its point must be a list of " + count + " centres");
            }
            double[] weights = new double[count];
            Arrays.fill(weights, 1);
            seed.read("weights", weights);
            if (Arrays.stream(weights).anyMatch(weight -> weight < 0)) {
                throw Seed.unusable("its weights must be numbers from 0 up");
            }
            centres.clear();
            for (int i = 0; i < count; i++) {
                Centre.Running centre = mean.newEstimator();
                centre.set(new Seed(Map.of(
                        "point", Objects.requireNonNullElse(points.get(i), List.of()),
                        "n", weights[i],
                        "spread", seed.number("spread", 0))));
                centres.add(centre);
            }
        }

        @Override
        public void settle() {
            centres.forEach(Estimator::settle);
        }

        @Override
        public void persist(Archive archive) {
            archive.keepAll(centres, mean::newEstimator, Estimator::persist);
        }
    }
}
