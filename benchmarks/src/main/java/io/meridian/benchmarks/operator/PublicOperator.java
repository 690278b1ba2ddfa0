package io.meridian.benchmarks.operator;

import io.meridian.job.datastream.Learning;
import io.meridian.job.datastream.ModelEstimate;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The DataStream API, on a type of the user's. */
record PublicOperator() implements Contender<ModelEstimate> {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Reading(String device, long millis, double[] values) {}

    @Override
    public String name() {
        return "DataStream API";
    }

    @Override
    public DataStream<ModelEstimate> learn(DataStream<Long> numbers, Rows rows) {
        DataStream<Reading> readings =
                numbers.map(row -> new Reading(rows.model(row), rows.millis(row), rows.values(row)));
        return Learning.of("learn", readings.keyBy(Reading::device))
                .model(rows.options)
                .vector(Reading::values)
                .time(Reading::millis)
                .build()
                .estimates();
    }

    @Override
    public String model(ModelEstimate estimate) {
        return estimate.model();
    }

    @Override
    public long count(ModelEstimate estimate) {
        return estimate.estimate().count();
    }
}
