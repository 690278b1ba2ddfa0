package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.linalg.Vectors;
import java.util.Arrays;
import java.util.List;

/** A view of the numbers of one point, as the user wrote them: flat, or nested and then flattened by rows. */
@PublicApi
public class Numbers {
    /** The largest magnitude of a sample. Sums of squares of such numbers cannot overflow. */
    public static final double LIMIT = 1e100;

    public static final int[] FLAT = {};

    private double[] values = {};
    private int offset;
    private int length;
    private int[] nesting = FLAT;

    /**
     * Points the view at other numbers, without copying them.
     *
     * @param nesting the count of numbers in each element of the outermost list; empty if the list is flat
     */
    public void set(double[] values, int offset, int length, int[] nesting) {
        this.values = values;
        this.offset = offset;
        this.length = length;
        this.nesting = nesting;
    }

    /** Points the view at a copy of a point as estimates hold it: a {@code double[]}, or an array or list of points. */
    public final void set(Object point) {
        double[] flat = new double[count(point)];
        flatten(point, flat, 0);
        List<?> parts = elements(point);
        boolean isFlat = parts.stream().allMatch(Number.class::isInstance);
        set(
                flat,
                0,
                flat.length,
                isFlat ? FLAT : parts.stream().mapToInt(Numbers::count).toArray());
    }

    /** Moves the view on to the point that follows it in the same array. */
    public final void next() {
        offset += length;
    }

    public static Numbers of(Object point) {
        Numbers numbers = new Numbers();
        numbers.set(point);
        return numbers;
    }

    private static int count(Object point) {
        if (point instanceof Number) {
            return 1;
        }
        if (point instanceof double[] vector) {
            return vector.length;
        }
        int count = 0;
        for (Object part : elements(point)) {
            count += count(part);
        }
        return count;
    }

    /** Returns where the numbers end. */
    private static int flatten(Object point, double[] out, int from) {
        if (point instanceof Number number) {
            out[from] = number.doubleValue();
            return from + 1;
        }
        if (point instanceof double[] vector) {
            System.arraycopy(vector, 0, out, from, vector.length);
            return from + vector.length;
        }
        int end = from;
        for (Object part : elements(point)) {
            end = flatten(part, out, end);
        }
        return end;
    }

    /** The elements of an array of arrays or of a list; none, for anything else. */
    public static List<?> elements(Object point) {
        return point instanceof Object[] rows ? Arrays.asList(rows) : point instanceof List<?> list ? list : List.of();
    }

    public final double[] values() {
        return values;
    }

    public final int offset() {
        return offset;
    }

    public final int length() {
        return length;
    }

    public final int[] nesting() {
        return nesting;
    }

    public final double get(int i) {
        return values[offset + i];
    }

    /** Checks that these are a vector's numbers, and copies them. Returns the sum of their squares. */
    public final double readVector(double[] out) {
        requireVector(out.length);
        return read(out);
    }

    /** Checks that these are a matrix's numbers, and copies them by rows. Returns the sum of their squares. */
    public final double readMatrix(int rows, int columns, double[] out) {
        requireMatrix(rows, columns);
        return read(out);
    }

    private double read(double[] out) {
        Vectors.copy(values, offset, length, out);
        return squaredNorm();
    }

    /** A single row or column will do. */
    public final void requireVector(int size) {
        if (length != size || (nesting.length > 1 && nesting.length != size)) {
            throw wrongSize("a flat list of " + size + (size == 1 ? " number" : " numbers"));
        }
    }

    public final void requireMatrix(int rows, int columns) {
        if (length != rows * columns || (nesting.length > 0 && columns() != columns)) {
            throw wrongSize("a " + rows + "x" + columns + " matrix, nested or flat by rows");
        }
    }

    /** The common length of the nested rows, or 0 if there is none. */
    public final int columns() {
        for (int row : nesting) {
            if (row != nesting[0]) {
                return 0;
            }
        }
        return nesting.length == 0 ? 0 : nesting[0];
    }

    /** The sum of the squares. One pass also finds NaN, infinity and numbers beyond {@link #LIMIT}. */
    public final double squaredNorm() {
        double sum = Vectors.dot(values, offset, values, offset, length);
        if (!(sum <= LIMIT * LIMIT)) {
            requireWithin(LIMIT);
        }
        return sum;
    }

    /** The number of NaNs, for a task that takes gaps. The others must be within {@link #LIMIT}, and not none. */
    public final int countGaps() {
        if (Vectors.dot(values, offset, values, offset, length) <= LIMIT * LIMIT) {
            return 0;
        }
        int gaps = 0;
        for (int i = 0; i < length; i++) {
            if (Double.isNaN(get(i))) {
                gaps++;
            } else {
                requireWithin(i, LIMIT);
            }
        }
        if (gaps == length) {
            throw new BadSample("missing", "every number is missing; leave such rows out");
        }
        return gaps;
    }

    public final void requireWithin(double limit) {
        for (int i = 0; i < length; i++) {
            if (Double.isNaN(get(i))) {
                throw new BadSample(
                        "missing", "number " + (i + 1) + " is missing or NaN; fill it in, or leave the sample out");
            }
            requireWithin(i, limit);
        }
    }

    private void requireWithin(int i, double limit) {
        if (Math.abs(get(i)) > limit) {
            throw BadSample.of(
                    "too-large",
                    "number %d is %s, beyond the limit of %s; send it in larger units",
                    i + 1,
                    get(i),
                    limit);
        }
    }

    public final BadSample wrongSize(String expected) {
        String found = nesting.length == 0
                ? length + (length == 1 ? " number" : " numbers")
                : columns() > 0
                        ? "a " + nesting.length + "x" + columns() + " matrix"
                        : length + " numbers in uneven rows";
        return new BadSample(
                "wrong-size", "got " + found + "; send " + expected + ", or change dim, as or columns to fit");
    }
}
