package io.meridian.geometry.task.field;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.method.Iterate;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Forgetting;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Steps of 1/n in the metric of the features' second moment, which give the batch answer after each sample. That answer is
 * solved from a {@link TriangularRoot} each time, for O(d²), since a sum of steps would keep the rounding of the largest.
 *
 * <p>The root's columns are the features with the {@link Intercept} moved to the front. That centres the others, and of a
 * stuck feature and the intercept it makes the stuck one the dependent column, whose weight is held.
 */
final class RecursiveLeastSquares implements AutomaticStep<LinearExample> {
    private final int dim;
    private final Forgetting forgetting;
    private final TriangularRoot.Row row;
    private final Intercept intercept;
    private TriangularRoot root;
    /** The feature in the root's first column. */
    private int first;

    /** The least-squares weights, by column. */
    private final double[] solution;
    /**
     * By column, the weight to hold while the rows do not determine one. It is a sample behind the solution, as it can take
     * that sample to show a pivot to be rounding.
     */
    private final double[] held;

    private double total;
    private double targetSquares;

    private final double[] start;
    /** The weight of the start, which is taken to come from features like those that follow. */
    private double prior;
    /** Whether the start has been taken from the iterate. */
    private boolean started;

    RecursiveLeastSquares(int dim, Forgetting forgetting, double prior, TriangularRoot.Row scratch) {
        this.dim = dim;
        this.forgetting = forgetting;
        this.prior = prior;
        row = scratch;
        intercept = new Intercept(dim);
        root = new TriangularRoot(dim);
        solution = new double[dim];
        held = new double[dim];
        start = new double[dim];
    }

    void startWith(double weight) {
        prior = weight;
    }

    /** The weight of the rows and the start. */
    double weight() {
        return total + prior;
    }

    /** A matrix R whose RᵀR is the mean of xxᵀ over the rows, or null before any. */
    double @Nullable [][] featureRoot() {
        if (total == 0) {
            return null;
        }
        double[][] rows = new double[dim][dim];
        double[] cells = new double[dim + 1];
        for (int i = 0; i < dim; i++) {
            double scale = Math.sqrt(root.copyRow(i, cells)) / Math.sqrt(total);
            toFeatures(cells, first);
            Arrays.setAll(rows[i], j -> scale * cells[j]);
        }
        return rows;
    }

    /** Starts as if rows of this weight and {@link #featureRoot}, row after row, had given x. */
    void startWith(Iterate x, double weight, double[] featureRoot) {
        for (int i = 0; i < dim; i++) {
            System.arraycopy(featureRoot, i * dim, row.cells, 0, dim);
            row.cells[dim] = 0;
            root.add(row, weight, TriangularRoot.tolerance(0));
        }
        total = weight;
        prior = 0;
        startAt(x);
    }

    @Override
    public void step(Iterate x, LinearExample example, double weight) {
        startAt(x);
        double decay = forgetting.decay();
        double horizon = forgetting.memory();
        double tolerance = TriangularRoot.tolerance(x.next() > horizon ? horizon : 0);
        intercept.add(example.features);
        moveToFront(intercept.choose(first), tolerance);

        root.fade(decay, tolerance, row);
        System.arraycopy(example.features, 0, row.cells, 0, dim);
        toColumns(row.cells, first);
        row.cells[dim] = example.target;
        example.residual = root.add(row, weight, tolerance);
        total = decay * total + weight;
        targetSquares = decay * targetSquares + weight * example.target * example.target;
        prior *= decay;
        solve();
        x.stepTo(pointInto(example.tangent), weight / (total + prior));
    }

