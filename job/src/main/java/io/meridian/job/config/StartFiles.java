package io.meridian.job.config;

import io.meridian.connectors.codec.EstimateFile;
import io.meridian.connectors.record.Names;
import io.meridian.connectors.record.Text;
import io.meridian.geometry.BadSample;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the file of a definition's {@code start-from} in the client, and tries each estimate that a model may get. */
public final class StartFiles {
    /** The estimates travel in the job's graph, of which Flink's REST interface takes 100 MB. Each subtask holds them all. */
    public static final long MOST_BYTES_IN_JOB = 64L << 20;

    private final Definitions definitions;
    private final int index;
    private final ModelDefinition definition;
    private final StartFrom options;
    private final Learner learner;
    /** Names the task and the manifold. */
    private final Estimate empty;

    /** The last estimate of each model of this task and manifold. */
    private final Map<String, byte[]> latest = new LinkedHashMap<>();

    private final long mostBytes;
    private long bytes;
    private boolean hasOtherKinds;
    private int unarmed;

    private StartFiles(Definitions definitions, int index, StartFrom options, long bytes, long mostBytes) {
        this.definitions = definitions;
        this.index = index;
        this.options = options;
        this.bytes = bytes;
        this.mostBytes = mostBytes;
        definition = definitions.all().get(index);
        learner = definition.learner(Catalog.load());
        empty = learner.newModel().estimate();
    }

    /**
     * The starts of those definitions that have any, by their place in the list.
     *
     * @param mostBytes for all the packed estimates together
     * @param notices hears which models start from what
     * @throws BadConfig if a file cannot be read, is too large, or does not fit its definition
     */
    public static Map<Integer, Starts> read(List<ModelDefinition> models, long mostBytes, Consumer<String> notices) {
        Map<Integer, Starts> starts = new HashMap<>();
        long bytes = 0;
        for (int i = 0; i < models.size(); i++) {
            StartFrom options = StartFrom.of(models.get(i).options());
            if (options != null) {
                StartFiles file = new StartFiles(new Definitions(models), i, options, bytes, mostBytes);
                file.load();
                starts.put(i, file.choose(notices));
                bytes = file.bytes;
            }
        }
        return starts;
    }

    private void load() {
        try {
            EstimateFile.read(Path.of(options.file()), this::keep);
        } catch (EstimateFile.Unreadable e) {
            throw new BadConfig(definition.place() + ": start-from " + e.getMessage()
                    + ", or leave start-from out: a model that exists does not need it");
        } catch (IOException e) {
            throw error("cannot be read (" + e + "); check the path and its permissions");
        }
    }

    private void keep(String name, Map<String, @Nullable Object> fields) {
        if (EstimateFile.isBareNotice(fields) && latest.containsKey(name)) {
            return;
        }
        boolean sameKind = agrees(fields, Estimate.TASK) && agrees(fields, Estimate.MANIFOLD);
        hasOtherKinds |= !sameKind;
        byte[] outdated = latest.remove(name);
        bytes -= outdated == null ? 0 : outdated.length;
        if (sameKind) {
            byte[] packed = Values.toBytes(fields);
            latest.put(name, packed);
            bytes += packed.length;
        }
        if (bytes > mostBytes) {
            throw error("takes the estimates past their limit of " + (mostBytes >> 20) + " MB; keep fewer in it, and"
                    + " give a job the others with 'meridian tell set --from'");
        }
    }

    private boolean agrees(Map<String, @Nullable Object> fields, Key<String> key) {
        Object given = fields.get(key.name());
        String own = empty.find(key).orElse(null);
        // Until a product's sizes are known, its name is as the user spelt it.
        return given == null
                || own == null
                || own.replace(" ", "").equals(given.toString().replace(" ", ""));
    }

    private Starts choose(Consumer<String> notices) {
        String sharedName = Stream.of(definition.modelOf(Names.DEFAULT_MODEL), Names.DEFAULT_MODEL)
                .filter(latest::containsKey)
                .findFirst()
                .orElse(latest.size() == 1 ? latest.keySet().iterator().next() : null);
        Map<String, byte[]> own = new HashMap<>();
        byte[] shared = null;
        int unusable = 0;
        for (Map.Entry<String, byte[]> estimate : latest.entrySet()) {
            String name = estimate.getKey();
            boolean isOwn = definitions.indexOf(name) == index;
            boolean isShared = name.equals(sharedName);
            if ((isOwn || isShared) && isUsable(name, estimate.getValue())) {
                shared = isShared ? estimate.getValue() : shared;
                if (isOwn) {
                    own.put(name, estimate.getValue());
                }
            } else if (isOwn || isShared) {
                unusable++;
            }
        }
        if (own.isEmpty() && shared == null) {
            throw error(whyNone(unusable));
        }
        int devices = own.size() - (own.containsKey(Names.DEFAULT_MODEL) ? 1 : 0);
        notices.accept(summary(devices, shared == null ? null : sharedName, unusable));
        return new Starts(options, own, shared);
    }

    private boolean isUsable(String name, byte[] packed) {
        Estimate estimate = Estimate.of(Values.fromBytes(packed));
        if (estimate.point() == null) {
            return false;
        }
        try {
            Model model = learner.newModel();
            model.resume(estimate, options.mostWeight());
            unarmed += definition.isWatched() && !estimate.find(Estimate.ARMED).orElse(false) ? 1 : 0;
            return true;
        } catch (BadSample e) {
            // It may have stopped just because it is of an earlier definition.
            if (estimate.status() == Estimate.Status.STOPPED) {
                return false;
            }
            throw error("has an estimate of " + Text.quote(name) + " that does not fit: " + e.reason()
                    + ". Give the model the options that it was learnt with, or take it out of the file");
        }
    }

    private String whyNone(int unusable) {
        if (latest.isEmpty()) {
            return "has no estimate of the task " + empty.get(Estimate.TASK.name())
                    + empty.find(Estimate.MANIFOLD).map(name -> " on " + name).orElse("")
                    + "; give it one that was learnt with this model's options";
        }
        return unusable > 0
                ? "has only estimates of models that were warming up or had stopped; learn from more samples"
                : "has several estimates, and none of a model that fits "
                        + Text.quote(definition.modelOf(definition.match().pattern()))
                        + "; keep just the one to start from, or name it " + Names.DEFAULT_MODEL;
    }

    private String summary(int own, @Nullable String shared, int unusable) {
        return "start-from " + options.file() + ": "
                + (own == 0
                        ? "a new model"
                        : own + (own == 1 ? " model has its" : " models have their") + " own estimate; any other")
                + " starts from " + (shared == null ? "nothing" : "that of " + Text.quote(shared))
                + (unusable == 0 ? "" : ". Left out, as warming up or stopped: " + unusable)
                + (hasOtherKinds ? ". Estimates of other tasks or manifolds are left out" : "")
                + (unarmed == 0
                        ? ""
                        : ". Not armed, and so not watched from the first row: " + unarmed
                                + "; learn them with incidents, and from more samples");
    }

    private BadConfig error(String problem) {
        return new BadConfig(definition.place() + ": start-from " + options.file() + " " + problem);
    }
}
