package io.meridian.geometry.task.field;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.method.Method;
import io.meridian.geometry.space.EuclideanSpace;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Forgetting;
import io.meridian.geometry.task.Residuals;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Linear regression: least mean squares under an explicit step, and {@link RecursiveLeastSquares} under {@code auto}. */
public final class Regression implements Task {
    public static final TaskEntry ENTRY = new TaskEntry(
            "regression",
            "The weights w that best predict y as w'x. Add a constant feature for an intercept.",
            FieldTask.options(Shape.DIM, Spaces.MANIFOLD, Setup.INIT_WEIGHT, Setup.HALF_LIFE),
            Regression::new);

    private static final int MOST_AUTOMATIC = 1024;

    private static final Key<Object> FEATURE_ROOT = Key.point("feature_root");
    /** The root has dim² numbers, and an estimate is published often. */
    private static final int MOST_WITH_ROOT = 64;

    private final Dynamics dynamics;
    private final LinearExample scratch;
    private final TriangularRoot.Row row;
    private final Forgetting forgetting;
    private final double initWeight;

    private Regression(Setup setup) {
        int dim = setup.shape().dim(setup.options(), 1);
        dynamics = Dynamics.of(setup, EuclideanSpace.of(dim), false);
        setup.requireOwnManifold("euclidean", "regression");
        String suggestion = "step poly:0.01,0.6,0, for features near 1";
        if (!dynamics.scheme().uses(Method.GRADIENT)) {
            setup.requireStep("step auto is recursive least squares, a gradient method", suggestion);
        } else if (dim > MOST_AUTOMATIC) {
            setup.requireStep("step auto keeps dim x dim numbers, up to dim " + MOST_AUTOMATIC, suggestion);
        }
        scratch = new LinearExample(dim);
        row = new TriangularRoot.Row(dim);
        forgetting = setup.forgetting();
        initWeight = setup.initWeight();
    }

    @Override
    public Space space() {
        return dynamics.space();
    }

    @Override
    public String signature() {
        return space().signature() + (dynamics.step().isEmpty() ? " with step auto" : " with an explicit step");
    }

    @Override
    public Residuals residuals() {
        return Predictor.RESIDUALS;
    }

    @Override
    public Estimator<?> newEstimator() {
        if (dynamics.step().isPresent()) {
            return new Predictor<>(dynamics, scratch, new AdaptiveStep<>(dynamics));
        }
        return new LeastSquares(new RecursiveLeastSquares(scratch.features.length, forgetting, initWeight, row));
    }

    @Override
    public @Nullable String mergeObstacle() {
        return dynamics.step().isEmpty() ? null : Task.super.mergeObstacle();
    }

    private final class LeastSquares extends Predictor<LinearExample> {
        private final RecursiveLeastSquares solver;

        LeastSquares(RecursiveLeastSquares solver) {
            super(dynamics, Regression.this.scratch, solver);
            this.solver = solver;
        }

        @Override
        double residualDecay() {
            return forgetting.decay();
        }

        @Override
        public void set(Estimate estimate) {
            super.set(estimate);
            solver.startWith(estimate.weight());
            estimate.find(FEATURE_ROOT).ifPresent(given -> {
                int dim = Regression.this.scratch.features.length;
                double[] root = new double[dim * dim];
                Numbers.of(given).readMatrix(dim, dim, root);
                solver.startWith(x, estimate.weight(), root);
            });
        }

        @Override
        public void describe(Estimate.Builder estimate) {
            super.describe(estimate);
            double[][] root = Regression.this.scratch.features.length <= MOST_WITH_ROOT ? solver.featureRoot() : null;
            if (solver.weight() > 0) {
                estimate.put(Estimate.WEIGHT, Math.min(solver.weight(), Numbers.LIMIT));
            }
            // An estimate must be fit to read back.
            if (root != null
                    && Arrays.stream(root)
                            .flatMapToDouble(Arrays::stream)
                            .allMatch(cell -> Math.abs(cell) <= Numbers.LIMIT)) {
                estimate.put(FEATURE_ROOT, root);
            }
        }

        @Override
        public void merge(Estimator<?> other) {
            LeastSquares part = (LeastSquares) other;
            mergeResiduals(part, solver.merge(x, part.solver, part.x));
        }
    }
}
