package io.meridian.geometry.task.pca;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import java.util.List;

/** Compares subspaces by their likelihood under probabilistic PCA (Tipping and Bishop, 1999). */
final class Likelihood {
    private Likelihood() {}

    /**
     * Whether the rows favour a subspace that was fitted to them over another, by more than chance. Where the other is right, the
     * difference of the deviances is χ² in the number of parameters (Wilks). It may be twice that, as for Akaike's criterion, and
     * a few of its deviations more. Each subspace fills the gaps its own way.
     */
    static boolean favours(List<double[]> rows, Subspace fitted, Subspace other) {
        int d = fitted.task.d;
        int k = fitted.task.k;
        double parameters = d + d * k - k * (k - 1) / 2.0 + 1;
        double byChance = 2 * parameters + FactorModel.CUT * Math.sqrt(2 * parameters);
        return !(deviance(rows, other) - deviance(rows, fitted) <= byChance);
    }

    /** −2·log likelihood, up to a constant. NaN if the subspace has no estimate, or no variance along some direction. */
    private static double deviance(List<double[]> rows, Subspace subspace) {
        int d = subspace.task.d;
        int k = subspace.task.k;
        Estimate.Builder builder = Estimate.builder();
        subspace.describe(builder);
        Estimate estimate = builder.build();
        double[] variances = new double[k];
        if (!estimate.read(Estimates.VARIANCES, variances)) {
            return Double.NaN;
        }
        double[] components = subspace.task.space.read(Numbers.of(estimate.requirePoint()));
        double noise = Math.pow(estimate.find(Estimate.SPREAD).orElse(0.0), 2) / (d - k);
        double[] z = new double[d];
        double[] coordinates = new double[k];
        double sum = 0;
        for (double[] row : rows) {
            CentredRow centred = subspace.centred(Numbers.of(row));
            Vectors.copy(centred.z(), z);
            Matrices.multTransB(z, components, 1, d, k, coordinates);
            Matrices.multAdd(-1, coordinates, components, 1, k, d, z);
            sum += k == d ? 0 : Vectors.dot(z, z) / noise + Math.max(0, d - k - centred.gaps()) * Math.log(noise);
            for (int i = 0; i < k; i++) {
                sum += coordinates[i] * coordinates[i] / variances[i] + Math.log(variances[i]);
            }
        }
        return sum;
    }
}
