package io.meridian.cli;

import io.meridian.cli.client.NameCheck;
import io.meridian.cli.client.Pacer;
import io.meridian.cli.client.Resumption;
import io.meridian.cli.client.SendId;
import io.meridian.cli.client.Sender;
import io.meridian.cli.files.RejectLog;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Names;
import io.meridian.connectors.record.SampleSink;
import io.meridian.job.config.ColumnCheck;
import io.meridian.job.config.Config;
import io.meridian.job.config.Definitions;
import io.meridian.job.config.ModelDefinition;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "send",
        description = "Put the samples of files on the samples topic, keyed by model and in order.",
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  meridian send examples/samples.jsonl",
            "  meridian send --key device --columns ax,ay,az --rate 100 readings.csv",
            "  meridian send --model line-3 --bootstrap-servers broker:9092 rows.npy"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SendCommand implements Callable<Integer> {
    @Mixin
    Connection connection;

    @Option(names = "--rate", paramLabel = "N", description = "Samples per second (default: as fast as possible).")
    @Nullable
    Double rate;

    @Option(
            names = "--model",
            paramLabel = "NAME",
            description = "Send under this name what would go to the model 'default', as a .npy file does.")
    String model = Names.DEFAULT_MODEL;

    @Option(
            names = "--resume",
            paramLabel = "ID",
            description = "Go on with the send that printed this id, and leave out what has arrived of it.")
    @Nullable
    String resume;

    @Option(
            names = "--spread",
            description = "Deal the samples out over all partitions, for models with parallel: true."
                    + " With --config, other models keep their own partition.")
    boolean spread;

    @Mixin
    InputFiles input;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        if (rate != null && !(rate > 0)) {
            throw Failure.usage("--rate must be above 0, not " + rate);
        }
        try {
            Names.model(model);
        } catch (BadRecord e) {
            throw Failure.usage("--model: " + e.getMessage());
        }
        SendId earlier = earlierId();
        Config config = connection.config();
        KafkaSettings kafka = connection.kafkaToWrite(config);
        PrintWriter err = spec.commandLine().getErr();
        long arrived;
        try (RejectLog rejects = input.openRejects();
                Sender sender = new Sender(kafka, earlier != null ? earlier : SendId.next(kafka), model, rejects)) {
            sender.onName(new NameCheck(config, warning -> Errors.print(err, warning)));
            InputOptions options = inputOptions(config);
            sender.setRouted(options.router() != null);
            if (spread) {
                sender.spread(name -> config == null || isParallel(config, name));
            }
            arrived = send(options, kafka, sender, err);
            if (sender.flush() > 0 && !sender.usedDefault() && !model.equals(Names.DEFAULT_MODEL)) {
                Errors.print(
                        err,
                        "--model had no effect: every sample has a name of its own, from the key or the field model");
            }
        }
        if (arrived == 0) {
            throw Failure.of("nothing was sent: the input holds no readable sample");
        }
        return ExitCode.OK;
    }

    /** Returns the number of samples that have arrived, in earlier attempts too. */
    private long send(InputOptions options, KafkaSettings kafka, Sender sender, PrintWriter err) throws IOException {
        SampleSink sink = rate == null ? sender : new Pacer(rate, sender);
        try (SendReport report = new SendReport(sender, kafka.topics().samples(), err)) {
            long before = 0;
            if (resume == null) {
                input.read(options, true, sink);
            } else {
                Resumption resumption = new Resumption(kafka, sender.id(), sender::key, sink);
                before = resumption.toSkip();
                err.println("leaving out " + before + " samples that have arrived");
                input.read(options, true, resumption);
                resumption.requireAllSkipped();
            }
            report.inputEnded();
            return before + sender.flush();
        }
    }

    private static boolean isParallel(Config config, String name) {
        ModelDefinition definition = new Definitions(config.models()).find(name);
        return definition != null && definition.isParallel();
    }

    private @Nullable SendId earlierId() {
        try {
            return resume == null ? null : SendId.parse(resume);
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--resume: " + e.getMessage());
        }
    }

    /** The job gets the numbers without their names, so this is the last place that can judge those. */
    private InputOptions inputOptions(@Nullable Config config) {
        return input.options(config)
                .checkedBy(new ColumnCheck(config == null ? List.of() : config.models()))
                .withDefaultModel(model);
    }
}
