package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.monitor.FirstSamples;
import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.monitor.Repeats;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Detector;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Task;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Scores one model's prepared samples, and has its estimator learn those that the monitor lets through. */
final class Trainer implements Detector.Context {
    private static final Key<Long> SKIPPED = Key.count("skipped");

    private final Blueprint blueprint;
    private final StreamModel model;
    /** Of the raw rows if the samples are windows, and otherwise of the samples. */
    private final Repeats repeats = new Repeats();

    private Estimator<?> estimator;
    /** Only under a half-life in time. */
    private @Nullable Ageing ageing;

    private @Nullable Monitor monitor;
    /** Null once they have been judged, or if the model has more than them to go by. */
    private @Nullable FirstSamples first;

    /** Only if it has incidents, and its task no detector. */
    private @Nullable Watch watch;

    private long samples;
    /** Those that came from a dead sensor, or before the model started again. They do not bring a freeze nearer. */
    private long skipped;

    private boolean reachedFreezeAfter;
    /** Of the sample at hand. */
    private long time;

    Trainer(Blueprint blueprint, StreamModel model, long samples) {
        this.blueprint = blueprint;
        this.model = model;
        this.samples = samples;
        estimator = blueprint.task().newEstimator();
        monitor = newMonitor();
        watch = newWatch();
        first = newFirstSamples();
        ageing = newAgeing(Sample.NO_TIME);
    }

    private @Nullable Ageing newAgeing(long start) {
        return blueprint.forgetting().halfLife().isTime() ? new Ageing(blueprint, start) : null;
    }

    private @Nullable FirstSamples newFirstSamples() {
        return blueprint.monitoring().screened() && !blueprint.task().hasDetector() ? new FirstSamples() : null;
    }

    private @Nullable Monitor newMonitor() {
        return blueprint.monitoring().active() && !blueprint.task().hasDetector()
                ? new Monitor(blueprint.monitoring())
                : null;
    }

    private @Nullable Watch newWatch() {
        return blueprint.hasIncidents() && !blueprint.task().hasDetector() ? watchToRead() : null;
    }

    private Watch watchToRead() {
        return new Watch(blueprint.watching(), model, this, repeats);
    }

    long samples() {
        return samples;
    }

    boolean hasReachedFreezeAfter() {
        return reachedFreezeAfter;
    }

    /** Notes a raw row on its way into a window. */
    void noteRow(Sample row) {
        if (blueprint.windowRows() > 0) {
            repeats.add(Repeats.hashOfValues(row));
        }
    }

    /** Whether the samples are windows, and all rows of the latest are the same. */
    boolean hasConstantWindow() {
        return blueprint.windowRows() > 0 && repeats.run() >= blueprint.windowRows();
    }

    void take(Sample sample, Listener outputs) {
        time = sample.time();
        followTime(sample);
        if (blueprint.task().hasDetector()) {
            watchAndLearn(estimator, sample, outputs);
        } else if (monitor == null && watch == null) {
            readAndLearn(estimator, sample);
        } else if (blueprint.windowRows() > 0) {
            judge(sample, repeats.anyDeadAmongLast(blueprint.windowRows()), false, outputs);
        } else if (model.queryId() != Sample.NO_QUERY) {
            // An oracle may well give the same answer many times.
            judge(sample, false, false, outputs);
        } else {
            // A run has no labels.
            long hash = monitor == null ? Repeats.hash(sample, sample.target()) : Repeats.hash(sample);
            judge(sample, repeats.isDead(hash), repeats.endsDeadStart(hash), outputs);
            repeats.add(hash);
        }
    }

    /** A model with {@code freeze-after} has a monitor, so no run can pass the sample that is to freeze it. A run has no times. */
    int takeRun(Numbers run, int count) {
        if (monitor != null || ageing != null) {
            return 0;
        }
        int learnt = watch == null ? estimator.learnRun(run, count) : watch.takeRun(estimator, run, count);
        samples += learnt;
        return learnt;
    }

    /** Such a window has no distance and teaches nothing, but is an alarm. */
    void takeSingularWindow(Sample window, Listener outputs) {
        if (watch != null) {
            time = window.time();
            watch.takeSingularWindow(estimator, outputs);
        }
        if (monitor != null) {
            monitor.noteAlarm(true);
            countSample(true);
            publish(new Score.Builder(), window, monitor().threshold(model.isFrozen()), true, outputs);
        } else if (watch != null) {
            countSample(true);
        }
    }

    private <S> void readAndLearn(Estimator<S> learner, Sample sample) {
        learn(learner, read(learner, sample), sample);
        countSample(false);
    }

