package io.meridian.geometry.task.health;

import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One way in which a machine runs, such as a speed, or off: what its rows are like, and the charts that watch them. */
final class Mode implements Part {
    /** The gain of the recent means. */
    private static final double RECENT_GAIN = 0.5;
    /** The growth of the count that calls for a new fit. */
    private static final double REFIT_GROWTH = 1.125;
    /** The rows that a mode remembers once its machine follows slow change. */
    static final int MEMORY = 5000;

    /** The most by which a wander falls from one fit to the next, in a mode that is no longer young. */
    private static final double WANDER_FALL = 0.03;

    private static final int YOUNG = 128;
    /** In deviations of a feature. */
    private static final double JUMP = 6;

    final Levels levels;
    /** Of the rows, and the recent means before them. Any wander gives its features' moments from these. */
    final RunningCovariance joint;

    final Whitening whitening;
    final ModeCharts charts;
    final ControlLimits limits;
    final RepeatLimits repeats;

    /** The most rows for which the machine has stayed in this mode. */
    long longestStay;
    /** Whether the open incident has shown in this mode. */
    boolean suspect;
    /** The log odds that the machine has gone over to this mode: a CUSUM. */
    double evidence;

    private final Health task;
    private final Sensors sensors;
    private final BatchMeans batchMeans;
    /** Each channel's recent mean. */
    private final double[] recent;

    private double fittedCount;

    Mode(Health task, Sensors sensors) {
        this.task = task;
        this.sensors = sensors;
        levels = new Levels(task.d, sensors);
        joint = new RunningCovariance(2 * task.d);
        whitening = new Whitening(task.d);
        charts = new ModeCharts(task.d);
        limits = new ControlLimits(charts.values.length);
        repeats = new RepeatLimits(task.d);
        batchMeans = new BatchMeans(task.d);
        recent = new double[task.d];
    }

    /** The mode of these rows, whose gaps have been filled where their channel was seen at all. */
    static Mode of(List<double[]> rows, Health task, Sensors sensors) {
        Mode mode = new Mode(task, sensors);
        mode.enter(rows.get(0), true);
        Row row = new Row(task.d);
        for (double[] values : rows) {
            row.of(values);
            Arrays.setAll(row.joint, i -> i < task.d && !Double.isNaN(values[i]) ? values[i] : mode.recent[i % task.d]);
            mode.follow(values);
            mode.addToMoments(row, Double.POSITIVE_INFINITY);
        }
        mode.start(rows.get(rows.size() - 1));
        return mode;
    }

    /** Once it has its first moments. */
    void start(double[] x) {
        fit();
        charts.reset(whitening);
        enter(x, true);
    }

    /** The machine comes back to this mode. Channels that wander have done so meanwhile, or any may have. */
    void enter(double[] x, boolean all) {
        for (int j = 0; j < x.length; j++) {
            if (all || levels.wander[j] > 0) {
                recent[j] = Double.isNaN(x[j]) ? levels.mean[j] : x[j];
            }
        }
    }

    /** Whether several channels have left their levels by a leap. The room that they have to wander in is none for another mode. */
    boolean hasJumped(double[] x) {
        int jumped = 0;
        for (int j = 0; j < x.length; j++) {
            if (levels.wander[j] > 0 && levels.isOffLevel(j, x[j])) {
                jumped += Math.abs(whitening.standardize(j, x[j], recent[j])) > JUMP ? 1 : 0;
            }
        }
        return jumped > 1;
    }

    /** Whether a row that it has whitened is as rare as four deviations. */
    boolean isSurprisedBy(Row row) {
        return limits.areKnown() && row.square > task.surprisingSquare;
    }

    void whiten(Row row, long count) {
        System.arraycopy(recent, 0, row.joint, task.d, task.d);
        whitening.apply(row, count);
    }

    void follow(double[] x) {
        for (int j = 0; j < x.length; j++) {
            recent[j] += Double.isNaN(x[j]) ? 0 : RECENT_GAIN * (x[j] - recent[j]);
        }
    }

    /**
     * Learns the row that was just charted, and returns whether that led to a new fit.
     *
     * @param stay the rows since the machine came into this mode
     * @param training whether the machine is still unarmed
     * @param early whether at least as much training is still to come
     */
    boolean learn(Row row, long stay, boolean training, boolean early) {
        double memory = training ? Double.POSITIVE_INFINITY : MEMORY;
        boolean healthy = training || !limits.areKnown();
        // With fewer rows the covariance is nearly singular, and the charts say nothing of later ones.
        if (fittedCount >= 2 * task.d + 16) {
            limits.add(charts, joint.count, healthy);
        }
        repeats.add(sensors, stay, healthy);
        longestStay = Math.max(longestStay, stay);
        noteFirstSightings(row);
        addToMoments(row, memory);
        if (joint.count < REFIT_GROWTH * fittedCount) {
            return false;
        }
        if (joint.count > memory) {
            levels.forget(memory / joint.count);
            joint.forget(memory / joint.count);
        }
        updateWander(early || joint.count < YOUNG ? 1 : training ? WANDER_FALL : WANDER_FALL / 4);
        fit();
        return true;
    }

    /** All that a channel's moments hold so far is a constant, which may as well be its first value. They give way quickly. */
    private void noteFirstSightings(Row row) {
        for (int j = 0; j < task.d; j++) {
            if (!levels.hasSeen(j) && !Double.isNaN(row.values[j])) {
                joint.mean[j] = joint.mean[task.d + j] = row.joint[task.d + j] = recent[j] = row.values[j];
                batchMeans.fill(j, row.values[j]);
                joint.forget(Math.min(1, (double) Machine.ROWS_PER_CHANNEL * task.d / joint.count));
                fittedCount = Math.min(fittedCount, joint.count / REFIT_GROWTH);
            }
        }
    }

    private void addToMoments(Row row, double memory) {
        levels.add(row.values);
        batchMeans.add(row.joint, memory);
        joint.add(row.joint);
    }

    /** Less wander gives a feature a longer memory than its limits allow for, so later on it falls only as fast as they follow. */
    private void updateWander(double fall) {
        // After a merge or an estimate, the batch means know less than what is given.
        if (batchMeans.rows() >= Math.min(joint.count, MEMORY) / 2) {
            Arrays.setAll(
                    levels.wander, j -> Math.max(batchMeans.wander(j, levels.variance[j]), levels.wander[j] - fall));
        }
    }

    void fit() {
        joint.flush();
        whitening.fit(joint, levels, sensors, task);
        limits.update(charts, whitening, task.rate);
        if (limits.areKnown()) {
            repeats.update(task.rate);
        }
        fittedCount = joint.count;
    }

    /** Takes in a lighter mode. */
    void merge(Mode other) {
        levels.merge(other.levels);
        joint.merge(other.joint);
        longestStay = Math.max(longestStay, other.longestStay);
        fit();
    }

    @Override
    public void write(StateWriter out) {
        Stream.of(levels, joint, whitening, charts, limits, repeats, batchMeans).forEach(out::writePart);
        out.writeDoubles(recent);
        out.writeDouble(fittedCount);
        out.writeLong(longestStay);
        out.writeBoolean(suspect);
        out.writeDouble(evidence);
    }

    @Override
    public void read(StateReader in, int version) {
        Stream.of(levels, joint, whitening, charts, limits, repeats, batchMeans).forEach(in::readPart);
        in.readDoubles(recent);
        fittedCount = in.readDouble();
        longestStay = in.readLong();
        suspect = in.readBoolean();
        evidence = in.readDouble();
    }
}
