package io.meridian.connectors.record;

import org.jspecify.annotations.Nullable;

/** Input that cannot be read as a sample. The reader that meets it turns it into a {@link Reject}. */
public final class BadRecord extends Exception {
    private final String kind;

    public BadRecord(String kind, String reason) {
        // Bad records may come at the full rate of the stream: no stack trace.
        super(reason, null, false, false);
        this.kind = kind;
    }

    public static BadRecord tooLarge() {
        return overLimit((Limits.RECORD_BYTES >> 20) + " MiB");
    }

    public static BadRecord tooManySamples(int limit) {
        return overLimit(limit + " samples");
    }

    private static BadRecord overLimit(String limit) {
        return new BadRecord("too-large", "the record exceeds the limit of " + limit + "; split it into smaller ones");
    }

    public static BadRecord tooManyValues() {
        return new BadRecord(
                "too-large",
                "a sample or command exceeds the limit of " + Limits.VALUES + " values; send one point in each");
    }

    public static BadRecord overflow(String where, String number) {
        return new BadRecord(
                "overflow",
                where + " holds " + Text.quote(number) + ", which overflows a double; keep numbers below 1.8e308");
    }

    public String kind() {
        return kind;
    }

    public Reject toReject(@Nullable String model, String excerpt, Origin origin) {
        return new Reject(kind, String.valueOf(getMessage()), model, excerpt, origin);
    }
}