    private <S> void watchAndLearn(Estimator<S> learner, Sample sample, Listener outputs) {
        S read = read(learner, sample);
        Detector<S> detector = Objects.requireNonNull(learner.detector());
        Detector.Verdict verdict = detector.watch(read, this);
        model.incidents().add(verdict, detector, this, outputs);
        if (blueprint.monitoring().scores()) {
            Score.Builder score = new Score.Builder();
            learner.score(read, score);
            outputs.score(score.build(sample, count()));
        }
        if (!hasOpenIncident() && verdict != Detector.Verdict.ALARM && verdict != Detector.Verdict.OUTLIER) {
            learn(learner, read, sample);
        }
        countSample(false);
    }

    @Override
    public long count() {
        return samples + 1;
    }

    @Override
    public long time() {
        return time;
    }

    @Override
    public boolean isFrozen() {
        return model.isFrozen();
    }

    @Override
    public boolean hasOpenIncident() {
        return model.incident() != null;
    }

    /** Learns the next samples as it did the first, up to {@code freeze-after}. */
    void acceptAsNormal() {
        Detector<?> detector = estimator.detector();
        if (detector == null || !detector.accept()) {
            startAgain();
        }
        skipped = samples;
        reachedFreezeAfter = false;
    }

    private <S> void learnIfAllowed(Estimator<S> learner, Sample sample, boolean dead, Listener outputs) {
        S read = read(learner, sample);
        if (isAllowed(learner, read, sample, dead, outputs)) {
            learn(learner, read, sample);
        }
        countSample(false);
    }

    /** Whether the watch, if any, lets a sample be learnt. The first samples of a new class are far from all others. */
    private <S> boolean isAllowed(Estimator<S> learner, S read, Sample sample, boolean dead, Listener outputs) {
        return watch == null
                || watch.allows(learner, read, dead, outputs)
                || (sample.label() != null
                        && !"".equals(blueprint.task().averagedAmong(sample.label()))
                        && !hasOpenIncident());
    }

    private void judge(Sample sample, boolean dead, boolean endsDeadStart, Listener outputs) {
        if (monitor == null) {
            learnIfAllowed(estimator, sample, dead, outputs);
            return;
        }
        if (!model.isFrozen() && monitor().hasUnsoundBaseline(endsDeadStart)) {
            // This throws for a bad sample, which is to change nothing.
            estimator.read(sample);
            startAgain();
        }
        Score.Builder score = new Score.Builder();
        Monitor.Verdict verdict = scoreAndLearn(estimator, sample, dead, score, outputs);
        if (first != null) {
            screen(first, sample, verdict);
        }
        countSample(dead && blueprint.monitoring().guarded());
        publish(score, sample, verdict.threshold(), verdict.alarm(), outputs);
    }

    /** Keeps one of the first samples. After the last, the model learns them afresh if any was an outlier. */
    private void screen(FirstSamples kept, Sample sample, Monitor.Verdict verdict) {
        // A label makes a sample worth learning however far it lies, and an oracle's answer holds only for its query.
        if (model.isFrozen() || sample.label() != null || model.queryId() != Sample.NO_QUERY) {
            first = null;
        } else if (!verdict.dead()) {
            if (sample.weight() > 0) {
                kept.add(sample);
            }
            if (kept.isFull() || samples + 1 - skipped >= blueprint.freezeAfter()) {
                first = null;
                learnAfresh(kept.withoutOutliers());
                monitor().noteAlarm(verdict.alarm());
            }
        }
    }

    private void learnAfresh(List<Sample> sound) {
        if (sound.isEmpty()) {
            return;
        }
        estimator = blueprint.task().newEstimator();
        monitor = newMonitor();
        watch = newWatch();
        ageing = newAgeing(Sample.NO_TIME);
        for (Sample sample : sound) {
            try {
                followTime(sample);
                scoreAndLearn(estimator, sample, false, new Score.Builder(), Listener.NONE);
            } catch (BadSample | DecompositionFailed e) {
                // Its step overflows from here. It was accepted before, so it can only be left out, as an outlier is.
            }
        }
    }

    /** If learning throws, there is no score and nothing has changed. */
    private <S> Monitor.Verdict scoreAndLearn(
            Estimator<S> learner, Sample sample, boolean dead, Score.Builder score, Listener outputs) {
        S read = read(learner, sample);
        boolean frozen = model.isFrozen();
        learner.score(read, score);
        if (frozen && monitor().lacksThreshold(score)) {
            Estimate.Builder own = Estimate.builder().put(Estimate.COUNT, samples - skipped);
            learner.describe(own);
            monitor().deriveThresholds(own.build());
        }
        Monitor.Verdict verdict = monitor().verdict(sample, score, () -> learner.resolution(read), dead, frozen);
        if (isAllowed(learner, read, sample, dead, outputs) && verdict.learnt()) {
            learn(learner, read, sample);
        }
        if (hasOpenIncident()) {
            monitor().noteAlarm(verdict.alarm());
        } else {
            monitor().add(verdict, score, sample, frozen);
        }
        return verdict;
    }

