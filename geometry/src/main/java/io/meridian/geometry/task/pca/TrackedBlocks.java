package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;

/** For many channels: of a block's rows Z only the moment UZᵀZ is kept. Rows far outside the basis are merged by an SVD. */
final class TrackedBlocks extends Blocks {
    private final double[] moment;

    /** The energy that the moment's rows have outside the basis. */
    private double missed;

    /** The block's rows that are left to the SVD, or fewer with nearly the same scatter. */
    private final Rows novel;

    TrackedBlocks(BlockPca pca) {
        super(pca);
        moment = new double[pca.p * pca.d];
        novel = new Rows(pca.d);
    }

    @Override
    void addToBlock(double[] z, int count, double rowEnergy) {
        int p = task.p;
        double[] coordinates = pca.coordinates;
        pca.step.project(z, count, basis, coordinates);
        double outside = p < task.d ? rowEnergy - Vectors.dot(coordinates, 0, coordinates, 0, count * p) : 0;
        if (outside > NOVELTY * count * step() * smallest()) {
            addNovel(z, count);
        } else {
            Matrices.multAddTransA(1, coordinates, z, p, count, task.d, moment);
            missed += Math.max(0, outside);
        }
    }

    @Override
    double[] coordinatesOfAdded(double[] z, int count) {
        return pca.coordinates;
    }

    /** They gather until the block ends, as a single panel could not displace a component of a long stream. */
    private void addNovel(double[] z, int count) {
        novel.addAll(z, count);
        if (novel.count() > 2 * task.p + Panel.ROWS) {
            scatter.outside += novel.compress(2 * task.p);
        }
    }

    @Override
    boolean hasNovelRows() {
        return novel.count() > 0;
    }

    @Override
    double[] scatterWithBlock() {
        double[] matrix = pca.step.within(basis, moment);
        scatter.addTo(matrix, pca.interim.vectors);
        return matrix;
    }

    @Override
    void takeStep() {
        if (missed > 0 || Vectors.dot(moment, basis.point()) > 0) {
            double[] former = components();
            pca.step.take(basis, scatter, moment, missed, isLossless());
            followBasis(former);
            Arrays.fill(moment, 0);
            missed = 0;
        }
        if (hasNovelRows()) {
            takeIn(novel);
            novel.release();
        }
    }

    @Override
    void forget(double factor) {
        super.forget(factor);
        Vectors.scale(factor, moment);
        missed *= factor;
        novel.scale(Math.sqrt(factor));
    }

    @Override
    void writeBlock(StateWriter out) {
        out.writeDoubles(moment);
        out.writeDouble(missed);
        out.writePart(novel);
    }

    @Override
    void readBlock(StateReader in) {
        in.readDoubles(moment);
        missed = in.readDouble();
        in.readPart(novel);
    }

    @Override
    void readFirstVersion(double[] storedMoment, double storedMissed) {
        Vectors.copy(storedMoment, moment);
        missed = storedMissed;
    }
}
