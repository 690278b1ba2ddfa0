package io.meridian.cli;

import io.meridian.cli.client.KnownModels;
import io.meridian.cli.client.NameCheck;
import io.meridian.cli.client.SendId;
import io.meridian.cli.client.Sender;
import io.meridian.connectors.codec.EstimateFile;
import io.meridian.connectors.codec.JsonValues;
import io.meridian.connectors.codec.SampleEncoder;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Names;
import io.meridian.connectors.record.Text;
import io.meridian.job.config.Config;
import io.meridian.job.config.Glob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@CommandLine.Command(
        name = "tell",
        description = {
            "Send models a command: reset, freeze, thaw, drop, set, accept or recenter.",
            "It travels with the samples. One that a model cannot follow becomes a reject."
        },
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  meridian tell freeze pump-7 'fan-*'",
            "  meridian tell accept pump-7",
            "  meridian tell set tilt-1 --point '[0, 0, 1]'",
            "  meridian fit --config meridian.yaml history.csv | meridian tell set --from -"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TellCommand implements Callable<Integer> {
    @Parameters(
            index = "0",
            paramLabel = "COMMAND",
            description =
                    "reset, freeze, thaw, drop, set; accept, which closes an incident and takes the new state as normal; or recenter, which starts a session.")
    Command.Verb verb;

    @Parameters(
            index = "1..*",
            paramLabel = "MODEL",
            description = "The models' names, or patterns with * and ? (with --from, default: those in the file).")
    List<String> models = List.of();

    @Option(names = "--literal", description = "Take * and ? as part of a name.")
    boolean literal;

    @Option(names = "--point", paramLabel = "JSON", description = "For set: the point.")
    @Nullable
    String point;

    @Option(
            names = "--from",
            paramLabel = "FILE",
            description = "For set: estimates as fit prints them; - is standard input.")
    @Nullable
    Path estimates;

    @Mixin
    Connection connection;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        if ((point == null ? 0 : 1) + (estimates == null ? 0 : 1) != (verb == Command.Verb.SET ? 1 : 0)) {
            throw Failure.usage("set takes either --point or --from, and the other commands neither");
        }
        if (models.isEmpty() && estimates == null) {
            throw Failure.usage("name the models, as in: meridian tell " + verb.word() + " pump-7");
        }
        models.forEach(TellCommand::requireName);
        Map<String, @Nullable Object> common = point == null ? Map.of() : parsePoint(point);
        Map<String, Map<String, @Nullable Object>> stored = estimates == null ? Map.of() : read(estimates);
        // A file's only estimate, often that of the model 'default', may seed any model.
        boolean ofFile = stored.size() > 1 || models.isEmpty();
        Set<String> inFile = ofFile ? selectInFile(stored.keySet()) : Set.of();
        Config config = connection.config();
        KafkaSettings kafka = connection.kafkaToWrite(config);
        Set<String> names;
        try (Sender sender = new Sender(kafka, SendId.next(kafka), Names.DEFAULT_MODEL, reject -> {})) {
            Set<String> known = knownModels(kafka, !ofFile && models.stream().anyMatch(this::isPattern));
            names = ofFile ? inFile : select(known == null ? Set.of() : known, "; 'meridian watch --once' lists them");
            if (known != null) {
                warnOfNew(names.stream().filter(name -> !known.contains(name)).toList());
            }
            // A model can be dropped without a definition.
            if (config != null && verb != Command.Verb.DROP) {
                sender.onName(new NameCheck(config, this::warn));
            }
            for (String name : names) {
                Map<String, @Nullable Object> fields = stored.isEmpty()
                        ? common
                        : Map.of(
                                "estimate",
                                stored.getOrDefault(
                                        name, stored.values().iterator().next()));
                sender.command(SampleEncoder.command(name, verb, fields));
            }
        }
        spec.commandLine()
                .getErr()
                .println("sent " + verb.word() + " to " + names.size() + (names.size() == 1 ? " model" : " models"));
        return ExitCode.OK;
    }

    private boolean isPattern(String word) {
        return !literal && (word.contains("*") || word.contains("?"));
    }

    /** The names that were given, and those candidates that fit a pattern. A candidate's very name is no pattern. */
    private Set<String> select(Set<String> candidates, String where) {
        Set<String> names = new LinkedHashSet<>();
        for (String word : models) {
            if (!isPattern(word)) {
                names.add(word);
            } else if (candidates.contains(word)) {
                warn("a model has the very name " + Text.quote(word) + ", so that is not taken as a pattern");
                names.add(word);
            } else {
                List<String> matches =
                        candidates.stream().filter(new Glob(word)::matches).toList();
                if (matches.isEmpty()) {
                    throw Failure.of("no model matches " + Text.quote(word) + ", so nothing was sent" + where
                            + ". A pattern fits the whole name; if this is a name, add --literal");
                }
                names.addAll(matches);
            }
        }
        return names;
    }

    private Set<String> selectInFile(Set<String> stored) {
        Set<String> names = models.isEmpty() ? stored : select(stored, "; it is matched with those in " + estimates);
        for (String name : names) {
            if (!stored.contains(name)) {
                throw Failure.usage(estimates + " has no estimate of " + Text.quote(name)
                        + "; name one that it has, or none for all");
            }
        }
        return names;
    }

    /** Null if they are unknown and not needed: a client may have the right to send commands, and not to read estimates. */
    private @Nullable Set<String> knownModels(KafkaSettings kafka, boolean needed) throws IOException {
        try {
            return KnownModels.read(kafka);
        } catch (IOException e) {
            if (needed) {
                throw e;
            }
            warn("the names were not checked: " + e.getMessage());
            return null;
        }
    }

    private void warnOfNew(List<String> names) {
        if (!names.isEmpty()) {
            warn(Text.quote(names.get(0))
                    + (names.size() == 1 ? " has" : " and " + (names.size() - 1) + " more names have")
                    + " no model yet, as far as the estimates show; "
                    + (verb == Command.Verb.DROP
                            ? "check the spelling"
                            : "the command starts one, which 'meridian tell drop' removes if the name was mistyped"));
        }
    }

    private void warn(String message) {
        Errors.print(spec.commandLine().getErr(), message);
    }

    private static void requireName(String word) {
        try {
            Names.model(word);
        } catch (BadRecord e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
    }

    /** The decoder's own remedy for malformed JSON is meant for samples. */
    private static Map<String, @Nullable Object> parsePoint(String point) {
        try {
            return JsonValues.object("{\"point\":" + point + "}");
        } catch (BadRecord e) {
            throw Failure.usage(
                    e.kind().equals("malformed")
                            ? "--point takes JSON, such as '[0, 0, 1]' with its brackets and quotes"
                            : String.valueOf(e.getMessage()));
        }
    }

    private static Map<String, Map<String, @Nullable Object>> read(Path file) throws IOException {
        try {
            return EstimateFile.latest(file);
        } catch (EstimateFile.Unreadable e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
    }
}
