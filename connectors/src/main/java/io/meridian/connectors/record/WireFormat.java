package io.meridian.connectors.record;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import org.jspecify.annotations.Nullable;

/** Serializes the text and arrays of records that travel between tasks. Arrays go in bulk, little-endian. */
public final class WireFormat {
    private static final ThreadLocal<Chunk> CHUNK = ThreadLocal.withInitial(Chunk::new);

    private WireFormat() {}

    public static void writeText(DataOutput out, @Nullable String text) throws IOException {
        out.writeBoolean(text != null);
        if (text != null) {
            out.writeUTF(text);
        }
    }

    public static @Nullable String readText(DataInput in) throws IOException {
        return in.readBoolean() ? in.readUTF() : null;
    }

    static void writeDoubles(DataOutput out, double[] values) throws IOException {
        Chunk chunk = CHUNK.get();
        for (int from = 0; from < values.length; from += Chunk.LENGTH) {
            int length = Math.min(values.length - from, Chunk.LENGTH);
            chunk.doubles.put(0, values, from, length);
            out.write(chunk.bytes, 0, length * Double.BYTES);
        }
    }

    static double[] readDoubles(DataInput in, int count) throws IOException {
        Chunk chunk = CHUNK.get();
        double[] values = new double[count];
        for (int from = 0; from < count; from += Chunk.LENGTH) {
            int length = Math.min(count - from, Chunk.LENGTH);
            in.readFully(chunk.bytes, 0, length * Double.BYTES);
            chunk.doubles.get(0, values, from, length);
        }
        return values;
    }

    /** Streams take only bytes. Numbers pass through this one small buffer, which stays in the processor's cache. */
    private static final class Chunk {
        static final int LENGTH = 1024;

        final byte[] bytes = new byte[LENGTH * Double.BYTES];
        final DoubleBuffer doubles =
                ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
    }
}
