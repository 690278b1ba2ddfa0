package io.meridian.geometry.linalg;

/**
 * Inverts a positive definite matrix with the sweep operator (Goodnight, 1979), a symmetric Gauss–Jordan elimination.
 * Block by block, that is nearly all matrix products.
 */
public final class PositiveInverse {
    private static final int BLOCK = Kernels.MAX_LANES;

    private final int n;
    private final double[] rows;
    private final double[] solved;
    private final double[] pivots = new double[BLOCK * BLOCK];

    public PositiveInverse(int n) {
        this.n = n;
        rows = new double[BLOCK * n];
        solved = new double[BLOCK * n];
    }

    /** A ← A⁻¹. Returns false, and leaves garbage, if a pivot is not positive. */
    public boolean invert(double[] a) {
        double scale = 1 / Math.abs(Matrices.trace(a, n));
        Vectors.scale(scale, a);
        boolean positive = negativeInverse(a);
        Vectors.scale(-scale, a);
        return positive;
    }

    /**
     * A ← −A⁻¹, which is what sweeping leaves. For the pivot block P and its rows R, with P − I in P's place, one sweep is
     * A − RᵀP⁻¹R, less 2I on that block. That cancels if A is much larger than I.
     */
    boolean negativeInverse(double[] a) {
        if (n <= BLOCK) {
            return Kernels.BEST.sweep(n, n, a);
        }
        for (int first = 0; first < n; first += BLOCK) {
            int size = Math.min(BLOCK, n - first);
            copyRows(a, first, size);
            for (int i = 0; i < size; i++) {
                System.arraycopy(rows, i * n + first, pivots, i * size, size);
                rows[i * n + first + i] -= 1;
            }
            if (!Kernels.BEST.sweep(size, size, pivots)) {
                return false;
            }
            Matrices.mult(pivots, rows, size, size, n, solved);
            Kernels.BEST.addUpperProduct(rows, solved, size, n, a);
            for (int i = first; i < first + size; i++) {
                a[i * (n + 1)] -= 2;
            }
        }
        Matrices.mirrorUpper(n, a);
        return true;
    }

    /** Only the upper triangle is kept up to date between the sweeps. */
    private void copyRows(double[] a, int first, int size) {
        System.arraycopy(a, first * n, rows, 0, size * n);
        for (int i = 0; i < size; i++) {
            for (int j = 0, from = first + i; j < first + i; j++, from += n) {
                rows[i * n + j] = a[from];
            }
        }
    }
}
