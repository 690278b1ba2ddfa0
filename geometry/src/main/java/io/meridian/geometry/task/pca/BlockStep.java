package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Grassmann;
import io.meridian.geometry.method.Iterate;
import io.meridian.geometry.method.Method;
import io.meridian.geometry.method.Rrm;
import io.meridian.geometry.method.Update;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One RRM step along Oja's field, preconditioned by the inverse scatter: V = (A − σ²I)⁻¹·UZᵀZ·(I − UᵀU) for the rows Z, where σ²
 * is the mean scatter of the directions outside U. That is how far the batch eigenvectors move, to first order and at any scale.
 */
final class BlockStep {
    /** Near the noise the gap is itself mostly noise, and a larger gain does harm on heavy tails. */
    private static final double MOST_GAIN = 1.6;

    /** Keeps A invertible while the data spans less than the basis does. */
    private static final double RIDGE = 1e-13;

    /** The squared tangent of a turn beyond which it is no longer put down to noise. */
    private static final double SHARP_TURN = 0.1;

    /** An eigenvalue with less of the energy magnifies the rounding that the moment has within the basis. */
    private static final double MAGNIFYING = 1e-5;

    private final int d;
    private final int p;
    private final SymmetricEigen eigen;
    private final Grassmann grassmann;
    private final Rrm rrm;
    private final double[] small;
    private final double[] other;
    private final double[] inside;
    private final double[] tangent;
    private final DoubleUnaryOperator overGap = this::overGap;

    /** For a model that keeps no moment of its own. */
    final double[] moment;

    private final double[] transposed;

    /** The basis that {@link #transposed} holds. */
    private @Nullable Iterate transposedFor;

    /** σ², as a share of the energy. */
    private double noise;

    /** That energy. */
    private double unit;

    BlockStep(int d, int p, SymmetricEigen eigen) {
        this.d = d;
        this.p = p;
        this.eigen = eigen;
        grassmann = new Grassmann(d, p);
        rrm = new Rrm(grassmann, Method.GRADIENT, Update.RETRACTION);
        small = new double[p * p];
        other = new double[p * p];
        inside = new double[p * p];
        tangent = new double[p * d];
        moment = new double[p * d];
        transposed = new double[d * p];
    }

    /** The coordinates ZUᵀ. Uᵀ allows the faster form of product, and lasts while one model's panels follow each other. */
    void project(double[] z, int rows, Iterate basis, double[] out) {
        if (rows < Panel.ROWS) {
            Matrices.multTransB(z, basis.point(), rows, d, p, out);
            return;
        }
        if (transposedFor != basis) {
            Matrices.transpose(basis.point(), 0, p, d, transposed);
            transposedFor = basis;
        }
        Matrices.mult(z, transposed, rows, d, p, out);
    }

    /** To be called whenever a basis has changed. */
    void basisMoved() {
        transposedFor = null;
    }

    /** UZᵀZUᵀ for the moment UZᵀZ, as scratch space. */
    double[] within(Iterate basis, double[] rowMoment) {
        Matrices.multTransB(rowMoment, basis.point(), p, d, p, inside);
        return inside;
    }

    /**
     * Adds rows Z to a scatter, and moves its basis.
     *
     * @param rowMoment UZᵀZ, which is overwritten
     * @param missed the energy of Z outside the basis
     * @param lossless whether no energy had been lost before. Then there is no noise, and the step keeps the scatter exact
     */
    void take(Iterate basis, Scatter scatter, double[] rowMoment, double missed, boolean lossless) {
        Matrices.multAdd(-1, within(basis, rowMoment), basis.point(), p, p, d, rowMoment);
        scatter.addTo(inside, other);
        scatter.outside += missed;
        unit = Matrices.trace(inside, p) + scatter.outside;
        scatter.set(eigen.of(inside));
        if (p < d && unit > Double.MIN_NORMAL) {
            noise = lossless ? 0 : scatter.outside / unit / (d - p);
            Vectors.scale(1 / unit, rowMoment);
            eigen.apply(overGap, small);
            Matrices.mult(small, rowMoment, p, p, d, tangent);
            if (scatter.values[p - 1] < MAGNIFYING * unit) {
                grassmann.project(basis.point(), tangent);
            }
            rrm.advance(basis, tangent, 1);
            rescaleForTurnsBeyond(lossless ? 0 : SHARP_TURN, scatter);
        }
    }

    private double overGap(double eigenvalue) {
        double value = eigenvalue / unit;
        return 1 / (Math.max(Math.max(value - noise, value / MOST_GAIN), 0) + RIDGE);
    }

    /**
     * A component that turns by θ, as towards a burst, had measured only cos²θ of the variance along its new direction. This
     * multiplies the scatter by 1 + tan²θ, for turns whose tan²θ is beyond chance.
     */
    private void rescaleForTurnsBeyond(double chance, Scatter scatter) {
        if (mayTurnBeyond(chance + 1e-16)) {
            eigen.of(small).apply(turn -> Math.sqrt(Math.max(1, (1 + turn) / (1 + chance))), small);
            double before = Matrices.trace(inside, p);
            Matrices.mult(small, inside, p, other);
            Matrices.mult(other, small, p, inside);
            scatter.outside = Math.max(0, scatter.outside + before - Matrices.trace(inside, p));
            scatter.set(eigen.of(inside));
        }
    }

    /** By the trace of VVᵀ and then the norm of its square, which bound its eigenvalues. If so, VVᵀ is in {@link #small}. */
    private boolean mayTurnBeyond(double squaredTangent) {
        if (Vectors.dot(tangent, tangent) <= squaredTangent) {
            return false;
        }
        Matrices.multTransB(tangent, tangent, p, d, p, small);
        Matrices.mult(small, small, p, other);
        return Math.sqrt(Vectors.norm(other)) > squaredTangent;
    }
}
