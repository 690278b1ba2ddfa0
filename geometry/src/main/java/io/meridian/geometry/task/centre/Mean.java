package io.meridian.geometry.task.centre;

import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.TaskEntry;

/** The Fréchet mean, which minimises the sum of squared distances. */
public final class Mean extends CentreTask {
    public static final TaskEntry ENTRY = entry(
            "mean",
            "The point with the least mean squared distance to the samples.",
            setup -> new Mean(setup, "mean", true),
            Setup.INIT,
            Setup.INIT_WEIGHT);

    final History.Settings historySettings;

    final SampleRun run;

    /** Without coresets, its centres take plain steps whatever the order of the samples. */
    Mean(Setup setup, String name, boolean withCoresets) {
        super(setup, name, PointSample::new);
        historySettings = new History.Settings(this, Loss.SQUARED, withCoresets);

        run = new SampleRun(space, manifold, batches && withCoresets ? MiniBatch.LONGEST : 0, residuals());
    }

    @Override
    Centre newAutomaticCentre() {
        return new RunningMean(this);
    }
}
