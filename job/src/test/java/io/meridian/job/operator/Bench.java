package io.meridian.job.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.meridian.connectors.codec.JsonValues;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.job.app.Decoder;
import io.meridian.job.app.KafkaMessages;
import io.meridian.job.config.Config;
import io.meridian.job.config.Glob;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Decoded;
import io.meridian.job.flink.LearnOperator;
import io.meridian.job.flink.Publisher;
import io.meridian.job.flink.RocksDbBackend;
import io.meridian.job.flink.StateOptions;
import io.meridian.job.flink.TimeSource;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.metrics.MetricRegistry;
import org.apache.flink.runtime.metrics.groups.TaskManagerMetricGroup;
import org.apache.flink.runtime.metrics.util.TestingMetricRegistry;
import org.apache.flink.runtime.operators.testutils.MockEnvironment;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The decoder, the wire format and the operator in Flink's harness. */
final class Bench implements AutoCloseable {
    static final ObjectMapper JSON = new ObjectMapper();
    static final int KEY_GROUPS = 720;

    private static final Comparator<JsonNode> UP_TO_ROUNDING = (a, b) ->
            a.equals(b) || (a.isNumber() && b.isNumber() && Math.abs(a.asDouble() - b.asDouble()) < 1e-9) ? 0 : 1;

    final KeyedOneInputStreamOperatorTestHarness<String, Decoded, Tuple2<String, byte[]>> harness;
    private final Decoder decoder;
    private final Map<String, Gauge<?>> gauges = new HashMap<>();
    private final MockEnvironment environment;
    private long offset;
    private long checkpoints;

    /** How a bench differs from one subtask with a roomy cache on the heap. */
    static final class Setup {
        private final List<ModelDefinition> models;
        private String backend = "heap";
        private long cacheBytes = 1 << 30;
        private Duration idleTimeout;
        private int subtask;
        private int parallelism = 1;

        private Setup(List<ModelDefinition> models) {
            this.models = models;
        }

        Setup on(String backend) {
            this.backend = backend;
            return this;
        }

        Setup caching(long bytes) {
            cacheBytes = bytes;
            return this;
        }

        Setup expiringAfter(Duration timeout) {
            idleTimeout = timeout;
            return this;
        }

        Setup subtask(int index, int of) {
            subtask = index;
            parallelism = of;
            return this;
        }

        List<ModelDefinition> models() {
            return models;
        }

        StateOptions options() {
            return new StateOptions(cacheBytes, Long.MAX_VALUE, idleTimeout);
        }

        Bench open(OperatorSubtaskState state) throws Exception {
            return open(state, 0);
        }

        Bench open(OperatorSubtaskState state, long now) throws Exception {
            return new Bench(this, state, now);
        }
    }

    Bench(Map<String, String> options, OperatorSubtaskState state) throws Exception {
        this(of(options), state, 0);
    }

    private Bench(Setup setup, OperatorSubtaskState state, long now) throws Exception {
        Config config = new Config(KafkaSettings.DEFAULT, Map.of(), Map.of(), setup.models);
        decoder = new Decoder(config);
        var operator = new LearnOperator<>(
                setup.models,
                Map.of(),
                JsonValues::estimate,
                new KafkaMessages(config),
                setup.options(),
                TimeSource.KAFKA_WATERMARKS);
        environment = environment(setup);
        harness = new KeyedOneInputStreamOperatorTestHarness<>(operator, Decoded::model, Types.STRING, environment);
        harness.setStateBackend(
                setup.backend.equals("heap")
                        ? new HashMapStateBackend()
                        : new RocksDbBackend(new EmbeddedRocksDBStateBackend()));
        harness.getExecutionConfig().enableObjectReuse();
        harness.setProcessingTime(now);
        harness.initializeState(state);
        harness.open();
        decoder.open(null);
    }

    /** For the models named {@code m*}. */
    static Setup of(Map<String, String> options) {
        return of(List.of(new ModelDefinition(new Glob("m*"), options, null, "test")));
    }

    static Setup of(List<ModelDefinition> models) {
        return new Setup(models);
    }

    static void assertSame(JsonNode actual, JsonNode expected) {
        assertThat(actual.equals(UP_TO_ROUNDING, expected))
                .as("%s%nshould be%n%s", actual, expected)
                .isTrue();
    }

    void send(String model, Object point) throws Exception {
        send(model, 0, JSON.writeValueAsString(Map.of("x", point)));
    }

