package io.meridian.geometry.space;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.option.BadOption;
import java.util.List;

/** The way a user writes the points of a manifold. An instance may own scratch space. */
@PublicApi
public interface Layout {
    /** A sample that misses an equality by less than this share is projected; one farther off is rejected. */
    double SLACK = 0.01;

    /** Stands for the layout that a manifold has without the option {@code as}. */
    String DEFAULT = "default";

    /** The kind of a reject that would be valid in another unit or order, which puts the other samples in doubt too. */
    String MISREAD = "wrong-layout";

    /** The value of {@code as} for the layout that {@link #write} writes in, which estimates then name. */
    default String as() {
        return DEFAULT;
    }

    /** The value of the option {@code metric}, on a manifold that has it, which estimates then name. */
    default String metric() {
        return DEFAULT;
    }

    /** Validates the numbers and converts them to a location. Throws {@link BadSample} with the cause and the remedy. */
    void read(Numbers numbers, double[] location);

    /** Reads what {@link #write} wrote, where samples are read otherwise. */
    default void readEstimate(Numbers numbers, double[] location) {
        read(numbers, location);
    }

    /**
     * Converts a vector at the point x, laid out as an estimate is, to the manifold's own array. The caller projects it.
     *
     * @throws BadOption if this layout has no vectors
     */
    default void readVector(Numbers numbers, double[] x, VectorKind kind, double[] v) {
        throw noVectors();
    }

    static BadOption noVectors() {
        return new BadOption(
                Spaces.AS, "vectors and gradients cannot be given in this layout; leave as out, or use oracle value");
    }

    /** The count of numbers in a flat sample, given that in an estimate. */
    default int sampleLength(int estimateLength) {
        return estimateLength;
    }

    /**
     * Judges the names of a flat sample's columns, of which there may be too few or too many.
     *
     * @throws BadOption if they clearly state another unit or order
     */
    default void checkNames(List<String> names) {}

    /** Finds the vectors in a valid sample that stand for directions, and whose sign therefore counts. */
    default void forEachDirection(Numbers sample, DirectionVisitor visitor) {}

    /** Takes a direction's place: the index of its factor, and the start and count of its numbers. */
    interface DirectionVisitor {
        void visit(int factor, int from, int size);
    }

    /** A new {@code double[]} or {@code double[][]}, or a list of such, that {@link #read} would take. */
    Object write(double[] location);
}
