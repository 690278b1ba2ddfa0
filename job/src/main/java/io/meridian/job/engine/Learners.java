package io.meridian.job.engine;

import io.meridian.connectors.record.Names;
import io.meridian.connectors.record.Text;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.geometry.task.TaskEntry;
import io.meridian.job.config.Definitions;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.config.Starts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the learner of a model by its name. For one thread. */
public final class Learners {
    static final String UNKNOWN = "unknown-model";

    /** Each has its own scratch space, and a stopped model seldom needs one. */
    private static final int MOST_SAVED_OPTIONS = 16;

    private final Catalog catalog = Catalog.load();
    private final Map<Map<String, String>, Learner> bySavedOptions = new HashMap<>();
    private final Definitions definitions;
    private final List<Learner> learners;
    private final Map<Integer, Starts> starts;
    private boolean live;

    /** For models that all begin empty, as the parts of a parallel one do: the whole counts its start once. */
    public Learners(List<ModelDefinition> definitions) {
        this(definitions, Map.of());
    }

    /** The starts go by the place of their definition in the list. */
    public Learners(List<ModelDefinition> definitions, Map<Integer, Starts> starts) {
        this.starts = starts;
        this.definitions = new Definitions(definitions);
        learners = definitions.stream()
                .map(definition -> definition.learner(catalog))
                .toList();
    }

    /** For a live stream rather than a file: the options alone must fix the size of a sample. */
    public Learners live() {
        learners.forEach(Learner::requireSize);
        live = true;
        return this;
    }

    boolean isLive() {
        return live;
    }

    /** The learner of the model's definition, if it has one. */
    @Nullable
    Learner find(String model) {
        int index = definitions.indexOf(model);
        return index < 0 ? null : learners.get(index);
    }

    /** A new model of the name's learner, at its start if it has one. */
    Model newModel(String name, Learner learner, long firstQueryId) {
        Model model = learner.newModel(firstQueryId);
        Starts given = startsOf(name);
        if (given != null) {
            given.start(name, model);
        }
        return model;
    }

    /** Makes the model that of a new device. */
    void reset(String name, Model model) {
        model.reset();
        Starts given = startsOf(name);
        if (given != null) {
            given.startAsNewDevice(model);
        }
    }

    private @Nullable Starts startsOf(String model) {
        return starts.isEmpty() ? null : starts.get(definitions.indexOf(model));
    }

    /** Whether the model is learnt in {@link Parts}. */
    public boolean isParallel(String model) {
        Learner learner = find(model);
        return learner != null && learner.isParallel();
    }

    /** Whether the model's rows may come from anywhere: it orders them by their times, or needs no order. */
    boolean takesAnyPartition(String model) {
        ModelDefinition definition = definitions.find(model);
        return definition != null && (definition.ordersByTime() || definition.isParallel());
    }

    /** A learner for the options that a model was saved under, if they are known. Throws if they are no longer valid. */
    @Nullable
    Learner forSavedOptions(Map<String, String> options) {
        if (bySavedOptions.size() >= MOST_SAVED_OPTIONS && !bySavedOptions.containsKey(options)) {
            bySavedOptions.clear();
        }
        return options.isEmpty() ? null : bySavedOptions.computeIfAbsent(options, catalog::learner);
    }

    /** What the definition alone says of a model. None of the model's code runs. */
    Estimate emptyEstimate(String model) {
        int index = definitions.indexOf(model);
        Map<String, String> options =
                index < 0 ? Map.of() : definitions.all().get(index).options();
        return Estimate.builder()
                .put(Estimate.TASK, options.get(Estimate.TASK.name()))
                .put(Estimate.MANIFOLD, options.get(Estimate.MANIFOLD.name()))
                .build();
    }

    /** False only if the estimate's task is known to ask no queries. */
    boolean mayIssueQueries(Estimate estimate) {
        String task = estimate.find(Estimate.TASK).orElse("");
        return catalog.tasks().stream()
                .noneMatch(entry -> entry.name().equals(task) && entry.input() != TaskEntry.Input.ANSWERS);
    }

    /** The reason for a reject of the kind {@link #UNKNOWN}. */
    String whyUnknown(String model) {
        String remedy = model.equals(Names.DEFAULT_MODEL)
                ? "with the option key, the field model or send --model, give the samples a name"
                : "use a name";
        return "no definition matches the name %s; %s that fits one of %s, or add a definition"
                .formatted(Text.quote(model), remedy, definitions.patterns(model));
    }
}
