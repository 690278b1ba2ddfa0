package io.meridian.geometry.model;

import io.meridian.geometry.Listener;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.task.Detector;
import io.meridian.geometry.task.Estimator;
import java.util.Objects;

/** Watches and scores a model whose task has a detector of its own, and so needs no {@link Watch} or {@link Scoring}. */
final class OwnDetector {
    private final Blueprint blueprint;
    private final StreamModel model;
    private final Detector.Context context;

    OwnDetector(Blueprint blueprint, StreamModel model, Detector.Context context) {
        this.blueprint = blueprint;
        this.model = model;
        this.context = context;
    }

    /** Judges a sample that has been read, and returns whether it may be learnt. */
    <S> boolean allows(Estimator<S> learner, S read, Sample sample, Listener outputs) {
        Detector<S> detector = Objects.requireNonNull(learner.detector());
        Detector.Verdict verdict = detector.watch(read, context);
        model.incidents().add(verdict, detector, context, outputs);
        if (blueprint.monitoring().scores()) {
            Score.Builder score = new Score.Builder();
            learner.score(read, score);
            outputs.score(score.build(sample, context.count()));
        }
        return !context.hasOpenIncident() && verdict != Detector.Verdict.ALARM && verdict != Detector.Verdict.OUTLIER;
    }
}
