package io.meridian.job.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.job.engine.Decoded;
import io.meridian.job.flink.PartRouter;
import io.meridian.job.flink.PartsOperator;
import io.meridian.job.flink.Publisher;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.ProcessOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;

/** A router and some subtasks of parts ahead of a {@link Bench}. The test decides when each one's reports arrive. */
final class ParallelBench implements AutoCloseable {
    final Bench merged;
    final List<OneInputStreamOperatorTestHarness<Tuple2<Integer, Decoded>, Decoded>> shards = new ArrayList<>();
    private final OneInputStreamOperatorTestHarness<Decoded, Decoded> router;

    ParallelBench(Bench.Setup setup, int subtasks, OperatorSubtaskState state) throws Exception {
        merged = setup.open(state);
        router = new OneInputStreamOperatorTestHarness<>(
                new ProcessOperator<>(new PartRouter(setup.models(), subtasks, false)));
        router.setup(new DecodedSerializer());
        router.open();
        for (int i = 0; i < subtasks; i++) {
            var shard = new OneInputStreamOperatorTestHarness<>(new PartsOperator(setup.models(), setup.options()));
            shard.setup(new DecodedSerializer());
            shard.open();
            shards.add(shard);
        }
    }

    /** Sends JSON records that are written with single quotes. */
    void send(String model, int partition, String... records) throws Exception {
        for (String record : records) {
            for (Tuple2<Integer, Decoded> routed : route(model, partition, record)) {
                take(routed);
            }
        }
    }

    /** What the router makes of a record, for {@link #take}. One that is not for parts goes on at once. */
    List<Tuple2<Integer, Decoded>> route(String model, int partition, String record) throws Exception {
        for (Decoded decoded : merged.decode(model, partition, record.replace('\'', '"'))) {
            router.processElement(decoded, 0);
        }
        deliver(router);
        List<Tuple2<Integer, Decoded>> routed = new ArrayList<>();
        var queue = router.getSideOutput(PartRouter.TO_SHARDS);
        while (queue != null && !queue.isEmpty()) {
            routed.add(queue.remove().getValue());
        }
        return routed;
    }

    void take(Tuple2<Integer, Decoded> routed) throws Exception {
        shards.get(routed.f0).processElement(routed, 0);
    }

    /** Lets an interval pass on one subtask of parts, and hands what it has sent to the merger. */
    void hearFrom(int shard) throws Exception {
        var subtask = shards.get(shard);
        subtask.setProcessingTime(subtask.getProcessingTime() + Publisher.INTERVAL_MILLIS);
        deliver(subtask);
    }

    /** The estimate that stands once the model has gone quiet. */
    JsonNode last(String model) throws Exception {
        for (int shard = 0; shard < shards.size(); shard++) {
            hearFrom(shard);
        }
        return merged.last(model);
    }

    void readUntil(long time) throws Exception {
        while (merged.harness.getProcessingTime() < time) {
            long next = Math.min(time, merged.harness.getProcessingTime() + 250);
            for (var shard : shards) {
                shard.setProcessingTime(Math.max(next, shard.getProcessingTime()));
                deliver(shard);
            }
            merged.readUntil(next);
        }
    }

    /** A checkpoint of the whole job, in which only the last stage has state. */
    OperatorSubtaskState checkpoint() throws Exception {
        for (var shard : shards) {
            shard.prepareSnapshotPreBarrier(1);
            assertThat(shard.snapshot(1, 1).hasState()).isFalse();
            deliver(shard);
        }
        return merged.checkpoint();
    }

    void endInput() throws Exception {
        for (var shard : shards) {
            shard.getOperator().finish();
            deliver(shard);
        }
        merged.harness.getOperator().finish();
    }

    private void deliver(OneInputStreamOperatorTestHarness<?, Decoded> from) throws Exception {
        while (!from.getOutput().isEmpty()) {
            if (from.getOutput().remove() instanceof StreamRecord<?> record) {
                merged.deliver((Decoded) record.getValue());
            }
        }
    }

    @Override
    public void close() throws Exception {
        router.close();
        for (var shard : shards) {
            shard.close();
        }
        merged.close();
    }
}
