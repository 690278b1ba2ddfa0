package io.meridian.cli;

import io.meridian.connectors.record.Text;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A .npy array of doubles with one row for each score. A score without coordinates has a row of NaN. */
final class CoordinatesFile implements Closeable {
    /** The format pads its header to a multiple of 64 bytes. This has room for any shape. */
    private static final int HEADER_BYTES = 128;

    /** The magic string, version 1.0, and the length of the text that follows, in two bytes. */
    private static final String PREAMBLE = "\u0093NUMPY\1\0" + (char) (HEADER_BYTES - 10) + "\0";

    /** numpy writes the shape last, so this tells an earlier run's file from a user's data. */
    private static final String FIRST_KEY = "{'shape': ";

    private final FileChannel channel;
    private final OutputStream out;
    private double[] unknown = {};
    private ByteBuffer row = ByteBuffer.allocate(0);
    private long rows;

    CoordinatesFile(Path file) throws IOException {
        channel = FileChannel.open(
                file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
        out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
        out.write(header());
    }

    /** The header is written last, which a pipe does not allow. */
    static void requireSuitable(@Nullable Path file) {
        if (file != null && (!file.toString().endsWith(".npy") || (Files.exists(file) && !Files.isRegularFile(file)))) {
            throw Failure.usage("--coordinates takes a regular file whose name ends in .npy, since an array starts with"
                    + " its count of rows; for a pipe, use --features true with --scores");
        }
    }

    /** Whether a file that starts with this text was written here. */
    static boolean isStartOfOne(String start) {
        return start.startsWith(PREAMBLE.substring(1) + FIRST_KEY, 1);
    }

    void write(String model, double @Nullable [] coordinates) {
        if (coordinates != null && coordinates.length != unknown.length) {
            startRows(model, coordinates.length);
        }
        put(coordinates == null ? unknown : coordinates);
        rows++;
    }

    /** The first coordinates tell the width, also of the rows before them. */
    private void startRows(String model, int width) {
        if (unknown.length > 0) {
            throw Failure.of("the model " + Text.quote(model) + " has " + width + " coordinates, and earlier rows have "
                    + unknown.length
                    + ", so they make no one array; fit it alone, or use --features true with --scores");
        }
        unknown = new double[width];
        Arrays.fill(unknown, Double.NaN);
        row = ByteBuffer.allocate(width * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (long i = 0; i < rows; i++) {
            put(unknown);
        }
    }

    private void put(double[] values) {
        row.asDoubleBuffer().put(values);
        try {
            out.write(row.array());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] header() {
        String text = String.format(
                Locale.ROOT,
                "%s(%d, %d), 'descr': '<f8', 'fortran_order': False}",
                PREAMBLE + FIRST_KEY,
                rows,
                unknown.length);
        return (text + " ".repeat(HEADER_BYTES - 1 - text.length()) + "\n").getBytes(StandardCharsets.ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
        try (out) {
            out.flush();
            channel.write(ByteBuffer.wrap(header()), 0);
        }
    }
}
