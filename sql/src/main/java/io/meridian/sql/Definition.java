package io.meridian.sql;

import io.meridian.geometry.Catalog;
import io.meridian.geometry.IncompatibleState;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.geometry.monitor.Incidents;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.prepare.Ticks;
import io.meridian.geometry.task.Setup;
import io.meridian.job.config.Glob;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.config.StartFiles;
import io.meridian.job.config.StartFrom;
import io.meridian.job.config.Starts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A learner whose options can be honoured in a query. */
final class Definition {
    private final Learner learner;

    private Definition(Learner learner) {
        this.learner = learner;
    }

    /** Throws {@link BadOption} for options that are wrong, leave the size open, or need more than a query can give. */
    Definition(Map<String, String> texts) {
        this(catalog().learner(StartFrom.rest(texts)));
        learner.requireSize();
        Options options = new Options(texts);
        options.refuse(Incidents.SILENT_AFTER, "needs the clock of the job or the DataStream operator");
        options.refuse(Ticks.EVERY, "joins single readings, and a query has whole rows");
        if (learner.isParallel()) {
            throw new BadOption("parallel", "parallel is for Flink's planner to decide in a query; leave it out");
        }
        if (learner.newModel().queryId() != Sample.NO_QUERY) {
            throw new BadOption("task", "this task learns from answers to its own queries; run it in the job");
        }
    }

    /**
     * The same for models that may be merged. Under {@code parallel} they keep the shape of their samples, on which a merged
     * median or curved mean depends, and count {@code init} once.
     */
    static Definition inParts(Map<String, String> texts) {
        Map<String, String> parallel = new LinkedHashMap<>(texts);
        parallel.put(Setup.PARALLEL.name(), "true");
        return new Definition(catalog().learner(parallel));
    }

    /** The planner's thread need not see the jars of ADD JAR, and the catalog loads its entries from those. */
    static Catalog catalog() {
        try (var ignored = TemporaryClassLoaderContext.of(Definition.class.getClassLoader())) {
            return Catalog.load();
        }
    }

    /** The starts of a query's definition, read while it is planned. Null without {@code start-from}. */
    static @Nullable Starts readStarts(Map<String, String> texts) {
        List<ModelDefinition> one = List.of(new ModelDefinition(new Glob("*"), texts, null, "options"));
        try (var ignored = TemporaryClassLoaderContext.of(Definition.class.getClassLoader())) {
            return StartFiles.read(one, StartFiles.MOST_BYTES_IN_JOB, LoggerFactory.getLogger(Definition.class)::info)
                    .get(0);
        }
    }

    Learner learner() {
        return learner;
    }

    Model restore(byte[] saved) {
        try {
            return learner.restore(saved);
        } catch (IncompatibleState e) {
            throw new IncompatibleState("a stored model cannot go on: " + e.getMessage()
                    + "; give the query its earlier options, or start it without the savepoint");
        }
    }
}
