package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Sample;

/** Checks what comes with a row's numbers: its weight, its time and the query that it answers. */
final class RowCheck {
    private static final double MOST_WEIGHT = 1e50;

    private RowCheck() {}

    /** @throws BadSample if a model of this definition, with this query open, cannot take the row */
    static void require(Sample row, Definition definition, long queryId) {
        requireWeight(row.weight());
        requireTime(row, definition);
        if (definition.issuesQueries()) {
            requireAnswer(row.queryId(), queryId, definition);
        }
    }

    private static void requireTime(Sample sample, Definition definition) {
        if (sample.time() == Sample.NO_TIME && definition.forgetsByTime()) {
            throw new BadSample(
                    "no-time",
                    "half-life is a time, but the sample has none; send t, name its column with time,"
                            + " or give half-life as a number of samples");
        }
    }

    static void requireWeight(double weight) {
        if (!(weight >= 0 && weight <= MOST_WEIGHT)) {
            throw BadSample.of("bad-weight", "the weight is %s; send a number from 0 to %s", weight, MOST_WEIGHT);
        }
    }

    private static void requireAnswer(long answered, long queryId, Definition definition) {
        if (answered == Sample.NO_QUERY && definition.isLive()) {
            throw new BadSample(
                    "no-query-id", "the answer names no query; copy query_id from the estimate into the sample");
        }
        if (answered != Sample.NO_QUERY && answered != queryId) {
            throw BadSample.of(
                    "stale",
                    "this answers query %d, but the open one is %d; answer the latest estimate's query, once",
                    answered,
                    queryId);
        }
    }
}
