package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The running mean of the rows, by Welford's update, which does not cancel under a large offset. */
final class Centring implements Part {
    /** The mean of a channel that was seen with less of the weight is too rough to fill its gaps. */
    private static final double OFTEN = 0.25;

    final double[] mean;

    /** Once there has been a gap: the share of the total weight with which each channel was seen. */
    private double @Nullable [] seen;

    double total;
    private double squaredWeights;
    private double lastShare;

    Centring(int d) {
        mean = new double[d];
    }

    boolean hasGaps() {
        return seen != null;
    }

    /** Zeroes the channels of a centred row that are seen for the first time, whose offset is no variance. */
    void dropFirstSightings(double[] row) {
        for (int j = 0; seen != null && j < row.length; j++) {
            row[j] = seen[j] > 0 ? row[j] : 0;
        }
    }

    /**
     * Takes in a row, less the mean as it was.
     *
     * @param asFilled whether its filled gaps count as seen. After a burst they must: the mean has to move along the burst alone,
     *     and so by the same share in each channel
     */
    void add(CentredRow row, double weight, double decay, boolean asFilled) {
        double[] deviation = row.deviation;
        boolean[] missing = row.missing();
        if (missing != null && seen == null) {
            seen = new double[mean.length];
            Arrays.fill(seen, total > 0 ? 1 : 0);
        }
        total = decay * total + weight;
        squaredWeights = decay * decay * squaredWeights + weight * weight;
        lastShare = weight / total;
        if (seen == null) {
            Vectors.add(lastShare, deviation, mean);
            return;
        }
        for (int j = 0; j < mean.length; j++) {
            boolean present = missing == null || !missing[j];
            boolean filled = asFilled && seen[j] > OFTEN;
            seen[j] = (1 - lastShare) * seen[j] + (present ? lastShare : 0);
            if (filled) {
                mean[j] += lastShare * row.z()[j];
            } else if (present && seen[j] > 0) {
                mean[j] += lastShare / seen[j] * deviation[j];
            }
        }
    }

    /** Takes in so many whole rows of weight 1, which have led to this mean. */
    void add(int rows, double[] newMean) {
        Vectors.copy(newMean, mean);
        total += rows;
        squaredWeights += rows;
        lastShare = 1 / total;
    }

    /** The row that holds the scatter between two means, if both have rows. */
    Rows between(Centring other) {
        Rows rows = new Rows(mean.length);
        if (total > 0 && other.total > 0) {
            double[] shift = new double[mean.length];
            Arrays.setAll(shift, j -> weight(j) > 0 && other.weight(j) > 0 ? other.mean[j] - mean[j] : 0);
            rows.add(Math.sqrt(total / (total + other.total) * other.total), shift);
        }
        return rows;
    }

    void merge(Centring other) {
        if (other.total == 0) {
            return;
        }
        double pooled = total + other.total;
        double[] shares = new double[mean.length];
        for (int j = 0; j < mean.length; j++) {
            double weight = weight(j) + other.weight(j);
            mean[j] = weight(j) > 0 ? mean[j] + other.weight(j) / weight * (other.mean[j] - mean[j]) : other.mean[j];
            shares[j] = weight / pooled;
        }
        seen = hasGaps() || other.hasGaps() ? shares : null;
        lastShare = Math.max(lastShare * total, other.lastShare * other.total) / pooled;
        total = pooled;
        squaredWeights += other.squaredWeights;
    }

    /** The weight with which a channel was seen. */
    private double weight(int channel) {
        return seen == null ? total : total * seen[channel];
    }

    /** What a scatter is divided by for a variance; with unit weights, n − 1. */
    double degreesOfFreedom() {
        return total > 0 ? total - squaredWeights / total : 0;
    }

    double lastShare() {
        return lastShare;
    }

    /** Starts from a mean of so many rows. */
    void set(double rows) {
        total = rows;
        squaredWeights = Math.min(rows, rows * rows);
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(mean);
        out.writeNullableDoubles(seen);
        out.writeDouble(total);
        out.writeDouble(squaredWeights);
        out.writeDouble(lastShare);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(mean);
        seen = in.readNullableDoubles(mean.length);
        total = in.readDouble();
        squaredWeights = in.readDouble();
        lastShare = in.readDouble();
    }
}
