package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.space.Space;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts a model from an estimate. */
final class Start {
    private Start() {}

    /**
     * A pipeline that goes on from the estimate. The model itself does not change.
     *
     * @param present the blueprint of the model's samples, if it has had any
     * @throws BadSample if the estimate does not fit
     */
    static Pipeline from(Estimate estimate, StreamModel model, @Nullable Blueprint present) {
        Definition definition = model.definition();
        if (estimate.status() == Estimate.Status.TOO_LARGE) {
            throw BadSample.badEstimate("it is only the notice that an estimate was too large for its topic;"
                    + " raise the topic's max.message.bytes, and send the whole estimate");
        }
        BadSample failure = BadSample.badEstimate("its point suggests no size that this model can have");
        for (Blueprint blueprint : present == null ? definition.forPoint(estimate.requirePoint()) : List.of(present)) {
            requireSameKind(estimate, definition.taskName(), blueprint.task().space());
            try {
                Pipeline fresh = Pipeline.of(blueprint, model);
                fresh.set(estimate);
                return fresh;
            } catch (BadSample e) {
                failure = e;
            }
        }
        throw present != null || definition.sized() != null
                ? failure
                : new BadSample(failure.kind(), failure.reason() + " (the size was a guess: try dim)");
    }

    private static void requireSameKind(Estimate estimate, String task, Space space) {
        requireSame(estimate, Estimate.TASK, task, "send it to a model of its own task");
        requireSame(estimate, Estimate.MANIFOLD, space.name(), "send it to a model on its own manifold");
        requireSame(
                estimate,
                Estimate.LAYOUT,
                space.layout().as(),
                "give the model the same as, or convert the point and leave as out");
    }

    private static void requireSame(Estimate estimate, Key<String> key, String own, String remedy) {
        if (!estimate.find(key).orElse(own).equals(own)) {
            throw BadSample.badEstimate(
                    "its field '" + key.name() + "' differs from this model's, which is " + own + "; " + remedy);
        }
    }
}