    /**
     * Adds the rows and the start of another, with its iterate, and moves x to the answer for both.
     *
     * @return what that adds to their two least sums of squares
     */
    double merge(Iterate x, RecursiveLeastSquares part, Iterate ofPart) {
        if (part.total + part.prior == 0) {
            return 0;
        }
        startAt(x);
        part.startAt(ofPart);
        if (part.prior > 0) {
            Vectors.combine(prior / (prior + part.prior), start, part.prior / (prior + part.prior), part.start, start);
        }
        intercept.merge(part.intercept);
        moveToFront(intercept.best(first), TriangularRoot.tolerance(0));
        Consumer<double[]> toOwnColumns = columns -> reorder(columns, part.first, first);
        if (part.prior > prior || total + prior == 0) {
            // The weights that no row determines are those of the start that counts most.
            Vectors.copy(part.held, held);
            toOwnColumns.accept(held);
        }
        double between = root.merge(part.root, toOwnColumns, intercept.rows(), row);
        total += part.total;
        targetSquares += part.targetSquares;
        prior += part.prior;
        // The solution of one part is no step towards that of both, and must not be held.
        Vectors.copy(held, solution);
        solve();
        x.jump(pointInto(new double[dim]));
        x.countStart(Math.max(1, (x.next() - 1) + (ofPart.next() - 1)));
        return between;
    }

    /** The solution by feature, drawn towards the start. */
    private double[] pointInto(double[] point) {
        Vectors.copy(solution, point);
        toFeatures(point, first);
        if (prior > 0) {
            Vectors.combine(total / (total + prior), point, prior / (total + prior), start, point);
        }
        return point;
    }

    /** The point is 0, {@code init}, one that was set, or the solution that version 1 stored in place of the targets. */
    private void startAt(Iterate x) {
        if (started) {
            return;
        }
        double[] point = x.point();
        Vectors.copy(point, start);
        Vectors.copy(point, solution);
        Vectors.copy(point, held);
        targetSquares = root.setSolution(point);
        started = true;
    }

    private void solve() {
        for (int i = dim - 1; i >= 0; i--) {
            double weight = root.solve(i, solution);
            if (!Double.isNaN(weight)) {
                held[i] = solution[i];
                solution[i] = weight;
            } else {
                // A weight that a huge target left must not outlast it. Targets that are all 0 give no scale to judge
                // by.
                if (held[i] != 0 && targetSquares > 0 && root.swamps(i, held[i], targetSquares)) {
                    held[i] = 0;
                }
                solution[i] = held[i];
            }
        }
    }

    private void moveToFront(int feature, double tolerance) {
        if (feature == first) {
            return;
        }
        TriangularRoot reordered = new TriangularRoot(dim);
        for (int i = 0; i < dim; i++) {
            double weight = root.copyRow(i, row.cells);
            reorder(row.cells, first, feature);
            reordered.add(row, weight, tolerance);
        }
        reorder(solution, first, feature);
        reorder(held, first, feature);
        root = reordered;
        first = feature;
    }

    private static void reorder(double[] columns, int first, int newFirst) {
        toFeatures(columns, first);
        toColumns(columns, newFirst);
    }

    private static void toColumns(double[] values, int first) {
        double moved = values[first];
        System.arraycopy(values, 0, values, 1, first);
        values[0] = moved;
    }

    private static void toFeatures(double[] values, int first) {
        double moved = values[0];
        System.arraycopy(values, 1, values, 0, first);
        values[first] = moved;
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(root);
        out.writeDouble(total);
        out.writeDouble(prior);
        out.writePart(intercept);
        out.writeInt(first);
        out.writeDoubles(solution);
        out.writeDoubles(held);
        out.writeDouble(targetSquares);
        out.writeDoubles(start);
        out.writeBoolean(started);
    }

    @Override
    public void read(StateReader in, int version) {
        AdaptiveStep.skipInVersion1(in, version);
        in.readPart(root);
        total = in.readDouble();
        prior = in.readDouble();
        if (version > 1) {
            in.readPart(intercept);
            first = in.readInt();
            in.readDoubles(solution);
            in.readDoubles(held);
            targetSquares = in.readDouble();
            in.readDoubles(start);
            started = in.readBoolean();
        }
    }
}
