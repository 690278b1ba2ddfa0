package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;

/**
 * The scatter of the rows within a basis, and their energy outside it. It is kept as eigenvalues and eigenvectors, and the
 * energy outside by itself, because in a matrix or a total the small directions would be lost beside a large one.
 */
final class Scatter implements Part {
    /** Falling. */
    final double[] values;

    /** As rows, in the coordinates of the basis. */
    final double[] vectors;

    double outside;

    private final int p;

    Scatter(int p) {
        this.p = p;
        values = new double[p];
        vectors = new double[p * p];
        Matrices.identity(p, p, vectors);
    }

    /** The energy outside the first k eigenvectors; for k = 0, all of it. */
    double beyond(int k) {
        double sum = outside;
        for (int i = p - 1; i >= k; i--) {
            sum += values[i];
        }
        return sum;
    }

    void scale(double factor) {
        Vectors.scale(factor, values);
        outside *= factor;
    }

    void set(SymmetricEigen eigen) {
        Arrays.setAll(values, i -> Math.max(0, eigen.value(i)));
        Vectors.copy(eigen.vectors(), vectors);
    }

    /** Takes the first of d eigenvalues, for a basis of their eigenvectors. */
    void setLeading(SymmetricEigen eigen, int d) {
        Arrays.setAll(values, i -> Math.max(0, eigen.value(i)));
        Matrices.identity(p, p, vectors);
        outside = 0;
        for (int i = p; i < d; i++) {
            outside += Math.max(0, eigen.value(i));
        }
    }

    /** Adds the scatter to a p×p matrix. */
    void addTo(double[] matrix, double[] scratch) {
        root(0, scratch);
        Matrices.multAddTransA(1, scratch, scratch, p, p, p, matrix);
    }

    /** An R whose RᵀR is the scatter less a floor in each direction. */
    private double[] root(double floor, double[] out) {
        Vectors.copy(vectors, out);
        for (int i = 0; i < p; i++) {
            Vectors.scale(Math.sqrt(values[i] - floor), out, i * p, p);
        }
        return out;
    }

    /** Adds whole rows that have this scatter, less a floor in each direction. */
    private void addRows(double[] basis, double floor, Rows rows) {
        if (values[0] > 0) {
            double[] whole = new double[basis.length];
            Matrices.mult(root(floor, new double[p * p]), basis, p, p, basis.length / p, whole);
            rows.addAll(whole, p);
        }
    }

    /** The mean scatter of the directions outside the basis, which is all that is known of them. */
    private double noise(int d) {
        return d > p ? outside / (d - p) : 0;
    }

    /** Writes the d×d scatter that this one stands for. */
    void expand(double[] basis, double[] out) {
        int d = basis.length / p;
        double[] excess = new double[p * p];
        addTo(excess, new double[p * p]);
        Matrices.addDiagonal(-noise(d), p, excess);
        double[] moment = new double[p * d];
        Matrices.mult(excess, basis, p, p, d, moment);
        Matrices.multTransA(basis, moment, d, p, d, out);
        Matrices.addDiagonal(noise(d), d, out);
    }

    /** Takes in rows that are given in the coordinates of the basis, and clears them. */
    void addCoordinates(Rows coordinates) {
        coordinates.addAll(root(0, new double[p * p]), p);
        coordinates.principal(vectors, values);
    }

    /** Takes in whole rows, and clears them. The basis becomes the best one for both, as in an incremental SVD. */
    void merge(Rows rows, double[] basis) {
        addRows(basis, 0, rows);
        outside += rows.principal(basis, values);
        Matrices.identity(p, p, vectors);
    }

    /**
     * Takes in another model's scatter, and whole rows. Each scatter is its excess over the noise, of rank p, plus that noise in
     * every direction: otherwise a component would lose the variance that it has outside the other basis.
     */
    void pool(double[] basis, Scatter other, double[] otherBasis, Rows rows) {
        int d = basis.length / p;
        double floor = Math.min(noise(d), values[p - 1]);
        double otherFloor = Math.min(other.noise(d), other.values[p - 1]);
        addRows(basis, floor, rows);
        other.addRows(otherBasis, otherFloor, rows);
        outside += other.outside + rows.principal(basis, values);
        Arrays.setAll(values, i -> values[i] + floor + otherFloor);
        Matrices.identity(p, p, vectors);
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(values);
        out.writeDoubles(vectors);
        out.writeDouble(outside);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(values);
        in.readDoubles(vectors);
        outside = in.readDouble();
    }
}
