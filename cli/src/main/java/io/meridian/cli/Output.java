package io.meridian.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.meridian.connectors.record.Text;
import java.io.PrintWriter;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Standard output, for commands that may print without end. */
final class Output {
    private final PrintWriter writer;
    private long drawnLines;

    Output(PrintWriter writer) {
        this.writer = writer;
    }

    /** The launcher says so, because Java cannot tell for one stream alone. */
    static boolean isTerminal() {
        return Boolean.getBoolean("meridian.stdout.terminal");
    }

    static boolean isErrorTerminal() {
        return Boolean.getBoolean("meridian.stderr.terminal");
    }

    void json(byte[] record) {
        print(line(record));
    }

    /** In one write. */
    void json(Stream<byte[]> records) {
        print(records.map(Output::line).collect(Collectors.joining()));
    }

    private static String line(byte[] record) {
        return Text.printable(new String(record, UTF_8)) + "\n";
    }

    void print(String text) {
        drawnLines = 0;
        writer.print(text);
        if (writer.checkError()) {
            throw Failure.of("standard output is closed or its disk is full");
        }
    }

    /**
     * Draws over the last frame on a terminal. Wrapping is off meanwhile, to keep the line count. A line that is too long
     * would then leave its last character in the last column, as a digit of another number. So each line ends with a mark
     * and its erasure, which at the margin misses the mark and leaves it standing.
     */
    void redraw(String frame) {
        String marked = frame.replace("\n", ">\b \n");
        print((drawnLines == 0 ? "" : "\033[" + drawnLines + "F") + "\033[?7l\033[J" + marked + "\033[?7h");
        drawnLines = frame.lines().count();
    }
}
