package io.meridian.cli;

import io.meridian.cli.dashboard.Dashboard;
import io.meridian.cli.dashboard.Truth;
import io.meridian.cli.local.LocalRun;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.job.config.Config;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = {
            "Run the job in this JVM, with a Kafka broker of its own unless you name one.",
            "Prints a line that begins with 'ready' once it learns. A restart resumes from the data folder."
        },
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  meridian run --config examples/meridian.yaml",
            "  meridian run --config plant.yaml --bootstrap-servers broker:9092"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunCommand implements Callable<Integer> {
    @Option(names = "--config", paramLabel = "FILE", required = true, description = "The YAML configuration.")
    Path configFile;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Holds the topics, the checkpoints and the log (default: ${DEFAULT-VALUE}).")
    Path dataDir = Path.of("meridian-data");

    @Option(names = "--bootstrap-servers", paramLabel = "HOST:PORT", description = "Use this Kafka, and start none.")
    @Nullable
    String bootstrapServers;

    @Option(
            names = "--kafka-port",
            converter = PortConverter.class,
            paramLabel = "PORT",
            description = "The embedded broker's port on 127.0.0.1; 0 takes a free one (default: ${DEFAULT-VALUE}).")
    int kafkaPort = KafkaSettings.LOCAL_PORT;

    @Option(
            names = "--dashboard-port",
            paramLabel = "PORT",
            converter = PortConverter.class,
            description = PortConverter.OF_DASHBOARD)
    @Nullable
    Integer dashboardPort;

    @Option(names = "--skip-gaps", description = "At this start, go on past samples that Kafka has lost or deleted.")
    boolean skipGaps;

    @Option(
            names = "--afresh",
            description = "Start without models although the estimates topic holds estimates, and replace them.")
    boolean afresh;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Config config = Config.load(configFile);
        config.checkForJob();
        if (bootstrapServers != null) {
            config = config.withBootstrapServers(bootstrapServers);
        }
        if (skipGaps) {
            config = config.skippingGaps();
        }
        PrintWriter err = spec.commandLine().getErr();
        config = config.withStarts(notice -> Errors.print(err, notice));
        try (LocalRun run = LocalRun.untilExit();
                Dashboard dashboard = Dashboard.bind(dashboardPort)) {
            LocalRun.Running job = run.start(config, dataDir, kafkaPort, afresh);
            err.printf(
                    "ready: %s, %s -> %s, %s; dashboard at %s%n",
                    job.kafka(),
                    job.kafka().topics().inputs(),
                    job.kafka().topics().estimates(),
                    job.resumedCheckpoint()
                            .map(number -> "resumed from checkpoint " + number)
                            .orElse("no checkpoint yet: learning from the start of the topic"),
                    dashboard.serve(job.kafka(), Truth.UNKNOWN));
            job.supervise(cause -> Errors.print(err, "the job restarts from its last checkpoint: " + cause));
        }
        return ExitCode.OK;
    }
}
