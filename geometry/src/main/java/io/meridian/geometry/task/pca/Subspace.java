package io.meridian.geometry.task.pca;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.method.Iterate;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Estimator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One model's principal subspace: a basis U of p ≥ k rows, and the scatter A of the data within it. The components are A's
 * top k axes. This is what all ways of tracking it share: centring, gaps, the start from an SVD, and scores.
 */
abstract class Subspace implements Estimator<CentredRow> {
    /** Pending forgetting is applied once it reaches this factor, before the new rows' gains grow large. */
    private static final double LEAST_PENDING = 1e-3;

    final Pca task;
    final Iterate basis;
    final Scatter scatter;

    /** Centred rows that wait, scaled by the roots of their weights. */
    Rows waiting;

    /** The trace of the whole scatter matrix, with the rows that wait. */
    double energy;

    boolean started;
    long rows;

    Centring centring;
    Fading fading;
    final Axes axes;
    private final CombinedIndex index;

    Subspace(Pca task) {
        this.task = task;
        basis = new Iterate(new double[task.p * task.d]);
        scatter = new Scatter(task.p);
        waiting = new Rows(task.d);
        centring = new Centring(task.d);
        fading = new Fading(task.initWeight);
        axes = new Axes(task);
        index = new CombinedIndex(task.d, task.k);
    }

    /** The number of rows that the start is taken from. */
    abstract int startRows();

    /**
     * Moves the basis, if a step is due at the centred row z. It may refuse the row, and so comes before all else.
     *
     * @param past the share of the total weight that the earlier rows have
     */
    abstract void move(double[] z, double weight, double past);

    /** Takes in the row z, for which zzᵀ has this weight in the scatter. */
    abstract void track(CentredRow row, double gain);

    /** Learns the rows that wait, ahead of time. */
    abstract void endBlock();

    /** Turns the axes to where the rows so far have taken them, before a row with this share of the scatter. */
    abstract void turnAxes(double share);

    /** The step size to report. */
    double step() {
        return centring.lastShare();
    }

    final boolean known() {
        return started || rows > task.k;
    }

    @Override
    public CentredRow read(Sample sample) {
        return centred(sample);
    }

    final CentredRow centred(Numbers sample) {
        CentredRow row = task.row.of(sample, centring.mean);
        if (row.gaps() > 0 || centring.hasGaps()) {
            row.fill(z -> fillGaps(row.missing(), z));
        }
        return row;
    }

    /** A cell of a row that was just centred, with its gaps filled. */
    final double uncentred(CentredRow row, int channel) {
        return centring.mean[channel] + row.z()[channel];
    }

    private void fillGaps(boolean @Nullable [] missing, double[] z) {
        centring.dropFirstSightings(z);
        // A model of a few rows fits them too well, and would fill in wild numbers that it then believes.
        if (missing != null && started) {
            axes.fill(
                    basis.point(), missing, z, index.usualResidual(), fading.hasBurst(rows, task.forgetting.memory()));
        }
    }

    /** A loop that the compiler sees whole. */
    @Override
    public int learnRun(Numbers run, int count) {
        int learnt = 0;
        try {
            while (learnt < count) {
                learnt += learnFrom(run, count - learnt);
            }
        } catch (BadSample | DecompositionFailed e) {
            // It is read again, alone, and rejected then.
        }
        return learnt;
    }

    /** Learns the first of the rows that are left in a run, or more, and moves past them. Returns how many. */
    int learnFrom(Numbers run, int left) {
        learn(centred(run), 1);
        run.next();
        return 1;
    }

    @Override
    public void score(CentredRow row, Score.Builder score) {
        score.put(Score.COORDINATES, null).put(Score.CHANNELS, null).tSquared(Double.NaN);
        if (known()) {
            axes.score(basis.point(), row.z(), index, score);
        }
    }

    @Override
    public double @Nullable [] residual(CentredRow row) {
        return started ? axes.residual(basis.point(), row.z(), index, scatter) : null;
    }

    @Override
    public double resolution(CentredRow row) {
        return index.resolution(row.deviation, centring.mean);
    }

    @Override
    public void learn(CentredRow row, double weight) {
        learn(row, weight, task.forgetting.decay());
    }

    /** Learns a row, after the earlier ones have faded by the decay. */
    final void learn(CentredRow row, double weight, double decay) {
        double past = decay * centring.total / (decay * centring.total + weight);
        double square = weight * past * row.square();
        double energyShare = square / (square + decay * fading.pending * energy + Double.MIN_NORMAL);
        double share = energyShare > 1 - past ? energyShare : 1 - past;
        if (started) {
            move(row.z(), weight, past);
            if (axes.mayCross(share)) {
                turnAxes(share);
            }
        }
        double gain = weight
                * past
                * fading.add(decay, task.forgetting.memory(), past, energyShare, row.gaps(), task.d, rows);
        if (started) {
            track(row, gain);
        } else if (square > 0) {
            waiting.add(Math.sqrt(gain), row.z());
        }
        axes.count(share);
        centring.add(row, weight, decay, started && fading.hasBurst(rows, task.forgetting.memory()));
        energy += gain * row.square();
        rows++;
        if (fading.pending < LEAST_PENDING) {
            forget(fading.pending);
            fading.pending = 1;
        }
        if (!started) {
            warmUp(square > 0);
        } else if (energyShare > 0.5) {
            // The mean has jumped, and the next row can be scored and filled only by axes that know why.
            settle();
        }
    }

