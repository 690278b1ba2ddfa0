package io.meridian.benchmarks.operator;

import java.io.Serializable;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * A way to learn the rows in a Flink job.
 *
 * @param <E> its estimates
 */
interface Contender<E> extends Serializable {
    String name();

    /** From the rows' numbers, from 0, to their models' estimates. */
    DataStream<E> learn(DataStream<Long> numbers, Rows rows);

    String model(E estimate);

    /** The rows that the estimate has learnt. It is asked only of each model's last one, after the measurement. */
    long count(E estimate) throws Exception;
}
