package io.meridian.geometry.monitor.change;

import io.meridian.geometry.monitor.SeriesMoments;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import java.util.stream.Stream;

/** The limits of a fast and a slow fading mean of the same blocks. A chart is the squared length of such a mean. */
final class ChartPair implements Part {
    /** A block's share in each mean. */
    static final double FAST = 0.5;

    static final double SLOW = 1.0 / 16;
    /** The mean of so many independent blocks varies as much as each chart's. */
    private static final double FAST_BLOCKS = 2 / FAST - 1;

    private static final double SLOW_BLOCKS = 2 / SLOW - 1;

    /** The length of a {@link #summary}. */
    static final int SUMMARY = 2 * SeriesMoments.SUMMARY;

    final Limit fast = new Limit();
    final Limit slow = new Limit();

    /** The factor that cuts a block with this square to a multiple of the fast limit. */
    double cut(double square, double multiple) {
        return shrinkage(square, multiple * fast.limit());
    }

    /** The factor that holds the slow mean to a multiple of its limit, so that it falls soon after a fault has ended. */
    double ceiling(double square, double multiple) {
        return shrinkage(square, multiple * slow.limit());
    }

    private static double shrinkage(double square, double most) {
        return square > most ? Math.sqrt(most / square) : 1;
    }

    /** @param baseline the blocks that the model rests on. Its own error stays in the slow mean once it stops learning */
    void endPeriod(double normalQuantile, int terms, double baseline, double decay) {
        fast.endPeriod(normalQuantile, 0, terms, decay);
        slow.endPeriod(normalQuantile, fast.mean() * FAST_BLOCKS * (1 / SLOW_BLOCKS + 1 / baseline), terms, decay);
    }

    /** Of the fast chart's healthy values, and then the slow one's. */
    double[] summary() {
        return summary(fast.settled, slow.settled);
    }

    /** The same for the sums of two pairs' charts and a constant. */
    double[] summaryWith(ChartPair other, double constant) {
        return summary(sum(fast, other.fast, constant), sum(slow, other.slow, constant));
    }

    private static SeriesMoments sum(Limit a, Limit b, double constant) {
        SeriesMoments sum = new SeriesMoments();
        sum.set(a.settled, 1);
        sum.addSeries(b.settled, constant);
        return sum;
    }

    private static double[] summary(SeriesMoments fast, SeriesMoments slow) {
        return Stream.of(fast, slow)
                .map(SeriesMoments::summary)
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }

    void give(double[] summary) {
        fast.give(summary, 0);
        slow.give(summary, SeriesMoments.SUMMARY);
    }

    void dropPeriod() {
        fast.dropPeriod();
        slow.dropPeriod();
    }

    double severity() {
        return Math.max(fast.severity(), slow.severity());
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(fast);
        out.writePart(slow);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(fast);
        in.readPart(slow);
    }
}
