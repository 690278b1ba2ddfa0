package io.meridian.benchmarks.operator;

import io.meridian.benchmarks.pipeline.Directions;
import java.io.Serializable;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is learnt: unit vectors in a cycle, to each model in turn. A row costs only a look-up to make. */
final class Rows implements Serializable {
    private static final long serialVersionUID = 1;

    /** A prime, so that each model meets different values in each round. */
    private static final int DISTINCT_VALUES = 4093;

    /** Long ago: the rows are a backlog, as in the other benchmarks of the job. It begins an hour. */
    private static final long START_MILLIS = 1_699_999_200_000L;

    final String title;
    final Map<String, String> options;
    final long count;
    private final String[] models;
    private final double[][] values;

    /** The options must have {@code dim}. */
    Rows(String title, Map<String, String> options, int models, long count) {
        this.title = title;
        this.options = options;
        this.count = count;
        this.models = IntStream.range(0, models).mapToObj(i -> "model-" + i).toArray(String[]::new);
        Random random = new Random(1);
        int dim = Integer.parseInt(options.get("dim"));
        values = Stream.generate(() -> Directions.next(random, dim))
                .limit(DISTINCT_VALUES)
                .toArray(double[][]::new);
    }

    String model(long row) {
        return models[(int) (row % models.length)];
    }

    double[] values(long row) {
        return values[(int) (row % DISTINCT_VALUES)];
    }

    long millis(long row) {
        return START_MILLIS + row;
    }
}
