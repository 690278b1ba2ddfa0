package io.meridian.geometry.task.pca;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.space.FrameSize;
import io.meridian.geometry.task.Setup;
import org.jspecify.annotations.Nullable;

/** PCA under {@code step: auto}: the scratch space of its {@link Blocks}, and the choice between their two kinds. */
final class BlockPca extends Pca {
    /** Beyond this, the d³ of an eigendecomposition and the d² of the state cost more than a whole scatter is worth. */
    private static final int MOST_WHOLE_CHANNELS = 128;

    final BlockStep step;
    final Panel panel;
    final Numbers heldRow = new Numbers();

    /** Of a panel's rows, in a basis and then along its axes. */
    final double[] coordinates;

    final double[] alongAxes;

    /** The scatter in the middle of a block. */
    final Scatter interim;

    private @Nullable SymmetricEigen wholeEigen;

    BlockPca(Setup setup, FrameSize size) {
        // A multiple of 4 fills the kernels' tiles.
        super(setup, size, Math.min(size.d(), (size.k() + Math.max(size.k(), 8) + 3) / 4 * 4));
        step = new BlockStep(d, p, eigen);
        panel = new Panel(d);
        coordinates = new double[Panel.ROWS * p];
        alongAxes = new double[Panel.ROWS * p];
        interim = new Scatter(p);
    }

    @Override
    public String signature() {
        return d + "x" + k + " with step auto";
    }

    @Override
    public @Nullable String mergeObstacle() {
        return null;
    }

    /** A row costs d²/2 products in the whole scatter, and 2pd in a tracked one. */
    @Override
    public Subspace newEstimator() {
        return d <= Math.min(4 * p, MOST_WHOLE_CHANNELS) ? new WholeBlocks(this) : new TrackedBlocks(this);
    }

    /** For d×d matrices. */
    SymmetricEigen wholeEigen() {
        wholeEigen = wholeEigen == null ? new SymmetricEigen(d) : wholeEigen;
        return wholeEigen;
    }
}
