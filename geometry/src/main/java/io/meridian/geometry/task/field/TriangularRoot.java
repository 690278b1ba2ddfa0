package io.meridian.geometry.task.field;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * A least-squares problem in square-root form: the diagonal D and the unit upper triangular U with UᵀDU = Σ weight·z·zᵀ over
 * rows z = (x, y), less the target's own pivot. It is updated by Gentleman's Givens rotations, which need no square roots.
 *
 * <p>Row i of U with the weight Dᵢ is itself a row of data, and together they stand for all the rows so far. So a root is added
 * to another by adding its rows. If the first column is constant, U's first row holds the means, and the others are centred.
 */
final class TriangularRoot implements Part {
    private static final double EPSILON = Math.ulp(1.0);
    /** The rounding of a few operations, as a share of their terms. */
    private static final double ROUNDING = 16 * EPSILON;
    /** A column is solved for once this share of it, well clear of rounding, is independent of those before it. */
    private static final double RESOLUTION = 1e-12;
    /** Smaller pivots and weights count as 0, which keeps every quotient finite. */
    private static final double TINY = 1e-280;

    private static final double HUGE = 1e300;

    private final int n;
    private final double[] pivots;
    private final double[][] upper;
    /** What rounding has left out of U's first row. The mean of a clock would otherwise drift by a rounding a row. */
    private final double[] remainders;
    /** For each column, the weighted squares of the terms that its pivot is the difference of. They scale its rounding. */
    private final double[] termSquares;

    /** Scratch space: a row (x, y) as it is reduced. */
    static final class Row {
        final double[] cells;
        private final double[] sizes;
        private final double[] terms;

        Row(int features) {
            cells = new double[features + 1];
            sizes = new double[features + 1];
            terms = new double[features + 1];
        }
    }

    TriangularRoot(int n) {
        this.n = n;
        pivots = new double[n];
        upper = new double[n][n + 1];
        remainders = new double[n + 1];
        termSquares = new double[n];
    }

    /**
     * The share of its terms below which a difference is rounding. A running mean over so many rows stalls at up to half as many
     * units in the last place from a constant input.
     */
    static double tolerance(double horizon) {
        return ROUNDING + EPSILON * horizon / 2;
    }

    /** Multiplies every row's weight by the decay, and empties the pivots of which only rounding is left. */
    void fade(double decay, double tolerance, Row scratch) {
        for (int i = 0; i < n; i++) {
            pivots[i] *= decay;
            termSquares[i] = Math.max(TINY, decay * termSquares[i]);
        }
        for (int i = 0; i < n; i++) {
            if (pivots[i] > 0 && !exceeds(pivots[i], tolerance, i)) {
                // What the row says of the later columns still holds.
                double weight = copyRow(i, scratch.cells);
                scratch.cells[i] = 0;
                pivots[i] = 0;
                Arrays.fill(upper[i], 0);
                add(scratch, weight, tolerance);
            }
        }
    }

    /** Writes row i of U, and returns its weight. */
    double copyRow(int i, double[] cells) {
        Vectors.copy(upper[i], cells);
        cells[i] = 1;
        return pivots[i];
    }

    /**
     * Adds a row, which it overwrites. A cell that the earlier columns explain to within the tolerance counts as explained
     * exactly: a stuck feature would otherwise be fitted by its rounding errors.
     *
     * @return its recursive residual, whose weighted square is what the row adds to the least sum of squares
     */
    double add(Row row, double weight, double tolerance) {
        double[] z = row.cells;
        for (int j = 0; j <= n; j++) {
            row.sizes[j] = Math.abs(z[j]);
            row.terms[j] = row.sizes[j];
        }
        double left = weight;
        for (int i = 0; i < n && left > TINY; i++) {
            termSquares[i] = Math.min(HUGE, termSquares[i] + left * row.terms[i] * row.terms[i]);
            double pivot = pivots[i] + left * z[i] * z[i];
            if (Math.abs(z[i]) > tolerance * row.terms[i] && exceeds(pivot, tolerance, i)) {
                double keep = pivots[i] / pivot;
                rotate(i, row, keep, left * z[i] / pivot);
                pivots[i] = pivot;
                left *= keep;
            }
        }
        return left > TINY ? z[n] * Math.sqrt(left / weight) : 0;
    }

