package io.meridian.geometry.linalg;

import java.util.Arrays;

/**
 * The singular values and right singular vectors of a matrix whose columns may differ in scale by any factor: Householder QR
 * with pivoting, then one-sided Jacobi. The rounding in a column is relative to that column, not to the whole matrix.
 */
public final class GradedSvd {
    /** A column that has shrunk to this share of its sum of squares is rounding: it depends on those before it. */
    private static final double DEPENDENT = 1e-29;

    /** A sum of squares below this has lost digits to underflow. */
    private static final double NEGLIGIBLE = 1e-290;

    /** The cosine at which two rows count as orthogonal. */
    private static final double ORTHOGONAL = 1e-14;

    /** Down to this ratio of its least eigenvalue to its largest, AAᵀ keeps half the digits. */
    private static final double WELL_CONDITIONED = 1e-8;

    /** Convergence is quadratic, and takes about a quarter of these. */
    private static final int MAX_SWEEPS = 30;

    private final double[] a;
    private final int columns;

    private GradedSvd(double[] a, int columns) {
        this.a = a;
        this.columns = columns;
    }

    /**
     * Overwrites the first rows of A with those of ΣVᵀ, which have the same AᵀA.
     *
     * @return the squared singular values above 0, falling: one for each of those rows
     */
    public static double[] orthogonalizeRows(double[] a, int rows, int columns) {
        GradedSvd svd = new GradedSvd(a, columns);
        if (svd.rotateByGram(rows)) {
            return svd.orthogonalize(rows);
        }
        int rank = svd.triangularize(rows);
        if (rank < rows) {
            svd.rotateByGram(rank);
        }
        return svd.orthogonalize(rank);
    }

    /** A fast start, for well-conditioned rows: the eigenvectors of AAᵀ leave Jacobi only the last digits to do. */
    private boolean rotateByGram(int rows) {
        if (rows < 2 || rows > columns) {
            return false;
        }
        double[] gram = new double[rows * rows];
        Matrices.multTransB(a, a, rows, columns, rows, gram);
        SymmetricEigen eigen = new SymmetricEigen(rows).of(gram);
        boolean conditioned = eigen.value(rows - 1) > WELL_CONDITIONED * eigen.value(0) + NEGLIGIBLE;
        if (conditioned) {
            Matrices.mult(eigen.vectors(), Arrays.copyOf(a, rows * columns), rows, rows, columns, a);
        }
        return conditioned;
    }

    /** Leaves R, with its columns in their first order, and returns its rank. */
    private int triangularize(int rows) {
        double[] squares = new double[columns];
        double[] rounding = new double[columns];
        double[] scratch = new double[columns];
        for (int top = 0; top < rows; top++) {
            columnSquares(top, rows, squares);
            int pivot = 0;
            for (int j = 0; j < columns; j++) {
                if (top == 0) {
                    Decompositions.require(Double.isFinite(squares[j]));
                    rounding[j] = Math.max(DEPENDENT * squares[j], NEGLIGIBLE);
                }
                if (squares[j] > 0 && squares[j] <= rounding[j]) {
                    clearColumn(j, top, rows);
                    squares[j] = 0;
                }
                pivot = squares[j] > squares[pivot] ? j : pivot;
            }
            if (squares[pivot] == 0) {
                return top;
            }
            reflect(top, rows, pivot, Math.sqrt(squares[pivot]), scratch);
        }
        return rows;
    }

    private void columnSquares(int top, int rows, double[] squares) {
        Arrays.fill(squares, 0);
        for (int from = top * columns; from < rows * columns; from += columns) {
            for (int j = 0; j < columns; j++) {
                squares[j] += a[from + j] * a[from + j];
            }
        }
    }

    private void clearColumn(int column, int top, int rows) {
        for (int i = top; i < rows; i++) {
            a[i * columns + column] = 0;
        }
    }

    /** Gathers the pivot column in the top row. Its largest entry goes first, so that small rows keep their digits too. */
    private void reflect(int top, int rows, int pivot, double length, double[] w) {
        int largest = top;
        for (int i = top; i < rows; i++) {
            largest = Math.abs(a[i * columns + pivot]) > Math.abs(a[largest * columns + pivot]) ? i : largest;
        }
        swap(top, largest);
        double first = a[top * columns + pivot];
        double head = first + Math.copySign(length, first);
        System.arraycopy(a, top * columns, w, 0, columns);
        for (int i = top + 1; i < rows; i++) {
            add(a[i * columns + pivot] / head, a, i * columns, w, 0);
        }
        Vectors.scale(Math.abs(head) / length, w);
        add(-1, w, 0, a, top * columns);
        for (int i = top + 1; i < rows; i++) {
            add(-a[i * columns + pivot] / head, w, 0, a, i * columns);
        }
        clearColumn(pivot, top + 1, rows);
    }

    private void add(double factor, double[] x, int xFrom, double[] y, int yFrom) {
        for (int j = 0; j < columns; j++) {
            y[yFrom + j] += factor * x[xFrom + j];
        }
    }

    private double[] orthogonalize(int rows) {
        double[] squares = new double[rows];
        Arrays.setAll(squares, i -> dot(i, i));
        boolean turned = true;
        for (int sweep = 0; turned && sweep < MAX_SWEEPS; sweep++) {
            turned = false;
            for (int i = 0; i < rows; i++) {
                bringLongestTo(i, squares);
                for (int j = i + 1; j < rows; j++) {
                    turned |= rotate(i, j, squares);
                }
            }
        }
        return Arrays.stream(squares).takeWhile(square -> square > NEGLIGIBLE).toArray();
    }

    private void bringLongestTo(int place, double[] squares) {
        int longest = place;
        for (int i = place; i < squares.length; i++) {
            longest = squares[i] > squares[longest] ? i : longest;
        }
        swap(place, longest);
        double square = squares[place];
        squares[place] = squares[longest];
        squares[longest] = square;
    }

    /** Makes two rows orthogonal by the smaller of the two turns that do, and returns whether they needed it. */
    private boolean rotate(int i, int j, double[] squares) {
        double product = dot(i, j);
        if (Math.abs(product) <= ORTHOGONAL * Math.sqrt(squares[i]) * Math.sqrt(squares[j]) + Double.MIN_NORMAL) {
            return false;
        }
        double cotangent = (squares[i] - squares[j]) / (2 * product);
        double tangent = Math.copySign(1, cotangent) / (Math.abs(cotangent) + Math.sqrt(1 + cotangent * cotangent));
        double cosine = 1 / Math.sqrt(1 + tangent * tangent);
        double sine = tangent * cosine;
        for (int x = i * columns, y = j * columns; x < (i + 1) * columns; x++, y++) {
            double upper = a[x];
            a[x] = cosine * upper + sine * a[y];
            a[y] = cosine * a[y] - sine * upper;
        }
        squares[i] = dot(i, i);
        squares[j] = dot(j, j);
        return tangent != 0;
    }

    private double dot(int i, int j) {
        return Vectors.dot(a, i * columns, a, j * columns, columns);
    }

    private void swap(int i, int j) {
        for (int x = i * columns, y = j * columns; i != j && x < (i + 1) * columns; x++, y++) {
            double upper = a[x];
            a[x] = a[y];
            a[y] = upper;
        }
    }
}
