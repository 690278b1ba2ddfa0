package io.meridian.sql;

import static io.meridian.sql.Readings.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.table.data.MapData;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScoreFunctionTest {
    static final String MEANS = """
            SELECT device, t, score.n, score.distance, reject.kind
            FROM scores(
              TABLE readings PARTITION BY device,
              '{task: mean, manifold: euclidean, dim: 2}',
              DESCRIPTOR(x),
              DESCRIPTOR(ts))""";

    /** The rows (i, 0) at the times 10·i, so that the mean before the n-th is (n − 2)/2 and its distance is n/2. */
    static Row ramp(String device, int i) {
        return row(device, 10L * i, i, 0);
    }

    static void assertScoresOfTheRamp(List<Row> results, String device, int count) {
        List<Row> scores = results.stream()
                .filter(row -> row.getField(0).equals(device) && row.getField(2) != null)
                .toList();
        assertThat(scores).hasSize(count);
        for (int n = 1; n <= count; n++) {
            Row score = scores.get(n - 1);
            assertThat(score.getField(1)).isEqualTo(Instant.ofEpochMilli(10L * (n - 1)));
            assertThat(score.getField(2)).isEqualTo((long) n);
            if (n > 1) {
                assertThat(score.<Double>getFieldAs(3)).isCloseTo(n / 2.0, within(1e-9));
            }
        }
    }

    @Test
    void probabilitiesAreAMapByLabel() {
        Score score = new Score.Builder()
                .put(Score.PROBABILITIES, Map.of("rest", 1.0))
                .build(Sample.of(new double[1]), 1);
        // The column score, and its field after predicted_target.
        MapData map = Results.event(score).getRow(1, 8).getMap(7);
        assertThat(map.keyArray().getString(0)).hasToString("rest");
        assertThat(map.valueArray().getDouble(0)).isOne();
    }

    @Test
    void sortsRowsWithinTheWatermarkAndReportsTheOthers() {
        List<Row> readings = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            readings.add(ramp("a", i));
            readings.add(ramp("b", i));
        }
        for (int from = 0; from < readings.size(); from += 10) {
            Collections.shuffle(readings.subList(from, from + 10), new Random(from));
        }
        readings.addAll(List.of(
                row("a", 15, 1000, 0),
                ramp("a", 39),
                row("b", 395, 1, 2, 3),
                Row.of("b", Instant.ofEpochMilli(396), null),
                // Behind the watermark, but not behind any row of its own device.
                ramp("c", 0)));

        List<Row> results = Readings.of(Queries.session(), 100, readings).rows(MEANS);

        assertScoresOfTheRamp(results, "a", 40);
        assertScoresOfTheRamp(results, "b", 40);
        assertScoresOfTheRamp(results, "c", 1);
        assertThat(results)
                .filteredOn(row -> row.getField(4) != null)
                .map(row -> row.getField(0) + " " + row.<Instant>getFieldAs(1).toEpochMilli() + " " + row.getField(4))
                .containsExactlyInAnyOrder("a 15 late", "a 390 duplicate", "b 395 wrong-size", "b 396 missing");
    }

    @Test
    void eachPartitionStartsFromItsOwnEstimateOrTheSharedOne(@TempDir Path folder) throws IOException {
        Path starts = Files.writeString(
                folder.resolve("starts.jsonl"),
                "{\"point\": [3, 4], \"n\": 50} {\"model\": \"a\", \"point\": [0, 2], \"n\": 7}");
        List<Row> results = Readings.of(Queries.session(), 100, List.of(ramp("a", 0), ramp("b", 0)))
                .rows(MEANS.replace("task: mean", "task: mean, start-from: " + starts));
        assertThat(results)
                .map(row -> row.getField(0) + " " + row.getField(2) + " " + row.getField(3))
                .containsExactlyInAnyOrder("a 8 2.0", "b 1 5.0");
    }

    @Test
    void opensAnIncidentWhereASensorShifts() {
        Random random = new Random(3);
        List<Row> readings = new ArrayList<>();
        for (int i = 0; i < 1700; i++) {
            readings.add(row("pump", i, random.nextGaussian(), random.nextGaussian() + (i < 1500 ? 0 : 8)));
        }
        Queries queries = Readings.of(Queries.session(), 100, readings);
        queries.tables()
                .executeSql(
                        "CREATE TEMPORARY VIEW pumps AS SELECT device, ts, x[1] AS flow, x[2] AS heat FROM readings");

        List<Row> incidents = queries.rows("""
                SELECT incident
                FROM scores(
                  input => TABLE pumps PARTITION BY device,
                  options => '{task: health, dim: 2}',
                  sample => DESCRIPTOR(flow, heat),
                  event_time => DESCRIPTOR(ts),
                  label => DESCRIPTOR(device))
                WHERE incident IS NOT NULL""");

        assertThat(incidents).hasSize(1);
        Row incident = incidents.get(0).getFieldAs(0);
        assertThat(incident.getField("state")).isEqualTo("open");
        assertThat(incident.<Instant>getFieldAs("since").toEpochMilli()).isBetween(1490L, 1510L);
        assertThat(incident.<Integer[]>getFieldAs("channels")).startsWith(2);
    }
}
