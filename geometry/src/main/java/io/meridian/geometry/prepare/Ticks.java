package io.meridian.geometry.prepare;

import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.task.TaskEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The times at which readings make a row: the multiples of a period. All in milliseconds.
 *
 * @param maxGap how long a tag's value holds
 */
public record Ticks(long period, double maxGap) {
    public static final Option<Double> EVERY = new Option<>(
            "every",
            "TIME",
            "With tag: one row for each tick, from each tag's last value, which holds until max-gap.",
            Option::milliseconds);

    /** The ticks that a silence of all tags gives, where max-gap does not say. */
    private static final int SILENT_TICKS = 1000;

    /** The most that it gives where it does. One reading sets them all off. */
    private static final int MOST_SILENT_TICKS = 100_000;

    /** The options of ticks that the {@link Preparation} of such input lacks. */
    public static List<Option<?>> optionsFor(TaskEntry.Input input) {
        return input == TaskEntry.Input.OTHER ? List.of(EVERY, Pauses.MAX_GAP) : List.of(EVERY);
    }

    /** Null without {@code every}. */
    public static @Nullable Ticks of(Options options, TaskEntry.Input input) {
        if (!options.has(EVERY)) {
            if (input == TaskEntry.Input.OTHER) {
                options.refuse(Pauses.MAX_GAP, "needs every");
            }
            return null;
        }
        double every = options.require(EVERY, "ticks");
        long period = Math.round(every);
        if (period < 1 || period > TagRows.MOST_MILLIS || Math.abs(every - (double) period) > Math.ulp(every)) {
            throw new BadOption(EVERY, "every must be a whole number of milliseconds, as times are; round it");
        }
        double maxGap = options.get(Pauses.MAX_GAP).orElse(Double.POSITIVE_INFINITY);
        if (maxGap < every) {
            throw new BadOption(
                    Pauses.MAX_GAP, "max-gap is shorter than every, so values would miss their tick; raise it");
        }
        return new Ticks(period, maxGap);
    }

    /** The first tick at or after a time. */
    long ceiling(long time) {
        return -Math.floorDiv(-time, period) * period;
    }

    /** How long the ticks go on after the last reading of any tag. */
    long longestSilence() {
        return (long) Math.min(maxGap, (double) period * (Double.isFinite(maxGap) ? MOST_SILENT_TICKS : SILENT_TICKS));
    }
}
