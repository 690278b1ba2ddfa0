package io.meridian.geometry.task.pca;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Matrices;
import java.util.stream.IntStream;

/** Turns a subspace into the fields of an estimate, and back. */
final class Estimates {
    static final Key<double[]> MEAN = Key.vector("mean");
    static final Key<double[]> VARIANCES = Key.vector("variances");

    /** The most that a spare component may have of the last given one's variance. Less would lose some of the spread. */
    private static final double SPARE_SHARE = 0.999;

    private Estimates() {}

    /** Of a subspace in which no rows wait. */
    static void describe(Subspace model, Estimate.Builder estimate) {
        estimate.put(Estimate.POINT, Matrices.columns(model.components(), model.task.k, model.task.d))
                .put(MEAN, model.centring.mean.clone())
                .put(VARIANCES, model.variances())
                .put(Estimate.SPREAD, Math.sqrt(model.meanSquaredResidual()))
                .put(Estimate.STEP, model.step())
                .put(Estimate.WEIGHT, model.centring.total);
    }

    /** Starts a new subspace. A point alone has no mean or variances, and the next rows soon outweigh it. */
    static void set(Subspace model, Estimate estimate) {
        Pca task = model.task;
        double[] components = task.space.read(Numbers.of(estimate.requirePoint()));
        Rows given = new Rows(task.d);
        IntStream.range(0, task.k).forEach(i -> given.add(1, task.vector(components, i)));
        // That fills the spare components; the given ones then replace what it made of them.
        given.principal(model.basis.point(), model.scatter.values);
        System.arraycopy(components, 0, model.basis.point(), 0, components.length);
        model.scatter.scale(0);
        double[] variances = new double[task.k];
        model.fading.prior = 0;
        if (estimate.read(MEAN, model.centring.mean) && estimate.read(VARIANCES, variances)) {
            model.centring.set(estimate.weight());
            double spread = estimate.find(Estimate.SPREAD).orElse(0.0);
            setScatter(model, variances, estimate.weight() * (spread * spread));
            model.rows = estimate.count();
            model.basis.countStart(Math.max(1, model.rows));
        }
        model.started = true;
        model.updateAxes();
    }

    /** Each spare component gets its share of the residual, but stays below the last given one. */
    private static void setScatter(Subspace model, double[] variances, double residual) {
        Pca task = model.task;
        Scatter scatter = model.scatter;
        int diagonal = task.p + 1;
        double[] matrix = new double[task.p * task.p];
        for (int i = 0; i < task.k; i++) {
            matrix[i * diagonal] = Math.abs(variances[i]) * model.centring.degreesOfFreedom();
        }
        scatter.outside = residual;
        for (int i = task.k; i < task.p; i++) {
            matrix[i * diagonal] =
                    Math.min(residual / (task.d - task.k), SPARE_SHARE * matrix[(task.k - 1) * diagonal]);
            scatter.outside = Math.max(0, scatter.outside - matrix[i * diagonal]);
        }
        scatter.set(task.eigen.of(matrix));
        model.energy = scatter.beyond(0);
    }
}
