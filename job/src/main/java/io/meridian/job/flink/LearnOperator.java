package io.meridian.job.flink;

import io.meridian.geometry.Catalog;
import io.meridian.geometry.Incident;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.config.Starts;
import io.meridian.job.engine.Decoded;
import io.meridian.job.engine.Engine;
import io.meridian.job.engine.EstimateParser;
import io.meridian.job.engine.Learners;
import io.meridian.job.engine.Merger;
import io.meridian.job.engine.Outputs;
import io.meridian.job.engine.StoredModel;
import io.meridian.job.operator.StoredModelSerializer;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Runs the {@link Engine} over Flink's keyed state, on a stream that is keyed by model.
 *
 * @param <T> the elements of the main output, as the {@link Emitter} makes them
 */
@SuppressWarnings("NullAway.Init") // Flink calls open() first.
public final class LearnOperator<T> extends AbstractStreamOperator<T>
        implements OneInputStreamOperator<Decoded, T>, Triggerable<String, VoidNamespace> {
    private static final long serialVersionUID = 1;

    private static final long TICK_MILLIS = Publisher.INTERVAL_MILLIS;

    private final List<ModelDefinition> definitions;
    private final Map<Integer, Starts> starts;
    private final EstimateParser parser;
    private final Emitter<T> emitter;
    private final StateOptions options;
    private final TimeSource timeSource;

    private transient Engine<CachedModel> engine;
    private transient ModelCache cache;
    private transient Publisher publisher;
    private transient RunningTime runningTime;
    private transient EventTime eventTime;
    private transient ListState<Long> storedEventTimes;
    private transient Saturation saturation;
    private transient Expiry expiry;
    private transient Releases releases;
    private transient Silences silences;
    private transient IncidentOutbox outbox;
    private transient Merger merger;
    private transient Throttle<String> merges;
    private transient Counter samples;
    private transient Counter expired;

    public LearnOperator(
            List<ModelDefinition> definitions,
            Map<Integer, Starts> starts,
            EstimateParser parser,
            Emitter<T> emitter,
            StateOptions options,
            TimeSource timeSource) {
        this.definitions = List.copyOf(definitions);
        this.starts = starts;
        this.parser = parser;
        this.emitter = emitter;
        this.options = options;
        this.timeSource = timeSource;
    }

    @Override
    public void open() throws Exception {
        super.open();
        Environment task = getContainingTask().getEnvironment();
        if (task.getJobType() == JobType.BATCH) {
            throw new SuppressRestartsException(LearnStage.batchModeRefused());
        }
        if (!Catalog.vectorized()) {
            LOG.warn(
                    "Running without SIMD, which needs --add-modules jdk.incubator.vector in env.java.opts.taskmanager,"
                            + " the C2 compiler (no -Xint or -XX:TieredStopAtLevel), and a processor with FMA");
        }
        ValueStateDescriptor<StoredModel> models = new ValueStateDescriptor<>("model", new StoredModelSerializer());
        publisher = new Publisher(getProcessingTimeService(), this::publish);
        runningTime = new RunningTime(getOperatorStateBackend(), getProcessingTimeService());
        expiry = new Expiry(options.idleTimeout(), runningTime, timers("expiry", this));
        int slots = task.getTaskManagerInfo().getConfiguration().get(TaskManagerOptions.NUM_TASK_SLOTS);
        cache = new ModelCache(
                getPartitionedState(models),
                this,
                expiry,
                publisher,
                options.cacheBytes(slots),
                model -> engine.save(model, runningTime.now()));

        // No metric names a model, so their number does not grow with that of the models.
        MetricGroup metrics = getMetricGroup().addGroup("meridian");
        eventTime = new EventTime();
        storedEventTimes =
                getOperatorStateBackend().getUnionListState(new ListStateDescriptor<>("event-time", Types.LONG));
        eventTime.resume(storedEventTimes.get());
        Outputs outputs = emitter.open(output, eventTime);
        ValueStateDescriptor<byte[]> held = IncidentOutbox.descriptor();
        outbox = new IncidentOutbox(getPartitionedState(held), this, outputs, isCheckpointed(task));
        Outputs metered = new MeteredOutputs(outputs, outbox, metrics);
        engine = new Engine<>(new Learners(definitions, starts).live(), cache, metered, parser, LOG::warn);
        merges = new Throttle<>(getProcessingTimeService(), Publisher.INTERVAL_MILLIS, name -> merger.merge(name));
        merger = new Merger(engine, metered, merges::add);
        engine.limitModels(options.maxModels());
        engine.advanceOnRequest();
        releases = new Releases(engine, runningTime);
        silences = new Silences(engine, cache, runningTime, this::timers);
        samples = metrics.counter("samples");
        expired = metrics.counter("expired");
        metrics.gauge("models", engine::models);
        metrics.gauge("stopped", engine::stoppedModels);
        for (Incident.Kind kind : Incident.Kind.values()) {
            MeteredOutputs.group(metrics, kind).gauge("open_incidents", () -> engine.openIncidents(kind));
        }

        KeyedStateBackend<String> backend = getKeyedStateBackend();
        backend.applyToAllKeys(
                VoidNamespace.INSTANCE,
                VoidNamespaceSerializer.INSTANCE,
                held,
                (name, state) -> outbox.resume(name, state.value()));
        outbox.release(Long.MAX_VALUE);
        backend.applyToAllKeys(
                VoidNamespace.INSTANCE, VoidNamespaceSerializer.INSTANCE, models, (name, state) -> resume(name));
        saturation = new Saturation(
                task.getMetricGroup().getIOMetricGroup().getIdleTimeMsPerSecond()::getAccumulatedCount,
                runningTime.wallClock());
        if (timeSource == TimeSource.PROCESSING_TIME) {
            tick();
        }
    }

    private boolean isCheckpointed(Environment task) {
        return timeSource == TimeSource.KAFKA_WATERMARKS
                || task.getJobConfiguration()
                        .getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                        .filter(interval -> interval.toMillis() > 0)
                        .isPresent();
    }

    private void tick() {
        long now = runningTime.wallClock();
        saturation.look(now);
        advance(now);
        var unused = getProcessingTimeService().registerTimer(now + TICK_MILLIS, due -> tick());
    }

    /** All that was sent before this time of the wall clock has arrived. */
    private void advance(long time) {
        runningTime.advance(time);
        releases.advance(time);
    }

    private void publish(CachedModel model) {
        if (emitter.wantsEstimates()) {
            engine.publish(model);
        }
    }

    private RunningTimers timers(String name, Triggerable<String, VoidNamespace> target) {
        return new RunningTimers(
                runningTime, getInternalTimerService(name, VoidNamespaceSerializer.INSTANCE, target), this);
    }

    /** The cache sets the key when it needs the state, which spares every other record the hashing. */
    @Override
    public boolean hasKeyContext1() {
        return false;
    }

    @Override
    public void processElement(StreamRecord<Decoded> record) {
        // A part's report waits by design, so its age is no sign of a backlog.
        boolean isReport = record.getValue() instanceof Decoded.Reported;
        publisher.noteTimestamp(saturation.sentAt(isReport ? Emitter.NO_TIMESTAMP : record.getTimestamp()));
        eventTime.enterRecord(record.getTimestamp());
        if (record.getValue() instanceof Decoded.Samples decoded) {
            samples.inc(decoded.batch().count());
            CachedModel model = engine.learn(decoded.batch());
            if (model != null) {
                // A user's time stamp does not tell when the record was sent. One in the future counts as now.
                long sentAt = timeSource == TimeSource.KAFKA_WATERMARKS ? record.getTimestamp() : Long.MAX_VALUE;
                releases.watch(model, decoded.batch(), sentAt);
                silences.hear(model);
            }
        } else if (record.getValue() instanceof Decoded.Commanded decoded) {
            engine.obey(decoded.command());
            releases.forgetTimes(decoded.model());
            CachedModel model = cache.live(decoded.model());
            if (model != null) {
                releases.watch(model);
                silences.watch(model);
            }
        } else if (record.getValue() instanceof Decoded.Reported decoded) {
            merger.accept(decoded.report());
        } else {
            engine.reject(((Decoded.Rejected) record.getValue()).reject());
        }
        eventTime.leaveRecord();
    }

    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        long time = watermark.getTimestamp();
        if (timeSource == TimeSource.KAFKA_WATERMARKS) {
            advance(time);
        } else if (time == Long.MAX_VALUE) {
            // The last results must be ahead of the watermark that closes all windows.
            finish();
        } else {
            eventTime.advance(time);
            releases.limitTo(time);
        }
        super.processWatermark(watermark);
    }

    /** The parts have reported ahead of their barriers, and only what has been merged is stored. */
    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        merges.flush();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        cache.writeBackAll();
        runningTime.save();
        storedEventTimes.update(List.of(eventTime.getAsLong()));
        outbox.save(context.getCheckpointId());
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        outbox.release(checkpoint);
    }

    @Override
    public void onProcessingTime(InternalTimer<String, VoidNamespace> timer) {
        String name = timer.getKey();
        StoredModel stored = cache.writeBack(name);
        if (!stored.isModel()) {
            return;
        }
        if (stored.stop() != null || merger.hasParts(name)) {
            // A stopped model is kept for someone to look into. Look again later, in case it has been revived.
            expiry.watch(name, expiry.now());
        } else if (expiry.isDue(stored.changedAt())) {
            engine.drop(name);
            expired.inc();
        } else {
            expiry.watch(name, stored.changedAt());
        }
    }

    @Override
    public void onEventTime(InternalTimer<String, VoidNamespace> timer) {}

    @Override
    public void finish() {
        merges.flush();
        releases.advance(Long.MAX_VALUE);
        publisher.flushAll();
        outbox.release(Long.MAX_VALUE);
    }

    /** Publishes a restored model again: what went out just before a failure may never have reached its reader. */
    private void resume(String name) {
        StoredModel stored = cache.stored(name);
        if (stored.isModel()) {
            CachedModel model = engine.resume(name, stored);
            publish(model);
            releases.watch(model);
            silences.resume(model);
            expiry.watch(name, stored.changedAt());
            cache.shrink();
        }
    }
}
