package io.meridian.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class QuerySavepointTest {
    private static final List<String> DEVICES = List.of("a", "b", "c", "d");
    private static final int EACH = 200;
    private static final Map<String, Queue<Row>> RESULTS = new ConcurrentHashMap<>();
    private static final CompletableFuture<Void> HALF_WAY = new CompletableFuture<>();
    private static final CompletableFuture<Void> RESUMED = new CompletableFuture<>();

    private static final Map<String, String> QUERIES = Map.of(
            "groups", """
            SELECT device, estimate_in_order('{task: mean, manifold: euclidean, dim: 2}', CASE WHEN x[1] > 0 THEN x END)
            FROM readings GROUP BY device""",
            "windows", """
            SELECT device, estimate('{task: mean, manifold: euclidean, dim: 2}', CASE WHEN x[1] > 0 THEN x END)
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
            GROUP BY device, window_start, window_end""",
            "scores", ScoreFunctionTest.MEANS);

    @Test
    @Timeout(120)
    void allStateGoesOnFromTheHeapInRocksDbAtAnotherParallelism(@TempDir Path folder) throws Exception {
        JobClient first = start(Map.of("execution.checkpointing.interval", "10 ms"));
        HALF_WAY.get(60, TimeUnit.SECONDS);
        CommonTestUtils.waitUntilCondition(() -> results("scores").size() > EACH);
        String savepoint = first.stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        assertThat(results("windows")).isEmpty();

        RESUMED.complete(null);
        start(Map.of(
                        "execution.state-recovery.path", savepoint,
                        "state.backend.type", "rocksdb",
                        "parallelism.default", "3"))
                .getJobExecutionResult()
                .get();

        for (String device : DEVICES) {
            ScoreFunctionTest.assertScoresOfTheRamp(results("scores"), device, EACH);
            for (String query : List.of("groups", "windows")) {
                Row estimate = results(query).stream()
                        .filter(row -> row.getField(0).equals(device))
                        .reduce((earlier, later) -> later)
                        .orElseThrow()
                        .getFieldAs(1);
                assertThat(estimate.getField("n")).isEqualTo(EACH - 1L);
                assertThat(estimate.getField("rejected")).isEqualTo(1L);
                assertThat(estimate.<Row>getFieldAs("last_reject").getField("kind"))
                        .isEqualTo("missing");
                assertThat(Queries.numbers(estimate.getField("point")))
                        .containsExactly(new double[] {EACH / 2.0, 0}, within(1e-9));
            }
        }
    }

    private static List<Row> results(String query) {
        return List.copyOf(RESULTS.getOrDefault(query, new ConcurrentLinkedQueue<>()));
    }

    private static JobClient start(Map<String, String> settings) throws Exception {
        RateLimiterStrategy<?> pause =
                parallelism -> rows -> HALF_WAY.isDone() ? RESUMED : CompletableFuture.completedFuture(null);
        DataGeneratorSource<Row> source = new DataGeneratorSource<>(
                index -> {
                    if (index == DEVICES.size() * EACH / 2) {
                        HALF_WAY.complete(null);
                    }
                    return ScoreFunctionTest.ramp(
                            DEVICES.get((int) (index % DEVICES.size())), (int) (index / DEVICES.size()));
                },
                (long) DEVICES.size() * EACH,
                pause,
                Readings.TYPE);
        Queries queries = Queries.session(settings);
        Readings.of(
                queries,
                100,
                queries.streams()
                        .fromSource(source, WatermarkStrategy.noWatermarks(), "readings")
                        .setParallelism(1));
        QUERIES.forEach((name, query) -> queries.tables()
                .toChangelogStream(queries.tables().sqlQuery(query))
                .map(
                        row -> RESULTS.computeIfAbsent(name, key -> new ConcurrentLinkedQueue<>())
                                .add(row),
                        Types.BOOLEAN)
                .sinkTo(new DiscardingSink<>()));
        return queries.streams().executeAsync();
    }
}
