package io.meridian.geometry.model;

import io.meridian.geometry.IncompatibleState;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which definitions can be learnt in parts and merged, and why the others cannot. */
final class Merging {
    /**
     * Options that need the whole stream.
     *
     * @param harmless the value, if any, under which they do nothing
     */
    private record Obstacle(List<String> options, @Nullable String harmless, String reason, String remedy) {
        private static Obstacle of(String reason, String remedy, String... options) {
            return new Obstacle(List.of(options), null, reason, remedy);
        }

        private Obstacle unless(String value) {
            return new Obstacle(options, value, reason, remedy);
        }
    }

    private static final String LEAVE_OUT = "leave it out";
    private static final String WATCH_A_COPY = "leave it out, and set a second model to the merged estimate for that";
    private static final String JUDGES = "each sample is judged by all those before it";

    private static final List<Obstacle> OBSTACLES = List.of(
            Obstacle.of("an explicit step weighs the samples by their order", "use step: auto", "step")
                    .unless("auto"),
            Obstacle.of("a sample's weight depends on all that came after it", LEAVE_OUT, "half-life"),
            Obstacle.of("each part would scale by its own first rows", "scale the rows beforehand", "standardize"),
            Obstacle.of(
                    "filters, windows and epochs need consecutive rows",
                    "prepare the samples beforehand",
                    "window",
                    "epoch",
                    "band",
                    "notch",
                    "hop",
                    "covariance",
                    "rate"),
            Obstacle.of("a row needs the readings of all its tags", "form the rows beforehand", "every", "max-gap"),
            Obstacle.of("no part sees all the rows, to order them and drop repeats", LEAVE_OUT, "lateness"),
            Obstacle.of("no part knows which samples are the first", "send the command freeze", "freeze-after"),
            Obstacle.of(JUDGES, WATCH_A_COPY, "scores", "incidents", "features").unless("false"),
            Obstacle.of("a session is a stretch of consecutive samples", LEAVE_OUT, "recenter")
                    .unless("false"),
            Obstacle.of(JUDGES, WATCH_A_COPY, "learn-alarms").unless("true"),
            Obstacle.of(JUDGES, WATCH_A_COPY, "alarm-rate", "incident-rate"),
            Obstacle.of("one part may be silent while the others are not", LEAVE_OUT, "silent-after"));

    private final Definition definition;
    private final Options options;
    private boolean knownToMerge;

    Merging(Definition definition, Options options) {
        this.definition = definition;
        this.options = options;
    }

    /** See {@link io.meridian.geometry.Learner#requireMergeable}. */
    void require() {
        if (knownToMerge) {
            return;
        }
        requireOptions();
        Task task = definition.taskOfSomeSize();
        // Otherwise the first sample will tell.
        if (task != null) {
            requireTask(task);
        }
        if (options.has(Setup.INIT) && !definition.isParallel()) {
            throw new BadOption(
                    Setup.INIT, "each part would count init again; set parallel: true, under which it counts once");
        }
        knownToMerge = true;
    }

    /** Insists that this definition's models can take in the other's. */
    void requireWith(Merging other) {
        require();
        if (other != this) {
            requireSame(options, other.options);
            other.require();
        }
    }

    /** The blueprint under which a model, with its own if it has had samples, can take in the state of such a part. */
    Blueprint blueprintFor(Blueprint part, @Nullable Blueprint own) {
        Blueprint blueprint = own == null ? definition.forStored(part.shape()) : own;
        requireTask(blueprint.task());
        if (!blueprint.signature().equals(part.signature())) {
            throw new IncompatibleState("the parts cannot be merged, as one was learnt as " + blueprint.signature()
                    + " and another as " + part.signature() + "; give them samples of one size, or set dim");
        }
        return blueprint;
    }

    /** @throws BadOption for the first option that needs the whole stream */
    void requireOptions() {
        for (Obstacle obstacle : OBSTACLES) {
            for (String name : obstacle.options) {
                String value = options.texts().get(name);
                if (value != null && !value.strip().equals(obstacle.harmless)) {
                    throw refusal(name, "a model with " + name, obstacle.reason, obstacle.remedy);
                }
            }
        }
    }

    void requireTask(Task task) {
        String reason = task.mergeObstacle();
        if (reason != null) {
            throw refusal(
                    Definition.TASK.name(),
                    "this " + definition.taskName() + " model",
                    reason,
                    "choose a task that merges");
        }
    }

    static BadOption refusal(String option, String subject, String reason, String remedy) {
        return new BadOption(
                option,
                subject + " cannot be merged from parts, as " + reason + "; " + remedy
                        + ", or learn it in one piece, without parallel");
    }

    /** The sizes are compared later, as a first sample may have set them. */
    private static void requireSame(Options own, Options other) {
        List<String> free = Stream.<Option<?>>of(Setup.PARALLEL, Shape.DIM)
                .map(Option::name)
                .toList();
        Stream.concat(own.texts().keySet().stream(), other.texts().keySet().stream())
                .filter(name -> !free.contains(name))
                .filter(name ->
                        !Objects.equals(own.texts().get(name), other.texts().get(name)))
                .findFirst()
                .ifPresent(name -> {
                    throw new IncompatibleState("the parts cannot be merged, as they differ in the option " + name
                            + "; make all of them from the same options");
                });
    }
}