    private Monitor monitor() {
        return Objects.requireNonNull(monitor);
    }

    private void publish(Score.Builder score, Sample sample, double threshold, boolean alarm, Listener outputs) {
        if (blueprint.monitoring().scores()) {
            outputs.score(score.build(sample, samples, threshold, alarm));
        }
    }

    private void followTime(Sample sample) {
        if (ageing != null && !model.isFrozen() && sample.weight() > 0) {
            estimator = ageing.estimatorFor(sample, estimator);
        }
    }

    private <S> S read(Estimator<S> learner, Sample sample) {
        if (ageing != null) {
            ageing.announce(sample.time());
        }
        return learner.read(sample);
    }

    private <S> void learn(Estimator<S> learner, S read, Sample sample) {
        if (!model.isFrozen() && sample.weight() > 0) {
            if (ageing == null) {
                learner.learn(read, sample.weight());
            } else {
                ageing.learn(learner, read, sample.weight(), sample.time());
            }
            model.nextQuery();
        }
    }

    /** Freezes the model only once, so that a thaw holds. */
    private void countSample(boolean skip) {
        samples++;
        if (skip) {
            skipped++;
        } else if (samples - skipped >= blueprint.freezeAfter() && !reachedFreezeAfter) {
            reachedFreezeAfter = true;
            flush();
            model.freezeAtOnce();
        }
    }

    /** Forgets all that the samples so far have taught. */
    void startAgain() {
        estimator = blueprint.task().newEstimator();
        monitor = newMonitor();
        watch = newWatch();
        first = newFirstSamples();
        ageing = newAgeing(Sample.NO_TIME);
        skipped = samples;
    }

    /** A model that merges has an estimator alone. */
    void merge(Trainer part) {
        estimator.merge(part.estimator);
        countOnly(part);
    }

    void countOnly(Trainer part) {
        samples += part.samples;
        skipped += part.skipped;
    }

    void flush() {
        estimator.flush();
    }

    void describeEstimator(Estimate.Builder estimate) {
        estimator.describe(estimate);
    }

    void describeAlarms(Estimate.Builder estimate) {
        if (monitor != null) {
            monitor.describe(model.isFrozen(), estimate);
        }
        Detector<?> detector = estimator.detector();
        if (detector != null) {
            estimate.put(Estimate.ARMED, detector.isArmed());
        } else if (watch != null) {
            estimate.put(Estimate.ARMED, watch.isArmed());
        }
        long unlearnt = skipped;
        if (ageing != null) {
            ageing.describe(estimate);
            unlearnt += ageing.dropped();
        }
        if (unlearnt > 0) {
            estimate.put(SKIPPED, unlearnt);
        }
    }

    void set(Estimate estimate) {
        estimator.set(estimate);
        ageing = newAgeing(estimate.find(Estimate.TIME).orElse(Sample.NO_TIME));
        if (monitor != null) {
            monitor.set(estimate);
        }
        first = null;
        samples = estimate.count();
        repeats.markLateStart();
        skipped = Math.min(samples, estimate.find(SKIPPED).orElse(0L));
        reachedFreezeAfter = samples - skipped >= blueprint.freezeAfter();
    }

    /** The state has two halves, since the stages are stored between them. */
    void writeEstimator(StateWriter out) {
        out.writeBoolean(reachedFreezeAfter);
        out.writePart(estimator);
    }

    void writeAlarms(StateWriter out) {
        out.writeNullablePart(monitor);
        out.writePart(repeats);
        out.writeLong(skipped);
        out.writeNullablePart(first);
        out.writeNullablePart(ageing);
        out.writeNullablePart(watch);
    }

    void readEstimator(StateReader in, Task storedBy) {
        reachedFreezeAfter = in.readBoolean();
        if (storedBy == blueprint.task()) {
            in.readPart(estimator);
        } else {
            estimator.continueFrom(in.readPart(storedBy.newEstimator()), samples);
        }
    }

    /** The version is the pipeline's. */
    void readAlarms(StateReader in, int version) {
        // Scores may have been turned on or off since.
        Monitor stored = in.readNullablePart(() -> monitor == null ? new Monitor(blueprint.monitoring()) : monitor);
        first = null;
        // So may the half-life have become a time, or ceased to be one.
        ageing = newAgeing(model.time());
        if (version >= 2) {
            in.readPart(repeats);
            skipped = in.readLong();
            FirstSamples kept = in.readNullablePart(FirstSamples::new);
            first = blueprint.monitoring().screened() ? kept : null;
            in.readNullablePart(() -> ageing == null ? new Ageing(blueprint, Sample.NO_TIME) : ageing);
            // And so may incidents.
            in.readNullablePart(() -> watch == null ? watchToRead() : watch);
        }
        if (monitor != null && (stored == null || version == 1)) {
            repeats.markLateStart();
        }
    }
}
