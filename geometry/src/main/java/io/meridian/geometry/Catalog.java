package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.compare.Fleet;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.method.Method;
import io.meridian.geometry.model.Definition;
import io.meridian.geometry.model.ModelHeader;
import io.meridian.geometry.model.SpaceDistance;
import io.meridian.geometry.monitor.Incidents;
import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.option.Spelling;
import io.meridian.geometry.space.ManifoldEntry;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.TaskEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every task, manifold and method, plug-ins included. {@link #load} it once, and ask it for a {@link #learner}. It does not
 * change, and threads may share it. Help, validation, tests and benchmarks all enumerate it.
 */
@PublicApi
public final class Catalog {
    private static final Option<String> TASK = Definition.TASK;

    private static final List<Option<?>> ANY_TASK = Stream.concat(
                    Stream.of(
                            TASK,
                            Setup.PARALLEL,
                            Setup.START_FROM,
                            Setup.FREEZE_AFTER,
                            Incidents.OPTION,
                            Setup.INCIDENT_RATE,
                            Incidents.SILENT_AFTER),
                    Monitor.OPTIONS.stream())
            .toList();

    private final List<TaskEntry> tasks = new ArrayList<>();
    private final List<ManifoldEntry> manifolds = new ArrayList<>();

    private Catalog() {}

    /**
     * The built-in entries, those of the plug-ins that the thread's context class loader can see, and those given.
     *
     * @throws BadOption if two have the same name
     */
    public static Catalog load(Plugin... more) {
        Catalog catalog = new Catalog();
        Stream<Plugin> found = ServiceLoader.load(Plugin.class).stream().map(ServiceLoader.Provider::get);
        for (Plugin plugin : Stream.concat(found, Stream.of(more)).toList()) {
            plugin.tasks().forEach(task -> add(Definition.withSharedOptions(task), catalog.tasks));
            plugin.manifolds().forEach(manifold -> add(manifold, catalog.manifolds));
        }
        return catalog;
    }

    private static <E extends Entry> void add(E entry, List<E> entries) {
        if (entries.stream().anyMatch(other -> other.name().equals(entry.name()))) {
            throw new BadOption(entry.name(), "two plug-ins define " + entry.name() + "; remove or rename one");
        }
        entries.add(entry);
    }

    /** Whether learners use SIMD. That takes {@code --add-modules jdk.incubator.vector}, the C2 compiler and hardware FMA. */
    public static boolean vectorized() {
        return Matrices.vectorized();
    }

    /** What the option {@code task} can name. */
    public List<TaskEntry> tasks() {
        return List.copyOf(tasks);
    }

    /** What the option {@code manifold} can name, alone or in a product. */
    public List<ManifoldEntry> manifolds() {
        return List.copyOf(manifolds);
    }

    /** What the option {@code method} can name. */
    public List<Entry> methods() {
        return Stream.of(Method.values()).map(Method::entry).toList();
    }

    /** Every model option, once. */
    public List<Option<?>> options() {
        Map<String, Option<?>> byName = new LinkedHashMap<>(Map.of(TASK.name(), TASK));
        Stream.concat(tasks.stream(), manifolds.stream())
                .flatMap(entry -> entry.options().stream())
                .forEach(option -> byName.putIfAbsent(option.name(), option));
        ANY_TASK.forEach(option -> byName.putIfAbsent(option.name(), option));
        return List.copyOf(byName.values());
    }

    /**
     * A new learner, as these options define it.
     *
     * @param texts the values by name, as in a configuration: {@code Map.of("task", "pca", "rank", "3")}. Only {@code task}
     *     is always needed; {@link #options} lists them all
     * @throws BadOption if one is unknown, malformed or senseless
     */
    public Learner learner(Map<String, String> texts) {
        Options options = knownOptions(texts);
        TaskEntry task = TASK.parse(options.require(TASK, "a model"), name -> Option.pick(name, tasks, Entry::name));
        if (options.has(Setup.START_FROM)) {
            throw new BadOption(
                    Setup.START_FROM,
                    "start-from names a file, and the library reads none; leave it out, and pass the parsed estimate"
                            + " to Model.resume or Model.inherit");
        }
        if (options.get(Setup.FREEZE_AFTER).orElse(1) == 0) {
            throw new BadOption(
                    Setup.FREEZE_AFTER,
                    "freeze-after cannot be '0' without start-from, as nothing would be learnt; give it 1 or more");
        }
        Spaces spaces = new Spaces(manifolds);
        List<Option<?>> allowed = new ArrayList<>(ANY_TASK);
        allowed.addAll(task.options());
        String who = "the task " + task.name();
        if (allowed.contains(Spaces.MANIFOLD) && options.has(Spaces.MANIFOLD)) {
            allowed.addAll(spaces.optionsOf(options));
            who += " on " + options.require(Spaces.MANIFOLD, who);
        } else if (allowed.contains(Spaces.MANIFOLD)) {
            manifolds.forEach(manifold -> allowed.addAll(manifold.options()));
        }
        options.allowOnly(allowed, who);
        return new Definition(task, options, spaces);
    }

    /**
     * The distance between points of a manifold.
     *
     * @param texts {@code manifold} and that manifold's own options: {@code Map.of("manifold", "so3", "as", "xyzw")}
     * @throws BadOption if one is unknown, malformed or senseless
     */
    public Distance distance(Map<String, String> texts) {
        return new SpaceDistance(new Spaces(manifolds), knownOptions(texts));
    }

    /**
     * An empty collection of models to compare.
     *
     * @param metric that of the {@code spd} estimates of release 0.1.0, which do not name theirs; null for the default
     * @throws BadOption if there is no such metric
     */
    public Peers peers(@Nullable String metric) {
        return new Fleet(new Spaces(manifolds), metric);
    }

    private Options knownOptions(Map<String, String> texts) {
        Options options = new Options(texts);
        List<String> known = options().stream().map(Option::name).toList();
        for (String name : options.texts().keySet()) {
            if (!known.contains(name)) {
                throw new BadOption(
                        name, "there is no option " + name + "; did you mean " + Spelling.nearest(name, known) + "?");
            }
        }
        return options;
    }

    /**
     * What the bytes of {@link Model#save} say of their model, whatever its definition has become.
     *
     * @throws IncompatibleState if they are damaged, or of a later release
     */
    public static SavedModel inspect(byte[] saved) {
        return ModelHeader.inspect(saved);
    }

    /** Options for each manifold, metric and layout, and for some products, for tests and benchmarks to go through. */
    public List<Map<String, String>> examples() {
        return Stream.concat(
                        manifolds.stream().flatMap(entry -> entry.examples().stream()),
                        Spaces.PRODUCT_EXAMPLES.stream().map(product -> Map.of(Spaces.MANIFOLD.name(), product)))
                .toList();
    }

    /** The manifold and layout that these options name, sizes included. */
    public Space space(Map<String, String> texts) {
        return new Spaces(manifolds).create(new Options(texts), Shape.UNKNOWN);
    }
}
