package io.meridian.geometry.task.centre;

import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.TaskEntry;

/** The Fréchet mean, which minimises the sum of squared distances. */
public final class Mean extends CentreTask {
    public static final TaskEntry ENTRY = entry(
            "mean",
            "The point with the least mean squared distance to the samples.",
            setup -> new Mean(setup, "mean", true, true),
            Setup.INIT,
            Setup.INIT_WEIGHT);

    final History.Settings historySettings;

    final SampleRun run;

    /** Whether its centres keep a {@link StandardError}. */
    final boolean withErrors;

    /** For the centres of another task. Without coresets, they take plain steps whatever the order of the samples. */
    Mean(Setup setup, String name, boolean withCoresets) {
        this(setup, name, withCoresets, false);
    }

    private Mean(Setup setup, String name, boolean withCoresets, boolean withErrors) {
        super(setup, name, PointSample::new);
        this.withErrors = withErrors;
        historySettings = new History.Settings(this, Loss.SQUARED, withCoresets);

        run = new SampleRun(space, manifold, batches && withCoresets ? MiniBatch.LONGEST : 0, residuals());
    }

    @Override
    Centre newAutomaticCentre() {
        return new RunningMean(this);
    }
}
