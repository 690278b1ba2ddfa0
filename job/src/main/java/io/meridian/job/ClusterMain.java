package io.meridian.job;

import io.meridian.connectors.kafka.TopicAdmin;
import io.meridian.job.app.EstimatesGuard;
import io.meridian.job.app.EstimatesGuard.Restore;
import io.meridian.job.app.Topology;
import io.meridian.job.config.BadConfig;
import io.meridian.job.config.Config;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The entry point of {@code flink run meridian-job.jar --config FILE [--afresh] [--skip-gaps]}. */
public final class ClusterMain {
    private ClusterMain() {}

    public static void main(String[] args) throws Exception {
        List<String> words = new ArrayList<>(List.of(args));
        boolean afresh = words.remove("--afresh");
        boolean skipGaps = words.remove("--skip-gaps");
        if (words.size() != 2 || !words.get(0).equals("--config")) {
            throw new BadConfig("usage: flink run meridian-job.jar --config FILE [--afresh] [--skip-gaps]");
        }
        Path file = Path.of(words.get(1));
        Config config = Config.load(file);
        config.checkForJob();
        config = config.withStarts(System.out::println);
        if (config.kafka().bootstrapServers() == null) {
            throw new BadConfig(file + ": a cluster needs kafka.bootstrap-servers; add it");
        }
        StreamExecutionEnvironment environment =
                StreamExecutionEnvironment.getExecutionEnvironment(Topology.options(config));
        ReadableConfig flink = environment.getConfiguration();
        if (flink.get(CheckpointingOptions.CHECKPOINTS_DIRECTORY) == null) {
            throw new BadConfig(file + ": the models would be lost with the cluster;"
                    + " set execution.checkpointing.dir in the flink block");
        }
        EstimatesGuard guard = EstimatesGuard.of(
                config.kafka(),
                restore(flink),
                afresh,
                "resume with flink run -s and a savepoint or the newest checkpoint in "
                        + flink.get(CheckpointingOptions.CHECKPOINTS_DIRECTORY));
        try (TopicAdmin admin = new TopicAdmin(config.withTopicsInUse().kafka())) {
            admin.createMissing();
        }
        Topology.define(environment, skipGaps ? config.skippingGaps() : config, guard);
        environment.execute();
    }

    /** A highly available application calls {@code main} again after a failover, and may find its own checkpoint. */
    private static Restore restore(ReadableConfig flink) {
        if (flink.get(StateRecoveryOptions.SAVEPOINT_PATH) != null) {
            return Restore.YES;
        }
        boolean application = "embedded".equals(flink.get(DeploymentOptions.TARGET));
        boolean highlyAvailable = !flink.get(HighAvailabilityOptions.HA_MODE).equalsIgnoreCase("none");
        return application && highlyAvailable ? Restore.UNKNOWN : Restore.NO;
    }
}
