package io.meridian.geometry.manifold;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Svd;
import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.linalg.Vectors;
import org.jspecify.annotations.Nullable;

/**
 * Positive semidefinite matrices XᵀX, by their k×d factors X up to an orthogonal Q·X: the Bures–Wasserstein geometry.
 * Geodesics are those of the space of factors that start orthogonal to the orbits. Transport has no closed form, and
 * projection stands in for it.
 */
public final class Factors implements Geodesic {
    /** What a step leaves of the condition number of XXᵀ: above any that the docs allow a sample, and within the range. */
    private static final double KEPT_CONDITION = SpdRange.MAX_CONDITION / 2;

    /** Below this, the least eigenvalue of XXᵀ may underflow, and the rank is lost. */
    private static final double MIN_TRACE = Double.MIN_NORMAL * KEPT_CONDITION;

    /** The total space, of which this is the quotient. */
    private final Geodesic total;

    final int d;
    final int k;
    private final Svd svd;
    private final SymmetricEigen eigen;
    private final double[] small;
    private final double[] other;
    private final double[] rows;
    private final Positivity positivity;
    private @Nullable Svd factorSvd;

    private Factors(Geodesic total, int d, int k) {
        this.total = total;
        this.d = d;
        this.k = k;
        svd = new Svd(k, k);
        eigen = new SymmetricEigen(k);
        positivity = new Positivity(k);
        small = new double[k * k];
        other = new double[k * k];
        rows = new double[k * d];
    }

    /** All d×d matrices of rank k. */
    public static Factors fixedRank(int d, int k) {
        return new Factors(new Euclidean(d * k), d, k);
    }

    /** Those of trace 1. */
    public static Factors spectrahedron(int d, int k) {
        return new Factors(new Sphere(d * k), d, k);
    }

    @Override
    public int size() {
        return k * d;
    }

    @Override
    public void origin(double[] x) {
        Matrices.identity(k, d, x);
        total.repair(x);
    }

    @Override
    public void exp(double[] x, double[] v, double t, double[] out) {
        total.exp(x, v, t, out);
        keepRank(out);
    }

    @Override
    public void retract(double[] x, double[] v, double t, double[] out) {
        total.retract(x, v, t, out);
        keepRank(out);
    }

    /**
     * Raises singular values that are about to vanish, which changes XᵀX by under 1e-12 of its norm. Matrices of lower
     * rank are only a finite distance away, so a minimum may lie among them, and steps towards it must not be refused.
     */
    private void keepRank(double[] x) {
        if (k == 1 || !total.supports(x)) {
            return;
        }
        Matrices.multTransB(x, x, k, d, k, small);
        if (positivity.isSurelyWithin(KEPT_CONDITION, small)) {
            return;
        }
        if (factorSvd == null) {
            factorSvd = new Svd(k, d);
        }
        factorSvd.of(x);
        double floor = 0;
        for (int i = 0; i < k; i++) {
            floor = Math.max(floor, factorSvd.value(i) / Math.sqrt(KEPT_CONDITION));
        }
        Vectors.copy(factorSvd.right(), rows);
        for (int i = 0; i < k; i++) {
            Vectors.scale(Math.max(0, floor - factorSvd.value(i)), rows, i * d, d);
        }
        Matrices.multAddTransA(1, factorSvd.left(), rows, k, k, d, x);
    }

    /** Goes to the factor Q·Y nearest to X (Procrustes). Where several are, the SVD's signs pick one. */
    @Override
    public double log(double[] x, double[] y, double[] v) {
        Matrices.multTransB(x, y, k, d, k, small);
        svd.of(small);
        Matrices.multTransA(svd.left(), svd.right(), k, k, k, small);
        Matrices.mult(small, y, k, k, d, rows);
        return total.log(x, rows, v);
    }

    @Override
    public void transport(double[] from, double[] to, double[] along, double[] w) {
        project(to, w);
    }

    @Override
    public boolean hasExactTransport() {
        return false;
    }

    /** V − ΩX, where ΩM + MΩ = VXᵀ − XVᵀ for M = XXᵀ. That equation is diagonal in M's eigenvectors. */
    @Override
    public void project(double[] x, double[] v) {
        total.project(x, v);
        Matrices.multTransB(x, x, k, d, k, small);
        double[] q = eigen.of(small).vectors();
        Matrices.mult(q, x, k, k, d, rows);
        Matrices.multTransB(v, rows, k, d, k, other);
        Matrices.mult(q, other, k, small);
        for (int i = 0; i < k; i++) {
            for (int j = 0; j < k; j++) {
                double sum = eigen.value(i) + eigen.value(j);
                other[i * k + j] = sum > 1e-15 * eigen.value(0) ? (small[i * k + j] - small[j * k + i]) / sum : 0;
            }
        }
        Matrices.multTransA(q, other, k, k, k, small);
        Matrices.multAdd(-1, small, rows, k, k, d, v);
    }

    @Override
    public void repair(double[] x) {
        total.repair(x);
    }

    /** A step keeps the rank, so only the scale is in doubt. A square factor stands for an SPD matrix, and has its range. */
    @Override
    public boolean supports(double[] x) {
        double trace = Vectors.dot(x, x);
        if (!(total.supports(x) && trace > MIN_TRACE)) {
            return false;
        }
        if (k < d || SpdRange.isSafeScale(trace)) {
            return true;
        }
        Matrices.multTransA(x, x, k, k, k, small);
        return SpdRange.hasScale(small);
    }

    /** The space is a cone, which curves on the scale of the factor's singular values. */
    @Override
    public double curvatureRadius(double[] x) {
        return Vectors.norm(x) / k;
    }

    /** Each of the k rows takes its share of a distance. */
    @Override
    public double meanCurvatureRadius(double[] x) {
        return Vectors.norm(x);
    }
}
