package io.meridian.job.config;

import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.task.Setup;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code start-from} and those that go with it. The client and the engine carry them out, and so neither a
 * learner nor its state ever holds them.
 *
 * @param mostWeight {@code init-weight}, or infinity
 * @param frozen whether {@code freeze-after} is 0
 */
public record StartFrom(String file, double mostWeight, boolean frozen) implements Serializable {
    /** Null without {@code start-from}. Throws {@link BadOption} for options that contradict it. */
    public static @Nullable StartFrom of(Map<String, String> texts) {
        Options options = new Options(texts);
        String file = options.get(Setup.START_FROM).orElse(null);
        if (file == null) {
            return null;
        }
        options.refuse(Setup.INIT, "and start-from both give the start");
        return new StartFrom(
                file,
                options.get(Setup.INIT_WEIGHT).orElse(Double.POSITIVE_INFINITY),
                options.get(Setup.FREEZE_AFTER).orElse(1) == 0);
    }

    /** The options that are left for the learner. */
    public static Map<String, String> rest(Map<String, String> texts) {
        StartFrom start = of(texts);
        if (start == null) {
            return texts;
        }
        Options rest = new Options(texts).without(Setup.START_FROM).without(Setup.INIT_WEIGHT);
        return (start.frozen ? rest.without(Setup.FREEZE_AFTER) : rest).texts();
    }
}
