package io.meridian.geometry.task.pca;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/**
 * For few channels: the whole d×d scatter S is kept, and each step is taken for all the rows so far. So it also corrects what
 * the steps before it left, and two models merge exactly. S is decomposed only where the basis has far to turn.
 */
final class WholeBlocks extends Blocks {
    /** Only the upper triangle is kept up to date. */
    private final double[] whole;

    WholeBlocks(BlockPca pca) {
        super(pca);
        whole = new double[pca.d * pca.d];
    }

    @Override
    void addToBlock(double[] z, int count, double rowEnergy) {
        Matrices.addUpperGram(z, count, task.d, whole);
    }

    @Override
    double[] coordinatesOfAdded(double[] z, int count) {
        pca.step.project(z, count, basis, pca.coordinates);
        return pca.coordinates;
    }

    @Override
    void record(Rows more) {
        Matrices.addUpperGram(more.data(), more.count(), task.d, whole);
    }

    /** US, as scratch space. */
    private double[] moment() {
        Matrices.mirrorUpper(task.d, whole);
        Matrices.mult(basis.point(), whole, task.p, task.d, task.d, pca.step.moment);
        return pca.step.moment;
    }

    @Override
    double[] scatterWithBlock() {
        return pca.step.within(basis, moment());
    }

    @Override
    void takeStep() {
        double[] moment = moment();
        double outside =
                task.p < task.d ? Math.max(0, Matrices.trace(whole, task.d) - Vectors.dot(moment, basis.point())) : 0;
        if (outside - scatter.outside > NOVELTY * blockRows * step() * smallest()) {
            decomposeWhole();
        } else {
            double[] former = components();
            boolean lossless = isLossless();
            scatter.scale(0);
            pca.step.take(basis, scatter, moment, outside, lossless);
            followBasis(former);
        }
    }

    private void decomposeWhole() {
        double[] former = components();
        Matrices.mirrorUpper(task.d, whole);
        SymmetricEigen eigen = pca.wholeEigen().of(whole);
        Vectors.copy(eigen.vectors(), basis.point());
        scatter.setLeading(eigen, task.d);
        followBasis(former);
    }

    @Override
    void pool(Subspace other, Rows more) {
        Vectors.add(1, ((WholeBlocks) other).whole, whole);
        super.pool(other, more);
        if (energy > 0 && !isTooWide(0)) {
            decomposeWhole();
        }
    }

    @Override
    public void set(Estimate estimate) {
        super.set(estimate);
        scatter.expand(basis.point(), whole);
    }

    @Override
    void forget(double factor) {
        super.forget(factor);
        Vectors.scale(factor, whole);
    }

    @Override
    void writeBlock(StateWriter out) {
        double[] triangle = new double[task.d * (task.d + 1) / 2];
        for (int i = 0, at = 0; i < task.d; at += task.d - i, i++) {
            System.arraycopy(whole, i * (task.d + 1), triangle, at, task.d - i);
        }
        out.writeDoubles(triangle);
    }

    @Override
    void readBlock(StateReader in) {
        double[] triangle = in.readDoubles(new double[task.d * (task.d + 1) / 2]);
        for (int i = 0, at = 0; i < task.d; at += task.d - i, i++) {
            System.arraycopy(triangle, at, whole, i * (task.d + 1), task.d - i);
        }
    }

    /** The moment M gives all of the block's scatter but that outside the basis: UᵀM + MᵀU − Uᵀ(MUᵀ)U. */
    @Override
    void readFirstVersion(double[] moment, double missed) {
        int d = task.d;
        int p = task.p;
        scatter.outside += missed;
        scatter.expand(basis.point(), whole);
        scatter.outside -= missed;
        Matrices.multAdd(-0.5, pca.step.within(basis, moment), basis.point(), p, p, d, moment);
        Matrices.multAddTransA(1, basis.point(), moment, d, p, d, whole);
        Matrices.multAddTransA(1, moment, basis.point(), d, p, d, whole);
    }
}
