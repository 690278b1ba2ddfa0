package io.meridian.geometry.monitor.change;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** The field of an estimate that holds what the detectors have learnt of a healthy stream. Its own fields are read as an estimate's. */
public final class Calibration {
    public static final Key<Estimate> FIELD = new Key<>("calibration", Calibration::parse);

    private Calibration() {}

    private static Estimate parse(Object value) {
        if (value instanceof Map<?, ?> fields) {
            return Estimate.of(fields.entrySet().stream()
                    .filter(field -> field.getValue() != null)
                    .collect(Collectors.toMap(field -> String.valueOf(field.getKey()), Map.Entry::getValue)));
        }
        throw damaged("is no object");
    }

    public static Estimate.Builder builder() {
        return Estimate.of(Map.of()).toBuilder();
    }

    /** Whether it could be read back. Samples near the largest that are allowed can take a chart beyond that. */
    public static boolean isInRange(Estimate calibration) {
        return calibration.values().stream()
                .allMatch(value -> !(value instanceof double[] numbers)
                        || Arrays.stream(numbers)
                                .allMatch(number -> Math.abs(number) <= Numbers.LIMIT / numbers.length));
    }

    public static <T> T require(Estimate calibration, Key<T> key) {
        return calibration.find(key).orElseThrow(() -> damaged("has no " + key.name()));
    }

    /** So many numbers, none of them negative. */
    public static double[] magnitudes(Estimate calibration, Key<double[]> key, int length) {
        double[] values = new double[length];
        if (!calibration.read(key, values) || Arrays.stream(values).anyMatch(value -> value < 0)) {
            throw damaged("must have " + length + " numbers from 0 up in " + key.name());
        }
        return values;
    }

    static BadSample damaged(String fault) {
        return BadSample.badEstimate("its calibration " + fault + "; send it unchanged, or leave it out");
    }
}
