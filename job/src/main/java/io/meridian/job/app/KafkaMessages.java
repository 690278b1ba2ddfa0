package io.meridian.job.app;

import io.meridian.connectors.codec.JsonEncoder;
import io.meridian.connectors.kafka.Sinks;
import io.meridian.job.config.Config;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Outputs;
import io.meridian.job.flink.Emitter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Emits the messages that the Kafka sinks take: estimates and tombstones, with scores, incidents and rejects on the side. */
public final class KafkaMessages implements Emitter<Tuple2<String, byte[]>> {
    public static final OutputTag<Tuple2<String, byte[]>> REJECTS = new OutputTag<>("rejects", Sinks.MESSAGE);
    public static final OutputTag<Tuple2<String, byte[]>> SCORES = new OutputTag<>("scores", Sinks.MESSAGE);
    public static final OutputTag<Tuple2<String, byte[]>> INCIDENTS = new OutputTag<>("incidents", Sinks.MESSAGE);

    private static final long serialVersionUID = 1;

    private final Map<String, String> input;
    private final List<ModelDefinition> definitions;

    public KafkaMessages(Config config) {
        input = Map.copyOf(config.input());
        definitions = List.copyOf(config.models());
    }

    @Override
    public Outputs open(Output<StreamRecord<Tuple2<String, byte[]>>> output, LongSupplier eventTime) {
        return new JsonOutputs(
                ModelDefinition.inputOptions(input, definitions, false).columnNames(),
                (model, estimate) -> output.collect(message(model, estimate)),
                (model, score) -> output.collect(SCORES, message(model, score)),
                (model, incident) -> output.collect(INCIDENTS, message(model, incident)),
                reject -> output.collect(
                        REJECTS, message(Objects.requireNonNullElse(reject.model(), ""), JsonEncoder.reject(reject))),
                model -> output.collect(message(model, new byte[0])));
    }

    private static StreamRecord<Tuple2<String, byte[]>> message(String model, byte[] value) {
        return new StreamRecord<>(Tuple2.of(model, value));
    }
}
