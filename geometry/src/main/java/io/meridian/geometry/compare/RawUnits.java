package io.meridian.geometry.compare;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.prepare.Standardizer;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.task.health.ModeProfile;
import java.util.Arrays;
import java.util.Optional;

/** Undoes {@code standardize}, under which each model has units of its own. All changes are in place. */
final class RawUnits {
    private final double[] centre;
    private final double[] scale;

    private RawUnits(Estimate estimate, double[] scale) {
        this.scale = scale;
        centre = new double[scale.length];
        if (scale.length == 0 || !Arrays.stream(scale).allMatch(s -> s > 0 && s <= Numbers.LIMIT)) {
            throw BadSample.badEstimate("its scale must be positive");
        }
        // A band-pass filter has removed the centre in any units.
        if (estimate.find(Estimate.BAND).isEmpty()) {
            estimate.read(Standardizer.CENTRE, centre);
        }
    }

    /** Empty if the estimate is in raw units already. */
    static Optional<RawUnits> of(Estimate estimate) {
        return estimate.find(Standardizer.SCALE).map(scale -> new RawUnits(estimate, scale));
    }

    void restore(ModeProfile mode) {
        restoreRow(mode.mean());
        Arrays.setAll(mode.deviation(), j -> scale(j) * mode.deviation()[j]);
    }

    /** Returns the factor by which the point's standard error grows, or NaN if there is no one factor. */
    double restore(Numbers point, Space space) {
        double[] values = point.values();
        int columns = point.columns();
        if (columns == 0) {
            restoreRow(values);
            // Standardized channels have errors of about one size.
            return Vectors.norm(scale) / Math.sqrt(scale.length);
        }
        int rows = values.length / columns;
        requireChannels(rows);
        if (space.name().equals("grassmann")) {
            Arrays.setAll(values, i -> scale(i / columns) * values[i]);
            orthonormalize(values, rows, columns);
            return Double.NaN;
        }
        Arrays.setAll(values, i -> scale(i / columns) * values[i] * scale(i % columns));
        return space.layout().metric().equals("affine-invariant") ? 1 : Double.NaN;
    }

    private void restoreRow(double[] row) {
        requireChannels(row.length);
        Arrays.setAll(row, j -> centre[j % centre.length] + scale(j) * row[j]);
    }

    /** Each band repeats the channels. */
    private double scale(int channel) {
        return scale[channel % scale.length];
    }

    private void requireChannels(int count) {
        if (count % scale.length != 0) {
            throw BadSample.badEstimate("its scale must have a number for each channel");
        }
    }

    /** Gram–Schmidt, twice over. A polar factor would square the ratio of the channels' units, and lose the small ones. */
    private static void orthonormalize(double[] basis, int rows, int columns) {
        double[] transposed = new double[basis.length];
        Matrices.transpose(basis, 0, rows, columns, transposed);
        double[][] vectors = Matrices.rows(transposed, /* rows= */ columns, /* columns= */ rows);
        for (int k = 0; k < columns; k++) {
            for (int pass = 0; pass < 2; pass++) {
                for (int j = 0; j < k; j++) {
                    Vectors.add(-Vectors.dot(vectors[j], vectors[k]), vectors[j], vectors[k]);
                }
                Vectors.normalize(vectors[k]);
            }
        }
        Arrays.setAll(basis, i -> vectors[i % columns][i / columns]);
    }
}
