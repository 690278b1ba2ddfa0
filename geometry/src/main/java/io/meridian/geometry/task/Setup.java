package io.meridian.geometry.task;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.method.Step;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a task is made from: the options, the manifolds on offer, and the shape of the first sample if it is known.
 *
 * @param forgetting for a task that takes {@link #HALF_LIFE}, to keep and to ask at each sample
 */
@PublicApi
public record Setup(Options options, Spaces spaces, Shape shape, Forgetting forgetting) {
    /** Marks an estimate that starts the model of another stream, for whose truth it is only a guess. */
    public static final Key<Boolean> INHERITED = Key.flag("inherited");

    public static final Option<Numbers> INIT =
            new Option<>("init", "JSON", "The starting point, as JSON.", JsonPoint::parse);
    public static final Option<Integer> FREEZE_AFTER = Option.whole(
            "freeze-after",
            0,
            Integer.MAX_VALUE,
            "After N samples, fix the model and its alarm threshold, and go on scoring. 0 freezes what start-from gives.");
    public static final Option<Double> INCIDENT_RATE = Option.real(
            "incident-rate",
            "SHARE",
            "a share from 1e-12 to 0.01",
            rate -> rate >= 1e-12 && rate <= 0.01,
            "The most false incidents to expect for each healthy sample (default 1e-5).");
    public static final Option<Double> INIT_WEIGHT = Option.real(
            "init-weight",
            "W",
            "a positive number",
            w -> w > 0 && w <= 1e50,
            "How many samples init counts as under step: auto (default 1). With start-from, for any task: the most that its estimate counts as.");
    /** The caller reads the file, and leaves this option out of those for the catalog. */
    public static final Option<String> START_FROM = new Option<>(
            "start-from",
            "FILE",
            "A new model goes on from its own estimate in this file, or else from the file's only one or that named default, with scale and threshold.",
            text -> {
                if (text.isEmpty()) {
                    throw new IllegalArgumentException("expected a file with the output of fit or watch --once");
                }
                return text;
            });

    public static final Option<Boolean> PARALLEL = Option.flag(
            "parallel",
            "Learn the model in parts, side by side, and merge them: one for each partition in the job, or each file in fit (default false).");
    public static final Option<Boolean> RECENTER = Option.flag(
            "recenter",
            "On spd: whiten each sample by the running mean of its session, which the command recenter starts (default false).");

    public static final Option<Boolean> FEATURES = Option.flag(
            "features",
            "Publish scores, each with its sample's tangent coordinates, for a model of your own (default false).");

    public static final Option<HalfLife> HALF_LIFE = new Option<>(
            "half-life",
            "AGE",
            "Forget: a sample's weight halves every so many samples, or with a unit, as 30s or 1h, in so much of the time t.",
            HalfLife::parse);

    public Setup {
        if (Step.of(options).isPresent()) {
            options.refuse(HALF_LIFE, "needs step: auto, as an explicit step sets its own rate of forgetting");
        }
    }

    public Setup(Options options, Spaces spaces, Shape shape) {
        this(options, spaces, shape, new Forgetting(options.get(HALF_LIFE).orElse(HalfLife.NONE)));
    }

    /** The factor by which each sample multiplies the weights of those before it, for a task that needs a constant one. */
    public double decay() {
        if (forgetting.halfLife().isTime()) {
            throw new BadOption(HALF_LIFE, "this task cannot forget by time; give half-life as a number of samples");
        }
        return forgetting.decay();
    }

    /** The chance that a healthy sample may have of opening an incident. */
    public double incidentRate() {
        return options.get(INCIDENT_RATE).orElse(1e-5);
    }

    /** The space that the option {@code manifold} names. */
    public Space space() {
        return spaces.create(
                options.with(Spaces.APPROXIMATE, step().isEmpty()),
                shape.equals(Shape.UNKNOWN) ? withoutShape().shape : shape);
    }

    /** For a task whose samples are no points: only {@code init} can stand in for the sizes. */
    public Setup withoutShape() {
        return new Setup(options, spaces, options.get(INIT).map(Shape::of).orElse(Shape.UNKNOWN), forgetting);
    }

    /** For a part of a task, which leaves the start to the whole. */
    public Setup withoutInit() {
        return new Setup(options.without(INIT).without(INIT_WEIGHT), spaces, shape, forgetting);
    }

    /** For a task with a manifold of its own, which the options may name but not change. */
    public void requireOwnManifold(String name, String task) {
        if (options.get(Spaces.MANIFOLD).filter(given -> !given.equals(name)).isPresent()) {
            throw new BadOption(Spaces.MANIFOLD, task + " learns on " + name + "; leave manifold out");
        }
        options.refuse(Spaces.AS, "does not apply to " + task);
    }

    /** Refuses {@code step: auto}, saying why and what to try. */
    public void requireStep(String why, String suggestion) {
        if (step().isEmpty()) {
            throw new BadOption(Step.OPTION, "this model needs an explicit step, as " + why + "; try " + suggestion);
        }
    }

    /** The explicit step; none under {@code auto}, where the task chooses. */
    public Optional<Step> step() {
        return Step.of(options);
    }

    /** The starting point, if one is given. */
    public double @Nullable [] init(Space space) {
        try {
            return options.get(INIT).map(space::read).orElse(null);
        } catch (BadSample | DecompositionFailed failure) {
            BadSample e = BadSample.from(failure);
            // Without dim, the size is a guess from a sample, which is as likely to be the one at fault.
            if (e.kind().equals("wrong-size") && !shape.equals(Shape.UNKNOWN) && !options.has(Shape.DIM)) {
                throw shape.misfit("samples of the size that init has");
            }
            throw new BadOption(INIT, "init is no point of this model: " + e.reason());
        }
    }

    /** The number of samples that the starting point stands for. */
    public double initWeight() {
        if (!options.has(INIT) || step().isPresent()) {
            options.refuse(INIT_WEIGHT, "needs init and step: auto, or start-from");
            return 0;
        }
        return options.get(INIT_WEIGHT).orElse(1.0);
    }
}
