package io.meridian.connectors.file;

import io.meridian.connectors.codec.PackedFloats;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The type of an array's numbers.
 *
 * @param kind NumPy's letter: f for floats, i and u for signed and unsigned integers, b for booleans
 * @param size bytes per number
 */
record NpyType(ByteOrder order, char kind, int size) {
    /** Fills the array from the start of the bytes. */
    void read(ByteBuffer bytes, double[] values) {
        ByteBuffer packed = bytes.order(order);
        if (kind == 'f') {
            PackedFloats.read(packed, size, values);
            return;
        }
        for (int i = 0; i < values.length; i++) {
            long signed = switch (size) {
                case 1 -> packed.get();
                case 2 -> packed.getShort();
                case 4 -> packed.getInt();
                default -> packed.getLong();
            };
            values[i] = kind == 'u' && signed < 0 ? signed + Math.scalb(1.0, Byte.SIZE * size) : (double) signed;
        }
    }
}
