package io.meridian.job.flink;

import io.meridian.job.config.BadConfig;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Decoded;
import java.util.List;
import org.apache.flink.api.common.functions.Partitioner;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The stage ahead of the {@link LearnOperator} that learns parallel models in parts. */
final class PartsStage {
    private PartsStage() {}

    /** The same stream, with the parts' reports for the records of parallel models. Without those it adds nothing. */
    static DataStream<Decoded> attach(
            String uid, DataStream<Decoded> records, List<ModelDefinition> definitions, StateOptions options) {
        if (definitions.stream().noneMatch(ModelDefinition::isParallel)) {
            return records;
        }
        StreamExecutionEnvironment environment = records.getExecutionEnvironment();
        if (environment.getCheckpointConfig().isUnalignedCheckpointsEnabled()) {
            throw new BadConfig("flink: an unaligned checkpoint would overtake the parts of a parallel model, and miss"
                    + " their samples; remove " + CheckpointingOptions.ENABLE_UNALIGNED.key() + ", or parallel");
        }
        SingleOutputStreamOperator<Decoded> others = records.process(
                        new PartRouter(definitions, environment.getParallelism()), new DecodedType())
                .name(uid + "-router")
                .uid(uid + "-router");
        // With any other parallelism, Flink would rebalance the records and lose their order.
        others.getTransformation()
                .setParallelism(
                        records.getParallelism(), records.getTransformation().isParallelismConfigured());
        return others.union(others.getSideOutput(PartRouter.TO_SHARDS)
                .partitionCustom(new InTurn(), new ShardOf())
                .transform(uid + "-parts", new DecodedType(), new PartsOperator(definitions, options))
                .uid(uid + "-parts"));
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
