package io.meridian.geometry.linalg;

/** The loops that SIMD speeds up most. Matrices are row-major, and fill the start of their arrays. */
interface Kernels {
    /** The doubles in the widest vector that is used, of 512 bits. */
    int MAX_LANES = 8;

    /** Chosen once, so that the JIT sees a constant. */
    Kernels BEST = KernelChoice.best();

    double dot(double[] a, int aFrom, double[] b, int bFrom, int length);

    /** {@link Vectors#difference}, for a length of at least {@link #MAX_LANES}. */
    default double difference(double[] a, int from, double[] b, double[] out) {
        return Vectors.plainDifference(a, from, b, out);
    }

    /** out[from + i] = a·x[i] + b·y[i], for a length of at least {@link #MAX_LANES}. */
    void combine(double a, double[] x, double b, double[] y, double[] out, int from, int length);

    /** out = a·x + b·y + c·z + d·w, for arrays of one length. */
    default void combine(
            double a, double[] x, double b, double[] y, double c, double[] z, double d, double[] w, double[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = a * x[i] + b * y[i] + c * z[i] + d * w[i];
        }
    }

    /** y += Σ a[i]·xs[i] over i below count, for a length of at least {@link #MAX_LANES}. */
    default void addAll(double[] a, double[][] xs, int count, double[] y) {
        Vectors.plainAddAll(a, xs, count, y);
    }

    /** {@link #product} of n×n matrices, where C is known to come out symmetric. */
    default void symmetricProduct(double[] a, boolean transposeA, double[] b, int n, boolean add, double[] c) {
        product(1, a, transposeA, b, n, n, n, add, c);
    }

    /** C += AᵀB for k×n matrices, on and above the diagonal. Below it, C is left with anything. */
    default void addUpperProduct(double[] a, double[] b, int k, int n, double[] c) {
        product(1, a, true, b, n, k, n, true, c);
    }

    /**
     * A ← −A⁻¹ by the sweep operator, pivot by pivot, for the symmetric corner of an n×n matrix, n ≤ {@link #MAX_LANES}, that is otherwise 0. Returns
     * false, and leaves garbage, if a pivot is not positive.
     */
    default boolean sweep(int corner, int n, double[] a) {
        for (int p = 0; p < corner; p++) {
            double pivot = a[p * (n + 1)];
            if (!(pivot > 0)) {
                return false;
            }
            double reciprocal = 1 / pivot;
            for (int i = 0; i < corner; i++) {
                if (i != p) {
                    double factor = a[i * n + p] * reciprocal;
                    for (int j = 0; j < corner; j++) {
                        a[i * n + j] -= factor * a[p * n + j];
                    }
                    a[i * n + p] = factor;
                }
            }
            Vectors.scale(reciprocal, a, p * n, corner);
            a[p * (n + 1)] = -reciprocal;
        }
        return true;
    }

    /** {@link Matrices#centreRows}. */
    default void centreRows(
            double[] x, int from, double[] shares, double[] scales, double[] mean, double[] z, double[] squares) {
        for (int i = 0, at = 0; i < shares.length; i++) {
            double square = 0;
            for (int j = 0; j < mean.length; j++, at++) {
                double deviation = x[from + at] - mean[j];
                mean[j] += shares[i] * deviation;
                z[at] = scales[i] * deviation;
                square += z[at] * z[at];
            }
            squares[i] = square;
        }
    }

    /** {@link Matrices#columnMinima}. */
    default void columnMinima(double[] a, int rows, double[] least, double[] second, double[] row) {
        for (int j = 0; j < least.length; j++) {
            least[j] = Double.POSITIVE_INFINITY;
            second[j] = Double.POSITIVE_INFINITY;
            row[j] = 0;
            for (int i = 0; i < rows; i++) {
                double value = a[i * least.length + j];
                if (value < least[j]) {
                    second[j] = least[j];
                    least[j] = value;
                    row[j] = i;
                } else if (value < second[j]) {
                    second[j] = value;
                }
            }
        }
    }

    /** C = α·A·B, or C += α·A·B, for an m×n matrix C. A is m×k, or k×m if it is to be transposed. */
    void product(
            double alpha, double[] a, boolean transposeA, double[] b, int m, int k, int n, boolean add, double[] c);

    /** C = A·Bᵀ for an m×k matrix A and an n×k matrix B. */
    void rowProducts(double[] a, double[] b, int m, int k, int n, double[] c);
}
