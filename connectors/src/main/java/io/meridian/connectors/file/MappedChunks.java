package io.meridian.connectors.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.kafka.common.utils.ByteBufferUnmapper;
import org.jspecify.annotations.Nullable;

/** Chunks of a file on disk, straight from the page cache, which halves the cost of reading an array. */
final class MappedChunks implements Chunks {
    /** No more of the file is mapped at a time, so that the process's resident size does not grow with it. */
    private static final int WINDOW_BYTES = 16 << 20;

    private final FileChannel file;
    private final InputStream in;
    private @Nullable ByteBuffer window;
    private long position;
    /** How far {@link #in} has come. */
    private long skippedTo;

    /** The stream is of the same file and at this position. It is moved along, for whoever follows it or reads on. */
    MappedChunks(Path path, long position, InputStream in) throws IOException {
        file = FileChannel.open(path);
        this.in = in;
        this.position = position;
        skippedTo = position;
    }

    @Override
    public ByteBuffer next(int length) throws IOException {
        if (window == null || window.remaining() < length) {
            release();
            long size = Math.min(Math.max(WINDOW_BYTES, length), file.size() - position);
            if (size <= 0) {
                return ByteBuffer.allocate(0);
            }
            window = file.map(FileChannel.MapMode.READ_ONLY, position, size);
        }
        ByteBuffer chunk = window.slice(window.position(), Math.min(length, window.remaining()));
        window.position(window.position() + chunk.remaining());
        position += chunk.remaining();
        return chunk;
    }

    private void release() throws IOException {
        ByteBuffer mapped = window;
        window = null;
        if (mapped != null) {
            // Java 17 itself unmaps only when it collects garbage, and reading makes hardly any.
            ByteBufferUnmapper.unmap("an array", mapped);
        }
        in.skipNBytes(position - skippedTo);
        skippedTo = position;
    }

    @Override
    public void close() throws IOException {
        try (file) {
            release();
        }
    }
}
