package io.meridian.cli;

import io.meridian.cli.files.FileReader;
import io.meridian.cli.files.Progress;
import io.meridian.cli.files.RejectLog;
import io.meridian.connectors.file.BadColumns;
import io.meridian.connectors.file.SampleFiles;
import io.meridian.connectors.record.InputOption;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.SampleSink;
import io.meridian.job.config.Config;
import io.meridian.job.config.ModelDefinition;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The files that {@code fit} and {@code send} read, and the options that say how. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InputFiles {
    private static final Path STANDARD_INPUT = Path.of("-");

    /** How a file of rejects, scores or incidents begins. An estimate has more fields between its name and n. */
    private static final Pattern EARLIER_OUTPUT =
            Pattern.compile("\\{\"kind\":\".*\",\"reason\":|\\{\"model\":\"(?:[^\"\\\\]|\\\\.)*+\",\"(?:n|id)\":");

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "JSON Lines, .npy, Parquet or delimited text, gzipped or not; - is standard input.")
    List<Path> files;

    @Option(names = "--rejects", paramLabel = "FILE", description = "Write every reject there, as JSON Lines.")
    @Nullable
    Path rejects;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Spec
    void addInputOptions(CommandSpec mixin) {
        for (InputOption option : InputOption.values()) {
            mixin.addOption(OptionSpec.builder("--" + option.key())
                    .type(String.class)
                    .paramLabel(option.label())
                    .description(option.help().replace("%", "%%"))
                    .build());
        }
    }

    /** The options among these that are on the command line, by their names without the dashes. */
    static Map<String, String> given(CommandSpec command, List<String> names) {
        Map<String, String> given = new HashMap<>();
        for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
            String name = option.longestName().substring(2);
            if (names.contains(name)) {
                given.put(name, option.getValue());
            }
        }
        return given;
    }

    /** Checks the files first, so that a mistyped name costs neither a long run nor the last run's rejects. */
    RejectLog openRejects() throws IOException {
        for (Path file : files) {
            if (!file.equals(STANDARD_INPUT)) {
                if (!Files.exists(file)
                        && file.toString().matches("\\w+,?")
                        && !given(command, List.of("columns")).isEmpty()) {
                    throw Failure.of(
                            file + ": no such file; if it is a column, join the columns by commas without spaces");
                }
                file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
                if (Files.isDirectory(file)) {
                    throw Failure.usage(file + " is a folder; name the files in it");
                }
            }
        }
        protectFrom("--rejects", rejects);
        return new RejectLog(rejects, command.commandLine().getErr());
    }

    /** How the files are gone through. */
    @FunctionalInterface
    interface Reading {
        void read(List<Path> files, FileReader reader) throws IOException;
    }

    /** Reads all files as one stream. */
    void read(InputOptions options, boolean showProgress, SampleSink sink) throws IOException {
        read(showProgress, (all, reader) -> {
            for (Path file : all) {
                reader.read(file, options, sink);
            }
        });
    }

    void read(boolean showProgress, Reading reading) throws IOException {
        PrintWriter terminal = showProgress && Output.isErrorTerminal()
                ? command.commandLine().getErr()
                : new PrintWriter(Writer.nullWriter());
        long size = files.stream().mapToLong(file -> file.toFile().length()).sum();
        try (Progress progress = new Progress(terminal, files.contains(STANDARD_INPUT) ? 0 : size)) {
            reading.read(files, (file, options, sink) -> read(file, progress, options, sink));
        } catch (BadColumns e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
    }

    private static void read(Path file, Progress progress, InputOptions options, SampleSink sink) throws IOException {
        if (file.equals(STANDARD_INPUT)) {
            SampleFiles.read(file.toString(), progress.track(System.in), options, sink);
            return;
        }
        // Unlike a channel, a FileInputStream can also read a named pipe.
        try (InputStream in = new FileInputStream(file.toFile())) {
            SampleFiles.read(file, progress.track(in), options, sink);
        }
    }

    /** Whether there are several, of which none is a stream that is named twice. */
    boolean canBeReadSideBySide() {
        List<Path> streams =
                files.stream().filter(file -> !Files.isRegularFile(file)).toList();
        return files.size() > 1 && Set.copyOf(streams).size() == streams.size();
    }

    /** Refuses an output file that is one of the inputs, or was meant to be one, as in {@code --scores *.csv}. */
    private void protectFrom(String option, @Nullable Path output) throws IOException {
        List<Path> inputs = new ArrayList<>(files);
        inputs.replaceAll(file -> file.equals(STANDARD_INPUT) ? Path.of("/dev/stdin") : file);
        Optional.<Path>ofNullable(command.findOption("--config").getValue()).ifPresent(inputs::add);
        for (Path input : inputs) {
            if (output != null
                    && Files.isRegularFile(output)
                    && Files.exists(input)
                    && Files.isSameFile(output, input)) {
                throw Failure.usage(option + " would overwrite the input " + output + "; name another file");
            }
        }
        if (output != null && holdsOtherData(output)) {
            throw Failure.usage(option + " would overwrite " + output
                    + ", which holds no scores, incidents or rejects; name a new file after " + option);
        }
    }

    /** As {@link #protectFrom} for each of these options' files, and refuses one file for two outputs. */
    void protectFromAll(String... options) throws IOException {
        Map<Path, String> taken = new HashMap<>();
        for (String option : options) {
            Path output = command.findOption(option).getValue();
            protectFrom(option, output);
            if (output != null && (Files.isRegularFile(output) || !Files.exists(output))) {
                String other = taken.put(
                        Files.exists(output)
                                ? output.toRealPath()
                                : output.toAbsolutePath().normalize(),
                        option);
                if (other != null) {
                    throw Failure.usage(other + " and " + option + " both name " + output + "; give each its own file");
                }
            }
        }
    }

    /** Names such as /dev/stderr stand for a stream that the shell has opened for writing. */
    private static boolean holdsOtherData(Path file) throws IOException {
        if (!Files.isRegularFile(file) || file.toString().matches("/dev/(std...|fd/\\d+)")) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            String start = new String(in.readNBytes(1 << 12), StandardCharsets.UTF_8);
            return !start.isBlank()
                    && !EARLIER_OUTPUT.matcher(start).lookingAt()
                    && !CoordinatesFile.isStartOfOne(start);
        }
    }

    InputOptions options(@Nullable Config config) {
        return options(config, config == null ? List.of() : config.models());
    }

    /** A flag overrides the configuration's choice of columns. */
    InputOptions options(@Nullable Config config, List<ModelDefinition> models) {
        Map<String, String> flags = given(command, InputOptions.NAMES);
        Map<String, String> values = new HashMap<>(config == null ? Map.of() : config.input());
        values.putAll(flags);
        try {
            return ModelDefinition.inputOptions(
                    values,
                    flags.containsKey("columns")
                            ? models.stream()
                                    .map(ModelDefinition::withoutColumns)
                                    .toList()
                            : models,
                    !flags.isEmpty());
        } catch (IllegalArgumentException e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
    }
}
