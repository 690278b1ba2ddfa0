package io.meridian.job.app;

import io.meridian.connectors.codec.JsonValues;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.Sinks;
import io.meridian.connectors.kafka.Sources;
import io.meridian.connectors.kafka.TopicRole;
import io.meridian.job.config.BadConfig;
import io.meridian.job.config.Config;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Decoded;
import io.meridian.job.flink.LearnStage;
import io.meridian.job.flink.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.slf4j.LoggerFactory;

/** samples → decode → keyBy(model) → learn → estimates, scores, rejects and incidents. The uids name state in checkpoints: keep them. */
public final class Topology {
    /** Cannot change once there is state. It has many divisors, so that most parallelisms share the keys evenly. */
    private static final int KEY_GROUPS = 720;

    private Topology() {}

    /** The job's own defaults, under the configuration's {@code flink} block. */
    public static Configuration options(Config config) {
        Configuration options = new Configuration()
                .set(PipelineOptions.NAME, "meridian")
                .set(PipelineOptions.MAX_PARALLELISM, KEY_GROUPS)
                .set(PipelineOptions.GENERIC_TYPES, false)
                .set(PipelineOptions.AUTO_GENERATE_UIDS, false)
                .set(PipelineOptions.OBJECT_REUSE, true)
                .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
                .set(ExecutionOptions.BUFFER_TIMEOUT, Duration.ofMillis(5))
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(5))
                .set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE)
                .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
                .set(
                        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
        config.flink().forEach(options::setString);
        if (!options.getString(ExecutionOptions.RUNTIME_MODE.key(), "").equalsIgnoreCase("STREAMING")) {
            throw new BadConfig("flink: only the STREAMING mode keeps samples in order; remove execution.runtime-mode");
        }
        requireReadable(options);
        if (options.get(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE) != CheckpointingMode.EXACTLY_ONCE) {
            throw new BadConfig("flink: under AT_LEAST_ONCE a restore would count samples twice;"
                    + " remove execution.checkpointing.mode. For the outputs, see delivery");
        }
        StateBackends.requireInstalled(options);
        return options;
    }

    /** Flink reads these as it makes an environment, and would answer a mistake with a stack trace. */
    private static void requireReadable(Configuration options) {
        try {
            new ExecutionConfig().configure(options, Topology.class.getClassLoader());
            new CheckpointConfig().configure(options);
        } catch (IllegalArgumentException e) {
            throw new BadConfig("flink: " + String.valueOf(e.getMessage()).replaceFirst("\\.$", "")
                    + "; see Flink's reference for the values that it takes");
        }
    }

    /** For a job whose estimates topic is known to be its own. */
    public static void define(StreamExecutionEnvironment environment, Config config) {
        define(environment, config, EstimatesGuard.OPEN);
    }

    public static void define(StreamExecutionEnvironment environment, Config config, EstimatesGuard guard) {
        KafkaSettings kafka = config.withTopicsInUse().kafka();
        StateBackends.choose(environment);
        SingleOutputStreamOperator<Tuple2<String, byte[]>> estimates = learn(samples(environment, config), config);
        publish(
                estimates.map(guard, Sinks.MESSAGE).name("guard").uid("guard"),
                "estimates",
                kafka.topics().estimates(),
                kafka);
        publish(
                estimates.getSideOutput(KafkaMessages.SCORES),
                "scores",
                kafka.topics().scores(),
                kafka);
        publish(
                estimates.getSideOutput(KafkaMessages.REJECTS),
                "rejects",
                kafka.topics().rejects(),
                kafka);
        publishIncidents(estimates.getSideOutput(KafkaMessages.INCIDENTS), kafka);
    }

    /** The stage that the DataStream API also builds, here with JSON in and out and with Kafka's time. */
    public static SingleOutputStreamOperator<Tuple2<String, byte[]>> learn(DataStream<Decoded> records, Config config) {
        LearnStage<Tuple2<String, byte[]>> learn = new LearnStage<>(
                config.models(),
                Objects.requireNonNull(config.withStarts(LoggerFactory.getLogger(Topology.class)::info)
                        .starts()),
                JsonValues::estimate,
                new KafkaMessages(config),
                Sinks.MESSAGE,
                TimeSource.KAFKA_WATERMARKS);
        return learn.attach("learn", List.of(records), null);
    }

    /** The sink is there even if it is not in use: Flink would refuse a checkpoint with the state of one that is gone. */
    private static void publishIncidents(DataStream<Tuple2<String, byte[]>> incidents, KafkaSettings kafka) {
        String uid = "incidents";
        String topic = kafka.topics().incidents();
        if (kafka.topics().uses(TopicRole.INCIDENTS)) {
            publish(incidents, uid, topic, kafka);
        } else {
            incidents
                    .filter(incident -> false)
                    .name("no-incidents")
                    .uid("no-incidents")
                    .sinkTo(Sinks.idle(topic, kafka))
                    .name(uid)
                    .uid(uid);
        }
    }

    /** The samples topic, decoded. */
    public static DataStream<Decoded> samples(StreamExecutionEnvironment environment, Config config) {
        boolean ordered = config.models().stream().anyMatch(ModelDefinition::ordersByTime);
        return environment
                .fromSource(
                        Sources.samples(config.kafka(), config.gapPass(), ordered, new Decoder(config)),
                        WatermarkStrategy.noWatermarks(),
                        "samples")
                .uid("samples");
    }

    private static void publish(
            DataStream<Tuple2<String, byte[]>> messages, String uid, String topic, KafkaSettings kafka) {
        messages.sinkTo(Sinks.to(topic, kafka)).name(uid).uid(uid);
    }
}
