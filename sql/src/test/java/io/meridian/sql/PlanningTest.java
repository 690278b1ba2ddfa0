package io.meridian.sql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.THROWABLE;

import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each query fails before it runs. The SQL client shows the root cause. */
class PlanningTest {
    private static final Queries QUERIES = Readings.of(Queries.session(), 0, List.of(Readings.row("a", 0, 1, 2)));
    private static final String MEAN = "task: mean, manifold: euclidean, dim: 2";

    private static void assertRefused(String query, String message) {
        assertThatThrownBy(() -> QUERIES.tables().explainSql(query.replace("MEAN", MEAN)))
                .extracting(ExceptionUtils::getRootCause, THROWABLE)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            estimate('{MEAN, halflife: 9}', x)              | there is no option halflife; did you mean half-life?
            estimate('{MEAN, rank: 100%}', x)               | rank does not apply to the task mean on euclidean
            estimate('{task: mean, manifold: sphere}', x)   | dim is missing
            estimate('{MEAN', x)                            | not valid YAML
            estimate('', x)                                 | options is empty
            estimate(device, x)                             | must be a string literal
            estimate('{MEAN}', device)                      | a point is made of numbers or arrays of numbers, not of STRING
            estimate('{MEAN}', x, 'wait', 1)                | use 'weight', 'label', 'target' or 'time'
            estimate('{MEAN}', x, 'weight')                 | 'weight' must come once, and before its value
            estimate('{MEAN}', x, 'time', device)           | the time must be a TIMESTAMP
            estimate('{MEAN, half-life: 9}', x)             | EstimateInOrderFunction learns it without merging
            estimate('{MEAN, parallel: true}', x)           | parallel is for Flink's planner
            estimate_in_order('{MEAN, silent-after: 9s}', x) | silent-after needs the clock of the job
            estimate_in_order('{task: oracle, manifold: sphere, dim: 3}', x) | answers to its own queries
            distance('{manifold: spd, metric: bures}', x, x) | bures-wasserstein
            """)
    void refusesAWrongCall(String call, String message) {
        assertRefused("SELECT " + call + " FROM readings", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            '{MEAN, rank: 1}' | sample => DESCRIPTOR(x), event_time => DESCRIPTOR(ts)     | rank does not apply
            '{MEAN}'          | sample => DESCRIPTOR(y), event_time => DESCRIPTOR(ts)     | there is no column y
            '{MEAN}'          | sample => DESCRIPTOR(x), event_time => DESCRIPTOR(other)  | a column that has a watermark
            '{MEAN}'          | sample => DESCRIPTOR(x), event_time => DESCRIPTOR(ts), on_time => DESCRIPTOR(ts) | drop late rows
            """)
    void refusesWrongScores(String options, String columns, String message) {
        assertRefused("""
                WITH wider AS (SELECT *, TO_TIMESTAMP(device) AS other FROM readings)
                SELECT * FROM scores(input => TABLE wider PARTITION BY device, options => %s, %s)""".formatted(options, columns), message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            estimate          | retract | (SELECT device, ARRAY[COUNT(*), 1] AS x FROM readings GROUP BY device)
            estimate_in_order | retract | (SELECT device, ARRAY[COUNT(*), 1] AS x FROM readings GROUP BY device)
            estimate_in_order | merge   | TABLE(HOP(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '2' SECOND)) GROUP BY window_start, window_end
            estimate_in_order | merge   | TABLE(CUMULATE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '2' SECOND)) GROUP BY window_start, window_end
            estimate_in_order | merge   | TABLE(SESSION(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' SECOND)) GROUP BY window_start, window_end
            """)
    void refusesAnInputThatAModelCannotFollow(String function, String lacking, String input) {
        assertRefused("SELECT %s('{MEAN}', x) FROM %s".formatted(function, input), "method '" + lacking + "'");
    }
}
