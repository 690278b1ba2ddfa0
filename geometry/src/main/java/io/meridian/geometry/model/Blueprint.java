package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Sample;
import io.meridian.geometry.monitor.Incidents;
import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.monitor.change.ChangeDetector;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.prepare.Preparation;
import io.meridian.geometry.prepare.Recentring;
import io.meridian.geometry.space.ManifoldEntry;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.task.Forgetting;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The parts that one definition has at one size, which all its models of that size share.
 *
 * @param shape of the first sample, where that has a say in the size or the layout
 * @param signature names the sizes and meaning of their state: stored state fits any blueprint with the same
 * @param takesRows whether the numbers that come in are measured channels, and not a covariance or an oracle's answer
 */
record Blueprint(
        Shape shape,
        String signature,
        @Nullable Preparation preparation,
        @Nullable Recentring recentring,
        boolean takesRows,
        Task task,
        Forgetting forgetting,
        Monitor.Settings monitoring,
        boolean hasIncidents,
        ChangeDetector.Settings watching,
        long freezeAfter) {

    /** Throws {@code BadOption} if the options make no sense together, or at this size. */
    static Blueprint of(TaskEntry entry, Setup setup) {
        Options options = setup.options();
        Preparation preparation = Preparation.of(entry.input(), setup);
        Recentring recentring = Recentring.of(preparation == null ? setup : preparation.forTask());
        Task task = recentring != null
                ? entry.factory().apply(recentring.forTask())
                : preparation != null
                        ? preparation.newTask(entry)
                        : entry.factory().apply(setup);
        if (task.hasDetector()) {
            Monitor.refuseThresholds(options, entry.name());
        }
        boolean windowed = preparation != null && preparation.rowsInWindow() > 0;
        double overlap = preparation == null ? 1 : preparation.overlap();
        long freezeAfter =
                options.get(Setup.FREEZE_AFTER).map(Integer::longValue).orElse(Long.MAX_VALUE);
        return new Blueprint(
                setup.shape(),
                entry.name() + " " + task.signature() + (preparation == null ? "" : preparation.signature())
                        + (recentring == null ? "" : " recentred"),
                preparation,
                recentring,
                preparation != null || !(entry.input() == TaskEntry.Input.ANSWERS || takesCovariances(entry, setup)),
                task,
                setup.forgetting(),
                Monitor.Settings.of(options, options.has(Setup.FREEZE_AFTER), task.learnsGroups(), windowed, overlap),
                task.hasDetector() || options.get(Incidents.OPTION).orElse(false),
                new ChangeDetector.Settings(
                        task.residuals(), setup.forgetting(), setup.incidentRate(), windowed, overlap, freezeAfter),
                freezeAfter);
    }

    private static boolean takesCovariances(TaskEntry entry, Setup setup) {
        return entry.input() == TaskEntry.Input.POINTS
                && setup.spaces().pointsOf(setup.options()) == ManifoldEntry.Points.COVARIANCES;
    }

    /** The rows that make one sample, if it is a window or an epoch, and otherwise 0. */
    int windowRows() {
        return preparation == null ? 0 : preparation.rowsInWindow();
    }

    Optional<String> band() {
        return preparation == null ? Optional.empty() : preparation.band();
    }

    /** Throws {@link BadSample} for a sample or raw row that a new model would not take. */
    void validate(Sample sample) {
        if (preparation != null) {
            preparation.validate(sample, task.takesGaps());
        } else if (recentring != null) {
            recentring.validate(sample);
        } else {
            task.newEstimator().read(sample);
        }
    }
}
