package io.meridian.geometry.monitor.change;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import java.util.List;

/** The healthy mean squares of a vector's numbers, pooled within each group. They change only when a period ends. */
final class Variances implements Part {
    /** A number that has always been 0 has no rounding of its own. It gets this share of the largest variance. */
    private static final double NEGLIGIBLE = 1e-30;
    /** Keeps the largest square that a sample can have, over a variance, finite. */
    private static final double TINY = 1e-100;

    /** The inverse of each, or 0 until the first period has ended. */
    final double[] precision;
    /** The sums of squares of the period at hand. */
    final double[] period;

    private final List<Integer> groups;
    private double weight;

    Variances(List<Integer> groups, int size) {
        this.groups = groups;
        precision = new double[size];
        period = new double[size];
    }

    /**
     * Takes in the period's sums over so many vectors, and lets all fade. No variance falls below the floor.
     *
     * @return the factor by which that changes the mean standardised square of the period
     */
    double endPeriod(double count, double floor, double decay) {
        double before = Vectors.dot(period, precision);
        double least = Math.max(floor, Math.max(TINY, NEGLIGIBLE * Vectors.maxAbs(period) / count));
        int from = 0;
        for (int g = 0; g < groups.size(); g++) {
            int to = from + groups.get(g);
            double sum = weight > 0 ? weight / precision[from] : 0;
            for (int j = from; j < to; j++) {
                sum += period[j] / (to - from);
            }
            Arrays.fill(precision, from, to, 1 / Math.max(sum / (weight + count), least));
            from = to;
        }
        weight = decay * (weight + count);
        double gain = before > 0 ? Vectors.dot(period, precision) / before : 1;
        dropPeriod();
        return gain;
    }

    /** One for each group. */
    double[] deviations() {
        double[] deviations = new double[groups.size()];
        int from = 0;
        for (int g = 0; g < deviations.length; g++) {
            deviations[g] = 1 / Math.sqrt(precision[from]);
            from += groups.get(g);
        }
        return deviations;
    }

    /** Takes the deviations in a field of a calibration, as if from so many vectors. */
    void give(Estimate calibration, Key<double[]> key, double count) {
        double[] deviations = Calibration.magnitudes(calibration, key, groups.size());
        int from = 0;
        for (int g = 0; g < deviations.length; g++) {
            Arrays.fill(precision, from, from + groups.get(g), 1 / Math.max(TINY, deviations[g] * deviations[g]));
            from += groups.get(g);
        }
        weight = count;
    }

    void dropPeriod() {
        Arrays.fill(period, 0);
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(precision);
        out.writeDoubles(period);
        out.writeDouble(weight);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(precision);
        in.readDoubles(period);
        weight = in.readDouble();
    }
}
