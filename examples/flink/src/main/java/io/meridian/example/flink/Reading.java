package io.meridian.example.flink;

/**
 * What a robot reports. Meridian knows nothing of this type.
 *
 * @param quaternion its orientation, as w, x, y, z
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Reading(String robot, long millis, double[] quaternion) {}
