package io.meridian.geometry.task.health;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.GammaDistribution;
import io.meridian.geometry.linalg.SerialStatistics;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The limits of a mode's {@link ModeCharts}, from the values that they took on healthy rows before those were learnt. So they
 * allow for memory, heavy tails and the error of the fit. Only the later half of the rows counts, as the fit was poor at first.
 *
 * <p>Each chart has two limits. Above the first a row is an alarm. The second holds {@code incident-rate}: an alarm with any
 * chart above it opens an incident at once.
 */
final class ControlLimits implements Part {
    /** An epoch lasts until the rows have grown by this factor. The last two count. */
    private static final double EPOCH_GROWTH = 1.6;

    private static final int FEWEST = 48;
    /** Limits that came with an estimate stand for at least so many rows. */
    private static final int GIVEN = 1000;
    /** Over the highest value in training. */
    private static final double ALARM_MARGIN = 1.25;

    private static final double INCIDENT_MARGIN = 2;
    /** In normal deviations. */
    private static final double ALARM_QUANTILE = 5.3;

    /** Of each chart. */
    final double[] mean;

    final double[] alarmLimit;
    final double[] incidentLimit;

    /** One over the distance from each mean to its alarm limit. */
    private final double[] severityScale;

    private Epoch older;
    private Epoch newer;
    private double fewest = FEWEST;
    private boolean known;

    private static final class Epoch implements Part {
        final double[] sum;
        final double[] squares;
        /** Of the changes from one value to the next. */
        final double[] squaredChanges;

        final double[] peak;
        double count;

        Epoch(int size) {
            sum = new double[size];
            squares = new double[size];
            squaredChanges = new double[size];
            peak = new double[size];
        }

        @Override
        public void write(StateWriter out) {
            out.writeDouble(count);
            Stream.of(sum, squares, squaredChanges, peak).forEach(out::writeDoubles);
        }

        @Override
        public void read(StateReader in, int version) {
            count = in.readDouble();
            Stream.of(sum, squares, squaredChanges, peak).forEach(in::readDoubles);
        }
    }

    ControlLimits(int size) {
        mean = new double[size];
        alarmLimit = new double[size];
        incidentLimit = new double[size];
        severityScale = new double[size];
        older = new Epoch(size);
        newer = new Epoch(size);
    }

    /** The quantile of the gamma distribution with these moments, from that of the normal one. */
    static double gammaQuantile(double mean, double variance, double normalQuantile) {
        // No chart is more skewed than the square of one normal number.
        return mean
                * GammaDistribution.quantile(Math.min(variance / (mean * mean + Double.MIN_NORMAL), 2), normalQuantile);
    }

    boolean areKnown() {
        return known;
    }

    /**
     * Adds the values of a mode's latest row, of so many.
     *
     * @param training whether it is known to be healthy. Otherwise a slow fault could push its limit ahead of it
     */
    void add(ModeCharts charts, double rows, boolean training) {
        double[] values = charts.values;
        if (newer.count >= rows * (1 - 1 / EPOCH_GROWTH) && newer.count >= fewest / 2) {
            Epoch next = new Epoch(values.length);
            for (int i = 0; !training && i < values.length; i++) {
                next.peak[i] = peak(i);
            }
            older = newer;
            newer = next;
        }
        newer.count++;
        for (int i = 0; i < values.length; i++) {
            newer.sum[i] += values[i];
            newer.squares[i] += values[i] * values[i];
            double change = values[i] - charts.previous[i];
            newer.squaredChanges[i] += change * change;
            newer.peak[i] = training && values[i] > newer.peak[i] ? values[i] : newer.peak[i];
        }
    }

