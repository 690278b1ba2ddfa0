package io.meridian.cli.files;

import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.SampleSink;
import java.io.IOException;
import java.nio.file.Path;

/** Reads one file to its end. Several threads may call it at once. */
@FunctionalInterface
public interface FileReader {
    void read(Path file, InputOptions options, SampleSink sink) throws IOException;
}
