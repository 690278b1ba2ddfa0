package io.meridian.geometry.task.centre;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.method.Iterate;
import io.meridian.geometry.state.StateReader;

/**
 * The median under {@code step: auto}. Its {@link History} always has the answer, and the steps here only carry that on
 * until the next. Their length is a sample's share of the weight times the median distance s, which no outlier can inflate.
 */
final class RunningMedian extends AutomaticCentre {
    /** The inverse Hessian of the cost is about 2s on a line or a plane, and s in many dimensions. */
    private static final double NEWTON_GAIN = 1.5;

    private final SampleRun run;

    RunningMedian(CentreTask task, History.Settings settings, SampleRun run) {
        super(task, settings, true);
        this.run = run;
    }

    @Override
    public int learnRun(Numbers numbers, int count) {
        settle();
        return followRun(run, numbers, count);
    }

    /** Never more than half way to the sample. */
    private double stepLength(PointSample y, double share) {
        return Math.min(NEWTON_GAIN * share * history.scale(), y.distance / 2);
    }

    @Override
    double[] newtonDirection(PointSample y, double share) {
        Vectors.scale(y.distance > 0 && share > 0 ? stepLength(y, share) / y.distance / share : 0, y.log);
        return y.log;
    }

    @Override
    void stepAlone(PointSample y, double share) {
        task.scheme.step(x, y, stepLength(y, share));
    }

    @Override
    double gamma() {
        return lastShare > 0 ? lastShare : super.gamma();
    }

    @Override
    public void describe(Estimate.Builder estimate) {
        super.describe(estimate);
        if (started) {
            estimate.put(MEDIAN_DISTANCE, wholeHistory().scale());
        }
    }

    /** Version 1 had a fast iterate, its scale and its count in the place of a mini-batch. */
    @Override
    void readSteps(StateReader in, int version) {
        if (version > 1) {
            super.readSteps(in, version);
            return;
        }
        in.readPart(new Iterate(new double[task.manifold.size()]));
        double scale = in.readDouble();
        // The count is 0 if it was learnt under an explicit step, which has no scale.
        history.setScale(in.readDouble() > 0 ? scale : spread());
        lastShare = x.gamma();
    }
}