    /** For this chance of a false incident at a row. */
    void update(ModeCharts charts, Whitening whitening, double rate) {
        double count = older.count + newer.count;
        if (count < fewest) {
            return;
        }
        // A bound on the normal quantile, with room for the number of charts.
        double quantile = Math.sqrt(-2 * Math.log(rate)) + 0.5;
        for (int i = 0; i < mean.length; i++) {
            mean[i] = (older.sum[i] + newer.sum[i]) / count;
            double variance = Math.max(0, (older.squares[i] + newer.squares[i]) / count - mean[i] * mean[i]);
            double peak = peak(i);
            double independent = Math.max(
                    1, SerialStatistics.independentValues(variance, older.squaredChanges[i] + newer.squaredChanges[i]));
            alarmLimit[i] = largest(
                    gammaQuantile(mean[i], variance, ALARM_QUANTILE * (1 + 2 / independent)),
                    ALARM_MARGIN * peak,
                    charts.leastLimit(i, mean[i], count));
            incidentLimit[i] = largest(
                    gammaQuantile(mean[i], variance, SerialStatistics.studentQuantile(quantile, independent)),
                    mean[i] + INCIDENT_MARGIN * (peak - mean[i]),
                    alarmLimit[i] < Numbers.LIMIT ? 0 : Numbers.LIMIT,
                    i == ModeCharts.COVARIANCE
                            ? mean[i]
                                    + tailOfOneDirection(
                                            mean[i] - charts.independentMean(whitening), variance, quantile)
                            : 0);
        }
        known = true;
        updateScales();
    }

    /** A chart's highest value in the later half of training. */
    double peak(int chart) {
        return Math.max(older.peak[chart], newer.peak[chart]);
    }

    private void updateScales() {
        Arrays.setAll(severityScale, i -> 1 / (alarmLimit[i] - mean[i]));
    }

    private static double largest(double... values) {
        return Math.min(Arrays.stream(values).max().orElseThrow(), Numbers.LIMIT);
    }

    /**
     * Where one direction has a long memory, ‖M − I‖² is mostly (v − 1)² for its fading variance v, and has a heavier tail than a
     * gamma distribution. At v's kurtosis of about 7, its variance is 0.4 times the chart's deviation, and at most what
     * memory adds to the chart's mean.
     */
    private static double tailOfOneDirection(double addedMean, double variance, double quantile) {
        double ofV = Math.min(0.4 * Math.sqrt(variance), Math.max(0, addedMean));
        return Math.pow(gammaQuantile(1, ofV, quantile) - 1, 2);
    }

    /** Takes the limits of an estimate. They hold until as many rows are in as a mode of this weight has in its two epochs.
     * Its peaks go on to bound the later ones. */
    void give(double[] means, double[] peaks, double[] alarmLimits, double[] incidentLimits, double weight) {
        Vectors.copy(means, mean);
        Vectors.copy(peaks, newer.peak);
        Vectors.copy(alarmLimits, alarmLimit);
        Vectors.copy(incidentLimits, incidentLimit);
        fewest = Math.max(GIVEN, weight * (1 - 1 / (EPOCH_GROWTH * EPOCH_GROWTH)));
        known = IntStream.range(0, mean.length).allMatch(i -> mean[i] >= 0 && alarmLimit[i] > mean[i] + 1e-9);
        updateScales();
    }

    /** 0 at a chart's healthy mean, and 1 at its limit. */
    double severity(int chart, double value) {
        return (value - mean[chart]) * severityScale[chart];
    }

    boolean showsIncident(double[] values) {
        for (int i = 0; known && i < values.length; i++) {
            if (values[i] > incidentLimit[i]) {
                return true;
            }
        }
        return false;
    }

    /** That of the worst chart, and at least 0. */
    double severity(double[] values) {
        double most = 0;
        for (int i = 0; i < values.length; i++) {
            double severity = severity(i, values[i]);
            most = severity > most ? severity : most;
        }
        return most;
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(mean);
        out.writeDoubles(alarmLimit);
        out.writeDoubles(incidentLimit);
        out.writePart(older);
        out.writePart(newer);
        out.writeDouble(fewest);
        out.writeBoolean(known);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(mean);
        in.readDoubles(alarmLimit);
        in.readDoubles(incidentLimit);
        in.readPart(older);
        in.readPart(newer);
        fewest = in.readDouble();
        known = in.readBoolean();
        updateScales();
    }
}
