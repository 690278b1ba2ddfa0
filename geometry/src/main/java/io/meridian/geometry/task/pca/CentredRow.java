package io.meridian.geometry.task.pca;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A row less the mean of the rows before it. */
final class CentredRow {
    /** With 0 in the gaps. */
    final double[] deviation;

    private final double[] filled;
    private final boolean[] missing;
    private Numbers sample = new Numbers();
    private int gaps;
    private boolean isFilled;
    private double square;

    CentredRow(int d) {
        deviation = new double[d];
        filled = new double[d];
        missing = new boolean[d];
    }

    /** Becomes this sample, which it validates. */
    CentredRow of(Numbers sample, double[] mean) {
        sample.requireVector(deviation.length);
        this.sample = sample;
        square = Vectors.difference(sample.values(), sample.offset(), mean, deviation);
        // The square is needed anyway, and shows whether any number calls for a closer look.
        gaps = square < Numbers.LIMIT ? 0 : sample.countGaps();
        for (int j = 0; gaps > 0 && j < deviation.length; j++) {
            missing[j] = Double.isNaN(deviation[j]);
            deviation[j] = missing[j] ? 0 : deviation[j];
        }
        isFilled = false;
        return this;
    }

    /** The row as it came. */
    Numbers sample() {
        return sample;
    }

    int gaps() {
        return gaps;
    }

    /** Null if it has no gaps. */
    boolean @Nullable [] missing() {
        return gaps == 0 ? null : missing;
    }

    /** Lets a model change a copy of the deviation, which from then on is {@link #z}. */
    void fill(Consumer<double[]> filling) {
        Vectors.copy(deviation, filled);
        filling.accept(filled);
        square = Vectors.dot(filled, filled);
        isFilled = true;
    }

    /** The row as it is learnt and scored. */
    double[] z() {
        return isFilled ? filled : deviation;
    }

    /** ‖z‖². */
    double square() {
        return square;
    }
}
