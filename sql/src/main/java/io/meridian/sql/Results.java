package io.meridian.sql;

import static org.apache.flink.table.api.DataTypes.ARRAY;
import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.BOOLEAN;
import static org.apache.flink.table.api.DataTypes.DOUBLE;
import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.apache.flink.table.api.DataTypes.INT;
import static org.apache.flink.table.api.DataTypes.ROW;
import static org.apache.flink.table.api.DataTypes.STRING;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Score;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Estimates, scores, incidents and rejects as typed rows. Their fields have the names that they have in JSON. */
final class Results {
    private static final DataType VECTOR = ARRAY(DOUBLE());
    private static final DataType ANY_TIME = DataTypes.TIMESTAMP_LTZ(3);

    private static final DataType REJECT = ROW(FIELD("kind", STRING()), FIELD("reason", STRING()));
    private static final DataType SCORE = ROW(
            FIELD("n", BIGINT()),
            FIELD("distance", DOUBLE()),
            FIELD("threshold", DOUBLE()),
            FIELD("alarm", BOOLEAN()),
            FIELD("label", STRING()),
            FIELD("predicted_label", STRING()),
            FIELD("predicted_target", DOUBLE()),
            FIELD("probabilities", DataTypes.MAP(STRING(), DOUBLE())),
            FIELD("cluster", INT()),
            FIELD("coordinates", VECTOR),
            FIELD("t_squared", DOUBLE()),
            FIELD("t_squared_threshold", DOUBLE()),
            FIELD("severity", DOUBLE()),
            FIELD("mode", INT()),
            FIELD("channels", ARRAY(INT())));

    // Both kinds of timestamp have one internal form.
    private static final LogicalType ESTIMATE = estimateType(ANY_TIME).getLogicalType();
    private static final LogicalType EVENT = eventType(ANY_TIME).getLogicalType();

    private Results() {}

    /** The type of the times that come out, given the types that go in. */
    static DataType timeType(List<LogicalType> arguments) {
        boolean local = arguments.stream().anyMatch(type -> type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE));
        return local ? DataTypes.TIMESTAMP(3) : ANY_TIME;
    }

    static DataType estimateType(DataType time) {
        return ROW(
                        FIELD("status", STRING()),
                        FIELD("n", BIGINT()),
                        FIELD("rejected", BIGINT()),
                        FIELD("last_reject", REJECT),
                        FIELD("t", time),
                        FIELD("point", VECTOR),
                        FIELD("point_rows", ARRAY(VECTOR)),
                        FIELD("spread", DOUBLE()),
                        FIELD("standard_error", DOUBLE()),
                        FIELD("median_distance", DOUBLE()),
                        FIELD("weight", DOUBLE()),
                        FIELD("mean", VECTOR),
                        FIELD("variances", VECTOR),
                        FIELD("labels", ARRAY(STRING())),
                        FIELD("weights", VECTOR),
                        FIELD("accuracy", DOUBLE()),
                        FIELD("balanced_accuracy", DOUBLE()),
                        FIELD("chance", DOUBLE()),
                        FIELD("tested", BIGINT()),
                        FIELD("session_mean", VECTOR),
                        FIELD("session_n", BIGINT()),
                        FIELD("session_weight", DOUBLE()),
                        FIELD("session_spread", DOUBLE()),
                        FIELD("centre", VECTOR),
                        FIELD("scale", VECTOR),
                        FIELD("threshold", DOUBLE()),
                        FIELD("skipped", BIGINT()),
                        FIELD("warning", STRING()))
                .toInternal();
    }

    /** A time, and one of a score, an incident and a reject. */
    static DataType eventType(DataType time) {
        DataType incident = ROW(
                FIELD("id", BIGINT()),
                FIELD("state", STRING()),
                FIELD("kind", STRING()),
                FIELD("n", BIGINT()),
                FIELD("since_n", BIGINT()),
                FIELD("since", time),
                FIELD("channels", ARRAY(INT())));
        return ROW(FIELD("t", time), FIELD("score", SCORE), FIELD("incident", incident), FIELD("reject", REJECT))
                .toInternal();
    }

    static RowData estimate(Estimate estimate, @Nullable BadSample lastReject) {
        Map<String, @Nullable Object> fields = new HashMap<>(estimate);
        Object point = estimate.point();
        fields.put("point_rows", point instanceof double[] ? null : point);
        fields.put("last_reject", lastReject == null ? null : fieldsOf(lastReject));
        return row(fields, (RowType) ESTIMATE);
    }

    static RowData event(Score score) {
        Map<String, @Nullable Object> fields = score.asMap();
        Object predicted = fields.get("predicted");
        fields.put(predicted instanceof Number ? "predicted_target" : "predicted_label", predicted);
        return event(fields.get("t"), "score", fields);
    }

    static RowData event(Incident incident) {
        Map<String, @Nullable Object> fields = incident.asMap();
        return event(fields.get("t"), "incident", fields);
    }

    static RowData event(BadSample reject, @Nullable Long time) {
        return event(time, "reject", fieldsOf(reject));
    }

    private static RowData event(@Nullable Object time, String kind, Map<String, ?> fields) {
        return row(time == null ? Map.of(kind, fields) : Map.of("t", time, kind, fields), (RowType) EVENT);
    }

    private static Map<String, String> fieldsOf(BadSample reject) {
        return Map.of("kind", reject.kind(), "reason", reject.reason());
    }

    private static RowData row(Map<?, ?> fields, RowType type) {
        GenericRowData row = new GenericRowData(type.getFieldCount());
        for (int i = 0; i < row.getArity(); i++) {
            RowType.RowField field = type.getFields().get(i);
            row.setField(i, convert(fields.get(field.getName()), field.getType()));
        }
        return row;
    }

    private static @Nullable Object convert(@Nullable Object value, LogicalType type) {
        if (value == null) {
            return null;
        }
        return switch (type.getTypeRoot()) {
            case ROW -> row((Map<?, ?>) value, (RowType) type);
            case ARRAY -> array(value, ((ArrayType) type).getElementType());
            case MAP -> map((Map<?, ?>) value, (MapType) type);
            case VARCHAR -> StringData.fromString(value.toString());
            case INTEGER -> ((Number) value).intValue();
            case BIGINT -> ((Number) value).longValue();
            case DOUBLE -> ((Number) value).doubleValue();
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> TimestampData.fromEpochMillis(((Number) value).longValue());
            default -> value;
        };
    }

    private static GenericMapData map(Map<?, ?> entries, MapType type) {
        Map<@Nullable Object, @Nullable Object> converted = new HashMap<>();
        entries.forEach(
                (key, value) -> converted.put(convert(key, type.getKeyType()), convert(value, type.getValueType())));
        return new GenericMapData(converted);
    }

    /** An array of doubles is flat by rows, however deep the value is. */
    private static GenericArrayData array(Object value, LogicalType element) {
        if (element.is(LogicalTypeRoot.DOUBLE)) {
            return new GenericArrayData(
                    value instanceof double[] vector
                            ? vector
                            : Numbers.of(value).values());
        }
        return new GenericArrayData(Numbers.elements(value).stream()
                .map(item -> convert(item, element))
                .toArray());
    }
}
