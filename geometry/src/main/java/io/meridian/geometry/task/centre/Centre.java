package io.meridian.geometry.task.centre;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.manifold.Spd;
import io.meridian.geometry.method.Iterate;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Setup;
import org.jspecify.annotations.Nullable;

/** One running mean or median. Its start, scores and estimate are here; a subclass is a rule for the steps. */
abstract class Centre implements Estimator<PointSample> {
    /** The samples' median distance, which a median needs in order to go on: outliers inflate its spread. */
    static final Key<Double> MEDIAN_DISTANCE = Key.magnitude("median_distance");

    /** Beside a sample, this share of its weight is lost in rounding. */
    static final double NEGLIGIBLE = 1e-16;

    final CentreTask task;
    /** The estimate, but for steps that are put off. */
    Iterate x;
    /** The total weight of the samples, after forgetting. */
    double weight;
    /** Whether there is an estimate: from {@code init}, or else from the first sample on. */
    boolean started;

    Centre(CentreTask task) {
        this.task = task;
        x = new Iterate(task.init == null ? new double[task.manifold.size()] : task.init.clone());
        weight = task.initWeight;
        started = task.init != null;
    }

    /** Learns a sample of weight w, beside earlier ones of weight {@code past}, and sets {@link #weight} to their sum. */
    abstract void step(PointSample y, double w, double past);

    /** The weighted sum of the samples' squared distances from the estimate. */
    abstract double squares();

    /** Forgets all but {@link #x} and {@link #weight}, of samples with this sum of squared distances and median distance. */
    abstract void restart(double squares, double scale);

    /** The root mean square distance of the samples. */
    final double spread() {
        return weight > 0 ? Math.sqrt(squares() / weight) : 0;
    }

    /** Multiplies the weight of all the samples so far, beyond the decay that each sample of its own brings. */
    void forget(double factor) {
        weight *= factor;
    }

    /** The estimate, in a new array. */
    double[] point() {
        return x.point().clone();
    }

    /** Does the work that merges have put off, without which it cannot go on. */
    void settle() {}

    /** The size of the last step. */
    double gamma() {
        return x.gamma();
    }

    @Override
    public final PointSample read(Sample sample) {
        settle();
        return measure(task.locate(sample));
    }

    final PointSample measure(PointSample y) {
        if (started) {
            y.measureFrom(x.point());
        } else {
            y.requireOnManifold();
        }
        return y;
    }

    @Override
    public void score(PointSample y, Score.Builder score) {
        addFeatures(y, score.distance(y.distance));
    }

    /** Adds the sample's coordinates to its score, if the options ask for them. */
    final void addFeatures(PointSample y, Score.Builder score) {
        if (task.features != null) {
            score.put(Score.COORDINATES, started ? task.features.of(point(), y.location) : null);
        }
    }

    @Override
    public final double @Nullable [] residual(PointSample y) {
        return started ? y.log : null;
    }

    @Override
    public final double @Nullable [] contributions(double[] shift) {
        return task.manifold instanceof Spd spd ? spd.contributions(x.point(), shift) : null;
    }

    @Override
    public final double resolution(PointSample y) {
        return task.manifold.resolution(x.point());
    }

    @Override
    public final void learn(PointSample y, double w) {
        double past = task.forgetting.decay() * weight;
        if (started && past <= NEGLIGIBLE * w && task.forgetting.decayByTime() < 1) {
            // Nothing is left after this pause, not even a scale for the steps.
            double[] point = new double[task.manifold.size()];
            task.manifold.lift(y.location, point);
            moveTo(new Cluster(point, w, 0));
            x.countStart(1);
            startFromGuess();
        } else if (started) {
            step(y, w, past);
        } else {
            task.manifold.lift(y.location, x.point());
            x.countStart(1);
            weight = w;
            started = true;
            startFromGuess();
        }
    }

    /** Notes that the estimate is a single point, of which nothing more is known. */
    void startFromGuess() {}

    /** Notes that the estimate stands for samples that it has not seen, and has this standard error, or NaN. */
    void startWithError(double error) {}

    /** All its samples as one cluster. */
    final Cluster asCluster() {
        return new Cluster(point(), weight, squares());
    }

    /** Takes in the samples of another centre. */
    final void absorb(Centre other) {
        Cluster own = asCluster();
        own.merge(task.manifold, other.asCluster(), new double[own.point.length], new double[own.point.length]);
        moveTo(own);
    }

    /** Starts again from the samples that a cluster stands for. */
    final void moveTo(Cluster cluster) {
        flush();
        x.jump(cluster.point);
        weight = cluster.weight;
        started = true;
        restart(cluster.squares, weight > 0 ? Math.sqrt(cluster.squares / weight) : 0);
    }

    @Override
    public void describe(Estimate.Builder estimate) {
        if (started) {
            estimate.put(Estimate.POINT, task.space.write(point()))
                    .put(Estimate.SPREAD, spread())
                    .put(Estimate.STEP, gamma())
                    .put(Estimate.WEIGHT, weight);
        }
    }

    @Override
    public final void set(Estimate estimate) {
        set(
                estimate.requirePoint(),
                estimate.weight(),
                estimate.find(Estimate.SPREAD).orElse(0.0),
                estimate.count());
        estimate.find(MEDIAN_DISTANCE).ifPresent(scale -> restart(squares(), scale));
        boolean isMeasured = estimate.find(Estimate.SPREAD).isPresent()
                || estimate.find(Estimate.STANDARD_ERROR).isPresent();
        if (isMeasured && estimate.find(Setup.INHERITED).isEmpty()) {
            startWithError(estimate.find(Estimate.STANDARD_ERROR).orElse(Double.NaN));
        } else {
            startFromGuess();
        }
    }

    /** From a point as an estimate shows it, after so many iterations. */
    final void set(Object point, double totalWeight, double spread, long iterations) {
        moveTo(new Cluster(task.space.read(Numbers.of(point)), totalWeight, totalWeight * spread * spread));
        x.countStart(Math.max(1, iterations));
    }

    /** Takes the iterate over whole, with its count and any half step that waits. */
    @Override
    public final void continueFrom(Estimator<?> former, long samples) {
        Centre other = (Centre) former;
        other.flush();
        x = other.x;
        weight = other.weight;
        started = other.started;
        restart(other.squares(), other.spread());
        startWithError(Double.NaN);
    }
}
