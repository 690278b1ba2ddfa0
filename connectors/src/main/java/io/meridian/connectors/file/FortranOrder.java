package io.meridian.connectors.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** The bytes of an array that is stored column by column, in the order of its rows. */
final class FortranOrder extends InputStream {
    /** Rows are turned in blocks of this size, at one read for each column. */
    private static final int BLOCK_BYTES = 16 << 20;

    private final FileChannel columns;
    private final NpyHeader header;
    private final int blockRows;
    private final ByteBuffer column;
    private final ByteBuffer block;
    private long done;

    private FortranOrder(FileChannel columns, NpyHeader header) {
        this.columns = columns;
        this.header = header;
        blockRows = (int) Math.min(header.count(), Math.max(1, BLOCK_BYTES / header.sampleBytes()));
        column = ByteBuffer.allocate(blockRows * header.type().size());
        block = ByteBuffer.allocate(blockRows * header.sampleBytes()).limit(0);
    }

    /** Takes the array off the stream. The first row ends in the last column, so all of it goes to a temporary file. */
    static InputStream rows(String file, NpyHeader header, InputStream in) throws IOException {
        long bytes = header.arrayBytes();
        FileChannel columns = Source.spool(in, bytes);
        if (columns.size() < bytes) {
            columns.close();
            throw new BadFile(file, "the array is cut short; copy or save the file again");
        }
        return new FortranOrder(columns, header);
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(block.get()) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, block.remaining());
        block.get(bytes, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        columns.close();
    }

    private boolean fill() throws IOException {
        if (block.hasRemaining() || done == header.count()) {
            return block.hasRemaining();
        }
        int rows = (int) Math.min(blockRows, header.count() - done);
        int size = header.type().size();
        for (int stored = 0; stored < header.width(); stored++) {
            long start = (stored * header.count() + done) * size;
            column.clear().limit(rows * size);
            while (column.hasRemaining()) {
                if (columns.read(column, start + column.position()) < 0) {
                    throw new IOException("the temporary copy of the array is cut short");
                }
            }
            int place = placeInRow(stored) * size;
            for (int row = 0; row < rows; row++) {
                System.arraycopy(column.array(), row * size, block.array(), row * header.sampleBytes() + place, size);
            }
        }
        block.clear().limit(rows * header.sampleBytes());
        done += rows;
        return true;
    }

    /** In the file a sample's first axis varies fastest, and in a row its last. */
    private int placeInRow(int stored) {
        int place = 0;
        int rest = stored;
        for (int length : header.axes()) {
            place = place * length + rest % length;
            rest /= length;
        }
        return place;
    }
}
