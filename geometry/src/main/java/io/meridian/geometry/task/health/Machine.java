package io.meridian.geometry.task.health;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Detector;
import io.meridian.geometry.task.Estimator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One model of {@link Health}. It learns its modes while it is unarmed, and then judges each row by the mode that it is in. */
final class Machine implements Estimator<Row>, Detector<Row> {
    /** 0 at the healthy mean and 1 at the limit, of the chart that is worst. */
    private static final Key<Double> SEVERITY = Key.magnitude("severity");
    /** The position of the present mode, from 1. */
    private static final Key<Long> MODE = Key.count("mode");

    private static final Key<Boolean> ALARM = Key.flag("alarm");
    static final Key<double[]> RESOLUTIONS = Key.vector("resolutions");
    private static final Key<Long> LONGEST_TRANSITION = Key.count("longest_transition");

    /** An alarm begins at a severity of 1, and ends below this. */
    private static final double RELEASE = 0.7;
    /** An alarm of so many rows is a fault, however small. */
    private static final int LASTING = 300;
    /** An alarm that begins within so many rows of a change of mode may be owed to that. */
    private static final int SETTLING = 30;
    /** A change is taken to have begun after the severity was last below this. */
    private static final double CALM = 0.25;

    /** A machine arms itself after so many rows at least, and so many for each channel. */
    private static final int FEWEST_ROWS = 1000;

    static final int ROWS_PER_CHANNEL = 20;
    /** Among known modes, since the last new one. */
    private static final int FEWEST_CHANGES = 6;
    /** In multiples of the fewest rows. */
    private static final int MOST_TRAINING = 50;

    /** The share of its limit of repeats from which the channel that is most to blame counts as stuck. */
    private static final double STUCK_IF_BLAMED = 0.3;

    private final Health task;
    private final Sensors sensors;
    private final Modes modes;
    private final Excursion excursion;

    private boolean armed;
    /** The number of the last row that came while it was unarmed. */
    private long armedCount;
    /** The rows of training, and how many there were when it last found a mode. */
    private long trained;

    private long trainedAtLastMode;
    private boolean alarm;
    private long alarmRows;
    private double severity;
    /** The first row after the last calm one. */
    private long onsetCount;

    private long onsetTime;

    Machine(Health task) {
        this.task = task;
        sensors = new Sensors(task.d);
        modes = new Modes(() -> new Mode(task, sensors));
        excursion = new Excursion(task.d);
    }

    @Override
    public Row read(Sample sample) {
        return task.row.of(sample);
    }

    @Override
    public Detector<Row> detector() {
        return this;
    }

    @Override
    public Verdict watch(Row row, Context context) {
        if (context.isFrozen() && !armed) {
            flush();
        }
        armedCount = armed ? armedCount : context.count();
        if (severity < CALM && !alarm) {
            onsetCount = context.count();
            onsetTime = context.time();
        }
        sensors.countRepeats(row.values);
        if (modes.all.isEmpty()) {
            excursion.add(false);
            return Verdict.UNKNOWN;
        }
        row.isCovered = modes.follow(row.values) && (armed || !modes.present().hasJumped(row.values));
        Mode mode = modes.present();
        if (row.isCovered && excursion.isAway) {
            mode.enter(row.values, armed && excursion.isLasting());
        }
        mode.whiten(row, context.count());
        // A ramp between two modes begins and ends within their ranges, and must not widen them.
        boolean steady = row.isCovered && (modes.all.size() == 1 || !mode.isSurprisedBy(row));
        if (steady) {
            excursion.end(!armed);
        } else {
            excursion.add(row.isCovered);
        }
        row.isCharted = steady || (armed && excursion.isLasting()) || (row.isCovered && excursion.outlastsRamp());
        if (row.isCovered || row.isCharted) {
            mode.follow(row.values);
        }
        if (!row.isCharted) {
            boolean outlier = armed && !row.isCovered && !excursion.isUsual();
            severity = armed ? Math.max(severity, outlier ? 1 : CALM) : 0;
            row.alarm = alarm || outlier;
            return row.alarm ? Verdict.OUTLIER : Verdict.UNKNOWN;
        }
        mode.charts.add(row, mode.whitening, task.matrix);
        return armed ? judge(row, mode, context) : Verdict.UNKNOWN;
    }

