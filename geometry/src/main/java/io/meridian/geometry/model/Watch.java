package io.meridian.geometry.model;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Key;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.monitor.Repeats;
import io.meridian.geometry.monitor.change.Calibration;
import io.meridian.geometry.monitor.change.ChangeDetector;
import io.meridian.geometry.monitor.change.StuckDetector;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Detector;
import io.meridian.geometry.task.Detector.Verdict;
import io.meridian.geometry.task.Estimator;
import org.jspecify.annotations.Nullable;

/** Watches a model whose task has no detector of its own, by its estimator's residuals, and reports its incidents. */
final class Watch implements Part {
    private static final Key<double[]> REPEATS = Key.vector("repeats");

    private final ChangeDetector.Settings settings;
    private final StreamModel model;
    private final Detector.Context context;
    private final Repeats repeats;
    private final ChangeDetector change;
    private final StuckDetector stuck = new StuckDetector();

    /** The context and the repeats are the trainer's. */
    Watch(ChangeDetector.Settings settings, StreamModel model, Detector.Context context, Repeats repeats) {
        this.settings = settings;
        this.model = model;
        this.context = context;
        this.repeats = repeats;
        change = new ChangeDetector(settings);
    }

    private boolean isArmed() {
        return change.isArmed();
    }

    void describe(Estimate.Builder estimate) {
        estimate.put(Estimate.ARMED, isArmed());
        if (isArmed()) {
            estimate.put(Estimate.ARMED_COUNT, change.armedCount());
        }
        if (change.hasLimits()) {
            Estimate.Builder fields = Calibration.builder();
            change.describe(fields);
            stuck.describe(fields);
            Estimate calibration = fields.put(REPEATS, repeats.counts()).build();
            if (Calibration.isInRange(calibration)) {
                estimate.put(Calibration.FIELD, calibration);
            }
        }
    }

    /** Has a new one go on from an estimate. Without a calibration it starts unarmed. */
    void set(Estimate estimate) {
        estimate.find(Calibration.FIELD).ifPresent(calibration -> {
            change.set(estimate, calibration);
            stuck.set(calibration);
            repeats.setCounts(Calibration.magnitudes(calibration, REPEATS, 2));
        });
    }

    /** Judges a sample that has been read, and returns whether it may be learnt. */
    <S> boolean allows(Estimator<S> learner, S read, boolean dead, Listener outputs) {
        if (!settings.windowed() && repeats.run() == 1) {
            stuck.markStart(context.count() - 1, model.time());
        }
        Verdict verdict = dead ? judgeDead() : judgeLive(learner, read);
        report(verdict, learner, outputs);
        return verdict != Verdict.ALARM && verdict != Verdict.OUTLIER && model.incident() == null;
    }

    void takeSingularWindow(Estimator<?> learner, Listener outputs) {
        report(judgeDead(), learner, outputs);
    }

    /**
     * One wild row can make all its windows singular. A run of repeated rows must be three times the length from which it was
     * dead, which cubes that chance.
     */
    private Verdict judgeDead() {
        if (settings.windowed() && stuck.stretch() == 0) {
            stuck.markStart(context.count(), context.time());
        }
        stuck.addDead(settings.windowed() ? settings.overlap() : repeats.run() * 2.0 / 3, isArmed());
        return stuck.isStuck() ? Verdict.ALARM : Verdict.UNKNOWN;
    }

    private <S> Verdict judgeLive(Estimator<S> learner, S read) {
        stuck.addLive(isArmed());
        endFullBlock();
        double[] residual = learner.residual(read);
        if (residual == null) {
            return Verdict.UNKNOWN;
        }
        if (change.lacksResolution()) {
            change.setResolution(learner.resolution(read));
        }
        return change.add(residual);
    }

    /** This waits for the next sample, as the model hears the times of a run only after it. */
    private void endFullBlock() {
        if (change.room() == 0) {
            change.endBlock(context.count() - 1, model.time(), model.isFrozen(), model.incident() != null);
        }
    }

    private void report(Verdict verdict, Estimator<?> learner, Listener outputs) {
        if (model.incidents().count(verdict, context, outputs)) {
            model.incidents().open(finding(learner), context.count(), context.time(), outputs);
        } else if (verdict == Verdict.ALARM
                && !stuck.isStuck()
                && model.incidents().isDueForReview()) {
            model.incidents().review(change.suspects(shift -> byChannel(learner.contributions(shift))));
        }
    }

    private Incident.Finding finding(Estimator<?> learner) {
        return stuck.isStuck() ? stuck.finding() : change.finding(shift -> byChannel(learner.contributions(shift)));
    }

    /** The matrix of a window has a row for each channel in each band, band by band. */
    private double @Nullable [] byChannel(double @Nullable [] rows) {
        if (rows == null || !settings.windowed()) {
            return rows;
        }
        double[] channels = new double[model.width()];
        for (int i = 0; i < rows.length; i++) {
            channels[i % channels.length] += rows[i];
        }
        return channels;
    }

    /** Has the leading samples of a run learnt together, as far as none needs a verdict of its own. Returns how many. */
    int takeRun(Estimator<?> learner, Numbers run, int count) {
        if (repeats.run() != 1 || model.incident() != null || repeats.repeatsLast(Repeats.hash(run, Double.NaN))) {
            return 0;
        }
        endFullBlock();
        int start = run.offset();
        int learnt = change.isQuiet() ? learner.learnRun(run, Math.min(count, change.room()), change) : 0;
        if (learnt > 0) {
            run.set(run.values(), start + (learnt - 1) * run.length(), run.length(), run.nesting());
            repeats.addDistinct(learnt, Repeats.hash(run, Double.NaN));
        }
        return learnt;
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(change);
        out.writePart(stuck);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(change);
        in.readPart(stuck);
    }
}
