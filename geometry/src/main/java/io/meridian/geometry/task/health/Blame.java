package io.meridian.geometry.task.health;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Names the channels at fault by reconstruction (Alcala and Qin, 2009): first the one whose error explains most of the
 * change in uuᵀ, then the one that explains most of the rest. A channel that merely correlates with it explains nothing more.
 */
final class Blame {
    private static final int MOST_CHANNELS = 5;
    /** In healthy variances: what a channel must explain. That is three times its chance deviation. */
    private static final double LEAST_EXPLAINED = 0.7;
    /** And as a share of what the first explains. */
    private static final double LEAST_SHARE = 0.35;

    /** The square of a direction that is only rounding. */
    private static final double NOTHING_LEFT = 1e-9;

    private Blame() {}

    /** Channels from 0, for the latest row x. There is at least one. */
    static List<Integer> channels(Mode mode, double[] x) {
        List<Integer> blamed = mode.limits.areKnown() ? byReconstruction(mode, x.length) : List.of();
        if (!blamed.isEmpty()) {
            return blamed;
        }
        return mode.levels.covers(x) ? List.of(byCharts(mode)) : outOfRange(mode, x);
    }

    static List<Integer> outOfRange(Mode mode, double[] x) {
        return IntStream.range(0, x.length)
                .filter(j -> mode.levels.excess(j, x[j]) > 1)
                .boxed()
                .sorted(Comparator.comparingDouble(j -> -mode.levels.excess(j, x[j])))
                .limit(MOST_CHANNELS)
                .toList();
    }

    private static List<Integer> byReconstruction(Mode mode, int d) {
        double[] change = new double[d * d];
        Vectors.combine(1, mode.charts.moment, -1, mode.whitening.expected, change);
        List<double[]> directions =
                IntStream.range(0, d).mapToObj(mode.whitening::direction).toList();
        List<Integer> blamed = new ArrayList<>();
        double least = LEAST_EXPLAINED;
        while (blamed.size() < MOST_CHANNELS) {
            double[] explained =
                    directions.stream().mapToDouble(w -> along(w, change)).toArray();
            int best = Collections.max(
                    IntStream.range(0, d).boxed().toList(), Comparator.comparingDouble(j -> explained[j]));
            if (explained[best] < least) {
                break;
            }
            blamed.add(best);
            least = Math.max(least, LEAST_SHARE * explained[best]);
            projectOut(directions, best);
        }
        return blamed;
    }

    /**
     * The channel whose error in one row is furthest beyond the limit of its spread, given all but the blamed channels, if
     * any is. The charts cannot tell, as a large fault has them clip the whole row.
     */
    static Optional<Integer> further(Mode mode, Row row, List<Integer> blamed) {
        int d = row.values.length;
        List<double[]> directions =
                IntStream.range(0, d).mapToObj(mode.whitening::direction).toList();
        blamed.forEach(j -> projectOut(directions, j));
        double[] excess = new double[d];
        for (int j = 0; j < d; j++) {
            double[] w = directions.get(j);
            double square = Vectors.dot(w, w);
            double limit = mode.limits.alarmLimit[mode.charts.spreadChartOf(j)];
            excess[j] = square > NOTHING_LEFT ? Math.pow(Vectors.dot(w, row.whitened), 2) / square / limit : 0;
        }
        return IntStream.range(0, d).filter(j -> excess[j] > 1).boxed().max(Comparator.comparingDouble(j -> excess[j]));
    }

    /** Takes one channel's direction out of all. */
    private static void projectOut(List<double[]> directions, int j) {
        double[] taken = directions.get(j).clone();
        if (Vectors.dot(taken, taken) > NOTHING_LEFT) {
            Vectors.normalize(taken);
            directions.forEach(w -> Vectors.add(-Vectors.dot(taken, w), taken, w));
        }
    }

    /** wᵀAw/wᵀw, or 0 where nothing is left of w. */
    private static double along(double[] w, double[] a) {
        double[] product = new double[w.length];
        Matrices.mult(w, a, 1, w.length, w.length, product);
        double square = Vectors.dot(w, w);
        return square > NOTHING_LEFT ? Vectors.dot(product, w) / square : 0;
    }

    /** For a change that is too small to stand out in the covariance. */
    private static int byCharts(Mode mode) {
        return IntStream.range(0, mode.charts.values.length)
                .filter(chart -> mode.charts.channelOf(chart) >= 0)
                .boxed()
                .max(Comparator.comparingDouble(chart -> mode.limits.severity(chart, mode.charts.values[chart])))
                .map(mode.charts::channelOf)
                .orElseThrow();
    }
}