    private Verdict judge(Row row, Mode mode, Context context) {
        severity = mode.limits.areKnown() ? mode.limits.severity(mode.charts.values) : 0;
        double stuck = 0;
        for (int j = 0; j < task.d; j++) {
            if (sensors.repeats[j] > 0) {
                stuck = Math.max(stuck, mode.repeats.severity(j, sensors, modes.stay));
            }
        }
        severity = Math.max(severity, row.isCovered ? stuck : Math.max(1, stuck));
        alarm = severity >= (alarm ? RELEASE : 1);
        row.alarm = alarm;
        // An alarm also runs on through a change of mode, which says nothing of the new one.
        mode.suspect = context.hasOpenIncident() ? mode.suspect || (alarm && modes.stay > 2 * SETTLING) : alarm;
        // A fault cannot show while the machine is off, say. So another mode clears it only by outlasting its usual
        // stay.
        boolean telling = mode.suspect || !context.hasOpenIncident() || modes.stay > 2 * mode.longestStay;
        alarmRows = alarm ? alarmRows + 1 : 0;
        if (alarm) {
            boolean certain = context.hasOpenIncident()
                    || !row.isCovered
                    || stuck >= 1
                    || alarmRows > LASTING
                    || (mode.limits.showsIncident(mode.charts.values) && !isSettling(mode, row, context.count()));
            return certain ? Verdict.ALARM : Verdict.UNKNOWN;
        }
        return telling ? Verdict.NORMAL : Verdict.UNKNOWN;
    }

    /** After a change of mode a temperature takes its time, along a curve that depends on where it comes from. */
    private boolean isSettling(Mode mode, Row row, long count) {
        return modes.all.size() > 1
                && onsetCount < count - modes.stay + SETTLING
                && mode.levels.wander[Blame.channels(mode, row.values).get(0)] > 0;
    }

    @Override
    public Incident.Finding finding() {
        Mode mode = modes.present();
        List<Integer> changed = Blame.channels(mode, task.row.values);
        List<Integer> stuck = IntStream.range(0, task.d)
                .filter(j ->
                        mode.repeats.severity(j, sensors, modes.stay) >= (j == changed.get(0) ? STUCK_IF_BLAMED : 1))
                .boxed()
                .toList();
        return new Incident.Finding(
                stuck.isEmpty() ? Incident.Kind.CHANGE : Incident.Kind.STUCK,
                onsetCount,
                onsetTime,
                positions(stuck.isEmpty() ? changed : stuck));
    }

    @Override
    public List<Integer> suspects(List<Integer> blamed) {
        Mode mode = modes.present();
        if (!mode.limits.areKnown() || modes.stay < SETTLING) {
            return List.of();
        }
        Stream<Integer> stuck = IntStream.range(0, task.d)
                .filter(j -> mode.repeats.severity(j, sensors, modes.stay) >= 1)
                .boxed();
        Optional<Integer> changed = Blame.further(
                mode, task.row, blamed.stream().map(position -> position - 1).toList());
        return positions(Stream.concat(stuck, changed.stream()).distinct().toList());
    }

    private static List<Integer> positions(List<Integer> channels) {
        return channels.stream().map(j -> j + 1).toList();
    }

    /** The charts of the other modes would still show the fault when the machine came back to them. */
    @Override
    public void endIncident() {
        for (Mode mode : modes.all) {
            if (mode.suspect) {
                mode.charts.reset(mode.whitening);
            }
            mode.suspect = false;
        }
    }

    @Override
    public boolean isArmed() {
        return armed;
    }

    /** A state that no mode covers will become a new one. A smaller change replaces the mode that it is a change of. */
    @Override
    public boolean accept() {
        if (alarm && !(excursion.isAway && excursion.length >= Excursion.SETTLED)) {
            modes.removePresent();
        }
        modes.all.forEach(mode -> mode.charts.reset(mode.whitening));
        excursion.end(false);
        armed = false;
        alarm = false;
        severity = 0;
        trained = 0;
        trainedAtLastMode = 0;
        return true;
    }

