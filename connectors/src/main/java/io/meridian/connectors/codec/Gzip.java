package io.meridian.connectors.codec;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/** Tells gzip by its first bytes, and not by a file's name, which a pipe lacks. */
public final class Gzip {
    private static final byte[] MAGIC = {0x1f, (byte) 0x8b};
    private static final int BUFFER_BYTES = 1 << 16;

    private Gzip() {}

    /** The bytes without gzip, in a stream that supports marks. */
    public static InputStream unpack(InputStream bytes) throws IOException {
        // Only for the look at the start: the readers' large reads go past a small buffer, without a copy.
        InputStream in = new BufferedInputStream(bytes);
        in.mark(MAGIC.length);
        boolean packed = isPacked(in);
        in.reset();
        return packed ? new BufferedInputStream(new GZIPInputStream(in, BUFFER_BYTES), BUFFER_BYTES) : in;
    }

    /** Takes the first bytes off the stream. */
    public static boolean isPacked(InputStream in) throws IOException {
        return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
    }
}
