package io.meridian.geometry.model;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.task.Estimator;
import org.jspecify.annotations.Nullable;

/** Scores one model's samples against its monitor's thresholds, and publishes the scores. */
final class Scoring {
    private final Monitor.Settings settings;
    private final SampleCount count;
    private final Monitor monitor;

    private Scoring(Monitor.Settings settings, SampleCount count) {
        this.settings = settings;
        this.count = count;
        monitor = new Monitor(settings);
    }

    /** Null if nothing needs a threshold. */
    static @Nullable Scoring of(Blueprint blueprint, SampleCount count) {
        return blueprint.monitoring().active() && !blueprint.task().hasDetector()
                ? new Scoring(blueprint.monitoring(), count)
                : null;
    }

    Monitor monitor() {
        return monitor;
    }

    /** Fills in the score of a sample that has been read, and says what is to become of it. */
    <S> Monitor.Verdict judge(Estimator<S> learner, S read, Sample sample, boolean dead, Score.Builder score) {
        boolean frozen = count.isFrozen();
        learner.score(read, score);
        if (frozen && monitor.lacksThreshold(score)) {
            Estimate.Builder own = Estimate.builder().put(Estimate.COUNT, count.used());
            learner.describe(own);
            monitor.deriveThresholds(own.build());
        }
        return monitor.verdict(sample, score, () -> learner.resolution(read), dead, frozen);
    }

    /** The thresholds learn from a sample that was judged, unless an incident is open. */
    void learn(Monitor.Verdict verdict, Score.Builder score, Sample sample) {
        if (count.hasOpenIncident()) {
            monitor.noteAlarm(verdict.alarm());
        } else {
            monitor.add(verdict, score, sample, count.isFrozen());
        }
    }

    /** For a sample that has been counted. */
    void publish(Score.Builder score, Sample sample, double threshold, boolean alarm, Listener outputs) {
        if (settings.scores()) {
            outputs.score(score.build(sample, count.samples(), threshold, alarm));
        }
    }

    /** For a sample that has been counted, and has no distance. */
    void publishAlarm(Sample sample, Listener outputs) {
        publish(new Score.Builder(), sample, monitor.threshold(count.isFrozen()), true, outputs);
    }
}
