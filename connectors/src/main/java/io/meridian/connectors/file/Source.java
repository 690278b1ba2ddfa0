package io.meridian.connectors.file;

import io.meridian.connectors.codec.Gzip;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Where a stream of bytes comes from, for the readers that need more than one pass over it.
 *
 * @param stored the regular file that holds the bytes; null for a pipe
 */
record Source(String name, @Nullable Path stored) {
    /** The unpacked bytes once more; none for a pipe. */
    InputStream reopen() throws IOException {
        return stored == null ? InputStream.nullInputStream() : Gzip.unpack(Files.newInputStream(stored));
    }

    /** The file, if it holds the unpacked bytes as they are. */
    @Nullable
    Path plainFile() throws IOException {
        if (stored == null) {
            return null;
        }
        try (InputStream start = Files.newInputStream(stored)) {
            return Gzip.isPacked(start) ? null : stored;
        }
    }

    /** Random access to all of the unpacked stream. */
    FileChannel seekable(InputStream in) throws IOException {
        Path plain = plainFile();
        return plain == null ? spool(in, Long.MAX_VALUE) : FileChannel.open(plain);
    }

    /** Copies at most so many bytes to a temporary file, which goes when the channel is closed. */
    static FileChannel spool(InputStream in, long bytes) throws IOException {
        FileChannel copy = FileChannel.open(
                Files.createTempFile("meridian-", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        try {
            copy.transferFrom(Channels.newChannel(in), 0, bytes);
            return copy;
        } catch (IOException e) {
            copy.close();
            throw e;
        }
    }
}
