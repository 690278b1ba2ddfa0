package io.meridian.sql;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Reads a point from SQL values: numbers of any type, or arrays of them to any depth. A NULL number is a gap. */
final class PointReader implements Serializable {
    private final List<Part> parts;
    private double[] values = {};
    private int length;

    /** For a point that is made of values of these types, one after another. */
    PointReader(List<LogicalType> types) {
        parts = types.stream().map(Part::of).toList();
    }

    /** Points the view at the numbers of a point's one value. They last until the next call. */
    void read(@Nullable Object value, Numbers point) {
        length = 0;
        Part part = parts.get(0);
        Part row = part.element;
        int[] nesting = Numbers.FLAT;
        if (value instanceof ArrayData rows && row != null && row.element != null) {
            nesting = new int[rows.size()];
            for (int i = 0; i < nesting.length; i++) {
                nesting[i] = append(row, row.getter.getElementOrNull(rows, i));
            }
        } else {
            append(part, value);
        }
        point.set(values, 0, length, nesting);
    }

    /** The same for any number of values. Several make a flat list. */
    void readAll(@Nullable Object[] columns, Numbers point) {
        if (parts.size() == 1) {
            read(columns[0], point);
            return;
        }
        length = 0;
        for (int i = 0; i < columns.length; i++) {
            append(parts.get(i), columns[i]);
        }
        point.set(values, 0, length, Numbers.FLAT);
    }

    /** Returns the count of the value's numbers. */
    private int append(Part part, @Nullable Object value) {
        int start = length;
        Part element = part.element;
        if (element == null) {
            reserve(1);
            values[length++] = number(value);
        } else if (!(value instanceof ArrayData array)) {
            throw new BadSample("missing", "an array is NULL; leave such rows out");
        } else if (element.type == LogicalTypeRoot.DOUBLE || element.type == LogicalTypeRoot.FLOAT) {
            appendUnboxed(array, element.type == LogicalTypeRoot.DOUBLE);
        } else {
            for (int i = 0; i < array.size(); i++) {
                append(element, element.getter.getElementOrNull(array, i));
            }
        }
        return length - start;
    }

    private void appendUnboxed(ArrayData array, boolean doubles) {
        int size = array.size();
        reserve(size);
        for (int i = 0; i < size; i++) {
            values[length++] = array.isNullAt(i) ? Double.NaN : doubles ? array.getDouble(i) : array.getFloat(i);
        }
    }

    private void reserve(int more) {
        if (length + more > values.length) {
            values = Arrays.copyOf(values, Math.max(length + more, 2 * length));
        }
    }

    /** The value of a numeric type, or NaN for NULL. */
    static double number(@Nullable Object value) {
        if (value instanceof DecimalData decimal) {
            return decimal.toBigDecimal().doubleValue();
        }
        return value == null ? Double.NaN : ((Number) value).doubleValue();
    }

    /**
     * A number, or an array of parts.
     *
     * @param getter takes it out of an array
     */
    private record Part(
            LogicalTypeRoot type,
            ArrayData.ElementGetter getter,
            @Nullable Part element) implements Serializable {
        static Part of(LogicalType type) {
            if (!(type instanceof ArrayType || type.is(LogicalTypeFamily.NUMERIC))) {
                throw new ValidationException("a point is made of numbers or arrays of numbers, not of "
                        + type.asSummaryString() + "; cast it, or write ARRAY[x, y, z]");
            }
            Part element = type instanceof ArrayType array ? of(array.getElementType()) : null;
            return new Part(type.getTypeRoot(), ArrayData.createElementGetter(type.copy(true)), element);
        }
    }
}
