package io.meridian.geometry.manifold;

import io.meridian.geometry.linalg.Cholesky;
import io.meridian.geometry.linalg.Inverse;
import io.meridian.geometry.linalg.LogSeries;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.MatrixExponential;
import io.meridian.geometry.linalg.SmallLog;
import io.meridian.geometry.linalg.Svd;
import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.linalg.Vectors;

/**
 * Positive definite matrices under the affine-invariant metric.
 *
 * <p>A location is the matrix X. A point is a whitening factor V, with VᵀXV = I, and a tangent Ẋ is kept whitened, as
 * VᵀẊV. The metric is then Frobenius, and the factor moves so that transport is the identity.
 */
public final class Spd implements Geodesic {
    /** Beyond this condition number of a whitened sample, its eigenvalues have lost too many digits. */
    private static final double WELL_CONDITIONED = 1e5;
    /** Within this one, a sample is taken to be positive definite because its whitened form is. */
    private static final double SURELY_POSITIVE = 1e4;

    private final int n;
    private final LogSeries series;
    private final MatrixExponential exponential;
    private final SymmetricEigen eigen;
    private final Svd svd;
    private final Cholesky cholesky;
    private final Inverse inverse;
    private final Positivity positivity;
    private final ConditionCheck condition;
    private final double[] work;
    private final double[] whitened;

    public Spd(int n) {
        this(n, 1e-12);
    }

    /** The tolerance bounds the error of a logarithm or a step. Three digits fewer save two products in twelve. */
    public Spd(int n, double tolerance) {
        this.n = n;
        series = new LogSeries(n, tolerance);
        exponential = new MatrixExponential(n, true, tolerance);
        eigen = new SymmetricEigen(n);
        svd = new Svd(n, n);
        cholesky = new Cholesky(n);
        inverse = new Inverse(n);
        positivity = new Positivity(n);
        condition = new ConditionCheck(n, positivity);
        work = new double[n * n];
        whitened = new double[n * n];
    }

    @Override
    public int size() {
        return n * n;
    }

    @Override
    public void origin(double[] x) {
        Matrices.identity(n, n, x);
    }

    /** V·exp(−t·S/2). */
    @Override
    public void exp(double[] x, double[] v, double t, double[] out) {
        double length = Math.abs(t) * Vectors.norm(v);
        if (length <= 1) {
            multiplyByExp(x, v, t, out);
            condition.moved(x, length, out);
            return;
        }
        // A change of units is a long step along the identity, which would cancel in the series.
        double meanEigenvalue = Matrices.trace(v, n) / n;
        Vectors.copy(v, whitened);
        Matrices.addDiagonal(-meanEigenvalue, n, whitened);
        multiplyByExp(x, whitened, t, out);
        Vectors.scale(Math.exp(-t * meanEigenvalue / 2), out);
    }

    private void multiplyByExp(double[] x, double[] v, double t, double[] out) {
        exponential.minusIdentity(-t / 2, v, work);
        Matrices.addDiagonal(1, n, work);
        Matrices.mult(x, work, n, out);
    }

    /** X + tẊ + ½t²·ẊX⁻¹Ẋ, which is always positive definite. Its factor is V·(I + tS + ½t²S²)^(−½). */
    @Override
    public void retract(double[] x, double[] v, double t, double[] out) {
        Vectors.scale(t, v, work);
        eigen.of(work).apply(s -> 1 / Math.sqrt(1 + s + s * s / 2), work);
        Matrices.mult(x, work, n, out);
    }

    /** log(VᵀYV). */
    @Override
    public double log(double[] x, double[] y, double[] v) {
        Matrices.congruence(y, x, n, work, whitened);
        if (SmallLog.suits(n)) {
            double conditionNumber = SmallLog.of(whitened, n, v);
            if (conditionNumber > SURELY_POSITIVE) {
                positivity.require(y);
            }
            if (conditionNumber > WELL_CONDITIONED) {
                logByFactors(x, y, v);
            }
        } else if (!series.log(whitened, v)) {
            positivity.require(y);
            eigen.of(whitened);
            if (eigen.value(n - 1) > eigen.value(0) / WELL_CONDITIONED) {
                eigen.apply(Math::log, v);
            } else {
                logByFactors(x, y, v);
            }
        }
        return Vectors.norm(v);
    }

    /** With Y = RᵀR, the singular values of RV are the roots of the eigenvalues, and keep twice the digits. */
    private void logByFactors(double[] x, double[] y, double[] v) {
        cholesky.of(y, work);
        Matrices.mult(work, x, n, whitened);
        Vectors.copy(svd.of(whitened).right(), work);
        for (int i = 0; i < n; i++) {
            Vectors.scale(2 * Math.log(svd.value(i)), work, i * n, n);
        }
        Matrices.multTransA(svd.right(), work, n, n, n, v);
    }

    @Override
    public void transport(double[] from, double[] to, double[] along, double[] w) {}

    @Override
    public void project(double[] x, double[] v) {
        Matrices.symmetrize(n, v);
    }

    /** Whether X is in the {@link SpdRange}. ‖V‖² = trace(X⁻¹), which is within a factor n of 1/λmin. */
    @Override
    public boolean supports(double[] x) {
        double square = Vectors.dot(x, x);
        if (!(square > 0 && Double.isFinite(square) && condition.passes(x))) {
            return false;
        }
        if (SpdRange.isSafeScale(1 / square)) {
            return true;
        }
        locate(x, whitened);
        return SpdRange.hasScale(whitened);
    }

    /** V = R⁻¹, where X = RᵀR. */
    @Override
    public void lift(double[] location, double[] x) {
        positivity.require(location);
        cholesky.of(location, work);
        inverse.of(work, x);
    }

    /** X = V⁻ᵀV⁻¹. */
    @Override
    public void locate(double[] x, double[] location) {
        inverse.of(x, work);
        Matrices.multTransA(work, work, n, n, n, location);
        Matrices.symmetrize(n, location);
    }

    /** The sectional curvature lies in [−½, 0]. */
    @Override
    public double curvatureRadius(double[] x) {
        return Math.sqrt(2);
    }

    @Override
    public boolean hasNegativeCurvature() {
        return true;
    }

    /** A tangent has the Ricci curvature −n/4 away from the identity, over n(n + 1)/2 dimensions. */
    @Override
    public double meanCurvatureRadius(double[] x) {
        return Math.sqrt(2.0 * (n + 1));
    }

    /**
     * For each channel, the square of the part of a tangent S that a change of its own row and column explains. Such changes
     * are ubᵀ + buᵀ for the channel's row u of V, and so that is 2‖Su‖² − (uᵀSu)² where ‖u‖ = 1.
     */
    public double[] contributions(double[] x, double[] v) {
        Matrices.mult(x, v, n, work);
        double[] contributions = new double[n];
        for (int j = 0; j < n; j++) {
            double square = Vectors.dot(x, j * n, x, j * n, n);
            double along = Vectors.dot(work, j * n, x, j * n, n) / square;
            contributions[j] = 2 * Vectors.dot(work, j * n, work, j * n, n) / square - along * along;
        }
        return contributions;
    }

    /** Whitening loses a digit for each in the condition number. */
    @Override
    public double resolution(double[] x) {
        inverse.of(x, work);
        return 1e-10 + 1e-14 * Vectors.dot(x, x) * Vectors.dot(work, work);
    }
}
