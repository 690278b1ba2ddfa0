package io.meridian.geometry.linalg;

/** How much a series with memory tells of its own distribution. */
public final class SerialStatistics {
    private SerialStatistics() {}

    /**
     * The number of independent values that a series with a long memory is worth, by von Neumann's ratio.
     *
     * @param squaredChanges the sum of the squared changes from one value to the next
     */
    public static double independentValues(double variance, double squaredChanges) {
        return (squaredChanges + Double.MIN_NORMAL) / (4 * variance);
    }

    /** The quantile of Student's distribution from that of the normal one, to first order in 1/freedom. */
    public static double studentQuantile(double normalQuantile, double freedom) {
        return normalQuantile * (1 + (normalQuantile * normalQuantile + 1) / (4 * freedom));
    }
}
