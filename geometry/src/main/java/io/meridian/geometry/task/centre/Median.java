package io.meridian.geometry.task.centre;

import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.TaskEntry;

/** The geometric median, which minimises the sum of distances. */
public final class Median extends CentreTask {
    public static final TaskEntry ENTRY = entry(
            "median",
            "The point with the least mean distance to the samples, which outliers hardly move.",
            Median::new,
            Setup.INIT,
            Setup.INIT_WEIGHT);

    private final History.Settings historySettings;
    private final SampleRun run;

    private Median(Setup setup) {
        super(setup, "median", MedianSample::new);
        historySettings = new History.Settings(this, Loss.ABSOLUTE, true);
        run = new SampleRun(space, manifold, batches ? MiniBatch.LONGEST : 0, residuals());
    }

    @Override
    Centre newAutomaticCentre() {
        return new RunningMedian(this, historySettings, run);
    }
}
