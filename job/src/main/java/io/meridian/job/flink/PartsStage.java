package io.meridian.job.flink;

import io.meridian.job.config.BadConfig;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Decoded;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.Partitioner;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** The stage ahead of the {@link LearnOperator} that learns parallel models in parts. */
final class PartsStage {
    private PartsStage() {}

    /** The branches as one stream, with the parts' reports for the records of parallel models. Without those it adds nothing. */
    static DataStream<Decoded> attach(
            String uid,
            List<DataStream<Decoded>> branches,
            List<ModelDefinition> definitions,
            StateOptions options,
            @Nullable Integer parallelism) {
        if (definitions.stream().noneMatch(ModelDefinition::isParallel)) {
            return union(branches);
        }
        StreamExecutionEnvironment environment = branches.get(0).getExecutionEnvironment();
        requireAligned(environment.getConfiguration());
        // All routers must agree on the shards, so only those of a single branch can follow a cluster that scales them.
        PartRouter router = new PartRouter(
                definitions,
                Math.max(1, Objects.requireNonNullElse(parallelism, environment.getParallelism())),
                parallelism == null && branches.size() == 1);
        List<DataStream<Decoded>> others = new ArrayList<>();
        List<DataStream<Tuple2<Integer, Decoded>>> toShards = new ArrayList<>();
        for (DataStream<Decoded> branch : branches) {
            SingleOutputStreamOperator<Decoded> routed = branch.process(router, new DecodedType())
                    .name(uid + "-router")
                    .uid(uid + "-router-" + others.size());
            // With any other parallelism, Flink would rebalance the records and lose their order.
            routed.getTransformation()
                    .setParallelism(
                            branch.getParallelism(), branch.getTransformation().isParallelismConfigured());
            others.add(routed);
            toShards.add(routed.getSideOutput(PartRouter.TO_SHARDS));
        }
        SingleOutputStreamOperator<Decoded> reports = union(toShards)
                .partitionCustom(new InTurn(), new ShardOf())
                .transform(uid + "-parts", new DecodedType(), new PartsOperator(definitions, options))
                .uid(uid + "-parts");
        if (parallelism != null) {
            reports.setParallelism(parallelism);
        }
        return union(others).union(reports);
    }

    static void requireAligned(ReadableConfig flink) {
        if (flink.get(CheckpointingOptions.ENABLE_UNALIGNED)) {
            throw new BadConfig("flink: an unaligned checkpoint would overtake the parts of a parallel model, and miss"
                    + " their samples; remove " + CheckpointingOptions.ENABLE_UNALIGNED.key() + ", or parallel");
        }
        if (flink.get(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE) == CheckpointingMode.AT_LEAST_ONCE) {
            throw new BadConfig(
                    "flink: under AT_LEAST_ONCE a checkpoint can miss the samples that wait behind a parallel"
                            + " model's command; set " + CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE.key()
                            + " to EXACTLY_ONCE, or remove parallel");
        }
    }

    private static <T> DataStream<T> union(List<DataStream<T>> streams) {
        return streams.stream().reduce((some, more) -> some.union(more)).orElseThrow();
    }

    /** Hashing would put two shards on one subtask, and leave another idle. */
    private record InTurn() implements Partitioner<Integer> {
        @Override
        public int partition(Integer shard, int subtasks) {
            return shard % subtasks;
        }
    }

    private record ShardOf() implements KeySelector<Tuple2<Integer, Decoded>, Integer> {
        @Override
        public Integer getKey(Tuple2<Integer, Decoded> routed) {
            return routed.f0;
        }
    }
}
