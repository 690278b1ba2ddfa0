package io.meridian.sql;

import static io.meridian.sql.Queries.numbers;
import static io.meridian.sql.Readings.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EstimateFunctionTest {
    private static final String MEAN = "'{task: mean, manifold: euclidean, dim: 2}'";

    /** Two devices, with a row every 100 ms but for a pause from 6 to 9 s. */
    private static List<Row> readings() {
        Random random = new Random(1);
        return IntStream.range(0, 120)
                .filter(i -> i < 60 || i >= 90)
                .boxed()
                .flatMap(i -> List.of("a", "b").stream()
                        .map(device -> row(device, 100L * i, i + random.nextGaussian(), random.nextGaussian())))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            estimate          | AUTO      | 6  | TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '4' SECOND)
            estimate_in_order | AUTO      | 6  | TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '4' SECOND)
            estimate          | TWO_PHASE | 14 | HOP(TABLE readings, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '4' SECOND)
            estimate          | ONE_PHASE | 10 | CUMULATE(TABLE readings, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '6' SECOND)
            estimate          | AUTO      | 4  | SESSION(TABLE readings PARTITION BY device, DESCRIPTOR(ts), INTERVAL '1' SECOND)
            """)
    void eachWindowHasTheMeanOfItsRows(String function, String phases, int windows, String window) {
        List<Row> readings = readings();
        Queries queries = Queries.session(Map.of("table.optimizer.agg-phase-strategy", phases));

        List<Row> results = Readings.of(queries, 1000, readings).rows("""
                SELECT device, window_start, window_end, %s(%s, x, 'time', ts)
                FROM TABLE(%s) GROUP BY device, window_start, window_end""".formatted(function, MEAN, window));

        assertThat(results).hasSize(windows);
        for (Row result : results) {
            Instant start = result.<LocalDateTime>getFieldAs(1).toInstant(ZoneOffset.UTC);
            Instant end = result.<LocalDateTime>getFieldAs(2).toInstant(ZoneOffset.UTC);
            List<Row> own = readings.stream()
                    .filter(row -> row.getField(0).equals(result.getField(0)))
                    .filter(row -> !row.<Instant>getFieldAs(1).isBefore(start))
                    .filter(row -> row.<Instant>getFieldAs(1).isBefore(end))
                    .toList();
            Row estimate = result.getFieldAs(3);
            assertThat(estimate.getField("n")).isEqualTo((long) own.size());
            assertThat(estimate.getField("t")).isEqualTo(own.get(own.size() - 1).getField(1));
            assertThat(numbers(estimate.getField("point"))).containsExactly(mean(own), within(1e-9));
        }
    }

    static double[] mean(List<Row> rows) {
        return IntStream.range(0, 2)
                .mapToDouble(j -> rows.stream()
                        .mapToDouble(row -> numbers(row.getField(2))[j])
                        .average()
                        .orElseThrow())
                .toArray();
    }

    private static Row last(List<Row> changes) {
        return changes.get(changes.size() - 1);
    }

    @Test
    void takesEveryTypeOfNumberAndAnnotation() {
        Row result = last(Queries.session().rows("""
                SELECT
                  estimate(%1$s, ARRAY[i, 2 * i], 'weight', i),
                  estimate(%1$s, ARRAY[CAST(i AS FLOAT), CAST(0.5 AS FLOAT)]),
                  estimate(%1$s, ARRAY[i * 0.25, 1.5]),
                  estimate('{task: mean, manifold: euclidean, dim: 1}', CAST(i AS BIGINT)),
                  estimate('{task: mean, manifold: spd, dim: 2}', ARRAY[ARRAY[i * i, 0], ARRAY[0, 1]]),
                  estimate('{task: classify, manifold: euclidean, dim: 1}', i, 'label', c),
                  estimate(%1$s, ARRAY[i, i]) FILTER (WHERE i > 100)
                FROM (VALUES (1, 'low'), (4, 'high')) AS t (i, c)""".formatted(MEAN)));

        List<double[]> expected = List.of(
                new double[] {3.4, 6.8},
                new double[] {2.5, 0.5},
                new double[] {0.625, 1.5},
                new double[] {2.5},
                new double[] {4, 0, 0, 1});
        for (int i = 0; i < expected.size(); i++) {
            assertThat(numbers(result.<Row>getFieldAs(i).getField("point")))
                    .containsExactly(expected.get(i), within(1e-6));
        }
        assertThat(result.<Row>getFieldAs(0).getField("point_rows")).isNull();
        assertThat(result.<Row>getFieldAs(4).<Double[][]>getFieldAs("point_rows"))
                .hasDimensions(2, 2);
        Row classes = result.getFieldAs(5);
        int high = List.of(classes.<String[]>getFieldAs("labels")).indexOf("high");
        assertThat(classes.<Double[][]>getFieldAs("point_rows")[high]).containsExactly(4.0);
        assertThat(result.getField(6)).isNull();
    }

    @Test
    void countsABadRowAndShowsWhy() {
        Instant t = Instant.EPOCH;
        List<Row> readings = List.of(
                row("size", 0, 1, 2, 3),
                row("size", 0, 1, 2),
                Row.of("null", t, null),
                Row.of("gap", t, new Double[] {1.0, null}),
                row("infinite", 0, Double.POSITIVE_INFINITY, 0),
                row("empty", 0));

        List<Row> results = Readings.of(Queries.session(), 1000, readings).rows("""
                SELECT device, e.n, e.rejected, e.last_reject.kind, e.last_reject.reason FROM (
                  SELECT device, estimate(%s, x) AS e
                  FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
                  GROUP BY device, window_start, window_end)""".formatted(MEAN));

        assertThat(results)
                .map(row -> Row.project(row, new int[] {0, 1, 2, 3}).toString())
                .containsExactlyInAnyOrder(
                        "+I[size, 1, 1, wrong-size]",
                        "+I[null, 0, 1, missing]",
                        "+I[gap, 0, 1, missing]",
                        "+I[infinite, 0, 1, too-large]",
                        "+I[empty, 0, 1, wrong-size]");
        assertThat(results).anyMatch(row -> row.<String>getFieldAs(4).startsWith("got 3 numbers; send"));
    }

    @Test
    void takesInitAndRejectsALabelThatIsTooLong() {
        Row result = last(Queries.session().rows("""
                SELECT
                  estimate('{task: mean, manifold: euclidean, init: [7]}', i) FILTER (WHERE i = 1),
                  estimate('{task: classify, manifold: euclidean, dim: 1}', i, 'label', REPEAT('a', i))
                FROM (VALUES (1), (300)) AS t (i)"""));

        assertThat(result.<Row>getFieldAs(0).getField("n")).isEqualTo(1L);
        Row classes = result.getFieldAs(1);
        assertThat(classes.<String[]>getFieldAs("labels")).containsExactly("a");
        assertThat(classes.<Row>getFieldAs("last_reject").getField("kind")).isEqualTo("bad-label");
    }

    @Test
    void batchModeTakesOnlyTheAggregateThatNeedsNoOrder() {
        Queries batch = Queries.session(Map.of("execution.runtime-mode", "BATCH"));
        String query = "SELECT %s(" + MEAN + ", ARRAY[i, i]) FROM (VALUES ('a', 1), ('a', 2)) AS t (k, i) GROUP BY k";

        Row estimate = last(batch.rows(query.formatted("estimate"))).getFieldAs(0);

        assertThat(numbers(estimate.getField("point"))).containsExactly(new double[] {1.5, 1.5}, within(1e-12));
        assertThatThrownBy(() -> batch.rows(query.formatted("estimate_in_order")))
                .hasStackTraceContaining("the batch mode scrambles the order");
    }

    @Test
    void learnsThroughGapsAndFindsARegressionsCoefficients() {
        Random random = new Random(2);
        List<Row> readings = new ArrayList<>();
        for (int i = 0; i < 2000; i++) {
            readings.add(row("a", i, random.nextGaussian(), random.nextGaussian()));
        }

        Row result = last(Readings.of(Queries.session(), 1000, readings).rows("""
                SELECT
                  estimate_in_order('{task: pca, dim: 3, rank: 1}',
                    ARRAY[2 * x[1], x[1], IF(x[2] > 1, CAST(NULL AS DOUBLE), 2 * x[1])]),
                  estimate('{task: regression, manifold: euclidean, dim: 2}', x, 'target', 3 * x[1] - x[2])
                FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
                GROUP BY window_start, window_end"""));

        Row pca = result.getFieldAs(0);
        double[] u = numbers(pca.getField("point"));
        assertThat(pca.getField("n")).isEqualTo(2000L);
        assertThat(Math.abs(2 * u[0] + u[1] + 2 * u[2]) / 3).isCloseTo(1, within(1e-3));
        assertThat(numbers(result.<Row>getFieldAs(1).getField("point")))
                .containsExactly(new double[] {3, -1}, within(1e-2));
    }

    @Test
    void underLatenessAnEstimateHasTheWaitingRowsInTheirOrder() {
        List<Row> readings = List.of(row("a", 3, 8, 0), row("a", 1, 0, 0), row("a", 2, 4, 0));

        Row result = last(Readings.of(Queries.session(), 1000, readings).rows("""
                SELECT estimate_in_order(
                  '{task: mean, manifold: euclidean, dim: 2, step: "constant:0.5", lateness: 1h}', x, 'time', ts)
                FROM readings GROUP BY device"""));

        Row estimate = result.getFieldAs(0);
        assertThat(estimate.getField("n")).isEqualTo(3L);
        // Half way from 0 to 4, and from there half way to 8.
        assertThat(numbers(estimate.getField("point"))).containsExactly(new double[] {5, 0}, within(1e-12));
    }

    @Test
    void measuresDistances() {
        Row result = last(Queries.session().rows("""
                SELECT
                  distance('{manifold: sphere, as: latlon}', ARRAY[0, 170], ARRAY[0.0, east]),
                  distance('{manifold: spd, metric: bures-wasserstein}', ARRAY[ARRAY[1, 0], ARRAY[0, 4]], ARRAY[k, 0, 0, 4]),
                  distance('manifold: euclidean', k, 2),
                  distance('manifold: euclidean', 3, 7.5),
                  distance('{manifold: sphere}', ARRAY[1, 0], ARRAY[k, 0]),
                  distance('{manifold: sphere}', ARRAY[1, 0], CAST(NULL AS ARRAY<FLOAT>))
                FROM (VALUES (-160.0, 9), (-160.0, 9)) AS t (east, k)"""));

        assertThat(result.<Double>getFieldAs(0)).isCloseTo(Math.PI / 6, within(1e-12));
        assertThat(result.<Double>getFieldAs(1)).isCloseTo(2, within(1e-9));
        assertThat(result.<Double>getFieldAs(2)).isEqualTo(7);
        assertThat(result.<Double>getFieldAs(3)).isEqualTo(4.5);
        assertThat(result.getField(4)).isNull();
        assertThat(result.getField(5)).isNull();
    }

    @Test
    void aRecentredEstimateHasItsSession() {
        Row estimate = last(Queries.session().rows("""
                SELECT estimate_in_order('{task: mean, manifold: spd, dim: 1, recenter: true}', ARRAY[v])
                FROM (VALUES (4), (9)) AS t (v)""")).getFieldAs(0);

        assertThat(numbers(estimate.getField("point"))).containsExactly(new double[] {1}, within(1e-9));
        assertThat(numbers(estimate.getField("session_mean"))).containsExactly(new double[] {6}, within(1e-9));
        assertThat(estimate.getField("session_n")).isEqualTo(2L);
    }
}
