package io.meridian.geometry.prepare;

import io.meridian.geometry.Sample;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.state.Archive;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Restarts the filters and the window where the rows' times jump, either way, by more than {@code max-gap}. */
final class Pauses implements Stage {
    static final Option<Double> MAX_GAP = new Option<>(
            "max-gap",
            "TIME",
            "A longer pause in t restarts the filters and the window: milliseconds, or as 2s, 5min or 1h.",
            Pauses::milliseconds);

    private final double maxGap;
    private final List<Stage> later;
    private long last = Sample.NO_TIME;
    private boolean fed;

    Pauses(double maxGap, List<Stage> later) {
        this.maxGap = maxGap;
        this.later = later;
    }

    private static double milliseconds(String text) {
        String number = text.replaceFirst("(ms|s|min|h)$", "");
        double unit = switch (text.substring(number.length())) {
            case "s" -> 1e3;
            case "min" -> 60e3;
            case "h" -> 3600e3;
            default -> 1;
        };
        return unit * Option.number(number, "a positive time such as 500, 500ms, 2s, 5min or 1h", time -> time > 0);
    }

    @Override
    public void accept(Sample row) {
        if (row.time() != Sample.NO_TIME) {
            if (last != Sample.NO_TIME && Math.abs((double) row.time() - (double) last) > maxGap) {
                later.forEach(Stage::restart);
            }
            last = row.time();
        }
        fed = true;
        later.get(0).accept(row);
    }

    /** The rows themselves are good, so they are not rejected. */
    @Override
    public void describe(Map<String, @Nullable Object> estimate) {
        if (fed && last == Sample.NO_TIME && Double.isFinite(maxGap)) {
            estimate.put(
                    "warning",
                    "max-gap can see no pause, as no row has a time; send t, name its column with time, or leave max-gap out");
        }
    }

    @Override
    public void persist(Archive archive) {
        last = archive.keep(last);
    }
}
