package io.meridian.geometry.task.centre;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.manifold.Euclidean;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.manifold.SymmetricMatrices;
import io.meridian.geometry.method.Method;
import io.meridian.geometry.method.Rrm;
import io.meridian.geometry.method.Scheme;
import io.meridian.geometry.method.Schemes;
import io.meridian.geometry.method.Step;
import io.meridian.geometry.method.Update;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.task.Forgetting;
import io.meridian.geometry.task.Residuals;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options and scratch space that the centres of one definition share. */
abstract class CentreTask implements Task {
    /** The options of every task that is made of centres. */
    private static final List<Option<?>> OPTIONS = List.of(
            Spaces.MANIFOLD,
            Schemes.METHOD,
            Schemes.UPDATE,
            Schemes.PLAY,
            Step.OPTION,
            Setup.HALF_LIFE,
            Setup.RECENTER,
            Setup.FEATURES);

    final Space space;
    final Geodesic manifold;
    /** The method and update that the options name. */
    final Scheme scheme;
    /** Plain exponential steps, for averaging. */
    final Rrm gradient;

    /** Whether the method is {@code gradient}, the only one whose steps can be added up. */
    final boolean batches;

    /** Whether its models are parts, which are to be merged. */
    final boolean parallel;

    final Forgetting forgetting;
    final double @Nullable [] init;
    final double initWeight;

    /** Only under {@code features}. */
    final @Nullable Features features;

    /** For one tangent. */
    final double[] scratch;

    private final Optional<Step> step;
    private final PointSample sample;

    CentreTask(Setup setup, String name, Function<Geodesic, PointSample> field) {
        step = setup.step();
        forgetting = setup.forgetting();
        parallel = setup.options().get(Setup.PARALLEL).orElse(false);
        initWeight = setup.initWeight();
        space = setup.space();
        manifold = space.geodesic(name);
        scheme = Schemes.of(setup.options(), manifold, space.players(), false);
        gradient = new Rrm(manifold, Method.GRADIENT, Update.EXP);
        batches = Stream.of(Method.values()).noneMatch(method -> method != Method.GRADIENT && scheme.uses(method));
        init = setup.init(space);
        scratch = new double[manifold.size()];
        sample = field.apply(manifold);
        features = Features.of(setup, name, space);
    }

    static TaskEntry entry(String name, String summary, Function<Setup, Task> factory, Option<?>... own) {
        List<Option<?>> options =
                Stream.concat(OPTIONS.stream(), Stream.of(own)).toList();
        return new TaskEntry(name, summary, options, factory, TaskEntry.Input.POINTS);
    }

    /** The centre under {@code step: auto}. */
    abstract Centre newAutomaticCentre();

    @Override
    public final Centre newEstimator() {
        return step.<Centre>map(explicit -> new PlainCentre(this, explicit)).orElseGet(this::newAutomaticCentre);
    }

    /** The sample's location, which is still to be measured from a centre. */
    final PointSample locate(Numbers numbers) {
        space.layout().read(numbers, sample.location);
        return sample;
    }

    @Override
    public final String averagedAmong(@Nullable String label) {
        return "";
    }

    @Override
    public final @Nullable String mergeObstacle() {
        return null;
    }

    @Override
    public final Residuals residuals() {
        return logs(false);
    }

    /** A metric has one unit, but the factors of a product need not share it, nor the channels of a row. */
    final Residuals logs(boolean shrinks) {
        List<Integer> groups = manifold.factors().stream()
                .flatMap(factor ->
                        (hasChannels(factor) ? Residuals.separate(factor.size()) : List.of(factor.size())).stream())
                .toList();
        return new Residuals(groups, hasChannels(manifold) ? manifold.size() : 0, true, shrinks);
    }

    private static boolean hasChannels(Geodesic manifold) {
        return manifold instanceof Euclidean && !(manifold instanceof SymmetricMatrices);
    }

    @Override
    public final Space space() {
        return space;
    }

    /** Format 1 stored the state of {@code auto} under either rule, and so its signatures all read as automatic. */
    @Override
    public final String signature() {
        return space.signature() + (step.isPresent() ? " with an explicit step" : "");
    }
}
