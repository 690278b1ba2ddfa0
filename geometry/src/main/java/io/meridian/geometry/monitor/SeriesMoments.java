package io.meridian.geometry.monitor;

import io.meridian.geometry.linalg.SerialStatistics;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/** The mean, variance and correlation time of a series, from its sums. */
public final class SeriesMoments {
    /** The length of a {@link #summary}. */
    public static final int SUMMARY = 4;

    private double count;
    private double sum;
    private double squares;
    private double squaredChanges;

    /** The change is from the value before. */
    public void add(double value, double change) {
        count++;
        sum += value;
        squares += value * value;
        squaredChanges += change * change;
    }

    public double count() {
        return count;
    }

    public double mean() {
        return count == 0 ? 0 : sum / count;
    }

    public double variance() {
        return count == 0 ? 0 : Math.max(0, squares / count - mean() * mean());
    }

    public double independentValues() {
        return SerialStatistics.independentValues(variance(), squaredChanges);
    }

    /** The values that are worth one independent one: (1 + ρ)/(1 − ρ), with ρ from von Neumann's ratio. */
    double correlationTime() {
        return squaredChanges > 0 ? count / independentValues() - 1 : 1;
    }

    /** Takes the other's sums, with each value weighted by the factor. */
    public void set(SeriesMoments other, double factor) {
        count = factor * other.count;
        sum = factor * other.sum;
        squares = factor * other.squares;
        squaredChanges = factor * other.squaredChanges;
    }

    /** The count, the mean, the deviation, and the root mean square of the changes. */
    public double[] summary() {
        return new double[] {count, mean(), Math.sqrt(variance()), Math.sqrt(squaredChanges / count)};
    }

    /** Takes a summary from this position on. */
    public void setSummary(double[] values, int from) {
        count = Math.max(1, values[from]);
        double mean = values[from + 1];
        sum = count * mean;
        squares = count * (mean * mean + values[from + 2] * values[from + 2]);
        squaredChanges = count * values[from + 3] * values[from + 3];
    }

    /** Becomes the moments of this series plus an independent one of the same length, plus a constant. */
    public void addSeries(SeriesMoments other, double constant) {
        double mean = mean() + other.mean() + constant;
        squares = count * (variance() + other.variance() + mean * mean);
        sum = count * mean;
        squaredChanges += other.squaredChanges;
    }

    /** Moves the other's sums here. */
    void takeOver(SeriesMoments other) {
        set(other, 1);
        other.count = other.sum = other.squares = other.squaredChanges = 0;
    }

    public void write(StateWriter out) {
        out.writeDoubles(new double[] {count, sum, squares, squaredChanges});
    }

    public void read(StateReader in) {
        count = in.readDouble();
        sum = in.readDouble();
        squares = in.readDouble();
        squaredChanges = in.readDouble();
    }
}
