package io.meridian.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.table.types.logical.LogicalTypeFamily.CHARACTER_STRING;
import static org.apache.flink.table.types.logical.LogicalTypeFamily.EXACT_NUMERIC;
import static org.apache.flink.table.types.logical.LogicalTypeFamily.NUMERIC;
import static org.apache.flink.table.types.logical.LogicalTypeFamily.TIMESTAMP;

import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Names;
import io.meridian.geometry.BadSample;
import io.meridian.geometry.Sample;
import java.util.List;
import java.util.Locale;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** What may come with a sample's numbers. */
@SuppressWarnings("ImmutableEnumChecker") // StringData is never written to.
enum Annotation {
    WEIGHT("a number"),
    LABEL("a string, a whole number or a boolean"),
    TARGET("a number"),
    TIME("a TIMESTAMP or TIMESTAMP_LTZ");

    private static final List<Annotation> ALL = List.of(values());

    private final String expected;
    private final StringData spelled = StringData.fromBytes(word().getBytes(UTF_8));

    Annotation(String expected) {
        this.expected = expected;
    }

    static Annotation named(StringData word) {
        for (Annotation annotation : ALL) {
            if (annotation.spelled.equals(word)) {
                return annotation;
            }
        }
        throw new ValidationException(
                "'" + word + "' is nothing that a sample has; use 'weight', 'label', 'target' or 'time'");
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    void require(LogicalType type) {
        boolean fits = switch (this) {
            case WEIGHT, TARGET -> type.is(NUMERIC);
            case LABEL -> type.isAnyOf(CHARACTER_STRING, EXACT_NUMERIC) || type.is(LogicalTypeRoot.BOOLEAN);
            case TIME -> type.is(TIMESTAMP);
        };
        if (!fits) {
            throw new ValidationException(
                    "the " + word() + " must be " + expected + ", not " + type.asSummaryString() + "; convert it");
        }
    }

    /** A NULL is as if it had not been given. */
    void set(Sample sample, @Nullable Object value) {
        if (value == null) {
            return;
        }
        switch (this) {
            case WEIGHT -> sample.weight(PointReader.number(value));
            case LABEL -> sample.label(label(value.toString()));
            case TARGET -> sample.target(PointReader.number(value));
            case TIME -> sample.time(((TimestampData) value).getMillisecond());
        }
    }

    /** By the job's rules: an empty label is none, and one that is too long is a reject. */
    private static @Nullable String label(String text) {
        try {
            return Names.label(text);
        } catch (BadRecord e) {
            throw new BadSample(e.kind(), String.valueOf(e.getMessage()));
        }
    }
}