    void forget(double factor) {
        scatter.scale(factor);
        waiting.scale(Math.sqrt(factor));
        energy *= factor;
    }

    private void warmUp(boolean changed) {
        if (waiting.count() == startRows()
                || (rows > task.k && (Long.bitCount(rows - task.k) == 1 || (changed && task.decomposesAt(rows))))) {
            warmUpAtOnce();
        }
    }

    /** Starts if enough rows wait. Before that it decomposes them for the scores, and so that estimates have signs to follow. */
    final void warmUpAtOnce() {
        if (waiting.count() >= startRows()) {
            start();
        } else if (known()) {
            decompose(withPrior());
        }
    }

    private void start() {
        Rows all = withPrior();
        record(all);
        decompose(all);
        energy += priorEnergy(fading.prior);
        waiting.release();
        basis.countStart(rows);
        started = true;
    }

    private Rows withPrior() {
        Rows all = waiting.copy();
        addPrior(fading.prior, all);
        return all;
    }

    /** Adds rows within {@code init} that count as so many of the usual size. */
    final void addPrior(double weight, Rows all) {
        for (int i = 0; task.init != null && i < task.k; i++) {
            all.add(Math.sqrt(priorEnergy(weight) / task.k), task.vector(task.init, i));
        }
    }

    final double priorEnergy(double weight) {
        return centring.total > 0 ? weight * energy / centring.total : 0;
    }

    private void decompose(Rows all) {
        scatter.scale(0);
        takeIn(all);
        updateAxes();
    }

    /** Sees the rows that are about to be taken in for good by an SVD. */
    void record(Rows more) {}

    /** Takes rows into the scatter and the basis by an SVD, and clears them. */
    final void takeIn(Rows more) {
        double[] former = components();
        scatter.merge(more, basis.point());
        followBasis(former);
    }

    /** The same, together with another model's scatter. */
    void pool(Subspace other, Rows more) {
        double[] former = components();
        record(more);
        scatter.pool(basis.point(), other.scatter, other.basis.point(), more);
        followBasis(former);
    }

    @Override
    public void merge(Estimator<?> other) {
        Pooling.merge(this, (Subspace) other);
    }

    /** As the rows of a new k×d matrix. */
    final double[] components() {
        return axes.components(basis.point());
    }

    /** After the basis has moved: takes the scatter's eigenvectors, with the signs nearest to the former components. */
    void followBasis(double[] formerComponents) {
        axes.turnTo(scatter);
        axes.followSigns(basis.point(), formerComponents);
    }

    /** Gives each component the sign of the same one in a model that this one replaces. */
    final void followSigns(Subspace former) {
        axes.followSigns(basis.point(), former.components());
    }

    final void updateAxes() {
        axes.update(scatter);
        updateIndex();
    }

    private void updateIndex() {
        index.update(components(), centring.mean, variances(), meanSquaredResidual());
    }

    final double[] variances() {
        double[] variances = new double[task.k];
        Arrays.setAll(variances, i -> fading.mean(scatter.values[i], centring.degreesOfFreedom()));
        return variances;
    }

    final double meanSquaredResidual() {
        return centring.total > 0 ? fading.mean(scatter.beyond(task.k), centring.total) : 0;
    }

    @Override
    public void flush() {
        if (started) {
            settle();
        } else if (known()) {
            start();
        }
    }

    /** Ends the block, and brings the scores up to date. */
    final void settle() {
        endBlock();
        updateAxes();
    }

    /** On a copy, because publishing must never change what is learnt. */
    @Override
    public void describe(Estimate.Builder estimate) {
        if (known()) {
            Subspace copy = StateReader.copy(this, task.newEstimator());
            copy.flush();
            Estimates.describe(copy, estimate);
        }
    }

    @Override
    public void set(Estimate estimate) {
        Estimates.set(this, estimate);
    }

    /** Rows that are too few for an estimate have not touched the basis, and so suit either way of tracking it. */
    @Override
    public void continueFrom(Estimator<?> former, long samples) {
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
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(basis);
        out.writePart(scatter);
        out.writePart(waiting);
        out.writeDouble(energy);
        out.writeBoolean(started);
        out.writeLong(rows);
        out.writePart(centring);
        out.writePart(axes);
        out.writePart(fading);
        out.writePart(index);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(basis);
        if (version > 1) {
            in.readPart(scatter);
        } else {
            scatter.set(task.eigen.of(in.readDoubles(new double[task.p * task.p])));
        }
        in.readPart(waiting);
        energy = in.readDouble();
        started = in.readBoolean();
        rows = in.readLong();
        in.readPart(centring);
        in.readPart(axes);
        in.readPart(fading);
        if (version > 1) {
            in.readPart(index);
        }
    }

    /** Version 1 stored no index, and the energy outside the basis only as a part of all the energy in the scatter. */
    final void completeFirstVersion(double inScatter) {
        scatter.outside = Math.max(0, inScatter - scatter.beyond(0));
        updateIndex();
    }
}
