package io.meridian.geometry.task.pca;

import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/** What the earlier rows and {@code init} still count for in a model's scatter, after a half-life and gaps have faded them. */
final class Fading implements Part {
    /** A row is outsized if it has so many times the mean energy. */
    private static final double OUTSIZED = 8;

    /** Every second moment is due to be multiplied by this; to forget row by row would cost O(dp). */
    double pending = 1;

    /** The share of the rows' weight that gaps have not faded. */
    private double kept = 1;

    /** The number of rows that {@code init} counts as. */
    double prior;

    /** About the largest share of the energy that one row, or one spell of outsized rows, holds. */
    private double burst;

    Fading(double prior) {
        this.prior = prior;
    }

    /**
     * Fades by one row, and returns the factor on that row's weight in the stored scatter.
     *
     * <p>A row with gaps fades the scatter before it, since earlier gaps were filled from a poorer model. With a quarter of the
     * numbers missing, that turns the gain 1/n into 2/n. It pauses after a burst,
     * whose variance would otherwise depend on how early it came.
     *
     * @param past the share of the weight that the earlier rows have
     * @param share the row's share of the energy
     */
    double add(double decay, double memory, double past, double share, int gaps, int d, long rows) {
        prior *= decay;
        pending *= decay;
        noteBurst(share, share, 1 - past);
        if (hasBurst(rows, memory)) {
            return kept / pending;
        }
        if (gaps > 0 || kept < 1) {
            double gapDecay = 1 - Math.min(3, 3.0 * gaps / (d - gaps)) / (rows + 4);
            kept = 1 - past * (1 - kept * gapDecay);
            pending *= gapDecay;
        }
        return 1 / pending;
    }

    /** Notes rows with these shares of the energy, together and at most, and of the weight. */
    void noteBurst(double share, double largestShare, double weightShare) {
        double earlier = share > OUTSIZED * weightShare ? burst : burst * (1 - share);
        burst = largestShare > earlier ? largestShare : earlier;
    }

    /** Ends all fading. Returns the factor on the stored scatter that leaves the variances as they are. */
    double restore() {
        double factor = pending / kept;
        prior /= kept;
        pending = 1;
        kept = 1;
        return factor;
    }

    /** Takes in another model's, after both were restored. */
    void merge(Fading other, double ownEnergy, double otherEnergy, double pooledEnergy) {
        prior += other.prior;
        burst = Math.max(burst * ownEnergy, other.burst * otherEnergy) / (pooledEnergy + Double.MIN_NORMAL);
    }

    /** Whether a few of the remembered rows hold far more of the energy than chance would give them, or may yet. */
    boolean hasBurst(long rows, double memory) {
        double remembered = rows > memory ? memory : rows;
        return remembered <= 4 || burst * burst * remembered > 4;
    }

    /** The mean square for a stored sum of squares over so many rows, or 0 if there are none. */
    double mean(double squares, double rows) {
        double counted = kept * rows + prior;
        return counted > 0 ? Math.max(0, pending * squares / counted) : 0;
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        out.writeDouble(pending);
        out.writeDouble(kept);
        out.writeDouble(prior);
        out.writeDouble(burst);
    }

    @Override
    public void read(StateReader in, int version) {
        pending = in.readDouble();
        kept = in.readDouble();
        prior = in.readDouble();
        burst = version > 1 ? in.readDouble() : 0;
    }
}
