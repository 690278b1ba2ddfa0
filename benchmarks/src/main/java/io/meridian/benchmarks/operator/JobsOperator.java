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

/**
 * The operator as Meridian's own job feeds it, with records that cost nothing to decode.
 *
 * @param partitions each holds a range of the rows, as a subtask of the source does
 */
record JobsOperator(String name, int partitions, boolean parallel) implements Contender<Tuple2<String, byte[]>> {
    JobsOperator() {
        this("the job's operator", 1, false);
    }

    @Override
    public DataStream<Tuple2<String, byte[]>> learn(DataStream<Long> numbers, Rows rows) {
        ModelDefinition models = ModelDefinition.forAll(rows.options).with("parallel", String.valueOf(parallel));
        Config config = new Config(KafkaSettings.DEFAULT, Map.of(), Map.of(), List.of(models));
        return Topology.learn(numbers.map(row -> decoded(rows, row), new DecodedType()), config);
    }

    private Decoded decoded(Rows rows, long row) {
        Annotations time = new Annotations(new long[] {rows.millis(row)}, null, null, null);
        int partition = (int) (row * partitions / rows.count);
        return new Decoded.Samples(new Batch(
                rows.model(row),
                1,
                Batch.FLAT,
                rows.values(row),
                time,
                Origin.kafka("meridian.samples", partition, row)));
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
