package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/**
 * Follows a scatter's eigenvectors from row to row within a block, closely enough for their signs. In their coordinates the
 * scatter stays nearly diagonal, so that a few of Jacobi's rotations do for O(p²) what a decomposition does for O(p³).
 */
final class Turning implements Part {
    /** The angle, in radians, that two axes may be left to turn. */
    private static final double TOLERANCE = 0.01;

    /** A spare axis with less than this share of the last component's variance is no rival to it. */
    private static final double RIVAL = 0.5;

    /** Convergence is quadratic, and most turns take two. */
    private static final int MAX_SWEEPS = 20;

    private final int p;

    /** As rows, in the coordinates of the basis. */
    private final double[] axes;

    /** The scatter along them. */
    private final double[] matrix;

    Turning(int p) {
        this.p = p;
        axes = new double[p * p];
        matrix = new double[p * p];
    }

    /** Starts from a scatter's eigenvectors, and the p×p matrix that it has since grown to. */
    Turning(Scatter scatter, double[] grown, double[] scratch) {
        this(scatter.values.length);
        Vectors.copy(scatter.vectors, axes);
        Matrices.mult(axes, grown, p, scratch);
        Matrices.multTransB(scratch, axes, p, p, p, matrix);
    }

    /** Takes in rows that are given in the coordinates of the basis. */
    void add(double[] coordinates, int rows, double[] scratch) {
        Matrices.multTransB(coordinates, axes, rows, p, p, scratch);
        Matrices.multAddTransA(1, scratch, scratch, p, rows, p, matrix);
    }

    void scale(double factor) {
        Vectors.scale(factor, matrix);
    }

    /** Turns the first k axes and their rivals, and writes them to a scatter. */
    Scatter turn(int k, Scatter out) {
        boolean turned = true;
        for (int sweep = 0; turned && sweep < MAX_SWEEPS; sweep++) {
            turned = false;
            for (int i = 0; i < p && (i < k || variance(i) > RIVAL * variance(k - 1)); i++) {
                for (int j = i + 1; j < p; j++) {
                    turned |= rotate(i, j);
                }
            }
        }
        for (int i = 0; i < p; i++) {
            out.values[i] = variance(i);
        }
        Vectors.copy(axes, out.vectors);
        return out;
    }

    private double variance(int i) {
        return matrix[i * (p + 1)];
    }

    /** Makes two axes uncorrelated, with the larger variance first, and returns whether they needed it. */
    private boolean rotate(int i, int j) {
        double covariance = matrix[i * p + j];
        double gap = variance(i) - variance(j);
        if (Math.abs(covariance) <= TOLERANCE * gap) {
            return false;
        }
        double cotangent = Math.abs(gap / (2 * covariance));
        double tangent = Math.copySign(1, covariance) / (cotangent + Math.sqrt(1 + cotangent * cotangent));
        double cosine = 1 / Math.sqrt(1 + tangent * tangent);
        double sine = tangent * cosine;
        double c = gap < 0 ? sine : cosine;
        double s = gap < 0 ? cosine : sine;
        rotate(c, s, axes, i * p, j * p, 1);
        rotate(c, s, matrix, i * p, j * p, 1);
        rotate(c, s, matrix, i, j, p);
        return true;
    }

    private void rotate(double cosine, double sine, double[] a, int x, int y, int stride) {
        for (int n = 0; n < p; n++, x += stride, y += stride) {
            double first = a[x];
            a[x] = cosine * first + sine * a[y];
            a[y] = cosine * a[y] - sine * first;
        }
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(axes);
        out.writeDoubles(matrix);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(axes);
        in.readDoubles(matrix);
    }
}
