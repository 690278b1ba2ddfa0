package io.meridian.geometry.model;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Sample;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Task;
import org.jspecify.annotations.Nullable;

/** One model's estimator, which under a half-life in time is aged by the times of its samples. */
final class AgedEstimator {
    private final Blueprint blueprint;
    private final StreamModel model;

    private Estimator<?> estimator;
    /** Only under a half-life in time. */
    private @Nullable Ageing ageing;

    AgedEstimator(Blueprint blueprint, StreamModel model) {
        this.blueprint = blueprint;
        this.model = model;
        estimator = blueprint.task().newEstimator();
        ageing = newAgeing(Sample.NO_TIME);
    }

    private @Nullable Ageing newAgeing(long start) {
        return blueprint.forgetting().halfLife().isTime() ? new Ageing(blueprint, start) : null;
    }

    /** The present one, which {@link #followTime} may exchange. */
    Estimator<?> get() {
        return estimator;
    }

    boolean needsTimes() {
        return ageing != null;
    }

    /** Comes before anything else is done with a sample. */
    void followTime(Sample sample) {
        if (ageing != null && !model.isFrozen() && sample.weight() > 0) {
            estimator = ageing.estimatorFor(sample, estimator);
        }
    }

    /** The learner is the present estimator, with a name for its type of sample. */
    <S> S read(Estimator<S> learner, Sample sample) {
        if (ageing != null) {
            ageing.announce(sample.time());
        }
        return learner.read(sample);
    }

    /** Learns a sample if that is allowed and the model is not frozen, and otherwise only tests the model on it. */
    <S> void take(Estimator<S> learner, S read, Sample sample, boolean allowed) {
        if (sample.weight() == 0) {
            return;
        }
        if (model.isFrozen() || !allowed) {
            learner.test(read, sample.weight(), model.isFrozen());
        } else {
            if (ageing == null) {
                learner.learn(read, sample.weight());
            } else {
                ageing.learn(learner, read, sample.weight(), sample.time());
            }
            model.nextQuery();
        }
    }

    /** The samples that it lacks for their time stamps. */
    long dropped() {
        return ageing == null ? 0 : ageing.dropped();
    }

    void describeAgeing(Estimate.Builder estimate) {
        if (ageing != null) {
            ageing.describe(estimate);
        }
    }

    void set(Estimate estimate) {
        estimator.set(estimate);
        ageing = newAgeing(estimate.find(Estimate.TIME).orElse(Sample.NO_TIME));
    }

    /** Reads an estimator that has had so many samples. The half-life may have become a time since, or ceased to be one. */
    void readEstimator(StateReader in, Task storedBy, long samples) {
        if (storedBy == blueprint.task()) {
            in.readPart(estimator);
        } else {
            estimator.continueFrom(in.readPart(storedBy.newEstimator()), samples);
        }
        ageing = newAgeing(model.time());
    }

    void writeAgeing(StateWriter out) {
        out.writeNullablePart(ageing);
    }

    void readAgeing(StateReader in) {
        in.readNullablePart(() -> ageing == null ? new Ageing(blueprint, Sample.NO_TIME) : ageing);
    }
}
