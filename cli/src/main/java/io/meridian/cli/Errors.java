package io.meridian.cli;

import io.meridian.connectors.record.Text;
import io.meridian.geometry.IncompatibleState;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Spelling;
import io.meridian.job.config.BadConfig;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IExecutionStrategy;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what a command throws into one line and an exit code. Only a bug gets a stack trace. */
final class Errors implements IParameterExceptionHandler, IExecutionExceptionHandler, IExecutionStrategy {
    /** picocli passes only exceptions to its handler. By now the command's memory is free again. */
    @Override
    public int execute(ParseResult parsed) {
        try {
            return new CommandLine.RunLast().execute(parsed);
        } catch (OutOfMemoryError e) {
            return report(
                    parsed.commandSpec().commandLine(),
                    "out of memory (" + e.getMessage()
                            + "); give Java more, as in JAVA_OPTS=-Xmx8g, or use fewer or smaller models",
                    ExitCode.SOFTWARE);
        }
    }

    @Override
    public int handleParseException(ParameterException e, String[] args) {
        CommandLine command = e.getCommandLine();
        if (args.length == 0) {
            command.usage(command.getErr());
            return ExitCode.USAGE;
        }
        String help = "see '" + command.getCommandSpec().qualifiedName() + " --help'";
        String remedy = e instanceof UnmatchedArgumentException unknown ? suggest(unknown) + help : help;
        return report(command, e.getMessage() + "; " + remedy, ExitCode.USAGE);
    }

    private static String suggest(UnmatchedArgumentException e) {
        CommandSpec command = e.getCommandLine().getCommandSpec();
        Set<String> valid = (e.isUnknownOption() ? command.optionsMap() : command.subcommands()).keySet();
        return valid.isEmpty() || e.getUnmatched().isEmpty()
                ? ""
                : "did you mean " + Spelling.nearest(e.getUnmatched().get(0).split("=", 2)[0], valid) + "? Else ";
    }

    @Override
    public int handleExecutionException(Exception e, CommandLine command, ParseResult parsed) throws Exception {
        if (e instanceof Failure failure) {
            return report(command, String.valueOf(e.getMessage()), failure.exitCode());
        }
        if (e instanceof BadConfig || e instanceof BadOption || e instanceof IncompatibleState) {
            return report(command, String.valueOf(e.getMessage()), ExitCode.USAGE);
        }
        if ((e instanceof UncheckedIOException ? e.getCause() : e) instanceof IOException io) {
            return report(command, describe(io), ExitCode.SOFTWARE);
        }
        throw e;
    }

    private static String describe(IOException e) {
        if (e instanceof NoSuchFileException) {
            return e.getMessage() + ": no such file; check the path";
        }
        if (e instanceof AccessDeniedException) {
            return e.getMessage() + ": permission denied";
        }
        return e.getMessage() == null ? e.toString() : e.getMessage();
    }

    private static int report(CommandLine command, String message, int exitCode) {
        print(command.getErr(), message);
        return exitCode;
    }

    static void print(PrintWriter err, String message) {
        err.println("meridian: " + Text.printable(message));
        err.flush();
    }
}
