package io.meridian.geometry.task.pca;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Seed;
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
    Rows waiting;

    /** The trace of the whole scatter matrix. */
    double energy;

    boolean started;
    long rows;

    private Centring centring;

    private Fading fading;
    private final Axes axes;

    Subspace(Pca task) {
        this.task = task;
        basis = new Iterate(new double[task.p * task.d]);
        scatter = new double[task.p * task.p];
        waiting = new Rows(task.d);
        centring = new Centring(task.d);
        fading = new Fading(task.initWeight);
        axes = new Axes(task);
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
            axes.fill(basis.point(), missing, task.filled);
        }
        return task.filled;
    }

    @Override
    public void score(Score score) {
        score.put("coordinates", null);
        score.put("channels", null);
        if (known()) {
            axes.score(basis.point(), completed(), score);
        }
    }

    @Override
    public double resolution() {
        return 1e-9 * Vectors.norm(task.row) + 1e-14 * Vectors.norm(centring.mean);
    }

    @Override
    public void learn(double weight) {
        double doubt = Fading.doubt(task.gapCount, task.d, rows);
        double past = task.decay * centring.total / (task.decay * centring.total + weight);
        double gain = weight * past / (fading.pending * task.decay * doubt);
        task.z = completed();
        double added = gain * (task.z == task.row ? task.square : Vectors.dot(task.z, task.z));
        if (started) {
            track(weight, gain, past);
        } else if (added > 0) {
            waiting.add(Math.sqrt(gain), task.z);
        }
        centring.add(task.row, task.missing(), weight, task.decay);
        fading.add(task.decay, doubt, past);
        energy += added;
        rows++;
        if (fading.pending < 1e-3) {
            forget(fading.pending);
            fading.pending = 1;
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
        energy *= 1 + fading.prior / centring.total;
        waiting.release();
        basis.countStart(rows);
        started = true;
    }

    /** The waiting rows, and as many of their usual size within the given subspace as it counts for. */
    private Rows withPrior() {
        Rows all = waiting.copy();
        for (int i = 0; task.init != null && i < task.k; i++) {
            all.add(Math.sqrt(fading.prior * energy / centring.total / task.k), task.vector(task.init, i));
        }
        return all;
    }

    private void decompose(Rows all) {
        double[] previous = basis.point().clone();
        all.principal(task.p, basis.point(), scatter);
        Axes.followSigns(previous, task.p, task.d, basis.point());
        turnAxes();
    }

    final void turnAxes() {
        axes.turn(scatter, energy);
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
        estimate.put("point", axes.components(basis.point()));
        estimate.put("mean", centring.mean.clone());
        estimate.put(
                "variances",
                IntStream.range(0, task.k)
                        .mapToDouble(i -> fading.mean(task.eigen.value(i), centring.freedom()))
                        .toArray());
        estimate.put("spread", centring.total > 0 ? Math.sqrt(fading.mean(axes.residual(energy), centring.total)) : 0);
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
        fading.prior = 0;
        if (seed.read("mean", centring.mean) && seed.read("variances", variances)) {
            centring.set(seed.weight());
            setScatter(variances, seed.weight() * Math.pow(seed.number("spread", 0), 2));
            rows = seed.count();
            basis.countStart(Math.max(1, rows));
        }
        started = true;
        turnAxes();
    }

    /** Each spare component gets its share of the residual, but stays well below the last given one. */
    private void setScatter(double[] variances, double residual) {
        int diagonal = task.p + 1;
        for (int i = 0; i < task.k; i++) {
            scatter[i * diagonal] = Math.abs(variances[i]) * centring.freedom();
            energy += scatter[i * diagonal];
        }
        for (int i = task.k; i < task.p; i++) {
            scatter[i * diagonal] = Math.min(residual / (task.d - task.k), scatter[(task.k - 1) * diagonal] / 2);
        }
        energy += residual;
    }

    /** Rows that are too few for an estimate have not touched the basis, and so suit either way of tracking it. */
    @Override
    public void continueFrom(Estimator former, long samples) {
        if (former instanceof Subspace early && early.rows > 0 && !early.known()) {
            waiting = early.waiting;
            centring = early.centring;
            fading = early.fading;
            energy = early.energy;
            rows = early.rows;
            started = false;
        } else {
            Estimator.super.continueFrom(former, samples);
        }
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
        axes.persist(archive);
        fading.persist(archive);
    }
}
