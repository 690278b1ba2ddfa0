package io.meridian.benchmarks.pipeline;

import io.meridian.connectors.codec.JsonEncoder;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.Sinks;
import io.meridian.job.app.Topology;
import io.meridian.job.config.Config;
import io.meridian.job.engine.Decoded;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * The ceiling: Meridian's own source, decoder and settings before an operator that only counts. It publishes one record
 * per model, when the count is full.
 */
final class PassThroughJob {
    private PassThroughJob() {}

    static void define(StreamExecutionEnvironment environment, Config config, long samplesPerModel) {
        KafkaSettings kafka = config.kafka();
        Topology.samples(environment, config)
                .keyBy(Decoded::model, Types.STRING)
                .process(new Count(samplesPerModel), Sinks.MESSAGE)
                .name(RecordCountReporter.OPERATOR)
                .uid("count")
                .sinkTo(Sinks.to(kafka.topics().estimates(), kafka))
                .uid("counts");
    }

    private static final class Count extends KeyedProcessFunction<String, Decoded, Tuple2<String, byte[]>> {
        private final long full;

        @SuppressWarnings("NullAway.Init") // Flink calls open() first.
        private transient ValueState<Long> state;

        Count(long full) {
            this.full = full;
        }

        @Override
        public void open(OpenContext context) {
            state = getRuntimeContext().getState(new ValueStateDescriptor<>("count", Types.LONG));
        }

        @Override
        public void processElement(Decoded record, Context context, Collector<Tuple2<String, byte[]>> out)
                throws IOException {
            long n = Objects.requireNonNullElse(state.value(), 0L)
                    + ((Decoded.Samples) record).batch().count();
            state.update(n);
            if (n >= full) {
                out.collect(Tuple2.of(record.model(), JsonEncoder.estimate(record.model(), Map.of("n", n))));
            }
        }
    }
}
