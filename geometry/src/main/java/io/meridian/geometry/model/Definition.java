package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.IncompatibleState;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.method.Schemes;
import io.meridian.geometry.method.Step;
import io.meridian.geometry.monitor.Incidents;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.BadSize;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.prepare.Preparation;
import io.meridian.geometry.prepare.Recentring;
import io.meridian.geometry.prepare.ReorderBuffer;
import io.meridian.geometry.prepare.Ticks;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.task.HalfLife;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A task with its options. It finds the {@link Blueprint} for a model's first sample, stored state or estimate. */
public final class Definition implements Learner {
    public static final Option<String> TASK = Option.text("task", "NAME", "What to learn, such as mean or pca.");

    /** Parts set out from {@code init} with next to no weight, since each would otherwise count it. */
    private static final double INIT_WEIGHT_OF_PART = 1e-20;

    /** Each size has its own scratch space; those of rare sizes are not worth keeping. */
    private static final int MOST_SHAPES = 64;

    private final TaskEntry entry;
    private final Options options;
    private final Spaces spaces;
    private final byte[] storedOptions;
    private final long lateness;
    private final long silentAfter;
    private final @Nullable Ticks ticks;
    private final InputCheck.Schedule inspection;
    private final boolean forgetsByTime;
    private final double jumpMillis;
    private final Map<Shape, Blueprint> blueprints = new HashMap<>();
    /** The blueprint of the options alone, if they fix the size. */
    private final @Nullable Blueprint sized;

    private final Merging merging;
    private final boolean parallel;
    /** The same in one piece, if this one is parallel and has {@code init}. */
    private final @Nullable Definition withStart;

    private @Nullable Definition underOtherStepRule;
    private boolean live;

    public Definition(TaskEntry entry, Options options, Spaces spaces) {
        this.entry = entry;
        this.options = options;
        this.spaces = spaces;
        storedOptions = ModelHeader.encode(options.without(Setup.INIT).without(Setup.INIT_WEIGHT));
        lateness = (long) Math.ceil(options.get(ReorderBuffer.LATENESS).orElse(0.0));
        silentAfter = options.get(Incidents.SILENT_AFTER).orElse(Model.NEVER_SILENT);
        ticks = Ticks.of(options, entry.input());
        parallel = options.get(Setup.PARALLEL).orElse(false);
        merging = new Merging(this, options);
        if (parallel) {
            merging.requireOptions();
        }
        withStart = parallel && options.has(Setup.INIT)
                ? new Definition(entry, options.without(Setup.PARALLEL), spaces)
                : null;
        Recentring.requireOptions(options);
        sized = sizedByOptions();
        if (parallel) {
            requireMergeable();
        }
        Optional<HalfLife> halfLife = options.get(Setup.HALF_LIFE);
        forgetsByTime = halfLife.filter(HalfLife::isTime).isPresent();
        jumpMillis = forgetsByTime ? Ageing.JUMP * halfLife.orElseThrow().length() : Double.POSITIVE_INFINITY;
        inspection = forgetsByTime
                ? InputCheck.Schedule.forAnyRate()
                : new InputCheck.Schedule(halfLife.map(HalfLife::length).orElse(Double.POSITIVE_INFINITY));
    }

    /** Adds the options that the model, and not its task, carries out. Answers to queries have an order of their own. */
    public static TaskEntry withSharedOptions(TaskEntry task) {
        TaskEntry prepared = task.withOptions(Preparation.optionsFor(task.input()));
        return task.input() == TaskEntry.Input.ANSWERS
                ? prepared
                : prepared.withOptions(List.of(ReorderBuffer.LATENESS)).withOptions(Ticks.optionsFor(task.input()));
    }

    private @Nullable Blueprint sizedByOptions() {
        try {
            return blueprint(Shape.UNKNOWN);
        } catch (Shape.Needed e) {
            // The remaining checks wait for the first sample, or for requireSize().
            return null;
        }
    }

    @Override
    public void requireSize() {
        blueprint(Shape.UNKNOWN);
        live = true;
    }

    @Override
    public void checkNames(List<String> names) {
        if (entry.input() == TaskEntry.Input.POINTS && !names.isEmpty()) {
            blueprintIfAny(new Shape(names.size(), 0))
                    .ifPresent(blueprint -> blueprint.task().space().layout().checkNames(names));
        }
    }

    @Override
    public boolean hasIncidents() {
        return silentAfter != Model.NEVER_SILENT || (sized != null && sized.hasIncidents());
    }

    @Override
    public boolean isParallel() {
        return parallel;
    }

    @Override
    public void requireMergeable() {
        merging.require();
    }

    Merging merging() {
        return merging;
    }

    /** Null unless the options, with small sizes in the place of any that are open, make a task. */
    @Nullable
    Task taskOfSomeSize() {
        if (sized != null) {
            return sized.task();
        }
        int rank = options.get(Shape.RANK).orElse(2);
        Options plain = options.without(Setup.PARALLEL).without(Setup.INIT).without(Setup.INIT_WEIGHT);
        try {
            Blueprint small =
                    new Definition(entry, plain.with(Shape.RANK, rank).with(Shape.DIM, rank + 2), spaces).sized;
            return small == null ? null : small.task();
        } catch (BadOption e) {
            return null;
        }
    }

    /** Whether its models learn without the weight of {@code init}, which only their estimates add. */
    boolean defersStart() {
        return withStart != null;
    }

    /** The same blueprint, but that {@code init} has its full weight. */
    Blueprint withStart(Blueprint blueprint) {
        return withStart == null ? blueprint : withStart.forStored(blueprint.shape());
    }

    long silentAfter() {
        return silentAfter;
    }

    @Override
    public Model newModel(long firstQueryId) {
        return new StreamModel(this, firstQueryId);
    }