    void send(String model, int partition, String value) throws Exception {
        for (Decoded each : decode(model, partition, value)) {
            deliver(each);
        }
    }

    List<Decoded> decode(String model, int partition, String value) {
        List<Decoded> decoded = new ArrayList<>();
        decoder.deserialize(
                new ConsumerRecord<>("samples", partition, offset++, bytes(model), bytes(value)),
                new ListCollector<>(decoded));
        return decoded;
    }

    void deliver(Decoded record) throws Exception {
        DecodedSerializer wire = new DecodedSerializer();
        byte[] sent = InstantiationUtil.serializeToByteArray(wire, record);
        harness.processElement(InstantiationUtil.deserializeFromByteArray(wire, sent), 0);
    }

    /** Sends JSON records that are written with single quotes. */
    void tell(String model, String... records) throws Exception {
        for (String record : records) {
            send(model, 0, record.replace('\'', '"'));
        }
    }

    /** Moves the clock on, with the watermarks of a source that can read. */
    void readUntil(long time) throws Exception {
        while (harness.getProcessingTime() < time) {
            long next = Math.min(time, harness.getProcessingTime() + 5000);
            harness.processWatermark(next);
            harness.setProcessingTime(next);
        }
    }

    long gauge(String name) {
        return (Long) gauges.get(name).getValue();
    }

    OperatorSubtaskState snapshot() throws Exception {
        harness.prepareSnapshotPreBarrier(++checkpoints);
        return harness.snapshot(checkpoints, 1);
    }

    /** A snapshot that completes. */
    OperatorSubtaskState checkpoint() throws Exception {
        OperatorSubtaskState state = snapshot();
        harness.notifyOfCompletedCheckpoint(checkpoints);
        return state;
    }

    /** In the format that every backend reads. */
    OperatorSubtaskState savepoint() throws Exception {
        return harness.snapshotWithLocalState(1, 1, SavepointType.savepoint(SavepointFormatType.CANONICAL))
                .getJobManagerOwnedState();
    }

    /** The names of the models that have been published. */
    List<String> models() throws IOException {
        return estimates().stream()
                .map(estimate -> estimate.get("model").asText())
                .distinct()
                .toList();
    }

    List<JsonNode> estimates() throws IOException {
        return parse(harness.getRecordOutput());
    }

    /** The estimate that stands once the model has gone quiet. */
    JsonNode last(String model) throws Exception {
        harness.setProcessingTime(harness.getProcessingTime() + Publisher.INTERVAL_MILLIS);
        return estimates().stream()
                .filter(estimate -> estimate.path("model").asText().equals(model))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    List<JsonNode> scores() throws IOException {
        return parse(harness.getSideOutput(KafkaMessages.SCORES));
    }

    List<JsonNode> incidents() throws IOException {
        var incidents = harness.getSideOutput(KafkaMessages.INCIDENTS);
        return incidents == null ? List.of() : parse(incidents);
    }

    List<JsonNode> rejects() throws IOException {
        var rejects = harness.getSideOutput(KafkaMessages.REJECTS);
        return rejects == null ? List.of() : parse(rejects);
    }

    @Override
    public void close() throws Exception {
        harness.close();
        environment.close();
    }

    private MockEnvironment environment(Setup setup) {
        MetricRegistry registry = TestingMetricRegistry.builder()
                .setRegisterConsumer((metric, name, group) -> {
                    if (metric instanceof Gauge<?> gauge) {
                        String kind = group.getAllVariables().get("<kind>");
                        gauges.put(kind == null ? name : name + "/" + kind, gauge);
                    }
                })
                .build();
        return MockEnvironment.builder()
                .setJobType(JobType.STREAMING)
                .setManagedMemorySize(3 << 20)
                .setMaxParallelism(KEY_GROUPS)
                .setParallelism(setup.parallelism)
                .setSubtaskIndex(setup.subtask)
                .setMetricGroup(
                        TaskManagerMetricGroup.createTaskManagerMetricGroup(registry, "host", ResourceID.generate())
                                .addJob(new JobID(), "job")
                                .addTask(ExecutionAttemptID.randomId(), "learn"))
                .build();
    }

    private static List<JsonNode> parse(Collection<StreamRecord<Tuple2<String, byte[]>>> records) throws IOException {
        List<JsonNode> parsed = new ArrayList<>();
        for (StreamRecord<Tuple2<String, byte[]>> record : records) {
            parsed.add(JSON.readTree(record.getValue().f1));
        }
        return parsed;
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
