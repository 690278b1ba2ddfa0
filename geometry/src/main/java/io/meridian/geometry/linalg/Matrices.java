package io.meridian.geometry.linalg;

import java.util.Arrays;

/** Matrix products and small helpers. In each product C is m×n, and k is the length that is summed over. */
public final class Matrices {
    private Matrices() {}

    /**
     * Whether the products use SIMD. That takes {@code --add-modules jdk.incubator.vector}, the C2 compiler, and a processor
     * with fused multiply-add on vectors of 128 bits or more.
     */
    public static boolean vectorized() {
        return !(Kernels.BEST instanceof EjmlKernels);
    }

    /** C = A·B for n×n matrices. */
    public static void mult(double[] a, double[] b, int n, double[] c) {
        mult(a, b, n, n, n, c);
    }

    /** C = A·B. */
    public static void mult(double[] a, double[] b, int m, int k, int n, double[] c) {
        Kernels.BEST.product(1, a, false, b, m, k, n, false, c);
    }

    /** C += α·A·B. */
    public static void multAdd(double alpha, double[] a, double[] b, int m, int k, int n, double[] c) {
        Kernels.BEST.product(alpha, a, false, b, m, k, n, true, c);
    }

    /** C = Aᵀ·B. */
    public static void multTransA(double[] a, double[] b, int m, int k, int n, double[] c) {
        Kernels.BEST.product(1, a, true, b, m, k, n, false, c);
    }

    /** C += α·Aᵀ·B. */
    public static void multAddTransA(double alpha, double[] a, double[] b, int m, int k, int n, double[] c) {
        Kernels.BEST.product(alpha, a, true, b, m, k, n, true, c);
    }

    /** C = A·B for symmetric matrices that commute, such as powers of one. */
    public static void multCommuting(double[] a, double[] b, int n, double[] c) {
        Kernels.BEST.symmetricProduct(a, false, b, n, false, c);
    }

    /** C = VᵀYV for a symmetric Y. */
    public static void congruence(double[] y, double[] v, int n, double[] scratch, double[] c) {
        mult(y, v, n, scratch);
        Kernels.BEST.symmetricProduct(v, true, scratch, n, false, c);
    }

    /** C += AᵀA for an A of k rows and n columns, on and above the diagonal. Below it, C is left with anything. */
    public static void addUpperGram(double[] a, int k, int n, double[] c) {
        Kernels.BEST.addUpperProduct(a, a, k, n, c);
    }

    /** Copies what lies above the diagonal below it. */
    public static void mirrorUpper(int n, double[] a) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < i; j++) {
                a[i * n + j] = a[j * n + i];
            }
        }
    }

    /**
     * Welford's update for the rows of x from an index on, one for each share. Row i, less the mean so far, moves that mean by
     * {@code shares[i]} of itself, and is written to z times {@code scales[i]}. The squares are those of z's rows.
     */
    public static void centreRows(
            double[] x, int from, double[] shares, double[] scales, double[] mean, double[] z, double[] squares) {
        Kernels.BEST.centreRows(x, from, shares, scales, mean, z, squares);
    }

    /**
     * Writes the least number of each column, the next larger or equal one, and the first row that holds the least. A has as
     * many columns as these arrays have places, a multiple of 16.
     */
    public static void columnMinima(double[] a, int rows, double[] least, double[] second, double[] row) {
        Kernels.BEST.columnMinima(a, rows, least, second, row);
    }

    /** C = A·Bᵀ. */
    public static void multTransB(double[] a, double[] b, int m, int k, int n, double[] c) {
        Kernels.BEST.rowProducts(a, b, m, k, n, c);
    }

    public static double trace(double[] a, int n) {
        double sum = 0;
        for (int i = 0; i < n; i++) {
            sum += a[i * (n + 1)];
        }
        return sum;
    }

    /** A += value·I. */
    public static void addDiagonal(double value, int n, double[] a) {
        for (int i = 0; i < n; i++) {
            a[i * (n + 1)] += value;
        }
    }

    /** The first rows of the identity, for rows ≤ columns. */
    public static void identity(int rows, int columns, double[] out) {
        Arrays.fill(out, 0);
        for (int i = 0; i < rows; i++) {
            out[i * (columns + 1)] = 1;
        }
    }

    /** A ← (A + Aᵀ)/2. */
    public static void symmetrize(int n, double[] a) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < i; j++) {
                a[i * n + j] = a[j * n + i] = (a[i * n + j] + a[j * n + i]) / 2;
            }
        }
    }

    /** Transposes the rows×columns matrix that starts at {@code from}. */
    public static void transpose(double[] a, int from, int rows, int columns, double[] out) {
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < columns; j++) {
                out[j * rows + i] = a[from + i * columns + j];
            }
        }
    }

    /** A nested copy. */
    public static double[][] rows(double[] a, int rows, int columns) {
        double[][] nested = new double[rows][];
        Arrays.setAll(nested, i -> Arrays.copyOfRange(a, i * columns, (i + 1) * columns));
        return nested;
    }

    /** A nested copy of the transpose. */
    public static double[][] columns(double[] a, int rows, int columns) {
        double[] transposed = new double[rows * columns];
        transpose(a, 0, rows, columns, transposed);
        return rows(transposed, /* rows= */ columns, /* columns= */ rows);
    }
}
