package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Estimator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A model that keeps several running means, and scores a sample by the nearest. Under a half-life every sample that is
 * learnt ages all of them.
 */
abstract class SeveralCentres implements Estimator<Assignment> {
    /** A smaller factor counts as 0, as arithmetic on subnormal numbers is slow. */
    private static final double UNDERFLOW = 1e-300;

    final Mean mean;
    final List<Centre> centres = new ArrayList<>();
    final Assignment assignment;
    /** For each centre, the decay by the others' samples that it has still to undergo. */
    private double[] decays = new double[0];

    /** Both arguments are the task's scratch space. */
    SeveralCentres(Mean mean, Assignment assignment) {
        this.mean = mean;
        this.assignment = assignment;
    }

    @Override
    public Assignment read(Sample sample) {
        settle();
        assignment.label = sample.label() == null || sample.label().isEmpty() ? null : sample.label();
        return assign(mean.locate(sample));
    }

    /** Measures a sample from its nearest centre. */
    Assignment assign(PointSample y) {
        return assignment.of(y, centres);
    }

    @Override
    public double @Nullable [] residual(Assignment y) {
        return y.nearest < 0 ? null : y.sample.log;
    }

    @Override
    public double resolution(Assignment y) {
        return centres.get(y.nearest).resolution(y.sample);
    }

    /** Does the work that merges have put off, without which it cannot go on. */
    void settle() {}

    /** Adds a centre at the sample. */
    final void startCentre(PointSample y, double weight) {
        Centre centre = centreAt(y, weight);
        age(mean.forgetting.decay());
        add(centre);
    }

    private Centre centreAt(PointSample y, double weight) {
        Centre centre = mean.newEstimator();
        centre.learn(y, weight);
        return centre;
    }

    final void add(Centre centre) {
        centres.add(centre);
        decays = Arrays.copyOf(decays, centres.size());
        decays[centres.size() - 1] = 1;
    }

    /** Replaces the centres by those of these clusters. */
    final void placeCentres(List<Cluster> clusters) {
        centres.clear();
        for (Cluster cluster : clusters) {
            Centre centre = mean.newEstimator();
            centre.moveTo(cluster);
            add(centre);
        }
    }

    /** Removes a centre, whose samples an earlier one takes in. */
    final void join(int earlier, int removed) {
        catchUp();
        centres.get(earlier).absorb(centres.remove(removed));
        decays = Arrays.copyOf(decays, centres.size());
    }

    /** Lets a centre learn a sample that was measured from it. */
    final void teach(int i, PointSample y, double weight) {
        if (mean.forgetting.isOn() && weight(i) <= Centre.NEGLIGIBLE * weight) {
            // A step of the whole way, from a point that may be far off, would lose the sample's digits.
            centres.set(i, centreAt(y, weight));
        } else {
            catchUp(i);
            centres.get(i).learn(y, weight);
        }
        age(mean.forgetting.decay());
        decays[i] = 1;
    }

    final void age(double decay) {
        for (int i = 0; decay < 1 && i < decays.length; i++) {
            decays[i] = decays[i] < UNDERFLOW ? 0 : decays[i] * decay;
        }
    }

    /** Brings each centre's own weight and sum of squares up to date. */
    final void catchUp() {
        IntStream.range(0, centres.size()).forEach(this::catchUp);
    }

    private void catchUp(int i) {
        if (decays[i] < 1) {
            centres.get(i).forget(decays[i]);
            decays[i] = 1;
        }
    }

    final double weight(int i) {
        return decays[i] * centres.get(i).weight;
    }

    final double totalWeight() {
        double total = 0;
        for (int i = 0; i < centres.size(); i++) {
            total += weight(i);
        }
        return total;
    }

    /** The mean squared distance of all samples from their own centres. */
    final double variance() {
        double total = totalWeight();
        double squares = IntStream.range(0, centres.size())
                .mapToDouble(i -> decays[i] * centres.get(i).squares())
                .sum();
        return total > 0 ? squares / total : 0;
    }

    /** Adds the centres, their weights, and the spread. */
    final void describeCentres(Estimate.Builder estimate) {
        double[] weights =
                IntStream.range(0, centres.size()).mapToDouble(this::weight).toArray();
        estimate.put(
                        Estimate.POINT,
                        centres.stream()
                                .map(centre -> mean.space.write(centre.point()))
                                .toList())
                .put(Estimate.WEIGHTS, weights)
                .put(Estimate.SPREAD, Math.sqrt(variance()));
    }

    final void setCentres(Estimate estimate, int count) {
        List<?> points = Numbers.elements(estimate.requirePoint());
        if (points.size() != count) {
            throw BadSample.badEstimate("its point must be a list of " + count + " centres");
        }
        double[] weights = new double[count];
        Arrays.fill(weights, 1);
        estimate.read(Estimate.WEIGHTS, weights);
        if (Arrays.stream(weights).anyMatch(weight -> weight < 0)) {
            throw BadSample.badEstimate("its weights must be numbers from 0 up");
        }
        double spread = estimate.find(Estimate.SPREAD).orElse(0.0);
        centres.clear();
        for (int i = 0; i < count; i++) {
            Centre centre = mean.newEstimator();
            Object point = Objects.requireNonNullElse(points.get(i), List.of());
            centre.set(point, Math.max(weights[i], 1e-300), spread, (long) Math.min(weights[i], 1e18));
            add(centre);
        }
    }

    @Override
    public void continueFrom(Estimator<?> former, long samples) {
        centres.clear();
        SeveralCentres others = (SeveralCentres) former;
        others.catchUp();
        for (Centre other : others.centres) {
            Centre centre = mean.newEstimator();
            centre.continueFrom(other, samples);
            add(centre);
        }
    }

    @Override
    public void flush() {
        settle();
        centres.forEach(Centre::flush);
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        settle();
        out.writeParts(centres);
        out.writeDoubles(decays);
    }

    @Override
    public void read(StateReader in, int version) {
        centres.clear();
        in.readParts(mean::newEstimator).forEach(this::add);
        if (version > 1) {
            in.readDoubles(decays);
        }
    }
}
