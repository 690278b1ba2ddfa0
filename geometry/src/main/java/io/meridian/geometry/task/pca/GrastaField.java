package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.RankOneGrassmann;
import java.util.Arrays;

/**
 * GRASTA's field (He, Balzano and Szlam, 2012), which descends the least ‖z − Uᵀw‖₁ over the cells that were seen. It is
 * V = w·sᵀ, where s has the signs of the residual, and where that is 0 the values that make Us = 0. ADMM finds both.
 */
final class GrastaField extends RowField {
    private static final int MOST_ROUNDS = 200;

    /** The root mean square change, in units of the mean residual, at which a solution is taken. */
    private static final double TOLERANCE = 1e-3;

    private final CentredRow source;
    private final double[] w;
    private final double[] sparse;
    private final double[] signs;

    private double squaredResidual;

    GrastaField(RankOneGrassmann grassmann, Pca task) {
        super(grassmann, task);
        source = task.row;
        w = new double[k];
        sparse = new double[d];
        signs = new double[d];
    }

    @Override
    double squaredResidual() {
        return squaredResidual;
    }

    @Override
    public double[] at(double[] u) {
        Matrices.multTransB(row, u, 1, d, k, coordinates);
        Vectors.copy(coordinates, w);
        findResidual(w, u);
        Arrays.fill(sparse, 0);
        Arrays.fill(signs, 0);
        squaredResidual = Vectors.dot(residual, residual);
        double unit = Math.sqrt(squaredResidual / d);
        // The signs of mere rounding would turn the subspace as far as any others.
        if (unit > 1e-13 * Vectors.norm(coordinates)) {
            for (int round = 0; round < MOST_ROUNDS && shrink(unit) > TOLERANCE; round++) {
                for (int j = 0; j < d; j++) {
                    residual[j] = row[j] - sparse[j] + unit * signs[j];
                }
                Matrices.multTransB(residual, u, 1, d, k, w);
                findResidual(w, u);
            }
        }
        Vectors.scale(centring, w);
        grassmann.tangent(w, signs, tangent);
        grassmann.project(u, tangent);
        return tangent;
    }

    /** Soft thresholding and the dual step, in which a gap costs nothing. Returns how far they moved. */
    private double shrink(double unit) {
        boolean[] missing = source.missing();
        double change = 0;
        for (int j = 0; j < d; j++) {
            double value = residual[j] / unit + signs[j];
            double sign = missing != null && missing[j] ? 0 : Math.max(-1, Math.min(1, value));
            double moved = value - sign - sparse[j] / unit;
            change += moved * moved + (sign - signs[j]) * (sign - signs[j]);
            sparse[j] = unit * (value - sign);
            signs[j] = sign;
        }
        return Math.sqrt(change / d);
    }
}
