package io.meridian.cli;

import io.meridian.cli.files.ColumnNames;
import io.meridian.cli.files.Fit;
import io.meridian.cli.files.IncidentLog;
import io.meridian.cli.files.ParallelFit;
import io.meridian.cli.files.RecordFile;
import io.meridian.cli.files.RejectLog;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Text;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Entry;
import io.meridian.geometry.monitor.Incidents;
import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.task.Setup;
import io.meridian.job.app.JsonOutputs;
import io.meridian.job.config.ColumnCheck;
import io.meridian.job.config.Config;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.config.StartFiles;
import io.meridian.job.engine.KeyedModel;
import io.meridian.job.engine.Learners;
import io.meridian.job.engine.Log;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "fit",
        description = {
            "Learn from files, with the job's code but without Flink or Kafka.",
            "Prints each model's final estimate as a JSON line. Several files are one stream, or with --parallel true its parts.",
            "A terminal also gets a table of the incidents, which for health replaces the estimates."
        },
        modelTransformer = FitCommand.ModelFlags.class,
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  meridian fit --config examples/meridian.yaml examples/samples.jsonl",
            "  meridian fit --task health --key device --time time examples/pumps.csv",
            "  meridian fit --task pca --rank 8 --columns 1-64 pixels.csv.gz",
            "  meridian fit --task mean --manifold spd --every 1000 covariances.npy",
            "  meridian fit --task mean --manifold sphere --as latlon \\",
            "      --columns latitude,longitude --key state places.csv"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FitCommand implements Callable<Integer> {
    private static final String EVERY = "every";

    @Option(names = "--config", paramLabel = "FILE", description = "Take the models and columns from this YAML file.")
    @Nullable
    Path configFile;

    @Option(
            names = "--every",
            paramLabel = "N|TIME",
            description =
                    "Also print a model's estimate every N samples. A time with its unit, such as 1s, is the model option: with --tag, one row for each tick.")
    @Nullable
    String every;

    @Option(
            names = "--scores",
            paramLabel = "FILE",
            description = "Write a score for each sample there, as JSON Lines.")
    @Nullable
    Path scoresFile;

    @Option(
            names = "--coordinates",
            paramLabel = "FILE",
            description = "Turn features on, and write each score's coordinates there, as one row of a .npy array.")
    @Nullable
    Path coordinatesFile;

    @Option(
            names = "--incidents",
            paramLabel = "FILE",
            description = "Watch each model for lasting changes, and write its incidents there, as JSON Lines.")
    @Nullable
    Path incidentsFile;

    @Mixin
    InputFiles input;

    @Spec
    CommandSpec spec;

    /** Adds a flag for each model option in the catalog, plug-ins included. */
    static final class ModelFlags implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            Catalog catalog = Catalog.load();
            Map<String, List<String>> choices = Map.of(
                    "task",
                    names(catalog.tasks()),
                    "manifold",
                    names(catalog.manifolds()),
                    "method",
                    names(catalog.methods()));
            for (var option : modelOptions(catalog)) {
                command.addOption(OptionSpec.builder("--" + option.name())
                        // The completion script keeps each list of candidates under its label.
                        .paramLabel(
                                choices.containsKey(option.name())
                                        ? option.name().toUpperCase(Locale.ROOT)
                                        : option.label())
                        .description(option.help().replace("%", "%%"))
                        .type(String.class)
                        .completionCandidates(choices.get(option.name()))
                        .build());
            }
            return command;
        }

        private static List<String> names(List<? extends Entry> entries) {
            return entries.stream().map(Entry::name).toList();
        }
    }

    /** All but {@code scores} and {@code incidents}, whose flags name files, and {@code every}, whose flag may also be a count. */
    private static List<io.meridian.geometry.option.Option<?>> modelOptions(Catalog catalog) {
        List<String> own = List.of(Monitor.SCORES.name(), Incidents.OPTION.name(), EVERY);
        return catalog.options().stream()
                .filter(option -> !own.contains(option.name()))
                .toList();
    }

    @Override
    public Integer call() throws IOException {
        long printEvery = printEvery();
        Config config = configFile == null ? null : Config.load(configFile);
        List<ModelDefinition> definitions = definitions(config);
        definitions = turnOn(Monitor.SCORES.name(), scoresFile, definitions);
        definitions = turnOn(Incidents.OPTION.name(), incidentsFile, definitions);
        CoordinatesFile.requireSuitable(coordinatesFile);
        definitions = turnOn(Setup.FEATURES.name(), coordinatesFile, definitions);
        Learners learners = new Learners(
                definitions,
                StartFiles.read(
                        definitions,
                        // The models themselves need several times as much.
                        Runtime.getRuntime().maxMemory() / 4,
                        notice -> Errors.print(spec.commandLine().getErr(), notice)));
        InputOptions options = input.options(config, definitions).checkedBy(new ColumnCheck(definitions));
        ColumnNames columns = new ColumnNames(options);
        input.protectFromAll("--scores", "--coordinates", "--incidents", "--rejects");
        Output out = new Output(spec.commandLine().getOut());
        // An estimate of health is pages of numbers, of use only to a program.
        boolean tableOnly =
                Output.isTerminal() && printEvery == 0 && definitions.stream().allMatch(FitCommand::isHealth);
        boolean blames = scoresFile != null || definitions.stream().anyMatch(ModelDefinition::isWatched);
        try (RejectLog rejects = input.openRejects();
                RecordFile scores = new RecordFile(scoresFile);
                CoordinatesFile coordinates = coordinatesFile == null ? null : new CoordinatesFile(coordinatesFile);
                IncidentLog incidents = new IncidentLog(incidentsFile)) {
            JsonOutputs outputs = new JsonOutputs(
                    columns::of,
                    tableOnly ? (model, estimate) -> {} : (model, estimate) -> out.json(estimate),
                    (model, score) -> scores.write(score),
                    (model, incident) -> incidents.write(incident),
                    rejects,
                    dropped -> {});
            Fit fit = new Fit(
                    learners,
                    coordinates == null ? outputs : new WithCoordinates(outputs, coordinates, scoresFile != null),
                    printEvery,
                    log());
            InputOptions reading = blames ? columns.noting() : options;
            // An estimate after every so many samples needs them in one order.
            if (definitions.stream().anyMatch(ModelDefinition::isParallel)
                    && printEvery == 0
                    && input.canBeReadSideBySide()) {
                input.read(true, new ParallelFit(fit, definitions, reading)::read);
            } else {
                // A bar would run through the estimates.
                input.read(reading, printEvery == 0, fit);
            }
            fit.finish();
            if (!fit.hasLearnt() && fit.stopped().isEmpty()) {
                throw Failure.of("nothing was learnt: " + whyNothing(fit, rejects, options));
            }
            Fit.Ending ending = fit.publishAll();
            PrintWriter err = spec.commandLine().getErr();
            if (ending.warming() > 0) {
                err.println(ending.warming()
                        + " of the models ended still warming up, with no point: they need more samples"
                        + (rejects.isEmpty() ? "" : " that are not rejected") + ", or for classify labels");
            }
            if (Output.isErrorTerminal()) {
                ending.accuracies().forEach(err::println);
            }
            if (!ending.unarmed().isEmpty()) {
                err.println(whyUnarmed(ending.unarmed()));
            }
            // "No incidents" would be false comfort if no model could have opened one.
            if (ending.armed().getCount() > 0 || !incidents.isEmpty()) {
                showIncidents(incidents, ending, out, err);
            }
            List<String> stopped = fit.stopped();
            if (!stopped.isEmpty()) {
                throw Failure.of("%d of the models stopped, first %s; the warning in each one's estimate says why"
                        .formatted(stopped.size(), Text.quote(stopped.get(0))));
            }
        }
        return ExitCode.OK;
    }

    /** A flag that names the file for some records also turns on the option that makes them. */
    private static List<ModelDefinition> turnOn(String option, @Nullable Path file, List<ModelDefinition> definitions) {
        if (String.valueOf(file).matches("true|false|-")) {
            throw Failure.usage(
                    "--%1$s takes the file to write, as in --%1$s %1$s.jsonl; leave it out for none".formatted(option));
        }
        if (file == null) {
            return definitions;
        }
        // A parallel model has no such records, and says so if there is no other.
        boolean all = definitions.stream().allMatch(ModelDefinition::isParallel);
        return definitions.stream()
                .map(model -> model.isParallel() && !all ? model : model.with(option, "true"))
                .toList();
    }

    private static boolean isHealth(ModelDefinition model) {
        return "health".equals(model.options().get("task"));
    }

    /** A pipe holds only estimates. Incidents that no file took are shown in any case, or they would be lost. */
    private void showIncidents(IncidentLog incidents, Fit.Ending ending, Output out, PrintWriter err) {
        if (Output.isTerminal()) {
            out.print(incidents.summary(ending.armed()));
        } else if (Output.isErrorTerminal() || (incidentsFile == null && !incidents.isEmpty())) {
            err.print(incidents.summary(ending.armed()));
            err.flush();
        }
    }

    private static String whyUnarmed(List<KeyedModel> models) {
        KeyedModel first = models.get(0);
        return models.size() + " of the models ended not armed, and so could open no incident: "
                + Text.quote(first.name())
                + " was still learning what is normal after " + first.count()
                + " samples; give it more, or set freeze-after to a smaller count of first samples that are healthy";
    }

    private static String whyNothing(Fit fit, RejectLog rejects, InputOptions options) {
        if (!rejects.isEmpty()) {
            return "every sample was rejected";
        }
        if (fit.hasModels()) {
            return "the input is too short for one window, has no marker (see --label) for an epoch, "
                    + "or has pauses longer than max-gap, which counts milliseconds unless it has a unit";
        }
        if (!options.conditions().isEmpty()) {
            return "no row passes the tests of where";
        }
        return options.values().containsKey("tag")
                ? "no reading has a tag that columns lists; spell the tags as the input does"
                : "the input holds no sample; check that it has rows below its header";
    }

    /** The time that {@code --every} gives, which its unit tells from a count. */
    private @Nullable String tick() {
        return every != null && every.matches(".*\\p{Alpha}") ? every : null;
    }

    /** 0 for never. */
    private long printEvery() {
        if (every == null || tick() != null) {
            return 0;
        }
        if (!every.matches("\\+?0*[1-9]\\d{0,17}")) {
            throw Failure.usage("--every must be at least 1 and whole, or a time such as 1s, not " + every);
        }
        return Long.parseLong(every);
    }

    /** One line for each failure, with the place that threw rather than a whole stack trace. */
    private Log log() {
        return (message, trace) -> {
            StackTraceElement[] frames = trace == null ? new StackTraceElement[0] : trace.getStackTrace();
            Errors.print(spec.commandLine().getErr(), message + (frames.length == 0 ? "" : " (at " + frames[0] + ")"));
        };
    }

    private List<ModelDefinition> definitions(@Nullable Config config) {
        List<String> names = modelOptions(Catalog.load()).stream()
                .map(option -> option.name())
                .toList();
        Map<String, String> flags = InputFiles.given(spec, names);
        String tick = tick();
        if (tick != null) {
            flags.put(EVERY, tick);
        }
        if (config == null) {
            if (!flags.containsKey("task")) {
                throw Failure.usage(
                        "say what to learn, as in --task pca --rank 2, or pass --config; 'meridian list' shows the tasks");
            }
            return List.of(ModelDefinition.forAll(flags));
        }
        if (!flags.isEmpty()) {
            throw Failure.usage("--config defines the models; set "
                    + String.join(" and ", flags.keySet().stream().sorted().toList()) + " there, or leave it out");
        }
        return config.models();
    }
}
