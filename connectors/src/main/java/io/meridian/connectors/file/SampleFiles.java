package io.meridian.connectors.file;

import io.meridian.connectors.codec.Gzip;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.SampleSink;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.zip.ZipException;

/** Reads a file of any format as a stream, in constant memory. */
public final class SampleFiles {
    private SampleFiles() {}

    /** Passes every row on as a sample or a reject, and leaves the stream open. */
    public static void read(String file, InputStream bytes, InputOptions options, SampleSink sink) throws IOException {
        read(new Source(file, null), bytes, options, sink);
    }

    /** The same for the stream of a file on disk, which a reader may then open again rather than copy. */
    public static void read(Path file, InputStream bytes, InputOptions options, SampleSink sink) throws IOException {
        read(new Source(file.toString(), Files.isRegularFile(file) ? file : null), bytes, options, sink);
    }

    private static void read(Source source, InputStream bytes, InputOptions options, SampleSink sink)
            throws IOException {
        try {
            readPlain(source, Gzip.unpack(bytes), options, sink);
        } catch (ZipException | EOFException e) {
            throw new BadFile(source.name(), "the gzip data is damaged or cut short; copy or compress the file again");
        }
    }

    private static void readPlain(Source source, InputStream in, InputOptions options, SampleSink sink)
            throws IOException {
        String file = source.name();
        switch (FileFormat.of(file, in)) {
            case TABLE -> TableReader.read(source, in, options, sink);
            case PARQUET -> ParquetReader.read(source, in, options, sink);
            case JSON_LINES -> new JsonLinesReader(file, options, sink).read(in);
            case NPY -> {
                if (options.binding() && !options.values().keySet().equals(Set.of("missing"))) {
                    throw new BadColumns(
                            file, "the column options are for tables and JSON only; leave them out for this file");
                }
                NpyReader.read(source, in, options.missing(), options.routing(sink));
            }
        }
    }
}
