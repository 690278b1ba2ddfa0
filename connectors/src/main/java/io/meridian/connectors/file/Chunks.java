package io.meridian.connectors.file;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** A stream's bytes in consecutive buffers. Each is valid until the next is asked for, or this is closed. */
interface Chunks extends Closeable {
    /** So many bytes, or fewer at the end of the stream. */
    ByteBuffer next(int length) throws IOException;

    @Override
    default void close() throws IOException {}

    /** Copies chunks of at most so many bytes from a stream, which it leaves open. */
    static Chunks of(InputStream in, int longest) {
        byte[] bytes = new byte[longest];
        return length -> ByteBuffer.wrap(bytes, 0, in.readNBytes(bytes, 0, length));
    }
}
