package io.meridian.geometry.monitor.change;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;

/** Watches the length of the residuals, by the fourth root of a block's energy, which is close to normal. */
final class SpreadCharts implements Part {
    /** A block's share in {@link #squares}. */
    private static final double RECENT = 0.25;

    private static final Key<double[]> DEVIATIONS = Key.vector("deviations");
    private static final Key<Double> CENTRE = Key.magnitude("spread_centre");
    private static final Key<double[]> CHARTS = Key.vector("spread_charts");

    final ChartPair limits = new ChartPair();

    /** A fading mean of the blocks' sums of squares, for the blame. */
    private final double[] squares;

    private double centre = 1;
    private double periodSum;
    private double weight;
    private double fast;
    private double slow;

    SpreadCharts(int size) {
        squares = new double[size];
    }

    /**
     * Takes a block, cut to a multiple of the fast limit.
     *
     * @param twoSided whether less spread is a change too
     */
    void add(Block block, double multiple, boolean twoSided) {
        double energy = block.energy();
        double deviation = block.variances.precision[0] > 0 ? Math.sqrt(Math.sqrt(energy)) - centre : 0;
        double cut = limits.cut(deviation * deviation, multiple);
        deviation *= cut;
        double share = cut < 1 && energy > 1 ? Math.pow(centre + deviation, 4) / energy : 1;
        double[] period = block.variances.period;
        for (int j = 0; j < squares.length; j++) {
            period[j] += share * block.squares[j];
            squares[j] += RECENT * (block.squares[j] - squares[j]);
        }
        periodSum += deviation;
        fast += ChartPair.FAST * (deviation - fast);
        slow += ChartPair.SLOW * (deviation - slow);
        limits.fast.add(fast * fast);
        limits.slow.add(slow * slow);
        slow *= limits.ceiling(slow * slow, multiple);
        if (!twoSided) {
            limits.fast.excuseIf(fast < 0);
            limits.slow.excuseIf(slow < 0);
        }
    }

    /**
     * Takes a new centre from the period's blocks.
     *
     * @param gain the factor by which the new variances have changed a block's energy
     */
    void recentre(int blocks, double gain, double decay) {
        centre = (centre + periodSum / (weight + blocks)) * Math.sqrt(Math.sqrt(gain));
        weight = decay * (weight + blocks);
        dropPeriod();
    }

    void clearSlow() {
        slow = 0;
    }

    void dropPeriod() {
        periodSum = 0;
    }

    /** The square of how far each number's recent variance is from its healthy one, in the direction of the change. */
    double[] contributions(Block block, int length) {
        double[] excess = new double[squares.length];
        double sign = Math.signum(limits.fast.severity() > limits.slow.severity() ? fast : slow);
        Arrays.setAll(excess, j -> Math.pow(Math.max(0, sign * (energy(block, length, j) - 1)), 2));
        return excess;
    }

    /** A number's recent mean square, in healthy variances. */
    double energy(Block block, int length, int j) {
        return squares[j] * block.variances.precision[j] / length;
    }

    void describe(Block block, Estimate.Builder calibration) {
        calibration
                .put(DEVIATIONS, block.variances.deviations())
                .put(CENTRE, centre)
                .put(CHARTS, limits.summary());
    }

    /** Returns the blocks that the calibration weighs as. */
    double set(Estimate calibration, Block block, int length) {
        double[] summary = Calibration.magnitudes(calibration, CHARTS, ChartPair.SUMMARY);
        limits.give(summary);
        weight = Math.max(1, summary[0]);
        centre = Calibration.require(calibration, CENTRE);
        block.variances.give(calibration, DEVIATIONS, weight * length);
        Arrays.setAll(squares, j -> length / block.variances.precision[j]);
        return weight;
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(limits);
        out.writeDoubles(squares);
        out.writeDoubles(new double[] {centre, periodSum, weight, fast, slow});
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(limits);
        in.readDoubles(squares);
        centre = in.readDouble();
        periodSum = in.readDouble();
        weight = in.readDouble();
        fast = in.readDouble();
        slow = in.readDouble();
    }
}
