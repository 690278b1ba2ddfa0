package io.meridian.geometry.task.pca;

import io.meridian.geometry.state.Archive;

/** What the earlier rows and {@code init} still count for in a model's scatter, after a half-life and gaps have faded them. */
final class Fading {
    /** Every second moment is due to be multiplied by this; to forget row by row would cost O(dp). */
    double pending = 1;

    /** The share of the rows' weight that gaps have not faded. */
    private double kept = 1;

    /** The number of rows that {@code init} counts as. */
    double prior;

    Fading(double prior) {
        this.prior = prior;
    }

    /** The early fillings are poor, so a row with gaps lets the scatter before it fade: at 25% this is the gain 2/n. */
    static double doubt(int gaps, int d, long rows) {
        return gaps == 0 ? 1 : 1 - Math.min(3, 3.0 * gaps / (d - gaps)) / (rows + 4);
    }

    /** Fades by one row, beside which the earlier ones have the share {@code past} of the weight. */
    void add(double decay, double doubt, double past) {
        if (doubt < 1 || kept < 1) {
            kept = 1 - past * (1 - kept * doubt);
        }
        prior *= decay;
        pending *= decay * doubt;
    }

    /** The mean square for a stored sum of squares over so many rows, or 0 if there are none. */
    double mean(double squares, double rows) {
        double counted = kept * rows + prior;
        return counted > 0 ? Math.max(0, pending * squares / counted) : 0;
    }

    void persist(Archive archive) {
        pending = archive.keep(pending);
        kept = archive.keep(kept);
        prior = archive.keep(prior);
    }
}
