package io.meridian.connectors.file;

import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.MissingCodes;
import io.meridian.connectors.record.Names;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.SampleSink;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Reads NumPy arrays. A sample's line is its place in the file, from 1. */
final class NpyReader {
    /** Small enough for a batch to be in the cache still when it is learnt. */
    private static final int BATCH_BYTES = 1 << 16;
    /** A smaller array is copied sooner than it is mapped. */
    private static final int LEAST_MAPPED_BYTES = 1 << 20;

    private NpyReader() {}

    /** Repeated calls of {@code numpy.save} on one file leave several arrays in it; all are read. */
    static void read(Source source, InputStream in, MissingCodes missing, SampleSink sink) throws IOException {
        Origin origin = Origin.file(source.name(), 1);
        Path plain = source.plainFile();
        long position = 0;
        do {
            NpyHeader header = NpyHeader.read(source.name(), in);
            position += header.length();
            try (InputStream turned = header.fortran() ? FortranOrder.rows(source.name(), header, in) : null;
                    Chunks bytes = turned == null && plain != null && header.arrayBytes() >= LEAST_MAPPED_BYTES
                            ? new MappedChunks(plain, position, in)
                            : Chunks.of(turned == null ? in : turned, perBatch(header) * header.sampleBytes())) {
                readArray(header, bytes, missing, origin, sink);
            }
            position += header.arrayBytes();
            origin = origin.plus(header.count());
        } while (hasMore(in));
    }

    private static int perBatch(NpyHeader header) {
        return Math.max(1, BATCH_BYTES / header.sampleBytes());
    }

    private static void readArray(NpyHeader header, Chunks bytes, MissingCodes missing, Origin origin, SampleSink sink)
            throws IOException {
        int perBatch = perBatch(header);
        double[] values = {};
        int[] nesting = header.nesting();
        for (long done = 0; done < header.count(); done += perBatch) {
            int count = (int) Math.min(perBatch, header.count() - done);
            ByteBuffer packed = bytes.next(count * header.sampleBytes());
            int found = packed.remaining() / header.sampleBytes();
            if (found < count) {
                throw new BadFile(
                        origin.source(),
                        "the array ends after %d of its %d samples; copy or save the file again"
                                .formatted(done + found, header.count()));
            }
            // A fresh array for each batch would cost as much as the reading itself.
            values = values.length == count * header.width() ? values : new double[count * header.width()];
            header.type().read(packed, values);
            missing.mask(values);
            sink.accept(new Batch(Names.DEFAULT_MODEL, count, nesting, values, Annotations.NONE, origin.plus(done)));
        }
    }

    private static boolean hasMore(InputStream in) throws IOException {
        in.mark(1);
        boolean more = in.read() >= 0;
        in.reset();
        return more;
    }
}
