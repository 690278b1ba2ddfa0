package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** A sample that cannot be learnt. The message gives the cause and the remedy; the model is as it was. */
@PublicApi
public final class BadSample extends RuntimeException {
    /** The start of the reason of a {@link #badEstimate}. */
    public static final String CANNOT_BE_SET = "the estimate cannot be set: ";

    private final String kind;

    /** The kind is a short fixed word, such as {@code wrong-size}, by which rejects are counted. */
    public BadSample(String kind, String reason) {
        // Bad samples are routine, and may come at the full rate of the stream: no stack trace.
        // A plug-in is not checked for nulls, and a reject needs both fields.
        super(
                Objects.requireNonNullElse(reason, "the sample was refused, and no reason was given"),
                null,
                false,
                false);
        this.kind = Objects.requireNonNullElse(kind, "bad-sample");
    }

    /** Formats the reason, with each double at six significant digits. */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation would add a dependency to the library.
    public static BadSample of(String kind, String format, Object... values) {
        Object[] shown = Stream.of(values)
                .map(v -> v instanceof Double real ? brief(real) : v)
                .toArray();
        return new BadSample(kind, String.format(Locale.ROOT, format, shown));
    }

    private static String brief(double value) {
        return Double.isFinite(value)
                ? String.valueOf(new BigDecimal(value).round(new MathContext(6)).doubleValue())
                : String.valueOf(value);
    }

    public static BadSample overflow() {
        return new BadSample(
                "overflow",
                "the step would overflow or leave the supported range; use a smaller step or weight, or other units");
    }

    /** The reject for what learning a sample threw: a {@code BadSample} itself, or else a failure of the arithmetic. */
    public static BadSample from(RuntimeException failure) {
        return failure instanceof BadSample bad ? bad : overflow();
    }

    /** For an estimate that a model cannot go on from. */
    public static BadSample badEstimate(String why) {
        return new BadSample("bad-command", CANNOT_BE_SET + why);
    }

    public String kind() {
        return kind;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
