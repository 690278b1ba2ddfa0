package io.meridian.job.datastream;

import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Origin;
import io.meridian.job.config.Definitions;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Decoded;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Turns an element into samples, a command or a reject, once for each model that its key feeds. */
final class ElementReader<T> implements FlatMapFunction<T, Decoded> {
    private static final long serialVersionUID = 1;

    /** Only the user's source knows where an element is from. */
    private static final Origin NOWHERE = Origin.file("", 0);

    private final Fields<T> fields;
    private final List<ModelDefinition> definitions;
    private final boolean renames;

    ElementReader(Fields<T> fields, List<ModelDefinition> definitions) {
        this.fields = fields;
        this.definitions = definitions;
        renames = new Definitions(definitions).hasNames();
    }

    @Override
    public void flatMap(T element, Collector<Decoded> out) {
        String key;
        List<String> models;
        try {
            key = fields.names.of(element);
            models = renames ? modelsOf(key, element) : List.of();
        } catch (Exception e) {
            out.collect(new Decoded.Rejected(blame(e).toReject(null, excerpt(element), NOWHERE)));
            return;
        }
        if (!renames) {
            emit(read(key, element), out);
        }
        for (int i = 0; i < models.size(); i++) {
            emit(read(models.get(i), element), out);
        }
    }

    /** Only a command may give a model's full name. A key that looks like one must not feed another key's model. */
    private List<String> modelsOf(String key, T element) throws Exception {
        Definitions search = new Definitions(definitions);
        return Fields.read(fields.command, element) == null ? search.modelsOfKey(key) : search.modelsOfName(key);
    }

    private static void emit(@Nullable Decoded record, Collector<Decoded> out) {
        if (record != null) {
            out.collect(record);
        }
    }

    /** Null for an element that is to be skipped. */
    private @Nullable Decoded read(String model, T element) {
        try {
            ModelCommand command = Fields.read(fields.command, element);
            if (command != null) {
                return new Decoded.Commanded(command.to(model, NOWHERE));
            }
            Samples samples = Fields.read(fields.samples, element);
            if (samples == null) {
                return null;
            }
            int count = samples.count();
            return new Decoded.Samples(new Batch(
                    model, count, samples.nesting(), samples.values(), fields.annotations(element, count), NOWHERE));
        } catch (Exception e) {
            return new Decoded.Rejected(blame(e).toReject(model, excerpt(element), NOWHERE));
        }
    }

    private static BadRecord blame(Exception failure) {
        if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        if (failure instanceof BadRecord bad) {
            return bad;
        }
        StackTraceElement[] trace = failure.getStackTrace();
        return new BadRecord(
                "extractor-failed",
                "reading the element threw " + failure + (trace.length == 0 ? "" : " at " + trace[0])
                        + "; mend the extractor or the key selector, or filter such elements out");
    }

    private static String excerpt(Object element) {
        try {
            return Objects.requireNonNullElse(String.valueOf(element), "");
        } catch (RuntimeException e) {
            // What made the extractor fail may well do the same to toString.
            return element.getClass().getName();
        }
    }
}
