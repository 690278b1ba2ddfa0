package io.meridian.geometry.task.pca;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.method.Method;
import io.meridian.geometry.method.Schemes;
import io.meridian.geometry.method.Step;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.prepare.Preparation;
import io.meridian.geometry.space.FrameSpace;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.space.Tall;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The task {@code pca}: its options, and the scratch space for a row. Each model's state is a {@link Subspace}. */
public abstract class Pca implements Task {
    public static final TaskEntry ENTRY = new TaskEntry(
            "pca",
            "The subspace of the rank largest principal components, with the mean and the variances. Rows may have gaps.",
            Stream.concat(
                            Stream.of(
                                    Shape.DIM,
                                    Shape.RANK,
                                    Spaces.MANIFOLD,
                                    Schemes.METHOD,
                                    Schemes.UPDATE,
                                    Step.OPTION,
                                    Setup.INIT,
                                    Setup.INIT_WEIGHT,
                                    Setup.HALF_LIFE),
                            Preparation.ROW_OPTIONS.stream())
                    .toList(),
            Pca::create);

    final int d;
    final int k;

    /** The number of components that are tracked. */
    final int p;

    final Space space;
    final double @Nullable [] init;
    final double initWeight;
    final double decay;
    final SymmetricEigen eigen;
    final Projection projection;

    /** The row at hand, less the mean of those before it, and room for it with its gaps filled. */
    final double[] row;

    final double[] filled;

    /** Whichever of those two is being learnt. */
    double[] z;

    /** The squared length of {@link #row}, if it has no gaps. */
    double square;

    int gapCount;
    private final boolean[] missing;
    private @Nullable Gaps gaps;

    Pca(Setup setup, Tall size, int tracked) {
        d = size.d();
        k = size.k();
        p = tracked;
        space = FrameSpace.grassmann(size);
        init = setup.init(space);
        initWeight = setup.initWeight();
        decay = setup.decay();
        eigen = new SymmetricEigen(p);
        projection = new Projection(d, k, p);
        row = new double[d];
        filled = new double[d];
        z = row;
        missing = new boolean[d];
    }

    private static Task create(Setup setup) {
        Options options = setup.options();
        setup.requireOwnManifold("grassmann", "pca");
        if (options.get(Schemes.METHOD)
                .filter(methods -> !methods.equals(List.of(Method.GRADIENT)))
                .isPresent()) {
            setup.requireStep(
                    "step auto takes gradient steps on blocks of rows",
                    "step poly:0.1,0.7,10, for rows of length near 1");
        }
        int rank = options.require(Shape.RANK, "pca");
        Tall size = new Tall(setup.shape().dim(options, rank), rank);
        Step step = setup.step();
        return step == null ? new BlockPca(setup, size) : new OjaPca(setup, size, step);
    }

    @Override
    public Space space() {
        return space;
    }

    @Override
    public boolean takesGaps() {
        return true;
    }

    @Override
    public abstract Subspace newEstimator();

    /** Writes a sample less the mean to {@link #row}, with 0 in its gaps. */
    final void read(Numbers sample, double[] mean) {
        sample.requireVector(d);
        square = Vectors.difference(sample.values(), sample.offset(), mean, row);
        // The square is needed anyway, and shows whether any number calls for a closer look.
        gapCount = square < Numbers.LIMIT ? 0 : sample.countGaps();
        for (int j = 0; gapCount > 0 && j < d; j++) {
            missing[j] = Double.isNaN(row[j]);
            row[j] = missing[j] ? 0 : row[j];
        }
    }

    /** The gaps of the row at hand, or null if it has none. */
    final boolean @Nullable [] missing() {
        return gapCount == 0 ? null : missing;
    }

    final Gaps gaps() {
        gaps = gaps == null ? new Gaps(d, k) : gaps;
        return gaps;
    }

    /** The i-th vector of a basis. */
    final double[] vector(double[] basis, int i) {
        return Arrays.copyOfRange(basis, i * d, (i + 1) * d);
    }
}
