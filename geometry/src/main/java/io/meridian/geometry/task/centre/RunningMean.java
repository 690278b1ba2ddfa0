package io.meridian.geometry.task.centre;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.method.Method;
import io.meridian.geometry.task.Residuals;
import org.jspecify.annotations.Nullable;

/** The mean under {@code step: auto}: γ is the sample's share of the total weight, which is exact in flat space. */
final class RunningMean extends AutomaticCentre {
    private final SampleRun run;

    RunningMean(Mean mean) {
        super(mean, mean.historySettings, mean.withErrors);
        run = mean.run;
    }

    @Override
    double[] newtonDirection(PointSample y, double share) {
        return y.log;
    }

    @Override
    void stepAlone(PointSample y, double share) {
        if (task.batches) {
            task.scheme.step(x, y, share);
        } else {
            task.scheme.step(x, y, Math.min(share, 0.5 / x.next()), gammaToMove(share));
        }
    }

    /** The γ at which the other methods move by this share of the way. Extragradient moves at every second sample. */
    private double gammaToMove(double share) {
        if (task.scheme.uses(Method.EXTRAGRADIENT)) {
            return 2 * share / (1 + share);
        }
        return task.scheme.uses(Method.PROXIMAL) && !task.scheme.uses(Method.GRADIENT)
                ? share / Math.max(1 - share, 1e-15)
                : share;
    }

    @Override
    public int learnRun(Numbers numbers, int count) {
        settle();
        return history.isPlain() ? learnTogether(numbers, count, null) : followRun(run, numbers, count);
    }

    @Override
    public int learnRun(Numbers numbers, int count, Residuals.Run watcher) {
        settle();
        return learnTogether(numbers, count, watcher);
    }

    /** The point stands still during a mini-batch, so the logs of its samples can be taken together. */
    private int learnTogether(Numbers numbers, int count, Residuals.@Nullable Run watcher) {
        double share = 1 / (weight + 1);
        if (run.capacity() < 2 || !MiniBatch.suits(share)) {
            return 0;
        }
        int room = Math.min(batch.room(share), history.samplesBeforeInspection(weight));
        int learnt = run.measure(x.point(), numbers, Math.min(count, room), watcher != null);
        if (learnt > 0 && watcher != null && !watcher.admit(run.logSum, run.squares, run.distances, learnt)) {
            return 0;
        }
        if (learnt > 0) {
            stepTogether(run, learnt);
        }
        return learnt;
    }

    @Override
    double gamma() {
        return batch.wasEverUsed() || isPooled() ? lastShare : super.gamma();
    }
}
