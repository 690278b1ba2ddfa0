package io.meridian.job.flink;

import io.meridian.connectors.record.Origin;
import io.meridian.job.config.Definitions;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Decoded;
import io.meridian.job.engine.PartReport;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * Takes the records of parallel models out of the stream, each with the number of its shard, and lets the others pass. A
 * command goes to every shard by the same channels as the samples, and so keeps its place among those of its partition.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open() first.
public final class PartRouter extends ProcessFunction<Decoded, Decoded> {
    public static final OutputTag<Tuple2<Integer, Decoded>> TO_SHARDS =
            new OutputTag<>("parts", Types.TUPLE(Types.INT, new DecodedType()));

    private static final long serialVersionUID = 1;

    private final List<ModelDefinition> definitions;
    private final int leastShards;
    private final boolean followsRouters;
    private transient Definitions search;
    private transient boolean[] parallel;
    private transient int shards;

    /** {@code followsRouters} asks for at least as many shards as the cluster has given this operator subtasks. */
    public PartRouter(List<ModelDefinition> definitions, int leastShards, boolean followsRouters) {
        this.definitions = List.copyOf(definitions);
        this.leastShards = leastShards;
        this.followsRouters = followsRouters;
    }

    @Override
    public void open(OpenContext context) {
        search = new Definitions(definitions);
        parallel = new boolean[definitions.size()];
        for (int i = 0; i < parallel.length; i++) {
            parallel[i] = definitions.get(i).isParallel();
        }
        int routers = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
        shards = followsRouters ? Math.max(leastShards, routers) : leastShards;
    }

    @Override
    public void processElement(Decoded record, Context context, Collector<Decoded> others) {
        int definition = record.model().isEmpty() ? Definitions.NONE : search.indexOf(record.model());
        if (definition == Definitions.NONE || !parallel[definition]) {
            others.collect(record);
        } else if (record instanceof Decoded.Commanded commanded) {
            for (int shard = 0; shard < shards; shard++) {
                PartReport barrier = new PartReport.Barrier(commanded.command(), shard, shards);
                context.output(TO_SHARDS, Tuple2.of(shard, new Decoded.Reported(barrier)));
            }
        } else {
            Origin origin = record instanceof Decoded.Samples samples
                    ? samples.batch().origin()
                    : ((Decoded.Rejected) record).reject().origin();
            context.output(TO_SHARDS, Tuple2.of(shardOf(record.model(), origin), record));
        }
    }

    /** A topic's partitions take the shards in turn, from a start that differs among models and topics. */
    private int shardOf(String model, Origin origin) {
        return origin.partition() == Origin.NONE
                ? ThreadLocalRandom.current().nextInt(shards)
                : Math.floorMod((long) model.hashCode() + origin.source().hashCode() + origin.partition(), shards);
    }
}
