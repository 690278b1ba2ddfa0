package io.meridian.geometry.linalg;

/** Replaces k independent rows by the orthonormal rows nearest to them: A ← (AAᵀ)^(−½)·A. */
public final class Polar {
    /** A few units in the last place of 1. */
    private static final double ROUNDING = 1e-15;

    /** Up to this norm of AAᵀ − I, six Newton–Schulz passes reach rounding, for less than an eigendecomposition. */
    private static final double NEWTON_RANGE = 0.6;

    /** The square of a defect below this is under rounding, so its pass is the last. */
    private static final double LAST_PASS = 3e-9;

    /** Independent rows need about half as many; dependent ones never converge. */
    private static final int MAX_PASSES = 8;

    private final int k;
    private final int d;
    private final SymmetricEigen eigen;
    private final double[] gram;
    private final double[] root;
    private final double[] factor;
    private final double[] product;
    private final double[] rows;

    public Polar(int k, int d) {
        this.k = k;
        this.d = d;
        eigen = new SymmetricEigen(k);
        gram = new double[k * k];
        root = new double[k * k];
        factor = new double[k * k];
        product = new double[k * k];
        rows = new double[k * d];
    }

    /** The largest entry of |AAᵀ − I|/2: to first order, the most that orthonormalising changes a row by another. */
    public double defect(double[] a) {
        Matrices.multTransB(a, a, k, d, k, gram);
        Matrices.addDiagonal(-1, k, gram);
        return Vectors.maxAbs(gram) / 2;
    }

    public void orthonormalize(double[] a) {
        for (int pass = 0; pass < MAX_PASSES; pass++) {
            double defect = defect(a);
            if (defect < ROUNDING) {
                return;
            }
            boolean near = Vectors.norm(gram) < NEWTON_RANGE;
            if (near) {
                findInverseRoot();
            } else {
                eigen.of(gram).apply(excess -> 1 / Math.sqrt(1 + excess), root);
            }
            Vectors.copy(a, rows);
            Matrices.mult(root, rows, k, k, d, a);
            if (near) {
                return;
            }
        }
    }

    /** (I + E)^(−½) for E in {@link #gram}, by Newton–Schulz on k×k matrices alone. Each pass squares E. */
    private void findInverseRoot() {
        factorFor(root);
        for (int pass = 0; pass < MAX_PASSES && Vectors.norm(gram) > LAST_PASS; pass++) {
            // (I − E/2)²(I + E) − I = E²(E − 3I)/4
            Matrices.mult(gram, gram, k, product);
            Vectors.scale(0.25, gram, factor);
            Matrices.addDiagonal(-0.75, k, factor);
            Matrices.mult(product, factor, k, gram);
            factorFor(factor);
            Matrices.mult(factor, root, k, product);
            Vectors.copy(product, root);
        }
    }

    /** I − E/2. */
    private void factorFor(double[] out) {
        Vectors.scale(-0.5, gram, out);
        Matrices.addDiagonal(1, k, out);
    }
}
