package io.meridian.geometry.monitor.change;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Residuals;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Watches the mean of the residuals. The blocks' sums are standardised, and their strongest direction has charts of its
 * own, so that noise which all channels share hides no shift across it.
 */
final class PlaceCharts implements Part {
    /** A direction with this multiple of the others' mean variance is noise that the channels share. */
    private static final double DOMINANT = 4;

    private static final Key<double[]> DEVIATIONS = Key.vector("block_deviations");
    private static final Key<double[]> DIRECTION = Key.vector("direction");
    private static final Key<double[]> ALONG = Key.vector("along_charts");
    private static final Key<double[]> ACROSS = Key.vector("across_charts");

    final ChartPair along = new ChartPair();
    final ChartPair across = new ChartPair();

    final Variances variances;
    /** The roots of their precisions. */
    private final double[] scale;

    /** Of length 1, or 0 for good if the limits came without it. All is then across. */
    private final double[] direction;
    /** Σ b·(b·direction) over the period's blocks b: one step of the power method. */
    private final double[] nextDirection;
    /** Its length as the last period left it, when it lay along the direction. */
    private double settledLength;

    private final double[] fast;
    private final double[] slow;

    PlaceCharts(Residuals form) {
        int size = form.size();
        variances = new Variances(form.groups(), size);
        scale = new double[size];
        direction = new double[size];
        nextDirection = new double[size];
        fast = new double[size];
        slow = new double[size];
        // Any start will do that no symmetry of the data is orthogonal to.
        Arrays.setAll(direction, j -> 2 + Math.sin(j));
        Vectors.normalize(direction);
    }

    /** Takes a block's sum, cut to a multiple of the fast limits. Returns whether it had to be cut. */
    boolean add(double[] sum, double multiple) {
        double square = 0;
        double a = 0;
        for (int j = 0; j < sum.length; j++) {
            double b = scale[j] * sum[j];
            square += b * b;
            a += b * direction[j];
        }
        double cutAlong = along.cut(a * a, multiple);
        double cutAcross = across.cut(square - a * a, multiple);
        double rest = (cutAlong - cutAcross) * a;
        double least = Math.min(cutAlong, cutAcross);
        double fastSquare = 0;
        double fastAlong = 0;
        double slowSquare = 0;
        double slowAlong = 0;
        for (int j = 0; j < sum.length; j++) {
            double b = cutAcross * scale[j] * sum[j] + rest * direction[j];
            variances.period[j] += least * least * sum[j] * sum[j];
            nextDirection[j] += cutAlong * a * b;
            double f = fast[j] + ChartPair.FAST * (b - fast[j]);
            double s = slow[j] + ChartPair.SLOW * (b - slow[j]);
            fast[j] = f;
            slow[j] = s;
            fastSquare += f * f;
            fastAlong += f * direction[j];
            slowSquare += s * s;
            slowAlong += s * direction[j];
        }
        double slowAcross = Math.max(0, slowSquare - slowAlong * slowAlong);
        along.fast.add(fastAlong * fastAlong);
        along.slow.add(slowAlong * slowAlong);
        across.fast.add(Math.max(0, fastSquare - fastAlong * fastAlong));
        across.slow.add(slowAcross);
        double held = Math.min(along.ceiling(slowAlong * slowAlong, multiple), across.ceiling(slowAcross, multiple));
        if (held < 1) {
            Vectors.scale(held, slow);
        }
        return least < 1;
    }

    /** Has the charts and the direction owe nothing to the blocks so far. */
    void forget() {
        Stream.of(fast, slow, nextDirection).forEach(vector -> Arrays.fill(vector, 0));
        settledLength = 0;
    }

