package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.method.Method;
import io.meridian.geometry.method.Schemes;
import io.meridian.geometry.method.Step;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.space.FrameSize;
import io.meridian.geometry.space.FrameSpace;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.task.Forgetting;
import io.meridian.geometry.task.Residuals;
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
            List.of(
                    Shape.DIM,
                    Shape.RANK,
                    Spaces.MANIFOLD,
                    Schemes.METHOD,
                    Schemes.UPDATE,
                    Step.OPTION,
                    Setup.INIT,
                    Setup.INIT_WEIGHT,
                    Setup.HALF_LIFE,
                    Setup.FEATURES),
            setup -> create(setup, "pca", OjaField::new),
            TaskEntry.Input.ROWS);

    /** Of the p³ that a decomposition takes, this much is spent on a row at most to follow the signs. */
    private static final int SIGN_WORK = 1 << 14;

    final int d;
    final int k;

    /** The number of components that are tracked. */
    final int p;

    final Space space;
    final double @Nullable [] init;
    final double initWeight;
    final Forgetting forgetting;
    final SymmetricEigen eigen;
    final Projection projection;

    final CentredRow row;

    private @Nullable Gaps gaps;

    Pca(Setup setup, FrameSize size, int tracked) {
        d = size.d();
        k = size.k();
        p = tracked;
        space = FrameSpace.grassmann(size);
        init = setup.init(space);
        initWeight = setup.initWeight();
        forgetting = setup.forgetting();
        eigen = new SymmetricEigen(p);
        projection = new Projection(d, k, p);
        row = new CentredRow(d);
    }

    /** The field is the one that an explicit step follows. */
    static Pca create(Setup setup, String name, RowField.Factory field) {
        Options options = setup.options();
        setup.requireOwnManifold("grassmann", name);
        if (options.get(Schemes.METHOD)
                .filter(methods -> !methods.equals(List.of(Method.GRADIENT)))
                .isPresent()) {
            setup.requireStep(
                    "step auto takes gradient steps on blocks of rows",
                    "step poly:0.1,0.7,10, for rows of length near 1");
        }
        int rank = options.require(Shape.RANK, name);
        FrameSize size = new FrameSize(setup.shape().dim(options, rank), rank);
        return setup.step()
                .<Pca>map(step -> new OjaPca(setup, size, step, field))
                .orElseGet(() -> new BlockPca(setup, size));
    }

    @Override
    public Space space() {
        return space;
    }

    /** The residual in each channel, and then the coordinates in standard deviations. */
    @Override
    public Residuals residuals() {
        return new Residuals(
                Stream.concat(Residuals.separate(d).stream(), Stream.of(k)).toList(), d, true, true);
    }

    @Override
    public boolean takesGaps() {
        return true;
    }

    @Override
    public abstract Subspace newEstimator();

    /** Whether this row may have a decomposition for the signs alone. Up to p = 25 that is every row. */
    final boolean decomposesAt(long row) {
        return row % (1 + (long) p * p * p / SIGN_WORK) == 0;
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
