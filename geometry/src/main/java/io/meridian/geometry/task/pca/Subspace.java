package io.meridian.geometry.task.pca;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Seed;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.method.Iterate;
import io.meridian.geometry.monitor.Score;
import io.meridian.geometry.state.Archive;
import io.meridian.geometry.task.Estimator;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One model's principal subspace: a basis U of p ≥ k rows, and the scatter A of the data within it. The components are A's
 * top k axes. This is what both ways of tracking it share: centring, gaps, the start from an SVD, scores and the estimate.
 */
abstract class Subspace implements Estimator {
    final Pca task;
    final Iterate basis;
    final double[] scatter;

    /** Centred rows that wait, scaled by the roots of their weights. */
    final Rows waiting;

    /** The trace of the whole scatter matrix. */
    double energy;

    boolean started;
    long rows;

    private final Centring centring;

    /** A's top eigenvectors when last looked at. Scores use these, and the next ones take their signs from them. */
    private final double[] axes;

    /** For each of those, its variance over the variance of the noise in any one direction. */
    private final double[] signalToNoise;

    /** Every second moment is due to be multiplied by this; to forget row by row would cost O(dp). */
    private double fade = 1;

    /** The share of the rows' weight that gaps have not faded from the scatter. */
    private double kept = 1;

    /** The number of rows that {@code init} counts as. */
    private double prior;

    Subspace(Pca task) {
        this.task = task;
        basis = new Iterate(new double[task.p * task.d]);
        scatter = new double[task.p * task.p];
        waiting = new Rows(task.d);
        centring = new Centring(task.d);
        axes = new double[task.k * task.p];
        signalToNoise = new double[task.k];
        prior = task.initWeight;
        Matrices.identity(task.k, task.p, axes);
    }

    /** The number of rows that the start is taken from. */
    abstract int startRows();

    /**
     * Learns the task's centred row.
     *
     * @param gain the weight of row·rowᵀ in the scatter
     * @param past the share of the total weight that the earlier rows have
     */
    abstract void track(double weight, double gain, double past);

    /** Learns whatever waits, ahead of time. */
    void catchUp() {}

    /** The step size to report. */
    double step() {
        return centring.lastShare();
    }

    private boolean known() {
        return started || rows > task.k;
    }

    @Override
    public void read(Sample sample) {
        task.read(sample, centring.mean);
    }

    /** Row by row all the same, but in a loop that the compiler sees whole. */
    @Override
    public int learnRun(Numbers run, int count) {
        int learnt = 0;
        try {
            for (; learnt < count; learnt++, run.next()) {
                task.read(run, centring.mean);
                learn(1);
            }
        } catch (BadSample e) {
            // It is read again, alone, and rejected then.
        }
        return learnt;
    }

    /** The centred row as it is learnt and scored: with its gaps filled. It may be the task's own array. */
    private double[] completed() {
        boolean[] missing = task.missing();
        if (missing == null && !centring.hasGaps()) {
            return task.row;
        }
        Vectors.copy(task.row, task.filled);
        centring.dropFirstSightings(task.filled);
        // A model of a few rows fits them too well, and would fill in wild numbers that it then believes.
        if (missing != null && started) {
            task.gaps().fill(axes, basis.point(), signalToNoise, missing, task.filled);
        }
        return task.filled;
    }

    @Override
    public void score(Score score) {
        score.put("coordinates", null);
        score.put("channels", null);
        if (known()) {
            task.projection.score(completed(), axes, basis.point(), score);
        }
    }

    @Override
    public double resolution() {
        return 1e-9 * Vectors.norm(task.row) + 1e-14 * Vectors.norm(centring.mean);
    }

    @Override
    public void learn(double weight) {
        // The early fillings are poor, so a row with gaps lets the scatter before it fade: at 25% this is the gain 2/n.
        double doubt =
                task.gapCount == 0 ? 1 : 1 - Math.min(3, 3.0 * task.gapCount / (task.d - task.gapCount)) / (rows + 4);
        double past = task.decay * centring.total / (task.decay * centring.total + weight);
        double gain = weight * past / (fade * task.decay * doubt);
        task.z = completed();
        double added = gain * (task.z == task.row ? task.square : Vectors.dot(task.z, task.z));
        if (started) {
            track(weight, gain, past);
        } else if (added > 0) {
            waiting.add(Math.sqrt(gain), task.z);
        }
        centring.add(task.row, task.missing(), weight, task.decay);
        if (task.gapCount > 0 || kept < 1) {
            kept = 1 - past * (1 - kept * doubt);
        }
        energy += added;
        rows++;
        prior *= task.decay;
        fade *= task.decay * doubt;
        if (fade < 1e-3) {
            forget(fade);
            fade = 1;
        }
        if (!started) {
            warmUp();
        }
    }

    void forget(double factor) {
        Vectors.scale(factor, scatter);
        waiting.scale(Math.sqrt(factor));
        energy *= factor;
    }

    private void warmUp() {
        if (waiting.count() == startRows()) {
            start();
        } else if (rows > task.k && rows < 4L * startRows() && Long.bitCount(rows - task.k) == 1) {
            // For the scores on the way, and so that the estimates have signs to follow.
            decompose(withPrior());
        }
    }

