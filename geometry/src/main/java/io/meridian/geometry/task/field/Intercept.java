package io.meridian.geometry.task.field;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/** Finds the feature that serves as a regression's intercept: of those that have never changed, the nearest to ±1. */
final class Intercept implements Part {
    /** Each feature's one value so far, or 0 once it has had two. */
    private final double[] constants;

    private long rows;

    Intercept(int dim) {
        constants = new double[dim];
    }

    void add(double[] features) {
        if (rows++ == 0) {
            Vectors.copy(features, constants);
        }
        for (int j = 0; j < constants.length; j++) {
            if (features[j] != constants[j]) {
                constants[j] = 0;
            }
        }
    }

    /** The present choice, or a better one whenever the rows have doubled: a change costs O(d³). */
    int choose(int present) {
        return Long.bitCount(rows) == 1 ? best(present) : present;
    }

    /** The best choice, which is the present one unless another is better. */
    int best(int present) {
        int best = present;
        for (int j = 0; j < constants.length && rows > 1; j++) {
            if (distanceFromOne(j) < distanceFromOne(best)) {
                best = j;
            }
        }
        return best;
    }

    void merge(Intercept part) {
        if (part.rows > 0) {
            add(part.constants);
            rows += part.rows - 1;
        }
    }

    long rows() {
        return rows;
    }

    private double distanceFromOne(int j) {
        return Math.abs(Math.log(Math.abs(constants[j])));
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(constants);
        out.writeLong(rows);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(constants);
        rows = in.readLong();
    }
}