    @Override
    public void score(Row row, Score.Builder score) {
        boolean judged = armed && !Double.isNaN(row.square);
        score.distance(Math.sqrt(row.square))
                .alarm(judged ? row.alarm : null)
                .put(SEVERITY, judged ? Math.min(severity, Numbers.LIMIT) : null)
                .put(MODE, modes.all.isEmpty() ? null : modes.presentIndex() + 1L)
                .put(
                        Score.CHANNELS,
                        !row.alarm
                                ? null
                                : alarm && row.isCharted
                                        ? finding().channels()
                                        : positions(Blame.outOfRange(modes.present(), row.values)));
    }

    @Override
    public void learn(Row row, double weight) {
        if (armed) {
            if (row.isCovered && row.isCharted) {
                modes.present().learn(row, modes.stay, false, false);
            }
            return;
        }
        sensors.learnResolution(row.values);
        trained++;
        if (!row.isCovered) {
            found(excursion.settle(row.values, modes.all.isEmpty() ? null : modes.present().levels));
        } else if (row.isCharted && modes.present().learn(row, modes.stay, true, 2 * trained < plannedTraining())) {
            modes.mergePresentIfAlike(row.values);
        }
        armed = task.freezeAfter == 0 && knowsEnough();
    }

    private void found(List<double[]> rows) {
        if (!rows.isEmpty()) {
            modes.add(Mode.of(rows, task, sensors));
            trainedAtLastMode = trained;
        }
    }

    /** Whether no new mode has shown for long, or they never stop coming. Each change of mode is a chance to see one. */
    private boolean knowsEnough() {
        long planned = plannedTraining();
        return trained >= planned
                && !modes.all.isEmpty()
                && (modes.all.size() == 1 || modes.changesSinceNew >= FEWEST_CHANGES || trained >= 3 * planned)
                && modes.present().limits.areKnown();
    }

    private long plannedTraining() {
        long fewest = Math.max(FEWEST_ROWS, ROWS_PER_CHANNEL * task.d);
        return task.freezeAfter > 0
                ? task.freezeAfter
                : Math.max(fewest, Math.min(2 * trainedAtLastMode, MOST_TRAINING * fewest));
    }

    /** A model is flushed when it freezes, and must then make do with what it knows. */
    @Override
    public void flush() {
        if (modes.all.isEmpty()) {
            found(excursion.takeRows(false));
        }
        modes.all.forEach(Mode::fit);
        armed = !modes.all.isEmpty();
    }

    @Override
    public void describe(Estimate.Builder estimate) {
        if (!modes.all.isEmpty()) {
            estimate.put(MODE, modes.presentIndex() + 1L)
                    .put(SEVERITY, Math.min(severity, Numbers.LIMIT))
                    .put(ALARM, alarm);
            ModeFields.describe(modes.all, estimate);
            estimate.put(RESOLUTIONS, sensors.resolution.clone()).put(LONGEST_TRANSITION, excursion.usual);
        }
        if (armed) {
            estimate.put(Estimate.ARMED_COUNT, armedCount);
        }
    }

    @Override
    public void set(Estimate estimate) {
        estimate.read(RESOLUTIONS, sensors.resolution);
        ModeFields.read(estimate, () -> new Mode(task, sensors)).forEach(modes::add);
        modes.goTo((int) Math.max(0, Math.min(estimate.find(MODE).orElse(1L), modes.all.size()) - 1));
        excursion.usual = estimate.find(LONGEST_TRANSITION).orElse(0L);
        armed = estimate.find(Estimate.ARMED).orElse(false);
        trained = estimate.count();
        armedCount = estimate.find(Estimate.ARMED_COUNT).orElse(trained);
    }

    @Override
    public void write(StateWriter out) {
        Stream.of(sensors, modes, excursion).forEach(out::writePart);
        out.writeBoolean(armed);
        out.writeLong(armedCount);
        out.writeLong(trained);
        out.writeLong(trainedAtLastMode);
        out.writeBoolean(alarm);
        out.writeLong(alarmRows);
        out.writeDouble(severity);
        out.writeLong(onsetCount);
        out.writeLong(onsetTime);
    }

    @Override
    public void read(StateReader in, int version) {
        Stream.of(sensors, modes, excursion).forEach(in::readPart);
        armed = in.readBoolean();
        armedCount = in.readLong();
        trained = in.readLong();
        trainedAtLastMode = in.readLong();
        alarm = in.readBoolean();
        alarmRows = in.readLong();
        severity = in.readDouble();
        onsetCount = in.readLong();
        onsetTime = in.readLong();
    }
}
