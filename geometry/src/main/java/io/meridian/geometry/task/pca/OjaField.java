package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.RankOneGrassmann;

/** Oja's field V(U; z) = Uz·zᵀ(I − UᵀU), for a row z less the mean of the rows up to and with it. */
final class OjaField extends RowField {
    /** Each halves the bracket of the proximal step's angle, down to a double's last digit. */
    private static final int BISECTIONS = 52;

    private final double[] small;

    OjaField(RankOneGrassmann grassmann, Pca task) {
        super(grassmann, task);
        small = new double[k];
    }

    @Override
    double squaredResidual() {
        return Vectors.dot(residual, residual);
    }

    @Override
    public double[] at(double[] u) {
        Matrices.multTransB(row, u, 1, d, k, coordinates);
        findResidual(coordinates, u);
        // Rounding leaves the residual a part within the subspace, which a long step would magnify.
        if (Vectors.dot(residual, residual) < 1e-4 * Vectors.dot(coordinates, coordinates)) {
            Matrices.multTransB(residual, u, 1, d, k, small);
            Matrices.multAdd(-1, small, u, 1, k, d, residual);
        }
        Vectors.scale(centring * centring, coordinates, small);
        grassmann.tangent(small, residual, tangent);
        return tangent;
    }

    /** The step stays in the plane of z and its projection, where its angle solves θ = γ‖z‖²·sin(2(φ − θ))/2. */
    @Override
    public double[] implicit(double[] u, double gamma) {
        double[] v = at(u);
        double inside = Vectors.norm(coordinates);
        double outside = Vectors.norm(residual);
        double gain = gamma * centring * centring * (inside * inside + outside * outside) / 2;
        double phi = Math.atan2(outside, inside);
        double low = 0;
        double high = Math.min(phi, gain);
        for (int i = 0; i < BISECTIONS; i++) {
            double theta = (low + high) / 2;
            if (theta < gain * Math.sin(2 * (phi - theta))) {
                low = theta;
            } else {
                high = theta;
            }
        }
        boolean turns = inside * outside > 0 && gain > 0;
        Vectors.scale(turns ? low / (gamma * centring * centring * inside * outside) : 0, v, k, d);
        return v;
    }
}