    /**
     * Adds all rows of another root, where so many rows of data stand behind the two.
     *
     * @param reorder moves the other's columns to their places in this one
     * @return what that adds to their two least sums of squares
     */
    double merge(TriangularRoot other, Consumer<double[]> reorder, long rows, Row scratch) {
        // Both roots carry a random walk of roundings. As a pivot, that would swallow a row that stands for many.
        double tolerance = Math.min(RESOLUTION, ROUNDING * Math.sqrt((double) rows + 1));
        double[] added = other.termSquares.clone();
        reorder.accept(added);
        double[] both = new double[n];
        Arrays.setAll(both, i -> Math.min(HUGE, termSquares[i] + added[i]));
        Vectors.copy(both, termSquares);
        fade(1, tolerance, scratch);
        double squares = 0;
        for (int i = 0; i < n; i++) {
            double weight = other.copyRow(i, scratch.cells);
            reorder.accept(scratch.cells);
            double residual = add(scratch, weight, tolerance) * Math.sqrt(weight);
            squares += Math.min(HUGE, residual * residual);
        }
        // The other's terms are now in twice, which a chain of merges would double each time.
        Arrays.setAll(termSquares, i -> Math.max(both[i], termSquares[i] - added[i]));
        return squares;
    }

    /** z ← z − zᵢ·u and u ← keep·u + gain·z, where u is row i of U. */
    private void rotate(int i, Row row, double keep, double gain) {
        double[] u = upper[i];
        double[] z = row.cells;
        double[] terms = row.terms;
        double lead = z[i];
        double size = Math.max(Math.abs(lead), row.sizes[i]);
        // As a correction the rotation leaves an exact u exact, but cancels if little of u is kept.
        if (keep > 0.5 && i == 0) {
            for (int j = 1; j < u.length; j++) {
                double old = u[j];
                terms[j] += size * Math.abs(old);
                z[j] = (z[j] - lead * old) - lead * remainders[j];
                double correction = gain * z[j] + remainders[j];
                u[j] = old + correction;
                remainders[j] = correction - (u[j] - old);
            }
        } else if (keep > 0.5) {
            for (int j = i + 1; j < u.length; j++) {
                terms[j] += size * Math.abs(u[j]);
                z[j] -= lead * u[j];
                u[j] += gain * z[j];
            }
        } else {
            for (int j = i + 1; j < u.length; j++) {
                double old = u[j];
                terms[j] += size * Math.abs(old);
                u[j] = keep * old + gain * z[j];
                z[j] -= lead * old;
            }
            if (i == 0) {
                Arrays.fill(remainders, 0);
            }
        }
    }

    private boolean exceeds(double pivot, double share, int i) {
        return pivot > share * share * termSquares[i] + TINY;
    }

    /**
     * The weight of column i by back substitution, given those of the later columns. It is NaN if the rows do not determine
     * one within the supported range.
     */
    double solve(int i, double[] weights) {
        if (!exceeds(pivots[i], RESOLUTION, i)) {
            return Double.NaN;
        }
        double weight = upper[i][n] - Vectors.dot(upper[i], i + 1, weights, i + 1, n - i - 1);
        return Math.abs(weight) <= Numbers.LIMIT ? weight : Double.NaN;
    }

    /** Whether rounding in column i, times this weight, would show in targets with this sum of squares. */
    boolean swamps(int i, double weight, double targetSquares) {
        return RESOLUTION * Math.abs(weight) * Math.sqrt(termSquares[i]) > Math.sqrt(targetSquares + TINY);
    }

    /** Gives the rows the targets that these weights predict, and returns their sum of squares. */
    double setSolution(double[] weights) {
        double squares = 0;
        for (int i = 0; i < n; i++) {
            if (pivots[i] > 0) {
                upper[i][n] = weights[i] + Vectors.dot(upper[i], i + 1, weights, i + 1, n - i - 1);
                squares += pivots[i] * upper[i][n] * upper[i][n];
            }
        }
        return squares;
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        for (double[] row : upper) {
            out.writeDoubles(row);
        }
        out.writeDoubles(pivots);
        out.writeDoubles(remainders);
        out.writeDoubles(termSquares);
    }

    @Override
    public void read(StateReader in, int version) {
        if (version == 1) {
            readCholeskyFactor(in);
        } else {
            for (double[] row : upper) {
                in.readDoubles(row);
            }
            in.readDoubles(pivots);
            in.readDoubles(remainders);
        }
        in.readDoubles(termSquares);
    }

    /** Version 1 held √D·U without the targets, which {@link #setSolution} supplies. */
    private void readCholeskyFactor(StateReader in) {
        double[] r = in.readDoubles(new double[n * n]);
        for (int i = 0; i < n; i++) {
            double diagonal = r[i * (n + 1)];
            pivots[i] = diagonal * diagonal;
            for (int j = i + 1; j < n && diagonal != 0; j++) {
                upper[i][j] = r[i * n + j] / diagonal;
            }
        }
    }
}
