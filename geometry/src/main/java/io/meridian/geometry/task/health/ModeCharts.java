package io.meridian.geometry.task.health;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.stream.Stream;

/**
 * A mode's control charts, on its whitened rows u and their residuals g.
 *
 * <ul>
 *   <li>Hotelling's T² = ‖u‖², for a large fault at once.
 *   <li>‖M − I‖² for a fading mean M of uuᵀ (MEWMC: Hawkins and Maboudou-Tchao, 2008), for any change of the moments.
 *   <li>For each channel, fading means of g and of g² (Hawkins, 1991), for a small fault among many channels.
 * </ul>
 *
 * <p>Rows are clipped first, so that one of them raises no lasting alarm, and an alarm ends soon after its fault.
 */
final class ModeCharts implements Part {
    static final int T_SQUARED = 0;
    static final int COVARIANCE = 1;

    /** The charts that each channel has, in their order after those two. */
    private static final int FAST_MEAN = 0;

    private static final int SLOW_MEAN = 1;
    private static final int SPREAD = 2;

    private static final double FAST_GAIN = 0.2;
    private static final double RECENT_GAIN = 0.3;
    private static final double GAIN = 0.05;
    private static final double SLOW_GAIN = 0.02;

    /** The share of a fault's excess in ‖u‖² below which it has ended. */
    private static final double RECOVERED = 0.3;

    /** In deviations. */
    private static final double MOST_RESIDUAL = 3;

    private static final double MOST_RESIDUAL_SQUARE = 12;
    private static final double MOST_SLOW_MEAN = 1;

    /** Real sensors are neither normal nor stationary: these multiples of a healthy mean are no change. */
    private static final double LEAST_COVARIANCE_LIMIT = 6;

    private static final double LEAST_MEAN_LIMIT = 34;
    private static final double LEAST_SPREAD_LIMIT = 4.5;
    /** ‖M − I‖² where one channel has 2.6 times its variance, which few channels reach by chance. */
    private static final double LEAST_COVARIANCE = 2.56;
    /** The slow means need twenty times their memory to calibrate. */
    private static final int FEWEST_FOR_SLOW = 1000;

    /** Of each chart, after the latest row. */
    final double[] values;
    /** And after the row before. */
    final double[] previous;
    /** M. */
    final double[] moment;

    private final int d;
    /** The 99th percentile of ‖u‖², at which rows are clipped. */
    private final double mostSquare;

    private final double[] fast;
    private final double[] slow;
    private final double[] spread;
    private double recentSquare;

    ModeCharts(int d) {
        this.d = d;
        mostSquare = ControlLimits.gammaQuantile(d, 2.0 * d, 2.326);
        values = new double[2 + 3 * d];
        previous = new double[values.length];
        moment = new double[d * d];
        fast = new double[d];
        slow = new double[d];
        spread = new double[d];
    }

    private int index(int kind, int j) {
        return 2 + kind * d + j;
    }

    int spreadChartOf(int channel) {
        return index(SPREAD, channel);
    }

    /** The channel that a chart watches, or −1 for all. */
    int channelOf(int chart) {
        return chart < 2 ? -1 : (chart - 2) % d;
    }

    /** As after a long run of healthy rows. */
    void reset(Whitening whitening) {
        fade(1, whitening);
        recentSquare = d;
    }

    /** Goes this share of the way to the healthy values. */
    private void fade(double share, Whitening whitening) {
        Vectors.combine(1 - share, moment, share, whitening.expected, moment);
        Vectors.scale(1 - share, fast);
        Vectors.scale(1 - share, slow);
        for (int j = 0; j < d; j++) {
            spread[j] += share * (1 - spread[j]);
        }
    }

    /** Whether the charts remember a large fault of which the last few rows show little. */
    private boolean hasRecovered() {
        double excess = Matrices.trace(moment, d) - d;
        return excess > mostSquare / 4 && recentSquare - d < RECOVERED * excess;
    }

    void add(Row row, Whitening whitening, double[] scratch) {
        Vectors.copy(values, previous);
        values[T_SQUARED] = Math.min(row.square, 100 * mostSquare);
        double clipping = row.square > mostSquare ? mostSquare / row.square : 1;
        recentSquare += RECENT_GAIN * (clipping * row.square - recentSquare);
        if (hasRecovered()) {
            fade(0.5, whitening);
        }
        Vectors.scale(1 - GAIN, moment);
        Matrices.multAddTransA(GAIN * clipping, row.whitened, row.whitened, d, 1, d, moment);
        values[COVARIANCE] = Vectors.difference(moment, 0, whitening.expected, scratch);
        for (int j = 0; j < d; j++) {
            double g = row.residuals[j];
            double clipped = clip(g, MOST_RESIDUAL);
            fast[j] += FAST_GAIN * (clipped - fast[j]);
            slow[j] = clip(slow[j] + SLOW_GAIN * (clipped - slow[j]), MOST_SLOW_MEAN);
            spread[j] += GAIN * (clip(g * g, MOST_RESIDUAL_SQUARE) - spread[j]);
            // On independent rows each of these has the mean 1.
            values[index(FAST_MEAN, j)] = fast[j] * fast[j] * ((2 - FAST_GAIN) / FAST_GAIN);
            values[index(SLOW_MEAN, j)] = slow[j] * slow[j] * ((2 - SLOW_GAIN) / SLOW_GAIN);
            values[index(SPREAD, j)] = spread[j];
        }
    }

    /** The least part keeps a still channel's fading means out of the subnormal numbers, which are slow. */
    private static double clip(double value, double most) {
        return value > most ? most : value < -most ? -most : value + 1e-100;
    }

    /** The mean of ‖M − I‖² on independent normal rows, in the directions that vary. Clipping takes up to a quarter off. */
    double independentMean(Whitening whitening) {
        double rank = Matrices.trace(whitening.expected, d);
        return 0.75 * GAIN / (2 - GAIN) * rank * (rank + 1);
    }

    /** The least alarm limit of a chart that has had this mean over so many healthy rows. */
    double leastLimit(int chart, double mean, double rows) {
        if (chart == T_SQUARED) {
            return LEAST_MEAN_LIMIT;
        }
        if (chart == COVARIANCE) {
            return Math.max(LEAST_COVARIANCE_LIMIT * mean, LEAST_COVARIANCE);
        }
        if (chart >= index(SPREAD, 0)) {
            return LEAST_SPREAD_LIMIT * Math.max(1, mean);
        }
        boolean uncalibrated = chart >= index(SLOW_MEAN, 0) && rows < FEWEST_FOR_SLOW;
        return uncalibrated ? Numbers.LIMIT : LEAST_MEAN_LIMIT * Math.max(1, mean);
    }

    @Override
    public void write(StateWriter out) {
        Stream.of(values, moment, fast, slow, spread).forEach(out::writeDoubles);
        out.writeDouble(recentSquare);
    }

    @Override
    public void read(StateReader in, int version) {
        Stream.of(values, moment, fast, slow, spread).forEach(in::readDoubles);
        recentSquare = in.readDouble();
    }
}
