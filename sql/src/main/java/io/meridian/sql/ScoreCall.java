package io.meridian.sql;

import static org.apache.flink.table.types.inference.StaticArgumentTrait.SET_SEMANTIC_TABLE;

import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.prepare.ReorderBuffer;
import io.meridian.job.config.Starts;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.StaticArgument;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.ColumnList;
import org.jspecify.annotations.Nullable;

/** The arguments of one call of {@link ScoreFunction}. */
final class ScoreCall implements Serializable {
    static final List<StaticArgument> ARGUMENTS = List.of(
            StaticArgument.table("input", RowData.class, false, EnumSet.of(SET_SEMANTIC_TABLE)),
            StaticArgument.scalar("options", DataTypes.STRING().toInternal(), false),
            StaticArgument.scalar("sample", DataTypes.DESCRIPTOR(), false),
            StaticArgument.scalar("event_time", DataTypes.DESCRIPTOR(), false),
            StaticArgument.scalar("weight", DataTypes.DESCRIPTOR(), true),
            StaticArgument.scalar("label", DataTypes.DESCRIPTOR(), true),
            StaticArgument.scalar("target", DataTypes.DESCRIPTOR(), true));

    private static final int OPTIONS = 1;
    private static final int SAMPLE = 2;
    private static final int FIRST_ANNOTATION = 3;
    private static final List<Annotation> ANNOTATIONS =
            List.of(Annotation.TIME, Annotation.WEIGHT, Annotation.LABEL, Annotation.TARGET);

    /** Flink adds its own arguments after the declared ones, and this one first. */
    private static final int ON_TIME = ARGUMENTS.size();

    /** The model sorts its rows only under lateness. The watermark has done the waiting. */
    private static final String LEAST_LATENESS = "1ms";

    private final Map<String, String> options;
    private final List<String> point;
    private final Columns columns;
    private final LogicalType time;
    private final long lateness;

    ScoreCall(CallContext call) {
        options = Calls.options(call, OPTIONS);
        options.putIfAbsent(Monitor.SCORES.name(), "true");
        options.putIfAbsent(ReorderBuffer.LATENESS.name(), LEAST_LATENESS);
        lateness = (long) Math.ceil(
                ReorderBuffer.LATENESS.parse(options.getOrDefault(ReorderBuffer.LATENESS.name(), LEAST_LATENESS)));
        if (!names(call, ON_TIME).isEmpty()) {
            throw new ValidationException(
                    "on_time makes Flink drop late rows without a trace; leave it out, and name the time in event_time");
        }
        Map<Annotation, String> annotated = new EnumMap<>(Annotation.class);
        for (int i = 0; i < ANNOTATIONS.size(); i++) {
            StaticArgument argument = ARGUMENTS.get(FIRST_ANNOTATION + i);
            List<String> names = names(call, FIRST_ANNOTATION + i);
            if (names.size() == 1) {
                annotated.put(ANNOTATIONS.get(i), names.get(0));
            } else if (!names.isEmpty() || !argument.isOptional()) {
                throw new ValidationException(argument.getName() + " must name one column, as in DESCRIPTOR(c)");
            }
        }
        point = names(call, SAMPLE);
        if (point.isEmpty()) {
            throw new ValidationException("sample must name an array or some numbers, as in DESCRIPTOR(x, y, z)");
        }
        columns = new Columns((RowType) Calls.type(call, 0), point, annotated);
        time = columns.typeOf(names(call, FIRST_ANNOTATION).get(0));
    }

    private static List<String> names(CallContext call, int position) {
        return position < call.getArgumentDataTypes().size()
                ? call.getArgumentValue(position, ColumnList.class)
                        .map(ColumnList::getNames)
                        .orElse(List.of())
                : List.of();
    }

    /** Throws if the options are wrong, or if the function would wait for ever. */
    void check() {
        Definition definition = definition();
        readStarts();
        if (point.size() > 1) {
            definition.learner().checkNames(point);
        }
        if (!LogicalTypeChecks.isRowtimeAttribute(time)) {
            throw new ValidationException("event_time must name a column that has a watermark; declare one, as in"
                    + " WATERMARK FOR ts AS ts - INTERVAL '5' SECOND, and run the query in streaming mode");
        }
    }

    Definition definition() {
        return new Definition(options);
    }

    @Nullable
    Starts readStarts() {
        return Definition.readStarts(options);
    }

    Columns columns() {
        return columns;
    }

    /** In milliseconds: how long after the watermark has passed a row the model learns it. */
    long lateness() {
        return lateness;
    }

    DataType resultType() {
        return Results.eventType(Results.timeType(List.of(time)));
    }
}
