package io.meridian.cli.files;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Locale;

/** A bar that follows the bytes read, on any thread. It shows only once the work has taken a moment, and leaves nothing behind. */
public final class Progress implements AutoCloseable {
    private static final long INTERVAL_NANOS = 250_000_000;
    private static final int WIDTH = 30;
    private static final String ERASE = "\r\033[K";

    private final PrintWriter terminal;
    private final long total;
    private final long start = System.nanoTime();
    private long drawn = start;
    private long done;
    private boolean closed;

    /** The total is 0 if it is not known. */
    public Progress(PrintWriter terminal, long total) {
        this.terminal = terminal;
        this.total = total;
    }

    public InputStream track(InputStream bytes) {
        return new FilterInputStream(bytes) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = in.read(buffer, offset, length);
                advance(Math.max(count, 0));
                return count;
            }

            @Override
            public long skip(long bytes) throws IOException {
                long count = in.skip(bytes);
                advance(count);
                return count;
            }
        };
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (drawn != start) {
            terminal.append(ERASE).flush();
        }
    }

    private synchronized void advance(long bytes) {
        long now = System.nanoTime();
        if (now - drawn >= INTERVAL_NANOS && !closed) {
            drawn = now;
            terminal.append(ERASE).append(line((now - start) / 1e9)).flush();
        }
        done += bytes;
    }

    private String line(double seconds) {
        String amount = String.format(Locale.ROOT, "%.1f MB, %.1f MB/s", done / 1e6, done / 1e6 / seconds);
        if (total == 0 || done == 0) {
            return amount;
        }
        double share = Math.min(1, (double) done / total);
        int filled = (int) (share * WIDTH);
        String bar = "#".repeat(filled) + "-".repeat(WIDTH - filled);
        return String.format(
                Locale.ROOT, "[%s] %3.0f%%  %s, %.0f s left", bar, 100 * share, amount, seconds / share - seconds);
    }
}
