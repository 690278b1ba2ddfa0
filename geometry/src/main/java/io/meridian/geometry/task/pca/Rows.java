package io.meridian.geometry.task.pca;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.GradedSvd;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import java.util.Random;

/** A growing list of rows, packed as a matrix. */
final class Rows implements Part {
    /** The length that a vector must keep outside a basis, to extend it without loss of digits. */
    private static final double LEAST_INDEPENDENT = 1e-3;

    private final int length;
    private double[] data = {};
    private int count;

    Rows(int length) {
        this.length = length;
    }

    int count() {
        return count;
    }

    double[] data() {
        return data;
    }

    void add(double factor, double[] row) {
        reserve(count + 1);
        Vectors.scale(factor, row, data, count++ * length);
    }

    void add(Numbers row) {
        reserve(count + 1);
        System.arraycopy(row.values(), row.offset(), data, count++ * length, length);
    }

    /** Adds the first rows of a matrix. */
    void addAll(double[] matrix, int rows) {
        reserve(count + rows);
        System.arraycopy(matrix, 0, data, count * length, rows * length);
        count += rows;
    }

    /** The sum of all the squares. */
    double energy() {
        return Vectors.dot(data, 0, data, 0, count * length);
    }

    private void reserve(int rows) {
        if (data.length < rows * length) {
            data = Arrays.copyOf(data, Math.max(rows * length, 2 * data.length));
        }
    }

    void scale(double factor) {
        Vectors.scale(factor, data, 0, count * length);
    }

    void clear() {
        count = 0;
    }

    /** Clears, and gives the memory back. */
    void release() {
        count = 0;
        data = new double[0];
    }

    Rows copy() {
        Rows copy = new Rows(length);
        copy.data = Arrays.copyOf(data, count * length);
        copy.count = count;
        return copy;
    }

    /** Becomes so many orthogonal rows at most, which keep the most of its scatter. Returns the energy that they lack. */
    double compress(int most) {
        double[] squares = GradedSvd.orthogonalizeRows(data, count, length);
        count = Math.min(most, squares.length);
        return Arrays.stream(squares).skip(most).sum();
    }

    /**
     * Writes the leading right singular vectors as the rows of a basis, and their squared singular values, and clears.
     *
     * @return the energy outside that basis
     */
    double principal(double[] basis, double[] values) {
        double outside = compress(values.length);
        Arrays.fill(values, 0);
        for (int i = 0; i < count; i++) {
            System.arraycopy(data, i * length, basis, i * length, length);
            values[i] = Vectors.dot(data, i * length, data, i * length, length);
            Vectors.scale(1 / Math.sqrt(values[i]), basis, i * length, length);
        }
        for (int i = count; i < values.length; i++) {
            complete(basis, i);
        }
        clear();
        return outside;
    }

    /**
     * Where the rows span too little, a vector of the basis stays as near as it can, or else takes a random direction. An axis
     * could be orthogonal to all that comes later, and so never turn.
     */
    private void complete(double[] basis, int i) {
        double[] vector = Arrays.copyOfRange(basis, i * length, (i + 1) * length);
        Random random = new Random(i);
        while (orthogonalize(vector, basis, i) < LEAST_INDEPENDENT) {
            Vectors.gaussian(random, vector);
        }
        Vectors.scale(1 / orthogonalize(vector, basis, i), vector, basis, i * length);
    }

    /** One pass of Gram–Schmidt against the first rows of a basis. Returns the length that is left. */
    private double orthogonalize(double[] vector, double[] basis, int rows) {
        for (int from = 0; from < rows * length; from += length) {
            double along = Vectors.dot(vector, 0, basis, from, length);
            for (int j = 0; j < length; j++) {
                vector[j] -= along * basis[from + j];
            }
        }
        return Vectors.norm(vector);
    }

    @Override
    public void write(StateWriter out) {
        out.writeInt(count);
        out.writeDoubles(data, count * length);
    }

    @Override
    public void read(StateReader in, int version) {
        count = in.readCount();
        reserve(count);
        in.readDoubles(data, count * length);
    }
}
