package io.meridian.geometry.compare;

import java.util.Arrays;
import java.util.List;

/** The distances among what models of one definition have learnt. */
interface Measure<P> {
    double between(P a, P b);

    /** The distance of each from the median of all, of which there is one at least. */
    double[] fromMedian(List<P> all);

    /** The middle number, or the mean of the middle two. */
    static double median(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
