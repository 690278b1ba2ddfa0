package io.meridian.job.datastream;

/** A user's type. Its verb is null for a sample. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Event(String device, Long millis, double[] values, String verb) {
    static Event of(String device, long millis, double... values) {
        return new Event(device, millis, values, null);
    }

    static Event tell(String device, String verb) {
        return new Event(device, null, null, verb);
    }
}
