package io.meridian.geometry;

import io.meridian.geometry.method.Schemes;
import io.meridian.geometry.method.Step;
import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.prepare.Preparation;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.state.Archive;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.nio.BufferUnderflowException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One definition of a model, with the scratch space that all its models share. Get one from {@link Catalog#learner}, and
 * from it a {@link #newModel} for each stream.
 *
 * <p>A learner and all its models belong to one thread at a time. To work in parallel, give each thread its own learner;
 * {@link Model#save} and {@link #restore} carry a model from one to another.
 */
public final class Learner {
    static final Option<Integer> FREEZE_AFTER = Option.whole(
            "freeze-after",
            1,
            Integer.MAX_VALUE,
            "After N samples, fix the model and its alarm threshold, and go on scoring.");

    /** Each size has its own scratch space; those of rare sizes are not worth keeping. */
    private static final int MOST_SHAPES = 64;

    private final TaskEntry entry;
    private final Options options;
    private final Spaces spaces;
    private final Map<Shape, Plan> plans = new HashMap<>();
    private @Nullable Learner withOtherStep;
    private boolean live;

    Learner(TaskEntry entry, Options options, Spaces spaces) {
        this.entry = entry;
        this.options = options;
        this.spaces = spaces;
        try {
            plan(Shape.UNKNOWN);
        } catch (Shape.Needed e) {
            // The remaining checks wait for the first sample, or for requireSize().
        }
    }

    /**
     * For a live stream: insists that the options alone fix the size of a sample, and that an oracle's answers name their
     * queries. Otherwise each model takes its size from its first good sample, and answers may come just in order.
     *
     * @throws BadOption if the size is open
     */
    public void requireSize() {
        plan(Shape.UNKNOWN);
        live = true;
    }

    /** A model that has seen nothing. */
    public Model newModel() {
        return new Model(this);
    }

    /**
     * The model that {@link Model#save} stored, which goes on as if it had never stopped. Options that only tune the
     * learning, such as {@code step} or {@code half-life}, may have changed since.
     *
     * @throws IncompatibleState if it was learnt with another task, manifold, size or preparation
     */
    public Model restore(byte[] saved) {
        Model model = newModel();
        try {
            model.persist(Archive.reader(saved));
        } catch (BufferUnderflowException e) {
            throw new IncompatibleState("its stored state is cut short");
        } catch (BadOption | BadSample e) {
            throw new IncompatibleState("its samples no longer fit its options: " + e.getMessage());
        }
        return model;
    }

    /** The plan for stored state. Where the options fix the size, a first sample in an earlier layout is no obstacle. */
    Plan planAfter(Shape stored) {
        try {
            return plan(stored);
        } catch (BadOption e) {
            if (!sized()) {
                throw e;
            }
            return plan(Shape.UNKNOWN);
        }
    }

    /** The task that can read state of this signature. Some keep other state under an explicit step than under auto. */
    Task readerOf(String signature, Plan plan) {
        if (signature.equals(plan.signature())) {
            return plan.task();
        }
        try {
            Plan other = withOtherStep().plan(plan.shape());
            if (signature.equals(other.signature())) {
                return other.task();
            }
        } catch (BadOption | BadSample e) {
            // This model cannot have the other kind of step, so that is not what changed.
        }
        throw new IncompatibleState("it was learnt as " + signature + ", and is now defined as " + plan.signature());
    }

    private Learner withOtherStep() {
        if (withOtherStep == null) {
            Options plain =
                    options.without(Setup.HALF_LIFE).without(Setup.INIT_WEIGHT).without(Schemes.METHOD);
            String step = Step.of(options) == null ? "constant:1" : "auto";
            withOtherStep = new Learner(entry, plain.with(Step.OPTION, step), spaces);
        }
        return withOtherStep;
    }

    Plan plan(Shape shape) {
        if (plans.size() > MOST_SHAPES) {
            plans.keySet().retainAll(Set.of(Shape.UNKNOWN));
        }
        return plans.computeIfAbsent(shape, this::newPlan);
    }

    private Plan newPlan(Shape shape) {
        Preparation preparation = Preparation.of(options, shape);
        Setup setup = preparation == null
                ? new Setup(options, spaces, shape)
                : new Setup(preparation.forTask(), spaces, Shape.UNKNOWN);
        Task task = entry.factory().apply(setup);
        return new Plan(
                shape,
                entry.name() + " " + task.signature() + (preparation == null ? "" : preparation.signature()),
                preparation,
                task,
                Monitor.Settings.of(options),
                options.get(FREEZE_AFTER).map(Integer::longValue).orElse(Long.MAX_VALUE));
    }

    /** The plans that an estimate's point may be of. Its samples have its own size, an element's, or that of a column. */
    List<Plan> plansFor(Object point) {
        if (sized()) {
            return List.of(plan(Shape.UNKNOWN));
        }
        List<?> elements = Numbers.elements(point);
        Stream<Shape> ofElement =
                elements.stream().limit(1).filter(Objects::nonNull).map(first -> Shape.of(Numbers.of(first)));
        return Stream.concat(Stream.of(new Shape(elements.size(), 0), Shape.of(Numbers.of(point))), ofElement)
                .flatMap(this::planIfAny)
                .toList();
    }

    private Stream<Plan> planIfAny(Shape guess) {
        try {
            return Stream.of(plan(guess));
        } catch (BadOption | BadSample e) {
            return Stream.empty();
        }
    }

    /** Whether the options alone fix the size. */
    boolean sized() {
        return plans.containsKey(Shape.UNKNOWN);
    }

    boolean live() {
        return live;
    }

    boolean asks() {
        return entry.asks();
    }

    String taskName() {
        return entry.name();
    }

    @Nullable
    String manifoldName() {
        return options.get(Spaces.MANIFOLD).orElse(null);
    }
}
