package io.meridian.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.stream.Stream;

/** A finished command. */
public record Call(int exitCode, String out, String err) {
    /** The words are split at spaces; the further arguments, such as paths, are not. */
    public static Call of(String words, Object... more) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Meridian.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(
                                Stream.of(words.split(" ")), Arrays.stream(more).map(String::valueOf))
                        .toArray(String[]::new));
        return new Call(exitCode, out.toString(), err.toString());
    }
}
