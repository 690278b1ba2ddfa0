package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.prepare.Preparation;
import io.meridian.geometry.prepare.Sessions;
import io.meridian.geometry.prepare.Standardizer;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.task.Setup;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts a model from an estimate.
 *
 * @param mostWeight the most samples that it counts as
 * @param isOwn whether it is of the model's own stream, whose count and time then go on
 */
record Start(Estimate estimate, double mostWeight, boolean isOwn) {
    Start {
        if (!(mostWeight > 0)) {
            throw new IllegalArgumentException("the most weight must be positive, and is " + mostWeight);
        }
    }

    /** The estimate as the model's counters see it. */
    Estimate counted() {
        return isOwn
                ? estimate
                : estimate.toBuilder()
                        .put(Estimate.COUNT, 0L)
                        .put(Estimate.ARMED_COUNT, 0L)
                        .put(Estimate.TIME, null)
                        .build();
    }

    /** The estimate as its estimator sees it. A lower weight also lowers the count, which an explicit step follows. */
    Estimate weighed() {
        Estimate.Builder weighed = counted().toBuilder()
                .put(Estimate.COUNT, estimate.find(Estimate.COUNT).orElse(null));
        if (!isOwn) {
            weighed.put(Setup.INHERITED, true);
        }
        if (estimate.count() > mostWeight) {
            weighed.put(Estimate.COUNT, (long) Math.ceil(mostWeight));
        }
        if (estimate.weight() > mostWeight) {
            weighed.put(Estimate.WEIGHT, mostWeight);
        }
        if (Double.isFinite(mostWeight)) {
            estimate.find(Estimate.WEIGHTS).ifPresent(weights -> weighed.put(Estimate.WEIGHTS, capped(weights)));
        }
        return weighed.build();
    }

    private double[] capped(double[] weights) {
        double total = Arrays.stream(weights).sum();
        return total > mostWeight
                ? Arrays.stream(weights)
                        .map(weight -> weight / total * mostWeight)
                        .toArray()
                : weights;
    }

    /**
     * A pipeline that goes on from the estimate. The model itself does not change.
     *
     * @param present the blueprint of the model's samples, if it has had any
     * @throws BadSample if the estimate does not fit
     */
    Pipeline pipelineFor(StreamModel model, @Nullable Blueprint present) {
        Definition definition = model.definition();
        if (estimate.status() == Estimate.Status.TOO_LARGE) {
            throw BadSample.badEstimate("it is only the notice that an estimate was too large for its topic;"
                    + " raise the topic's max.message.bytes, and send the whole estimate");
        }
        if (estimate.find(Standardizer.SCALE).isPresent() && !definition.standardizes()) {
            throw BadSample.badEstimate(
                    "its point is in the units of its centre and scale; give the model standardize, as its own had");
        }
        if (Preparation.isEvoked(estimate) && !definition.isEvoked()) {
            throw BadSample.badEstimate(
                    "its point is of evoked responses; give the model covariance: erp, as its own had");
        }
        // A point alone says nothing of how it was learnt.
        if (estimate.find(Estimate.TASK).isPresent() && Sessions.areIn(estimate) != definition.recentres()) {
            throw BadSample.badEstimate(
                    "only one of it and this model has recenter, under which a point is whitened; give the model the same recenter as its own had");
        }
        BadSample failure = BadSample.badEstimate("its point suggests no size that this model can have");
        for (Blueprint blueprint : present == null ? definition.forPoint(estimate) : List.of(present)) {
            requireSameKind(estimate, definition.taskName(), blueprint);
            try {
                Pipeline fresh = Pipeline.of(blueprint, model);
                fresh.set(this);
                return fresh;
            } catch (BadSample e) {
                failure = e;
            }
        }
        throw present != null || definition.sized() != null
                ? failure
                : new BadSample(failure.kind(), failure.reason() + " (the size was a guess: try dim)");
    }

    private static void requireSameKind(Estimate estimate, String task, Blueprint blueprint) {
        Space space = blueprint.task().space();
        requireSame(estimate, Estimate.TASK, task, "send it to a model of its own task");
        requireSame(estimate, Estimate.MANIFOLD, space.name(), "send it to a model on its own manifold");
        requireSame(
                estimate,
                Estimate.LAYOUT,
                space.layout().as(),
                "give the model the same as, or convert the point and leave as out");
        requireSame(
                estimate,
                Estimate.METRIC,
                space.layout().metric(),
                "give the model the same metric, or send the point alone, as spread and limits hold under no other");
        // Covariances that come ready made may well be of filtered rows.
        if (blueprint.takesRows()) {
            requireSame(
                    estimate,
                    Estimate.BAND,
                    blueprint.band().orElse("none"),
                    "give the model the same band, or take that field out if the rows come filtered");
        }
    }

    private static void requireSame(Estimate estimate, Key<String> key, String own, String remedy) {
        if (!estimate.find(key).orElse(own).equals(own)) {
            throw BadSample.badEstimate(
                    "its field '" + key.name() + "' differs from this model's, which is " + own + "; " + remedy);
        }
    }
}
