package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.monitor.Repeats;
import io.meridian.geometry.prepare.Recentring;
import io.meridian.geometry.prepare.Sessions;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Detector;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Task;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes one model's prepared samples to its estimator, past whatever scores or watches them. */
final class Trainer {
    private final Blueprint blueprint;
    private final StreamModel model;
    private final SampleCount count;
    private final Screening screening;
    private final @Nullable OwnDetector ownDetector;
    /** Of the raw rows if the samples are windows, and otherwise of the samples. */
    private final Repeats repeats = new Repeats();

    /** Only under {@code recenter}. */
    private @Nullable Sessions sessions;

    private AgedEstimator estimator;
    private @Nullable Scoring scoring;
    /** Only if it has incidents, and its task no detector. */
    private @Nullable Watch watch;

    Trainer(Blueprint blueprint, StreamModel model, long samples) {
        this.blueprint = blueprint;
        this.model = model;
        count = new SampleCount(blueprint.freezeAfter(), model, samples);
        screening = new Screening(blueprint, model, count);
        ownDetector = blueprint.task().hasDetector() ? new OwnDetector(blueprint, model, count) : null;
        unlearn();
        forgetSessions();
    }

    void forgetSessions() {
        Recentring recentring = blueprint.recentring();
        boolean hasCentres = !"".equals(blueprint.task().averagedAmong(null));
        sessions = recentring == null
                ? null
                : new Sessions(recentring, fields -> estimator.get().describe(fields), hasCentres);
    }

    void startSession() {
        Objects.requireNonNull(sessions).startNext();
    }

    private void unlearn() {
        estimator = new AgedEstimator(blueprint, model);
        scoring = Scoring.of(blueprint, count);
        watch = blueprint.hasIncidents() && ownDetector == null ? newWatch() : null;
    }

    private Watch newWatch() {
        return new Watch(blueprint.watching(), model, count, repeats);
    }

