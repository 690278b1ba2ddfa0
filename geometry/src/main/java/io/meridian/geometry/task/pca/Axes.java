package io.meridian.geometry.task.pca;

import io.meridian.geometry.Score;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;

/**
 * The top k eigenvectors of a model's scatter, in the coordinates of its basis, as of their last update. Rows are scored
 * and filled by these, and the next ones take their signs from them.
 */
final class Axes implements Part {
    /** A gap between two variances is taken to last while it is so many standard deviations of their change. */
    private static final double SAFE_GAP = 5;

    /** A row whose squared residual is so many times the usual one does not follow the model. */
    private static final double MISFIT = 25;

    /** The share of its square below which a component counts as unobserved. */
    private static final double LEAST_OBSERVED = 0.05;

    private final Pca task;
    private final double[] axes;

    /** For each, its variance over the variance of the noise in any one direction. */
    private final double[] signalToNoise;

    /** The sum of the squared shares of the rows that can be learnt before two variances may cross. */
    private double margin;

    /** That sum for the rows since the axes last turned. */
    private double used;

    Axes(Pca task) {
        this.task = task;
        axes = new double[task.k * task.p];
        signalToNoise = new double[task.k];
        Matrices.identity(task.k, task.p, axes);
    }

    void update(Scatter scatter) {
        turnTo(scatter);
        // Without noise the loadings still need a unit, in which the smallest is large.
        double least = 1e-12
                * Arrays.stream(scatter.values)
                        .limit(task.k)
                        .filter(v -> v > 0)
                        .min()
                        .orElse(0);
        double noise = Math.max(scatter.beyond(task.k) / Math.max(1, task.d - task.k), least + Double.MIN_NORMAL);
        Arrays.setAll(signalToNoise, i -> Math.min(scatter.values[i] / noise, 1e250));
    }

    /** Takes the scatter's eigenvectors, with the signs nearest to the present axes. */
    void turnTo(Scatter scatter) {
        double[] previous = axes.clone();
        Vectors.copy(scatter.vectors, axes);
        followSigns(previous, axes, task.p);
        double gap = 1;
        for (int i = 0; i < Math.min(task.k, task.p - 1) && scatter.values[i] > 0; i++) {
            gap = Math.min(gap, 1 - scatter.values[i + 1] / scatter.values[i]);
        }
        // A Gaussian row changes the relative gap by twice its share, as a standard deviation.
        margin = Math.pow(gap / (2 * SAFE_GAP), 2);
        used = 0;
    }

    /**
     * Whether the axes should turn before a row with this share of the scatter is learnt. An axis turns by less than 45° until
     * its variance crosses another, and so all the estimates that take their signs from it agree with each other.
     */
    boolean mayCross(double share) {
        return used > 0 && used + share * share > margin;
    }

    /** Whether rows with this sum of squared shares can be learnt between two turns. */
    boolean allows(double squaredShares) {
        return squaredShares <= margin;
    }

    void count(double share) {
        used += share * share;
    }

    void followSigns(double[] basis, double[] formerComponents) {
        followSigns(formerComponents, components(basis), task.d);
    }

    /** Negates each axis whose row of {@code next} points away from the same row of {@code previous}. */
    private void followSigns(double[] previous, double[] next, int length) {
        for (int i = 0; i < task.k; i++) {
            if (Vectors.dot(previous, i * length, next, i * length, length) < 0) {
                Vectors.scale(-1, axes, i * task.p, task.p);
            }
        }
    }

    /** The components, axes·basis, as the rows of a new k×d matrix. */
    double[] components(double[] basis) {
        double[] components = new double[task.k * task.d];
        Matrices.mult(axes, basis, task.k, task.p, task.d, components);
        return components;
    }

    /**
     * A row far from the model is filled as if the noise were that large, or one wild cell would spread to its gaps.
     *
     * @param afterBurst then a component that lies mostly in the gaps fills nothing: it owes its other loadings to a few rows
     */
    void fill(double[] basis, boolean[] missing, double[] z, double usualResidual, boolean afterBurst) {
        double[] signal = afterBurst ? signalOfObserved(components(basis), missing) : signalToNoise;
        double misfit = task.gaps().fill(axes, basis, signal, missing, z);
        if (usualResidual > 0 && misfit > MISFIT * usualResidual) {
            double[] lowered = new double[task.k];
            Vectors.scale(usualResidual / misfit, signal, lowered);
            task.gaps().fill(axes, basis, lowered, missing, z);
        }
    }

    private double[] signalOfObserved(double[] components, boolean[] missing) {
        double[] signal = new double[task.k];
        for (int i = 0; i < task.k; i++) {
            double observed = 0;
            for (int j = 0; j < task.d; j++) {
                observed += missing[j] ? 0 : components[i * task.d + j] * components[i * task.d + j];
            }
            signal[i] = observed > LEAST_OBSERVED ? signalToNoise[i] : 0;
        }
        return signal;
    }

    double[] residual(double[] basis, double[] z, CombinedIndex index, Scatter scatter) {
        return task.projection.residual(z, axes, basis, index, scatter);
    }

    void score(double[] basis, double[] z, CombinedIndex index, Score.Builder score) {
        task.projection.score(z, axes, basis, index, score);
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(axes);
        out.writeDoubles(signalToNoise);
        out.writeDouble(margin);
        out.writeDouble(used);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(axes);
        in.readDoubles(signalToNoise);
        if (version > 1) {
            margin = in.readDouble();
            used = in.readDouble();
        }
    }
}
