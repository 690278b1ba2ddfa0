package io.meridian.job.datastream;

import io.meridian.geometry.Estimate;
import io.meridian.job.engine.Decoded;
import io.meridian.job.flink.Publisher;
import io.meridian.job.operator.DecodedSerializer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.operators.testutils.MockEnvironment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamFlatMap;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.OutputTag;

/** The operators that the builder adds, serialized as for a cluster and run in Flink's harness, whose clock a test moves. */
final class Rig implements AutoCloseable {
    /** The wall clock at the start, in 2027. The events are from 1970. */
    static final long NOW = 1_800_000_000_000L;

    final KeyedOneInputStreamOperatorTestHarness<String, Decoded, ModelEstimate> harness;
    private final FlatMapFunction<Event, Decoded> reader;
    private final MockEnvironment task = MockEnvironment.builder()
            .setJobType(JobType.STREAMING)
            .setMaxParallelism(128)
            .build();

    Rig(UnaryOperator<Learning<Event>> builder) throws Exception {
        this(builder, Rig::askForAll, null);
    }

    @SuppressWarnings("unchecked") // The builder's own operators.
    Rig(UnaryOperator<Learning<Event>> builder, Consumer<Results> ask, OperatorSubtaskState state) throws Exception {
        DataStream<Event> events = events();
        ask.accept(
                builder.apply(Learning.of("test", events.keyBy(Event::device))).build());
        reader = InstantiationUtil.clone(
                ((StreamFlatMap<Event, Decoded>) operator(events, "test-samples-0")).getUserFunction());
        harness = new KeyedOneInputStreamOperatorTestHarness<>(
                (OneInputStreamOperator<Decoded, ModelEstimate>) InstantiationUtil.clone(operator(events, "test")),
                Decoded::model,
                Types.STRING,
                task);
        harness.setup(ResultFormat.ESTIMATE.type().createSerializer(null));
        harness.setProcessingTime(NOW);
        harness.initializeState(state);
        harness.open();
    }

    static DataStream<Event> events() {
        return new StreamExecutionEnvironment(new Configuration().set(PipelineOptions.GENERIC_TYPES, false))
                .fromData(Event.of("a", 0, 0));
    }

    static void askForAll(Results results) {
        results.estimates();
        results.scores();
        results.incidents();
        results.rejects();
    }

    /** Each has its own time as Flink's time stamp. */
    void send(Event... events) throws Exception {
        DecodedSerializer wire = new DecodedSerializer();
        for (Event event : events) {
            List<Decoded> records = new ArrayList<>();
            reader.flatMap(event, new ListCollector<>(records));
            for (Decoded record : records) {
                Decoded sent = InstantiationUtil.deserializeFromByteArray(
                        wire, InstantiationUtil.serializeToByteArray(wire, record));
                harness.processElement(
                        event.millis() == null ? new StreamRecord<>(sent) : new StreamRecord<>(sent, event.millis()));
            }
        }
    }

    void pass(long millis) throws Exception {
        for (long left = millis; left > 0; left -= Publisher.INTERVAL_MILLIS) {
            harness.setProcessingTime(harness.getProcessingTime() + Publisher.INTERVAL_MILLIS);
        }
    }

    /** The estimate that stands once the model has gone quiet. */
    Estimate last(String model) throws Exception {
        pass(Publisher.INTERVAL_MILLIS);
        return harness.extractOutputValues().stream()
                .filter(each -> each.model().equals(model))
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .estimate();
    }

    <R> List<R> side(OutputTag<R> tag) {
        Collection<StreamRecord<R>> records = harness.getSideOutput(tag);
        return records == null
                ? List.of()
                : records.stream().map(StreamRecord::getValue).toList();
    }

    @Override
    public void close() throws Exception {
        // The harness stops its timers before it finishes the operator, and then refuses new ones.
        harness.getOperator().finish();
        harness.close();
        task.close();
    }

    private static OneInputStreamOperator<?, ?> operator(DataStream<?> stream, String uid) {
        for (Transformation<?> step : stream.getExecutionEnvironment().getTransformations()) {
            if (uid.equals(step.getUid())) {
                return ((OneInputTransformation<?, ?>) step).getOperator();
            }
        }
        throw new AssertionError("no operator has the uid " + uid);
    }
}
