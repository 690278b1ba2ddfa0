package io.meridian.geometry.task;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.state.Part;
import org.jspecify.annotations.Nullable;

/**
 * One model's part of a task: what it has learnt, and how a sample changes that.
 *
 * <p>A sample is first {@linkplain #read read}, then perhaps {@linkplain #score scored}, then perhaps {@linkplain #learn
 * learnt}, with no other model's call in between. A call that throws {@link BadSample} must leave the state as it was.
 *
 * @param <S> a sample in the form that the task works on. It is scratch space: the task keeps one for all its estimators,
 *     and so each {@link #read} overwrites the last
 */
@PublicApi
public interface Estimator<S> extends Part {
    /** Validates a sample and converts it. Changes no state. */
    S read(Sample sample);

    /** Says how far a sample lies from the model, and adds the task's own fields. Changes neither state nor sample. */
    default void score(S sample, Score.Builder score) {}

    /**
     * What the model leaves unexplained of a sample, in the form of {@link Task#residuals}, for incidents. Changes neither
     * state nor sample.
     *
     * @return scratch space, or null if the model cannot tell yet
     */
    default double @Nullable [] residual(S sample) {
        Score.Builder score = new Score.Builder();
        score(sample, score);
        return Double.isFinite(score.distance()) ? new double[] {score.distance()} : null;
    }

    /** How much each channel is to blame for this shift of the residuals. Null unless that takes the model to tell. */
    default double @Nullable [] contributions(double[] shift) {
        return null;
    }

    /** The distance of a sample below which all is rounding, and so no cause for alarm. */
    default double resolution(S sample) {
        return 0;
    }

    /** Learns a sample with a positive weight. It may overwrite the sample, and must keep none of its arrays. */
    void learn(S sample, double weight);

    /**
     * Takes the place of {@link #learn} if the model is frozen, or leaves the sample out as an alarm. It may change the
     * figures of how well the model does, and nothing that a score depends on.
     */
    default void test(S sample, double weight, boolean frozen) {}

    /**
     * Learns the leading samples of a run, where that is quicker than to read and learn each, and to the same effect.
     * They have weight 1. It stops before a bad sample, which is then read again, alone.
     *
     * @param run a view of the first, from which {@link Numbers#next} leads to the others
     * @return how many were learnt
     */
    default int learnRun(Numbers run, int count) {
        return 0;
    }

    /** Its own detector, which it has if {@link Task#hasDetector}. */
    default @Nullable Detector<S> detector() {
        return null;
    }

    /** The same for a model that is watched: it learns only samples whose residuals the watcher has admitted. */
    default int learnRun(Numbers run, int count, Residuals.Run watcher) {
        return 0;
    }

    /** Takes the steps that it has put off, so that a frozen model scores by the point that its estimate shows. */
    default void flush() {}

    /**
     * Adds what another estimator has learnt from other samples, if {@link Task#mergeObstacle} is null. Either may have
     * learnt nothing, or hold only a start.
     *
     * @param other a copy that the same task has made, and that is not used again
     */
    default void merge(Estimator<?> other) {
        throw new UnsupportedOperationException("a task without a mergeObstacle must implement merge");
    }

    /** Adds the point and the task's other fields, once they are known. Changes no state. */
    void describe(Estimate.Builder estimate);

    /** Starts a new estimator from what {@link #describe} gave, or from its point alone. */
    void set(Estimate estimate);

    /**
     * Starts a new estimator from one that has learnt so many samples under the other step rule, automatic or explicit,
     * where the task's signature tells the two apart. The former is not used again.
     */
    default void continueFrom(Estimator<?> former, long samples) {
        Estimate.Builder estimate = Estimate.builder().put(Estimate.COUNT, samples);
        former.describe(estimate);
        if (estimate.has(Estimate.POINT)) {
            set(estimate.build());
        }
    }
}