    /** Takes new scales and a new direction from the period's blocks. */
    void rescale(int blocks, double floor, double decay) {
        variances.endPeriod(blocks, floor, decay);
        for (int j = 0; j < scale.length; j++) {
            double next = Math.sqrt(variances.precision[j]);
            double change = scale[j] > 0 ? next / scale[j] : 0;
            nextDirection[j] *= change;
            fast[j] *= Math.min(1, change);
            slow[j] *= Math.min(1, change);
            scale[j] = next;
        }
        double length = Vectors.norm(nextDirection);
        if (length > 0 && Double.isFinite(length)) {
            Vectors.scale(1 / length, nextDirection, direction);
        }
        Vectors.scale(decay, nextDirection);
        settledLength = Double.isFinite(length) ? decay * length : 0;
    }

    void clearSlow() {
        Arrays.fill(slow, 0);
    }

    /**
     * The earlier periods keep their weight in the next direction. One that rested on a few blocks would point along those, which
     * the fast mean still holds, and so raise an alarm.
     */
    void dropPeriod() {
        variances.dropPeriod();
        Vectors.scale(settledLength, direction, nextDirection);
    }

    /** The standardised shift that the worst chart shows. */
    double[] shift() {
        boolean isAlong = along.severity() > across.severity();
        ChartPair worst = isAlong ? along : across;
        return (worst.fast.severity() > worst.slow.severity() ? fast : slow).clone();
    }

    /** That in the residuals' own units, up to a factor. */
    double[] rawShift() {
        double[] shift = shift();
        Arrays.setAll(shift, j -> shift[j] / scale[j]);
        return shift;
    }

    /** How much of the shift goes if each number alone is corrected. What the strong direction explains is not its fault. */
    double[] contributions() {
        double[] shift = shift();
        boolean dominates = along.fast.mean() * (shift.length - 1) > DOMINANT * across.fast.mean();
        double a = dominates && across.severity() > along.severity() ? Vectors.dot(shift, direction) : 0;
        for (int j = 0; j < shift.length; j++) {
            double outside = a == 0 ? 1 : 1 - direction[j] * direction[j];
            shift[j] = outside > 0 ? Math.pow(shift[j] - a * direction[j], 2) / outside : 0;
        }
        return shift;
    }

    void describe(Estimate.Builder calibration) {
        calibration
                .put(DEVIATIONS, variances.deviations())
                .put(DIRECTION, direction.clone())
                .put(ALONG, along.summary())
                .put(ACROSS, across.summary());
    }

    /** Describes the charts of the whole length, which hold in any frame, with room for a bias of this square. */
    void describeWithoutDirection(Estimate.Builder calibration, double biasSquare) {
        calibration.put(DEVIATIONS, variances.deviations()).put(ACROSS, across.summaryWith(along, biasSquare));
    }

    /** Takes a calibration that weighs as so many blocks. */
    void set(Estimate calibration, double blocks) {
        variances.give(calibration, DEVIATIONS, blocks);
        Arrays.setAll(scale, j -> Math.sqrt(variances.precision[j]));
        across.give(Calibration.magnitudes(calibration, ACROSS, ChartPair.SUMMARY));
        if (calibration.read(DIRECTION, direction) && Vectors.norm(direction) > 0) {
            Vectors.normalize(direction);
            along.give(Calibration.magnitudes(calibration, ALONG, ChartPair.SUMMARY));
        } else {
            Arrays.fill(direction, 0);
            along.give(new double[] {blocks, 0, 0, 0, blocks, 0, 0, 0});
        }
        // What so many blocks leave at least, as their variance along the strongest direction is 1 or more.
        settledLength = blocks;
        dropPeriod();
    }

    @Override
    public void write(StateWriter out) {
        Stream.of(along, across, variances).forEach(out::writePart);
        Stream.of(scale, direction, nextDirection, fast, slow).forEach(out::writeDoubles);
        out.writeDouble(settledLength);
    }

    @Override
    public void read(StateReader in, int version) {
        Stream.of(along, across, variances).forEach(in::readPart);
        Stream.of(scale, direction, nextDirection, fast, slow).forEach(in::readDoubles);
        settledLength = in.readDouble();
    }
}
