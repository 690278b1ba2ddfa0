package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.RankOneGrassmann;
import io.meridian.geometry.method.Field;

/** The field of one row, whose tangents have rank one. */
abstract class RowField implements Field {
    final RankOneGrassmann grassmann;
    final int d;
    final int k;

    /** Uz for the row as it was given, at the U where the field was last evaluated. */
    final double[] coordinates;

    final double[] residual;
    final double[] tangent;
    double[] row = {};

    /** z is the row times this. */
    double centring;

    RowField(RankOneGrassmann grassmann, Pca task) {
        this.grassmann = grassmann;
        d = task.d;
        k = task.k;
        coordinates = new double[k];
        residual = new double[d];
        tangent = new double[grassmann.tangentSize()];
    }

    /** Becomes the field of a row less the mean of the rows before it, which have this share of the weight. */
    final RowField of(double[] centredRow, double past) {
        row = centredRow;
        centring = past;
        return this;
    }

    /** The square of what {@link #coordinates} leave of the row. */
    abstract double squaredResidual();

    /** The row less Uᵀw. */
    final void findResidual(double[] w, double[] u) {
        Vectors.copy(row, residual);
        Matrices.multAdd(-1, w, u, 1, k, d, residual);
    }

    @FunctionalInterface
    interface Factory {
        RowField create(RankOneGrassmann grassmann, Pca task);
    }
}
