package io.meridian.geometry.task.health;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import java.util.List;

/**
 * What an estimate says of the channels in one of a machine's modes.
 *
 * @param share of the machine's rows
 * @param deviation with that of rounding, and so positive
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a fleet has too many to copy.
public record ModeProfile(double share, double[] mean, double[] deviation) {
    /** In new arrays. Throws {@link BadSample} if it is no estimate of {@code health}. */
    public static List<ModeProfile> of(Estimate estimate) {
        return ModeFields.profiles(estimate);
    }
}
