package io.meridian.geometry.task.centre;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Score;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Estimator;
import org.jspecify.annotations.Nullable;

/**
 * A centre under {@code step: auto}. It takes Newton steps with each sample's share of the weight, in {@link MiniBatch}es
 * once that is tiny, and moves to a better answer whenever its {@link History} has one. An old centre whose history is
 * averaged only follows that average.
 */
abstract class AutomaticCentre extends Centre {
    final MiniBatch batch;
    History history;
    double lastShare;

    private final History.Settings settings;
    private final @Nullable StandardError error;
    /** After a merge, this stands in for the iterate and the history until {@link #settle}. */
    private @Nullable Pool pool;

    AutomaticCentre(CentreTask task, History.Settings settings, boolean withError) {
        super(task);
        this.settings = settings;
        history = new History(settings);
        batch = new MiniBatch(task.manifold.size());
        error = withError ? new StandardError(this, settings.median) : null;
        if (started) {
            startFromGuess();
        }
    }

    @Override
    final void startFromGuess() {
        if (error != null) {
            error.startFromGuess();
        }
    }

    @Override
    final void startWithError(double standardError) {
        if (error != null) {
            error.start(standardError);
        }
    }

    /** Steps along the sample's field, where mini-batches do not serve. */
    abstract void stepAlone(PointSample y, double share);

    /** The sample's field times the inverse Hessian of the cost, as far as that is known. */
    abstract double[] newtonDirection(PointSample y, double share);

    @Override
    final void step(PointSample y, double w, double past) {
        if (error != null) {
            error.expectSamples();
        }
        double square = history.add(this, y, w, past);
        weight = past + w;
        lastShare = w / weight;
        PolyakAverage leader = history.leader(w, past);
        if (leader != null) {
            follow(leader);
        } else if (task.batches && (!batch.isEmpty() || MiniBatch.suits(lastShare))) {
            addToBatch(1, newtonDirection(y, lastShare));
        } else {
            stepAlone(y, lastShare);
        }
        if (history.isSolveDue()) {
            solve(history.effortDue());
        }
        if (error != null) {
            error.add(1, lastShare, square);
        }
        followError();
    }

    private void follow(PolyakAverage leader) {
        flush();
        x.jump(leader.point());
    }

    /** Learns samples of weight 1 as a run if an average leads, and returns how many. */
    final int followRun(SampleRun run, Numbers numbers, int count) {
        PolyakAverage leader = history.leader(1, weight);
        int learnt = leader == null ? 0 : history.lead(leader, run, numbers, count, weight);
        if (leader != null && learnt > 0) {
            countRun(run, learnt);
            follow(leader);
        }
        return learnt;
    }

    /** Learns so many samples of weight 1 that have been measured together, and fit in the mini-batch. */
    final void stepTogether(SampleRun run, int count) {
        countRun(run, count);
        addToBatch(count, run.logSum);
        followError();
    }

    private void countRun(SampleRun run, int count) {
        if (error != null) {
            error.expectSamples();
        }
        double squares = history.addRun(run.distances, count, weight);
        weight += count;
        lastShare = 1 / weight;
        if (error != null) {
            error.add(count, lastShare, squares);
        }
    }

    private void followError() {
        if (error != null && batch.isEmpty() && history.isUpToDate()) {
            error.follow();
        }
    }

    private void addToBatch(int count, double[] directionSum) {
        if (batch.add(count, lastShare, directionSum)) {
            flush();
        }
    }

    final void solve(History.Effort effort) {
        flush();
        history.solve(x.point(), weight, effort);
        // A half step that waits has no meaning at the new point.
        x.jump(x.point());
    }

    @Override
    public final void merge(Estimator<?> estimator) {
        AutomaticCentre other = (AutomaticCentre) estimator;
        if (!other.started || (started && other.weight == 0)) {
            return;
        }
        if (weight == 0) {
            StateReader.copy(other, this);
            return;
        }
        other.flush();
        if (pool == null || pool.isFull()) {
            flush();
        }
        Pool all = pool == null ? new Pool(task.manifold, settings, this) : pool;
        all.add(other);
        if (error != null && other.error != null) {
            error.merge(other.error, other.weight / (weight + other.weight));
        }
        pool = all;
        weight += other.weight;
        lastShare = Math.min(1, Math.max(1 / weight, NEGLIGIBLE));
    }

    @Override
    final void settle() {
        if (pool != null) {
            x.countStart(Math.round(1 / lastShare) - 1);
            x.stepTo(pool.point(), lastShare);
            history = pool.history();
            pool = null;
            history.cutDown(x.point());
            followError();
        }
    }

    /** Whether it has merged others since it last learnt or was stored. */
    final boolean isPooled() {
        return pool != null;
    }

    /** The history of all its samples, also of those in the pool. */
    final History wholeHistory() {
        return pool == null ? history : pool.history();
    }

    @Override
    public final void flush() {
        settle();
        batch.flush(task.gradient, x);
    }

    @Override
    final double[] point() {
        return pool == null ? batch.endFrom(task.manifold, x.point()) : pool.point();
    }

    @Override
    public final void score(PointSample y, Score.Builder score) {
        addFeatures(y, score.distance(batch.distanceFromEnd(y)));
    }

    @Override
    public void describe(Estimate.Builder estimate) {
        super.describe(estimate);
        double standardError = started && error != null ? error.value() : Double.NaN;
        if (!Double.isNaN(standardError)) {
            estimate.put(Estimate.STANDARD_ERROR, standardError);
        }
    }

    @Override
    final void forget(double factor) {
        super.forget(factor);
        history.forget(factor);
    }

    @Override
    final double squares() {
        return wholeHistory().squares();
    }

    @Override
    final void restart(double squares, double scale) {
        history = new History(settings, squares, scale);
    }

    @Override
    public final int version() {
        return 2;
    }

    @Override
    public final void write(StateWriter out) {
        settle();
        out.writePart(x);
        out.writePart(history);
        out.writeBoolean(started);
        out.writeDouble(weight);
        out.writePart(batch);
        out.writeDouble(lastShare);
        if (error != null) {
            out.writePart(error);
        }
    }

    @Override
    public final void read(StateReader in, int version) {
        in.readPart(x);
        in.readPart(history);
        started = in.readBoolean();
        weight = in.readDouble();
        readSteps(in, version);
        if (error != null && version > 1) {
            in.readPart(error);
        }
        if (!task.batches) {
            // The method has changed since the mini-batch began.
            flush();
        }
        if (version == 1 && !history.isPlain()) {
            // Its estimate was not x, but was solved for whenever it was asked for.
            solve(History.Effort.EXHAUSTIVE);
        }
        if (version == 1 && started) {
            startWithError(Double.NaN);
        }
    }

    void readSteps(StateReader in, int version) {
        in.readPart(batch);
        lastShare = in.readDouble();
    }
}