    private void start() {
        decompose(withPrior());
        energy *= 1 + prior / centring.total;
        waiting.release();
        basis.countStart(rows);
        started = true;
    }

    /** The waiting rows, and as many of their usual size within the given subspace as it counts for. */
    private Rows withPrior() {
        Rows all = waiting.copy();
        for (int i = 0; task.init != null && i < task.k; i++) {
            all.add(Math.sqrt(prior * energy / centring.total / task.k), task.vector(task.init, i));
        }
        return all;
    }

    private void decompose(Rows all) {
        double[] previous = basis.point().clone();
        all.principal(task.p, basis.point(), scatter);
        followSigns(previous, task.p, task.d, basis.point());
        turnAxes();
    }

    /** Brings {@link #axes} up to date. Afterwards the task's eigendecomposition is that of the scatter. */
    final void turnAxes() {
        double[] vectors = task.eigen.of(scatter).vectors();
        followSigns(axes, task.k, task.p, vectors);
        Vectors.copy(vectors, axes);
        double noise = Math.max(residual() / Math.max(1, task.d - task.k), 1e-12 * energy + Double.MIN_NORMAL);
        for (int i = 0; i < task.k; i++) {
            signalToNoise[i] = task.eigen.value(i) / noise;
        }
    }

    /** The energy outside the components, after {@link #turnAxes}. */
    private double residual() {
        double residual = energy;
        for (int i = 0; i < task.k; i++) {
            residual -= task.eigen.value(i);
        }
        return Math.max(0, residual);
    }

    /** Negates each row of {@code next} that points away from the same row of {@code previous}. */
    private static void followSigns(double[] previous, int count, int length, double[] next) {
        for (int i = 0; i < count; i++) {
            if (Vectors.dot(previous, i * length, next, i * length, length) < 0) {
                Vectors.scale(-1, next, i * length, length);
            }
        }
    }

    @Override
    public void settle() {
        if (started) {
            catchUp();
            turnAxes();
        } else if (known()) {
            start();
        }
    }

    /** On a copy, because publishing must never change what is learnt. */
    @Override
    public void describe(Map<String, @Nullable Object> estimate) {
        if (known()) {
            Subspace copy = task.newEstimator();
            Archive archive = Archive.writer();
            persist(archive);
            copy.persist(Archive.reader(archive.bytes()));
            copy.settle();
            copy.describeSettled(estimate);
        }
    }

    private void describeSettled(Map<String, @Nullable Object> estimate) {
        double[] components = new double[task.k * task.d];
        Matrices.mult(axes, basis.point(), task.k, task.p, task.d, components);
        double freedom = kept * centring.freedom() + prior;
        estimate.put("point", Matrices.columns(components, task.k, task.d));
        estimate.put("mean", centring.mean.clone());
        estimate.put(
                "variances",
                IntStream.range(0, task.k)
                        .mapToDouble(i -> freedom > 0 ? Math.max(0, fade * task.eigen.value(i) / freedom) : 0)
                        .toArray());
        estimate.put("spread", centring.total > 0 ? Math.sqrt(fade * residual() / (kept * centring.total + prior)) : 0);
        estimate.put("step", step());
        estimate.put("weight", centring.total);
    }

    /** A point alone has no mean or variances, and the next rows soon outweigh it. */
    @Override
    public void set(Seed seed) {
        double[] components = task.space.read(Numbers.of(seed.point()));
        Rows given = new Rows(task.d);
        IntStream.range(0, task.k).forEach(i -> given.add(1, task.vector(components, i)));
        // That fills the spare components; the given ones then replace what it made of them.
        given.principal(task.p, basis.point(), scatter);
        System.arraycopy(components, 0, basis.point(), 0, components.length);
        Arrays.fill(scatter, 0);
        double[] variances = new double[task.k];
        prior = 0;
        if (seed.read("mean", centring.mean) && seed.read("variances", variances)) {
            centring.set(seed.weight());
            double residual = seed.weight() * Math.pow(seed.number("spread", 0), 2);
            for (int i = 0; i < task.p; i++) {
                scatter[i * (task.p + 1)] = i < task.k
                        ? Math.abs(variances[i]) * centring.freedom()
                        : Math.min(residual / (task.d - task.k), scatter[(task.k - 1) * (task.p + 1)] / 2);
                energy += i < task.k ? scatter[i * (task.p + 1)] : 0;
            }
            energy += residual;
            rows = seed.count();
            basis.countStart(Math.max(1, rows));
        }
        started = true;
        turnAxes();
    }

    @Override
    public void persist(Archive archive) {
        basis.persist(archive);
        archive.keep(scatter);
        waiting.persist(archive);
        energy = archive.keep(energy);
        started = archive.keep(started);
        rows = archive.keep(rows);
        centring.persist(archive);
        archive.keep(axes);
        archive.keep(signalToNoise);
        fade = archive.keep(fade);
        kept = archive.keep(kept);
        prior = archive.keep(prior);
    }
}