    @Override
    public Model restore(byte[] saved) {
        try {
            return StreamModel.read(this, new StateReader(saved));
        } catch (BadOption | BadSample e) {
            throw new IncompatibleState("its samples no longer fit its options: " + e.getMessage());
        }
    }

    /** Only a good sample may fix the size. Where the options fix it, any other is bad, whatever it would imply. */
    Blueprint forFirst(Sample sample) {
        if (sized == null) {
            return forSizeOf(sample);
        }
        try {
            sized.validate(sample);
        } catch (BadSample e) {
            if (!live) {
                // For a file, the option that would suit its samples is the better message.
                forSizeOf(sample);
            }
            throw e;
        }
        // The sample may still choose between layouts, such as a pose's 3x4 and 4x4.
        return blueprintIfAny(Shape.of(sample))
                .filter(shaped -> shaped.signature().equals(sized.signature()))
                .orElse(sized);
    }

    private Blueprint forSizeOf(Sample sample) {
        try {
            return blueprint(Shape.of(sample));
        } catch (BadOption e) {
            throw new BadSize(e);
        }
    }

    /** Where the options fix the size, a first sample in an earlier layout is no obstacle. */
    Blueprint forStored(Shape shape) {
        return sized == null ? blueprint(shape) : blueprintIfAny(shape).orElse(sized);
    }

    /**
     * The blueprints that an estimate's point may be of. Its samples have its own size, an element's, or a column's. The
     * rows of a window may have fewer channels than its matrix has rows, by the number of bands.
     */
    List<Blueprint> forPoint(Estimate estimate) {
        Object point = Preparation.sizeShownBy(estimate, options);
        if (sized != null) {
            return List.of(sized);
        }
        List<?> elements = Numbers.elements(point);
        Object first = elements.isEmpty() ? null : elements.get(0);
        Numbers element = first == null ? null : Numbers.of(first);
        boolean windowed =
                options.texts().containsKey("window") || options.texts().containsKey("epoch");
        int rows = first == null ? 0 : Numbers.elements(first).size();
        return Stream.of(
                        Stream.of(new Shape(elements.size(), 0), Shape.of(Numbers.of(point))),
                        Stream.ofNullable(element).map(Shape::of),
                        IntStream.rangeClosed(1, windowed ? rows : 0)
                                .filter(bands -> rows % bands == 0)
                                .mapToObj(bands -> new Shape(rows / bands, 0)))
                .flatMap(guesses -> guesses)
                .distinct()
                .flatMap(guess -> blueprintIfAny(guess).stream())
                .toList();
    }

    /** The task that can read state of this signature. Some keep other state under an explicit step than under auto. */
    Task readerOf(String signature, Blueprint blueprint) {
        if (signature.equals(blueprint.signature())) {
            return blueprint.task();
        }
        return underOtherStepRule()
                .flatMap(other -> other.blueprintIfAny(blueprint.shape()))
                .filter(other -> signature.equals(other.signature()))
                .orElseThrow(() -> new IncompatibleState(
                        "it was learnt as " + signature + ", and is now defined as " + blueprint.signature()))
                .task();
    }

    private Optional<Definition> underOtherStepRule() {
        if (underOtherStepRule == null) {
            Options plain = options.without(Setup.HALF_LIFE)
                    .without(Setup.INIT_WEIGHT)
                    .without(Schemes.METHOD)
                    .without(Setup.PARALLEL);
            String step = Step.of(options).isEmpty() ? "constant:1" : "auto";
            try {
                underOtherStepRule = new Definition(entry, plain.with(Step.OPTION, step), spaces);
            } catch (BadOption e) {
                // This task has only the one rule.
                return Optional.empty();
            }
        }
        return Optional.of(underOtherStepRule);
    }

    private Optional<Blueprint> blueprintIfAny(Shape shape) {
        try {
            return Optional.of(blueprint(shape));
        } catch (BadOption | BadSample e) {
            return Optional.empty();
        }
    }

    private Blueprint blueprint(Shape shape) {
        if (blueprints.size() > MOST_SHAPES) {
            blueprints.keySet().retainAll(Set.of(Shape.UNKNOWN));
        }
        return blueprints.computeIfAbsent(shape, this::newBlueprint);
    }

    private Blueprint newBlueprint(Shape shape) {
        Setup setup = new Setup(
                defersStart() ? options.with(Setup.INIT_WEIGHT, INIT_WEIGHT_OF_PART) : options, spaces, shape);
        Blueprint blueprint = Blueprint.of(entry, setup);
        if (parallel) {
            merging.requireTask(blueprint.task());
        }
        return blueprint;
    }

    boolean isEvoked() {
        return Preparation.isEvoked(options);
    }

    boolean recentres() {
        return Recentring.isOn(options);
    }

    @Nullable
    Blueprint sized() {
        return sized;
    }

    InputCheck.Schedule inspection() {
        return inspection;
    }

    /** In milliseconds; 0 if rows are learnt as they come. */
    long lateness() {
        return lateness;
    }

    boolean forgetsByTime() {
        return forgetsByTime;
    }

    /** The pause after which a half-life in time has left next to nothing. */
    double jumpMillis() {
        return jumpMillis;
    }

    /** Null without {@code every}. */
    @Nullable
    Ticks ticks() {
        return ticks;
    }

    boolean standardizes() {
        return options.has(Preparation.STANDARDIZE);
    }

    boolean isLive() {
        return live;
    }

    boolean issuesQueries() {
        return entry.input() == TaskEntry.Input.ANSWERS;
    }

    String taskName() {
        return entry.name();
    }

    @Nullable
    String manifoldName() {
        return options.get(Spaces.MANIFOLD).orElse(null);
    }

    byte[] storedOptions() {
        return storedOptions;
    }
}
