package io.meridian.geometry.monitor.change;

import io.meridian.geometry.linalg.GammaDistribution;
import io.meridian.geometry.linalg.SerialStatistics;
import io.meridian.geometry.monitor.SeriesMoments;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/**
 * The control limit of one chart, from the values that it has taken on this stream. So it allows for memory, heavy tails
 * and the error of the model. The values of a period count once it has ended.
 */
final class Limit implements Part {
    /** Beyond this the approximate quantile is poor. */
    private static final double MOST_RELATIVE_VARIANCE = 4.5;

    /** Charts are in units of the healthy variance. Below this they show rounding. */
    private static final double LEAST = 1e-4;
    /** The degrees of freedom of the limit for each correlation time seen. Simulated autoregressions keep the rate with it. */
    private static final double FREEDOM = 2;

    private final SeriesMoments values = new SeriesMoments();
    /** As the last period left them. */
    final SeriesMoments settled = new SeriesMoments();

    private double value;
    private boolean excused;
    private double mean;
    /** 1/(limit − mean). */
    private double perExcess;

    private double limit = Double.POSITIVE_INFINITY;

    void add(double next) {
        values.add(next, next - value);
        value = next;
    }

    /** Has the latest value count towards the limit, but not as a sign of a change. */
    void excuseIf(boolean harmless) {
        excused = harmless;
    }

    /** 0 at the healthy mean, and 1 at the limit. */
    double severity() {
        return excused ? 0 : (value - mean) * perExcess;
    }

    double mean() {
        return mean;
    }

    double limit() {
        return limit;
    }

    /** How many independent values it rests on. */
    double independentValues() {
        return values.variance() > LEAST * LEAST * LEAST
                ? Math.min(values.count(), values.independentValues())
                : values.count();
    }

    /**
     * Sets the limit from all the values so far, and lets them fade.
     *
     * @param normalQuantile that of the chance of a false alarm
     * @param leastMean what theory says of the mean, where few values may say less
     * @param terms the most independent squares that a value can be the sum of
     */
    void endPeriod(double normalQuantile, double leastMean, int terms, double decay) {
        double own = values.mean();
        double relativeVariance = own > LEAST * LEAST ? values.variance() / (own * own) : 0;
        double quantile = SerialStatistics.studentQuantile(normalQuantile, 1 + FREEDOM * independentValues());
        mean = Math.max(own, leastMean);
        limit = LEAST
                + mean
                        * GammaDistribution.quantile(
                                Math.min(Math.max(relativeVariance, 2.0 / terms), MOST_RELATIVE_VARIANCE), quantile);
        perExcess = 1 / (limit - mean);
        settled.set(values, decay);
        dropPeriod();
    }

    /** Takes the summary of an estimate as its values, from this position on. */
    void give(double[] summaries, int from) {
        values.setSummary(summaries, from);
    }

    /** Forgets the values since the last period ended. */
    void dropPeriod() {
        values.set(settled, 1);
    }

    @Override
    public void write(StateWriter out) {
        values.write(out);
        settled.write(out);
        out.writeDoubles(new double[] {value, mean, limit});
        out.writeBoolean(excused);
    }

    @Override
    public void read(StateReader in, int version) {
        values.read(in);
        settled.read(in);
        value = in.readDouble();
        mean = in.readDouble();
        limit = in.readDouble();
        excused = in.readBoolean();
        perExcess = 1 / (limit - mean);
    }
}
