package io.meridian.benchmarks.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.meridian.connectors.codec.JsonValues;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Origin;
import io.meridian.geometry.Estimate;
import io.meridian.job.app.Topology;
import io.meridian.job.config.Config;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Decoded;
import io.meridian.job.flink.DecodedType;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The operator as Meridian's own job feeds it, with records that cost nothing to decode. */
record JobsOperator() implements Contender<Tuple2<String, byte[]>> {
    @Override
    public String name() {
        return "the job's operator";
    }

    @Override
    public DataStream<Tuple2<String, byte[]>> learn(DataStream<Long> numbers, Rows rows) {
        Config config =
                new Config(KafkaSettings.DEFAULT, Map.of(), Map.of(), List.of(ModelDefinition.forAll(rows.options)));
        return Topology.learn(numbers.map(row -> decoded(rows, row), new DecodedType()), config);
    }

    private static Decoded decoded(Rows rows, long row) {
        Annotations time = new Annotations(new long[] {rows.millis(row)}, null, null, null);
        return new Decoded.Samples(new Batch(
                rows.model(row), 1, Batch.FLAT, rows.values(row), time, Origin.kafka("meridian.samples", 0, row)));
    }

    @Override
    public String model(Tuple2<String, byte[]> estimate) {
        return estimate.f0;
    }

    @Override
    public long count(Tuple2<String, byte[]> estimate) throws BadRecord {
        return Estimate.of(JsonValues.object(new String(estimate.f1, UTF_8))).count();
    }
}
