package io.meridian.geometry.task.pca;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Estimator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Subspace} that learns only what agrees with a {@link FactorModel}: wrong cells are filled in, and wrong rows are left out.
 *
 * <p>The factor model is fitted anew, now and then, to a sample of all the rows, wrong ones too. So it sides with the majority in
 * whatever order they come, and a row that was wrongly left out does not confirm that choice. If the subspace turns out to have learnt wrong rows, as after a bad
 * start or a change of regime, it starts again from the sample.
 */
final class RobustSubspace implements Estimator<Numbers> {
    /**
     * The limits move a little at each fit. So a new start needs a share of the sample that was learnt though it lies clearly
     * beyond them, or one such row that lies far beyond.
     */
    private static final double MOST_ERRORS = 0.05;

    private static final double CLEARLY = 1.5;
    private static final double FAR = 4;
    /** The rows are forgotten once they weigh less than this share of one. */
    private static final double FORGOTTEN = 1e-3;
    /** Keeps weights and their squares clear of underflow. */
    private static final double LEAST_DECAY = 1e-60;

    private final RobustPca task;
    private final Pca pca;
    private Subspace subspace;
    private Reservoir sample;
    private @Nullable FactorModel majority;

    private final StuckChannels stuck;
    /** The decay by the time of rows that were left out, which the subspace has still to undergo. */
    private double pendingDecay = 1;

    private long sinceFit;

    /** Of the rows since the fit, those more outlying than the median less those that were less so: a sign test for drift. */
    private long signSum;

    /** The faded weight of an estimate that was set. Until the rows outnumber it, they cannot overrule it. */
    private double givenWeight;

    /** The point of an estimate that was set, for a new start to begin at. */
    private double @Nullable [] givenPoint;

    RobustSubspace(RobustPca task) {
        this.task = task;
        pca = task.pca;
        subspace = pca.newEstimator();
        sample = new Reservoir(pca.d);
        stuck = new StuckChannels(pca.d);
    }

    @Override
    public Numbers read(Sample row) {
        row.requireVector(pca.d);
        row.countGaps();
        return row;
    }

    /** The row as it came, so that what is wrong in it shows. */
    @Override
    public void score(Numbers row, Score.Builder score) {
        subspace.score(subspace.centred(row), score);
    }

    @Override
    public double @Nullable [] residual(Numbers row) {
        return subspace.residual(subspace.centred(row));
    }

    @Override
    public double resolution(Numbers row) {
        return subspace.resolution(subspace.centred(row));
    }

    @Override
    public void learn(Numbers numbers, double weight) {
        double[] row = task.row;
        System.arraycopy(numbers.values(), numbers.offset(), row, 0, pca.d);
        double byTime = pca.forgetting.decayByTime();
        if (byTime < 1 && byTime * (sample.population() + givenWeight) < FORGOTTEN) {
            // The majority before a long pause has no say in what is wrong after it.
            sample = new Reservoir(pca.d);
            majority = null;
            givenWeight = 0;
        }
        if (stuck.isStuckAt(row)) {
            leaveOut();
            fade(byTime);
            return;
        }
        int wrongCells = majority == null ? learnUntested(row, weight) : learnTested(majority, row, weight);
        stuck.add(row);
        if (majority != null && !task.outliers.isWrongRow()) {
            stuck.findCodes(task.outliers, majority);
        }
        fade(pca.forgetting.decay());
        sample.offer(row, stuck, weight, wrongCells, task.sampleRows());
        sinceFit++;
        if (isFitDue()) {
            refit();
        }
    }

    private void fade(double decay) {
        sample.fade(decay);
        givenWeight *= decay;
    }

    private void leaveOut() {
        pendingDecay = Math.max(LEAST_DECAY, pendingDecay * pca.forgetting.decayByTime());
    }

    private int learnUntested(double[] row, double weight) {
        learnSound(row, weight);
        return 0;
    }

