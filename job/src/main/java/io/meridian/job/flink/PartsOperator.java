package io.meridian.job.flink;

import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Decoded;
import io.meridian.job.engine.Learners;
import io.meridian.job.engine.PartReport;
import io.meridian.job.engine.Parts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Runs the {@link Parts} of its shards, of which it usually has one. It has no state: it reports every change ahead of a
 * checkpoint's barrier, and the {@link LearnOperator} stores the merged models. So a rescale moves nothing here, and the
 * operator can come and go with the definitions.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open() first.
public final class PartsOperator extends AbstractStreamOperator<Decoded>
        implements OneInputStreamOperator<Tuple2<Integer, Decoded>, Decoded> {
    private static final long serialVersionUID = 1;

    /** A model expires only after its parts have ended, which an idle one does within two of these ticks. */
    private static final int TICKS_PER_TIMEOUT = 32;

    /** The merger holds a snapshot of each part, so parts and snapshots each take half as much as the cache. */
    private static final int CACHE_PARTS = 2;

    private record Change(int shard, String model) {}

    private final List<ModelDefinition> definitions;
    private final StateOptions options;

    /** The gauges read it from another thread. */
    private transient Map<Integer, Parts> shards;

    private transient Learners learners;
    private transient Throttle<Change> snapshots;
    private transient EventTime eventTime;
    private transient Counter samples;

    public PartsOperator(List<ModelDefinition> definitions, StateOptions options) {
        this.definitions = List.copyOf(definitions);
        this.options = options;
    }

    @Override
    public void open() throws Exception {
        super.open();
        // A job may have set the option after it built this stage.
        PartsStage.requireAligned(getContainingTask().getEnvironment().getJobConfiguration());
        shards = new ConcurrentHashMap<>();
        eventTime = new EventTime();
        learners = new Learners(definitions).live();
        // A model's merger gets as many snapshots from many parts as from one. More would queue up, and stall the
        // parts.
        long interval =
                Publisher.INTERVAL_MILLIS * getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
        snapshots = new Throttle<>(
                getProcessingTimeService(),
                interval,
                change -> parts(change.shard).report(change.model));
        MetricGroup metrics = getMetricGroup().addGroup("meridian");
        samples = metrics.counter("samples");
        metrics.gauge("parts", () -> sum(Parts::size));
        metrics.gauge("stopped", () -> sum(Parts::stopped));
        Duration timeout = options.idleTimeout();
        if (timeout != null) {
            endIdlePartsEvery(timeout.toMillis() / TICKS_PER_TIMEOUT);
        }
    }

    @Override
    public void processElement(StreamRecord<Tuple2<Integer, Decoded>> element) {
        Parts parts = parts(element.getValue().f0);
        Decoded record = element.getValue().f1;
        eventTime.enterRecord(element.getTimestamp());
        if (record instanceof Decoded.Samples decoded) {
            samples.inc(decoded.batch().count());
            parts.learn(decoded.batch());
        } else if (record instanceof Decoded.Rejected decoded) {
            parts.reject(decoded.reject());
        } else {
            parts.pass((PartReport.Barrier) ((Decoded.Reported) record).report());
        }
        eventTime.leaveRecord();
    }

    /** The last snapshots must be ahead of the watermark that ends the input. */
    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        if (watermark.getTimestamp() == Long.MAX_VALUE) {
            snapshots.flush();
        } else {
            eventTime.advance(watermark.getTimestamp());
        }
        super.processWatermark(watermark);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        snapshots.flush();
    }

    @Override
    public void finish() {
        snapshots.flush();
    }

    private Parts parts(int shard) {
        Parts parts = shards.get(shard);
        return parts != null ? parts : shards.computeIfAbsent(shard, this::newParts);
    }

    private Parts newParts(int shard) {
        int slots = getContainingTask()
                .getEnvironment()
                .getTaskManagerInfo()
                .getConfiguration()
                .get(TaskManagerOptions.NUM_TASK_SLOTS);
        long capacity = options.cacheBytes(slots) / CACHE_PARTS;
        return new Parts(
                shard,
                learners,
                () -> capacity / shards.size(),
                report -> output.collect(Emitter.stamped(new Decoded.Reported(report), eventTime)),
                model -> snapshots.add(new Change(shard, model)),
                LOG::warn);
    }

    private void endIdlePartsEvery(long millis) {
        var unused = getProcessingTimeService()
                .registerTimer(getProcessingTimeService().getCurrentProcessingTime() + millis, time -> {
                    shards.values().forEach(Parts::endIdle);
                    endIdlePartsEvery(millis);
                });
    }

    private long sum(ToLongFunction<Parts> count) {
        return shards.values().stream().mapToLong(count).sum();
    }
}
