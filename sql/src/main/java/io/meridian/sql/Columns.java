package io.meridian.sql;

import io.meridian.geometry.Sample;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The columns of a table that make a sample. */
final class Columns implements Serializable {
    private final RowType table;
    private final List<RowData.FieldGetter> numbers;
    private final PointReader reader;
    private final Map<Annotation, RowData.FieldGetter> annotations = new EnumMap<>(Annotation.class);

    /** The annotations must include the time. */
    Columns(RowType table, List<String> point, Map<Annotation, String> annotated) {
        this.table = table;
        numbers = point.stream().map(this::getter).toList();
        reader = new PointReader(point.stream().map(this::typeOf).toList());
        annotated.forEach((annotation, column) -> {
            annotation.require(typeOf(column));
            annotations.put(annotation, getter(column));
        });
    }

    LogicalType typeOf(String column) {
        if (table.getFieldIndex(column) < 0) {
            throw new ValidationException("there is no column " + column + "; the table has " + table.getFieldNames());
        }
        return table.getTypeAt(table.getFieldIndex(column));
    }

    private RowData.FieldGetter getter(String column) {
        return RowData.createFieldGetter(typeOf(column), table.getFieldIndex(column));
    }

    @Nullable
    Long time(RowData row) {
        Object time = Objects.requireNonNull(annotations.get(Annotation.TIME)).getFieldOrNull(row);
        return time == null ? null : ((TimestampData) time).getMillisecond();
    }

    void read(RowData row, Sample sample) {
        @Nullable Object[] values = new Object[numbers.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = numbers.get(i).getFieldOrNull(row);
        }
        reader.readAll(values, sample);
        annotations.forEach((annotation, getter) -> annotation.set(sample, getter.getFieldOrNull(row)));
    }
}