    SampleCount count() {
        return count;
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

    void take(Sample given, Listener outputs) {
        Sample sample = sessions == null ? given : sessions.align(given, model.isFrozen());
        count.beginSample(sample.time());
        estimator.followTime(sample);
        if (scoring == null && watch == null) {
            learnIfAllowed(estimator.get(), sample, false, outputs);
        } else if (blueprint.windowRows() > 0) {
            judge(sample, repeats.anyDeadAmongLast(blueprint.windowRows()), false, outputs);
        } else if (model.queryId() != Sample.NO_QUERY) {
            // An oracle may well give the same answer many times.
            judge(sample, false, false, outputs);
        } else {
            // A run has no labels.
            long hash = scoring == null ? Repeats.hash(given, given.target()) : Repeats.hash(given);
            judge(sample, repeats.isDead(hash), repeats.endsDeadStart(hash), outputs);
            repeats.add(hash);
        }
    }

    /** A model with {@code freeze-after} is scored, so no run can pass the sample that is to freeze it. A run has no times. */
    int takeRun(Numbers run, int length) {
        if (scoring != null || sessions != null || estimator.needsTimes()) {
            return 0;
        }
        int learnt =
                watch == null ? estimator.get().learnRun(run, length) : watch.takeRun(estimator.get(), run, length);
        count.addRun(learnt);
        return learnt;
    }

    /** Such a window has no distance and teaches nothing, but is an alarm. */
    void takeSingularWindow(Sample window, Listener outputs) {
        if (watch != null) {
            count.beginSample(window.time());
            watch.takeSingularWindow(estimator.get(), outputs);
        }
        if (scoring != null) {
            scoring.monitor().noteAlarm(true);
            endSample(true);
            scoring().publishAlarm(window, outputs);
        } else if (watch != null) {
            endSample(true);
        }
    }

    private <S> void learnIfAllowed(Estimator<S> learner, Sample sample, boolean dead, Listener outputs) {
        S read = estimator.read(learner, sample);
        estimator.take(learner, read, sample, isAllowed(learner, read, sample, dead, outputs));
        endSample(false);
    }

    /** Whether what watches the model, if anything, lets a sample be learnt. */
    private <S> boolean isAllowed(Estimator<S> learner, S read, Sample sample, boolean dead, Listener outputs) {
        if (ownDetector != null) {
            return ownDetector.allows(learner, read, sample, outputs);
        }
        // The first samples of a new class are far from all others.
        return watch == null
                || watch.allows(learner, read, dead, outputs)
                || (sample.label() != null
                        && !"".equals(blueprint.task().averagedAmong(sample.label()))
                        && !count.hasOpenIncident());
    }

    private void judge(Sample sample, boolean dead, boolean endsDeadStart, Listener outputs) {
        if (scoring == null) {
            learnIfAllowed(estimator.get(), sample, dead, outputs);
            return;
        }
        if (!model.isFrozen() && scoring.monitor().hasUnsoundBaseline(endsDeadStart)) {
            // This throws for a bad sample, which is to change nothing.
            estimator.get().read(sample);
            startAgain();
        }
        Score.Builder score = new Score.Builder();
        Monitor.Verdict verdict = scoreAndLearn(estimator.get(), sample, dead, score, outputs);
        if (sessions != null) {
            sessions.addFeatures(score);
        }
        List<Sample> sound = screening.add(sample, verdict.dead());
        if (sound != null) {
            learnAfresh(sound);
            scoring().monitor().noteAlarm(verdict.alarm());
        }
        endSample(dead && blueprint.monitoring().guarded());
        scoring().publish(score, sample, verdict.threshold(), verdict.alarm(), outputs);
    }

    private void learnAfresh(List<Sample> sound) {
        if (sound.isEmpty()) {
            return;
        }
        unlearn();
        for (Sample sample : sound) {
            try {
                estimator.followTime(sample);
                scoreAndLearn(estimator.get(), sample, false, new Score.Builder(), Listener.NONE);
            } catch (BadSample | DecompositionFailed e) {
                // Its step overflows from here. It was accepted before, so it can only be left out, as an outlier is.
            }
        }
    }

    /** If learning throws, there is no score and nothing has changed. */
    private <S> Monitor.Verdict scoreAndLearn(
            Estimator<S> learner, Sample sample, boolean dead, Score.Builder score, Listener outputs) {
        S read = estimator.read(learner, sample);
        Monitor.Verdict verdict = scoring().judge(learner, read, sample, dead, score);
        estimator.take(learner, read, sample, isAllowed(learner, read, sample, dead, outputs) && verdict.learnt());
        scoring().learn(verdict, score, sample);
        return verdict;
    }

    private Scoring scoring() {
        return Objects.requireNonNull(scoring);
    }

    private void endSample(boolean skip) {
        if (count.endSample(skip)) {
            flush();
            model.freezeAtOnce();
        }
    }

    /** Forgets all that the samples so far have taught. */
    void startAgain() {
        unlearn();
        screening.begin();
        count.skipAll();
    }

    /** Learns the next samples as it did the first, up to {@code freeze-after}. */
    void acceptAsNormal() {
        Detector<?> detector = estimator.get().detector();
        if (detector == null || !detector.accept()) {
            startAgain();
        }
        count.startAgain();
    }

    /** A model that merges has an estimator alone. */
    void merge(Trainer part) {
        estimator.get().merge(part.estimator.get());
        count.merge(part.count);
    }

    void flush() {
        estimator.get().flush();
    }

    void describeEstimator(Estimate.Builder estimate) {
        estimator.get().describe(estimate);
        if (sessions != null) {
            sessions.describe(estimate);
        }
    }

    void describeAlarms(Estimate.Builder estimate) {
        if (scoring != null) {
            scoring.monitor().describe(model.isFrozen(), estimate);
        }
        Detector<?> detector = estimator.get().detector();
        if (detector != null) {
            estimate.put(Estimate.ARMED, detector.isArmed());
        } else if (watch != null) {
            watch.describe(estimate);
        }
        estimator.describeAgeing(estimate);
        count.describe(estimator.dropped(), estimate);
    }

    void set(Start start) {
        if (sessions == null) {
            estimator.set(start.weighed());
        } else {
            sessions.set(start.weighed(), estimator::set);
            if (!start.isOwn()) {
                // Another device's session is not this one's.
                sessions.startNext();
            }
        }
        if (scoring != null) {
            scoring.monitor().set(start.estimate(), start.mostWeight());
        }
        if (watch != null) {
            watch.set(start.counted());
        }
        screening.end();
        repeats.markLateStart();
        count.set(start.counted());
    }

    /** The state has two halves, since the stages are stored between them. */
    void writeEstimator(StateWriter out) {
        count.writeFreeze(out);
        out.writePart(estimator.get());
        if (sessions != null) {
            out.writePart(sessions);
        }
    }

    void writeAlarms(StateWriter out) {
        out.writeNullablePart(scoring == null ? null : scoring.monitor());
        out.writePart(repeats);
        count.writeSkipped(out);
        screening.write(out);
        estimator.writeAgeing(out);
        out.writeNullablePart(watch);
    }

    void readEstimator(StateReader in, Task storedBy) {
        count.readFreeze(in);
        estimator.readEstimator(in, storedBy, count.samples());
        if (sessions != null) {
            in.readPart(sessions);
        }
    }

    /** The version is the pipeline's. Scores and incidents may have been turned on or off since. */
    void readAlarms(StateReader in, int version) {
        Monitor stored =
                in.readNullablePart(() -> scoring == null ? new Monitor(blueprint.monitoring()) : scoring.monitor());
        screening.end();
        if (version >= 2) {
            in.readPart(repeats);
            count.readSkipped(in);
            screening.read(in);
            estimator.readAgeing(in);
            in.readNullablePart(() -> watch == null ? newWatch() : watch);
        }
        if (scoring != null && (stored == null || version == 1)) {
            repeats.markLateStart();
        }
    }
}
