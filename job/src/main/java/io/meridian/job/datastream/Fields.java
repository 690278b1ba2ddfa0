package io.meridian.job.datastream;

import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Limits;
import io.meridian.connectors.record.Names;
import io.meridian.connectors.record.TimeUnit;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The extractors that a {@link Learning} was given. */
final class Fields<T> implements Serializable {
    private static final long serialVersionUID = 1;

    final KeyNames<T> names;

    @Nullable
    Extractor<T, Samples> samples;

    @Nullable
    Extractor<T, ModelCommand> command;

    @Nullable
    Extractor<T, Long> time;

    @Nullable
    Extractor<T, Number> weight;

    @Nullable
    Extractor<T, Number> target;

    @Nullable
    Extractor<T, String> label;

    @Nullable
    Extractor<T, Long> queryId;

    @Nullable
    Extractor<T, String> keep;

    Fields(KeyNames<T> names) {
        this.names = names;
    }

    /** What an element's samples, so many, carry beside their numbers. */
    Annotations annotations(T element, int count) throws Exception {
        long[] times = repeat(checkedTime(read(time, element)), count);
        double[] weights = repeat(read(weight, element), count);
        double[] targets = repeat(read(target, element), count);
        String[] labels = repeat(checkedLabel(read(label, element)), count);
        long[] queries = repeat(read(queryId, element), count);
        String[] keeps = repeat(checkedKeep(read(keep, element)), count);
        return times == null && weights == null && targets == null && labels == null && queries == null && keeps == null
                ? Annotations.NONE
                : new Annotations(times, weights, targets, labels, queries, keeps);
    }

    static <T, V> @Nullable V read(@Nullable Extractor<T, V> extractor, T element) throws Exception {
        return extractor == null ? null : extractor.from(element);
    }

    private static @Nullable Long checkedTime(@Nullable Long millis) throws BadRecord {
        if (millis != null && TimeUnit.bySize(millis.doubleValue()).millis() < 1) {
            throw new BadRecord("bad-time", millis + " is not a time; give milliseconds since the epoch");
        }
        return millis;
    }

    private static @Nullable String checkedLabel(@Nullable String text) throws BadRecord {
        return text == null ? null : Names.label(text);
    }

    private static @Nullable String checkedKeep(@Nullable String text) throws BadRecord {
        if (text != null && text.getBytes(StandardCharsets.UTF_8).length > Limits.KEPT_BYTES) {
            throw new BadRecord("too-large", "the text to keep exceeds " + Limits.KEPT_BYTES + " bytes; keep an id");
        }
        return text;
    }

    private static long @Nullable [] repeat(@Nullable Long value, int count) {
        if (value == null) {
            return null;
        }
        long[] copies = new long[count];
        Arrays.fill(copies, value);
        return copies;
    }

    private static double @Nullable [] repeat(@Nullable Number value, int count) {
        if (value == null) {
            return null;
        }
        double[] copies = new double[count];
        Arrays.fill(copies, value.doubleValue());
        return copies;
    }

    private static String @Nullable [] repeat(@Nullable String value, int count) {
        if (value == null) {
            return null;
        }
        String[] copies = new String[count];
        Arrays.fill(copies, value);
        return copies;
    }
}