    /** Returns how many cells were wrong. If it throws, nothing has changed. */
    private int learnTested(FactorModel model, double[] row, double weight) {
        Outliers outliers = task.outliers.of(model, row);
        if (!outliers.isWrongRow()) {
            // Once the subspace has seen more rows than the factor model, it predicts a cell better.
            double[] cleaned = subspace.rows >= task.sampleRows() ? imputedBySubspace(row) : imputedBy(model, row);
            learnSound(cleaned, weight);
        } else {
            leaveOut();
        }
        signSum += (long) Math.signum(outliers.outlyingness() - model.usualOutlyingness);
        return outliers.wrongCells();
    }

    private void learnSound(double[] row, double weight) {
        learn(subspace, row, weight, Math.max(LEAST_DECAY, pendingDecay * pca.forgetting.decay()));
        pendingDecay = 1;
    }

    private void learn(Subspace learner, double[] row, double weight, double decay) {
        learner.learn(learner.centred(task.view(row)), weight, decay);
    }

    /** The row that was just tested, with its wrong cells and gaps filled in. A channel that is new to the model is a gap. */
    private double[] imputedBy(FactorModel model, double[] row) {
        Outliers outliers = task.outliers;
        for (int j = 0; j < pca.d; j++) {
            task.cleaned[j] = outliers.isSound(j) ? row[j] : outliers.predicted(model, j);
        }
        return task.cleaned;
    }

    /** The same, but gaps stay, as for {@code pca}. */
    private double[] imputedBySubspace(double[] row) {
        Outliers outliers = task.outliers;
        double[] cleaned = soundCells(row);
        if (outliers.wrongCells() > 0) {
            CentredRow filled = subspace.centred(task.view(cleaned));
            for (int j = 0; j < pca.d; j++) {
                cleaned[j] = outliers.wrong[j] ? subspace.uncentred(filled, j) : cleaned[j];
            }
        }
        return cleaned;
    }

    private double[] soundCells(double[] row) {
        for (int j = 0; j < pca.d; j++) {
            task.cleaned[j] = task.outliers.isSound(j) ? row[j] : Double.NaN;
        }
        return task.cleaned;
    }

    /** Whenever the rows have grown by a quarter, and sooner while the new ones are unlike the sample. */
    private boolean isFitDue() {
        if (sample.holdsAll()) {
            long rows = sample.offered();
            return rows > 2 * pca.k + 2 && (4 * sinceFit >= rows || rows >= task.sampleRows());
        }
        double rows = Math.max(sample.population(), task.sampleRows());
        boolean drifting = 2 * Math.abs(signSum) > sinceFit;
        return sinceFit
                >= (drifting ? Math.max(rows / 32, task.sampleRows() / 4.0) : Math.max(rows / 4, task.sampleRows()));
    }

    private void refit() {
        sinceFit = 0;
        signSum = 0;
        boolean outweighed = givenWeight > sample.population();
        if (outweighed && majority != null && (sample.holdsAll() || rejectsMost(majority))) {
            return;
        }
        FactorModel fitted = FactorAnalysis.of(sample.entries(), majority, task.outliers);
        majority = fitted;
        // While the sample holds every row, a new start loses nothing.
        boolean free = sample.holdsAll() && givenWeight == 0;
        if (!outweighed && (free || learntBeyond(fitted, CLEARLY) > MOST_ERRORS || learntBeyond(fitted, FAR) > 0)) {
            restart(fitted, free);
        }
    }

    private boolean rejectsMost(FactorModel model) {
        return share(entry -> task.outliers.of(model, entry.row).isWrongRow()) > 0.5;
    }

    /** The share of the sample that was learnt with cells that now lie beyond so many times the limits. */
    private double learntBeyond(FactorModel model, double slack) {
        return share(entry -> task.outliers.of(model, entry.row).wrongCellsBeyond(model, slack) > entry.wrongCells);
    }

    private double share(Predicate<Reservoir.Entry> test) {
        return (double) sample.entries().stream().filter(test).count()
                / sample.entries().size();
    }

