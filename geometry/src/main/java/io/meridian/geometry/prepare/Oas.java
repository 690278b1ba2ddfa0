package io.meridian.geometry.prepare;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Positivity;
import io.meridian.geometry.space.SpdSpace;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/** The oracle approximating shrinkage of Chen, Wiesel, Eldar and Hero, by its target. */
enum Oas {
    /** The mean variance, which drowns a channel in smaller units. Models that release 0.1.0 stored have learnt by it. */
    COMMON_TARGET,
    /** The mean variance for channels of like size, and its own for a far smaller one. */
    CHANNEL_TARGETS;

    /** The share of the mean variance down to which a channel is of like size: a tenth in amplitude. */
    private static final double LIKE_SIZE = 1e-2;

    /** The share below which a channel is dead, as a constant is after a filter: ten digits in amplitude. */
    static final double DEAD = 1e-20;

    /** It leaves the manifold room for its steps. */
    private static final double MOST_CONDITION = Positivity.MAX_CONDITION / 100;

    /** A stage keeps the rule that its model has learnt by, as another would look like a lasting shift. */
    static Oas read(StateReader in, int stageVersion) {
        return stageVersion == 1 || in.readBoolean() ? COMMON_TARGET : CHANNEL_TARGETS;
    }

    void write(StateWriter out) {
        out.writeBoolean(this == COMMON_TARGET);
    }

    /** Shrinks the sample covariance of so many rows in place. */
    void shrink(double[] matrix, int width, int rows) {
        double level = Matrices.trace(matrix, width) / width;
        double square = Vectors.dot(matrix, matrix) / width / width / (level * level);
        double excess = (rows + 1) * (square - 1.0 / width);
        double share = excess > 0 ? Math.min(1, (square + 1) / excess) : 1;
        if (this == COMMON_TARGET) {
            SpdSpace.shrink(share, width, matrix);
            return;
        }
        // A dead channel has no size of its own, and takes that of the smallest live one.
        double smallest = level;
        for (int i = 0; i < matrix.length; i += width + 1) {
            smallest = matrix[i] > DEAD * level ? Math.min(smallest, matrix[i]) : smallest;
        }
        double least = width * level / MOST_CONDITION;
        for (int i = 0; i < width; i++) {
            double variance = matrix[i * (width + 1)];
            Vectors.scale(1 - share, matrix, i * width, width);
            matrix[i * (width + 1)] += Math.max(share * target(Math.max(variance, smallest), level), least);
        }
    }

    /** It passes from the level to the variance without a jump, which would scatter the windows of a channel in between. */
    private static double target(double variance, double level) {
        double size = variance / (LIKE_SIZE * level);
        return size < 1 ? Math.max(variance, level * size * size) : level;
    }
}
