package io.meridian.geometry.task.health;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Turns a mode's rows into u = R^(−1/2)·z, for the standardized features z and their correlation matrix R. A channel's
 * feature is x − αm, for its wander α and its recent mean m: its level if that is fixed, and its change if it wanders.
 *
 * <p>The symmetric root keeps u comparable from one fit to the next.
 */
final class Whitening implements Part {
    /** Added to R's diagonal, so that copies of a channel may part by a hundredth of its deviation. */
    private static final double RIDGE = 1e-4;
    /** Keeps the squares of squares finite. */
    private static final double MOST_DEVIATIONS = 1e30;

    /** E[uuᵀ]: the identity, but for directions in which nothing has varied. */
    final double[] expected;

    private final int d;
    private final double[] wander;
    private final double[] mean;
    /** 0 for a channel that has hardly been seen, which is left out. */
    private final double[] deviation;

    private final double[] root;
    /** One over the length of each row of the root. */
    private final double[] residualScale;

    Whitening(int d) {
        this.d = d;
        expected = new double[d * d];
        wander = new double[d];
        mean = new double[d];
        deviation = new double[d];
        root = new double[d * d];
        residualScale = new double[d];
    }

    /** The covariance of two features, from the moments of the rows and their recent means. */
    static double covariance(RunningCovariance joint, double[] wander, int i, int j) {
        int d = wander.length;
        return joint.covariance(i, j)
                - wander[j] * joint.covariance(i, d + j)
                - wander[i] * joint.covariance(d + i, j)
                + wander[i] * wander[j] * joint.covariance(d + i, d + j);
    }

    void fit(RunningCovariance joint, Levels levels, Sensors sensors, Health task) {
        Vectors.copy(levels.wander, wander);
        for (int j = 0; j < d; j++) {
            mean[j] = (1 - wander[j]) * levels.mean[j] + wander[j] * (joint.mean[j] - joint.mean[d + j]);
            // The draws for many gaps are slow to reach a channel's variance.
            boolean sparse = levels.count(j) < joint.count / 2;
            double variance = Math.max(covariance(joint, wander, j, j), (sparse ? 1 : 1e-8) * levels.variance[j]);
            deviation[j] = levels.count(j) < Excursion.SETTLED
                    ? 0
                    : Math.sqrt(Math.max(variance, sensors.roundingVariance(j, levels.mean[j])));
        }
        double[] correlation = task.matrix;
        Arrays.setAll(correlation, k -> scaled(scaled(covariance(joint, wander, k / d, k % d), k / d), k % d));
        Vectors.copy(correlation, expected);
        for (int j = 0; j < d; j++) {
            correlation[j * d + j] = 1;
        }
        task.eigen.of(correlation).apply(value -> 1 / Math.sqrt(Math.max(value, 0) + RIDGE), root);
        Matrices.mult(root, expected, d, correlation);
        Matrices.mult(correlation, root, d, expected);
        Arrays.setAll(residualScale, j -> 1 / Math.sqrt(Vectors.dot(root, j * d, root, j * d, d)));
    }

    /** Whitens a row whose joint vector has the recent means, and completes that. The seed decides how gaps are filled. */
    void apply(Row row, long seed) {
        double[] z = row.standardized;
        for (int j = 0; j < d; j++) {
            double value = standardize(j, row.values[j], row.joint[d + j]);
            z[j] = value > MOST_DEVIATIONS ? MOST_DEVIATIONS : value < -MOST_DEVIATIONS ? -MOST_DEVIATIONS : value;
            row.joint[j] = row.values[j];
        }
        if (row.hasGaps) {
            fillGaps(row, seed);
        }
        Matrices.mult(z, root, 1, d, d, row.whitened);
        row.square = Vectors.dot(row.whitened, row.whitened);
        Matrices.mult(row.whitened, root, 1, d, d, row.residuals);
        for (int j = 0; j < d; j++) {
            row.residuals[j] *= residualScale[j];
        }
    }

    double standardize(int j, double value, double recent) {
        return scaled(value - wander[j] * recent - mean[j], j);
    }

    private double scaled(double value, int j) {
        return deviation[j] > 0 ? value / deviation[j] : 0;
    }

    private void fillGaps(Row row, long seed) {
        Imputation.draw(root, expected, row.standardized, seed);
        for (int j = 0; j < d; j++) {
            if (Double.isNaN(row.values[j])) {
                row.joint[j] = mean[j] + wander[j] * row.joint[d + j] + deviation[j] * row.standardized[j];
            }
        }
    }

    /** The unit vector along which an error in this channel alone moves u. */
    double[] direction(int j) {
        double[] direction = Arrays.copyOfRange(root, j * d, (j + 1) * d);
        Vectors.scale(residualScale[j], direction);
        return direction;
    }

    @Override
    public void write(StateWriter out) {
        Stream.of(expected, wander, mean, deviation, root, residualScale).forEach(out::writeDoubles);
    }

    @Override
    public void read(StateReader in, int version) {
        Stream.of(expected, wander, mean, deviation, root, residualScale).forEach(in::readDoubles);
    }
}