    /** Unless it is free, a new start costs all the rows outside the sample, and so must explain the sound rows better. */
    private void restart(FactorModel model, boolean free) {
        List<double[]> sound = new ArrayList<>();
        List<double[]> evidence = new ArrayList<>();
        List<Reservoir.Entry> entries = sample.entries();
        double[] weights = new double[entries.size()];
        boolean byTime = pca.forgetting.halfLife().isTime();
        int[] wrongCells = new int[entries.size()];
        for (int r = 0; r < entries.size(); r++) {
            Reservoir.Entry entry = entries.get(r);
            wrongCells[r] = task.outliers.of(model, entry.row).wrongCells();
            if (!task.outliers.isWrongRow()) {
                weights[sound.size()] =
                        byTime ? entry.weight * Math.max(LEAST_DECAY, sample.fading(entry)) : entry.weight;
                sound.add(imputedBy(model, entry.row).clone());
                evidence.add(soundCells(entry.row).clone());
            }
        }
        Subspace fresh = startFor(sound, model.centre);
        for (int r = 0; r < sound.size(); r++) {
            try {
                learn(fresh, sound.get(r), weights[r], byTime ? 1 : pca.forgetting.decay());
            } catch (BadSample | DecompositionFailed e) {
                // Its step overflows. It was accepted long ago, so it can only be left out, as a wrong row is.
            }
        }
        if (free || Likelihood.favours(evidence, fresh, subspace)) {
            IntStream.range(0, entries.size()).forEach(r -> entries.get(r).wrongCells = wrongCells[r]);
            fresh.followSigns(subspace);
            subspace = fresh;
            pendingDecay = 1;
        }
    }

    /** Explicit steps are slow to leave a poor start, so unless one was given they begin at the SVD of the sound rows. */
    private Subspace startFor(List<double[]> sound, double[] centre) {
        double[] point = givenPoint;
        if (point == null && pca.init == null && pca instanceof OjaPca && sound.size() > pca.k) {
            Rows centred = new Rows(pca.d);
            double[] z = new double[pca.d];
            for (double[] row : sound) {
                Arrays.setAll(z, j -> Double.isNaN(row[j]) ? 0 : row[j] - centre[j]);
                centred.add(1, z);
            }
            point = new double[pca.k * pca.d];
            centred.principal(point, new double[pca.k]);
        }
        Subspace fresh = pca.newEstimator();
        if (point != null) {
            fresh.set(Estimate.builder()
                    .put(Estimate.POINT, pca.space.write(point))
                    .build());
        }
        return fresh;
    }

    @Override
    public void flush() {
        subspace.flush();
    }

    @Override
    public void describe(Estimate.Builder estimate) {
        subspace.describe(estimate);
    }

    @Override
    public void set(Estimate estimate) {
        subspace.set(estimate);
        double[] components = pca.space.read(Numbers.of(estimate.requirePoint()));
        double[] mean = new double[pca.d];
        double[] variances = new double[pca.k];
        if (estimate.read(Estimates.MEAN, mean) && estimate.read(Estimates.VARIANCES, variances)) {
            majority = FactorModel.of(
                    mean, components, variances, estimate.find(Estimate.SPREAD).orElse(0.0));
            givenWeight = estimate.weight();
        } else {
            givenPoint = components;
        }
    }

    /** Only the subspace depends on the step rule. */
    @Override
    public void continueFrom(Estimator<?> former, long samples) {
        RobustSubspace other = (RobustSubspace) former;
        Subspace learnt = other.subspace;
        other.subspace = subspace;
        StateReader.copy(other, this);
        subspace = pca.newEstimator();
        subspace.continueFrom(learnt, samples);
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(subspace);
        out.writePart(sample);
        out.writeNullablePart(majority);
        out.writePart(stuck);
        out.writeLong(sinceFit);
        out.writeLong(signSum);
        out.writeDouble(givenWeight);
        out.writeDouble(pendingDecay);
        out.writeNullableDoubles(givenPoint);
    }

    @Override
    public void read(StateReader in, int version) {
        subspace = in.readPart(pca.newEstimator());
        in.readPart(sample);
        majority = in.readNullablePart(() -> new FactorModel(pca.d, pca.k));
        in.readPart(stuck);
        sinceFit = in.readLong();
        signSum = in.readLong();
        givenWeight = in.readDouble();
        pendingDecay = in.readDouble();
        givenPoint = in.readNullableDoubles(pca.k * pca.d);
    }
}
