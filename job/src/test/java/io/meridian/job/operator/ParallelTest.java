package io.meridian.job.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.job.config.Glob;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Decoded;
import io.meridian.job.engine.PartReport;
import io.meridian.job.testing.WithFaultyPlugin;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plug-in's model is the sum of its samples, which shows any that is lost or counted twice. */
@ExtendWith(WithFaultyPlugin.class)
class ParallelTest {
    private static final Map<String, String> PLAIN = Map.of("task", "faulty");
    private static final Map<String, String> SUM = Map.of("task", "faulty", "parallel", "true");

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 7})
    void asManyPartitionsAsSubtasksGetOneEach(int subtasks) throws Exception {
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), subtasks, null)) {
            for (String model : List.of("m", "m1", "model-with-a-long-name")) {
                Set<Integer> shards = new HashSet<>();
                for (int partition = 0; partition < subtasks; partition++) {
                    shards.add(job.route(model, partition, x(1)).get(0).f0);
                }
                assertThat(shards).hasSize(subtasks);
            }
        }
    }

    @Test
    void otherModelsPassThePartsBy() throws Exception {
        List<ModelDefinition> models = List.of(
                new ModelDefinition(new Glob("m*"), SUM, null, "test"),
                new ModelDefinition(new Glob("p*"), PLAIN, null, "test"));
        try (ParallelBench job = new ParallelBench(Bench.of(models), 2, null)) {
            assertThat(job.route("p", 0, x(5))).isEmpty();
            assertThat(job.route("unknown", 0, x(5))).isEmpty();
            job.send("m", 0, x(1));
            job.send("m", 1, x(2));
            assertSum(job.last("m"), 2, 3);
            assertSum(job.last("p"), 1, 5);
            assertThat(job.last("m").has("warning")).isFalse();
            assertThat(job.merged.gauge("models")).isEqualTo(2);
            assertThat(job.merged.rejects()).hasSize(1);
        }
    }

    @Test
    void aPartReportsOnceInAnIntervalAndAtTheEnd() throws Exception {
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), 1, null)) {
            var part = job.shards.get(0);
            for (int millis = 1; millis <= 950; millis++) {
                job.send("m", 0, x(1));
                part.setProcessingTime(millis);
            }
            assertThat(part.getOutput()).hasSize(10);
            job.endInput();
            assertSum(job.merged.estimates().get(job.merged.estimates().size() - 1), 950, 950);
        }
    }

    /** Small caches end parts and evict the merged models all the time. */
    @ParameterizedTest
    @ValueSource(longs = {1, 1 << 20})
    void eachSampleCountsOnceThroughFailuresRescalesAndChangesOfTheOption(long cache) throws Exception {
        Random random = new Random(cache);
        Map<String, int[]> expected = new HashMap<>();
        OperatorSubtaskState state = null;
        for (int run = 0; run < 8; run++) {
            int subtasks = 1 + random.nextInt(4);
            Bench.Setup setup = Bench.of(run % 3 == 0 ? PLAIN : SUM).caching(cache);
            try (ParallelBench job = new ParallelBench(setup, subtasks, state)) {
                assertThat(job.merged.estimates()).hasSize(expected.size());
                for (JsonNode republished : job.merged.estimates()) {
                    int[] totals = expected.get(republished.get("model").asText());
                    assertSum(republished, totals[0], totals[1]);
                }
                for (int i = 0; i < 60; i++) {
                    String model = "m" + random.nextInt(3);
                    int value = random.nextInt(1000);
                    job.send(model, random.nextInt(1 + run), x(value));
                    int[] totals = expected.computeIfAbsent(model, name -> new int[2]);
                    totals[0]++;
                    totals[1] += value;
                    if (random.nextInt(4) == 0) {
                        job.hearFrom(random.nextInt(subtasks));
                        job.merged.readUntil(job.merged.harness.getProcessingTime() + 70);
                    }
                }
                state = job.checkpoint();
                // The failure loses this one.
                job.send("m0", 0, x(7));
                assertSum(job.last("m0"), expected.get("m0")[0] + 1, expected.get("m0")[1] + 7);
                assertThat(job.merged.estimates().stream()
                                .filter(estimate ->
                                        estimate.get("model").asText().equals("m0"))
                                .map(estimate -> estimate.get("n").asLong()))
                        .isSorted();
            }
        }
    }

    @Test
    void theMergerKeepsOnlyAFewOfManyModelsOpen() throws Exception {
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), 1, null)) {
            Set<String> open = new HashSet<>();
            for (int round = 1; round <= 2; round++) {
                for (int model = 0; model < 200; model++) {
                    job.send("m" + model, 0, x(model));
                }
                job.shards.get(0).prepareSnapshotPreBarrier(round);
                for (Decoded sent : job.shards.get(0).extractOutputValues()) {
                    if (((Decoded.Reported) sent).report() instanceof PartReport.Snapshot snapshot) {
                        open.remove(snapshot.model());
                        if (!snapshot.isFinal()) {
                            open.add(snapshot.model());
                        }
                    }
                    assertThat(open).hasSizeLessThanOrEqualTo(64);
                }
                assertSum(job.last("m7"), round, 7 * round);
                assertSum(job.last("m199"), round, 199 * round);
            }
        }
    }

    @Test
    void noEstimateMixesPartsFromBothSidesOfAReset() throws Exception {
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), 2, null)) {
            job.send("m", 0, x(1));
            job.send("m", 1, x(2));
            job.send("m", 0, command("reset"), x(100));
            job.send("m", 1, x(200));
            job.hearFrom(0);
            job.merged.readUntil(1000);
            assertSum(job.last("m"), 2, 300);
            assertThat(job.merged.estimates())
                    .allSatisfy(each -> assertThat(each.at("/point/0").asInt()).isIn(0, 1, 2, 3, 100, 200, 300));
        }
    }

    @Test
    void aFreezeHoldsForNewPartitionsAndThroughARescale() throws Exception {
        OperatorSubtaskState state;
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), 2, null)) {
            job.send("m", 0, x(1), command("freeze"), x(10));
            job.send("m", 1, x(20));
            assertSum(job.last("m"), 3, 1);
            state = job.checkpoint();
        }
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), 3, state)) {
            job.send("m", 2, x(30));
            assertSum(job.last("m"), 4, 1);
            assertThat(job.last("m").get("status").asText()).isEqualTo("frozen");
            job.send("m", 0, command("thaw"));
            job.send("m", 2, x(4));
            assertSum(job.last("m"), 5, 5);
        }
    }

    @Test
    void commandsThatRaceTakeEffectOnceEachInOneOrder() throws Exception {
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), 2, null)) {
            var freeze = job.route("m", 0, command("freeze"));
            var thaw = job.route("m", 1, command("thaw"));
            for (var barrier : List.of(freeze.get(0), thaw.get(0), thaw.get(1), freeze.get(1))) {
                job.take(barrier);
            }
            job.send("m", 0, x(1));
            job.send("m", 1, x(2));
            assertSum(job.last("m"), 2, 3);
        }
    }

    @Test
    void aSetEstimateCountsOnceAndADropLeavesNothing() throws Exception {
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), 3, null)) {
            job.send("m", 1, x(1000));
            job.send("m", 0, "{'command':'set','estimate':{'point':[10],'n':2}}");
            for (int partition = 0; partition < 3; partition++) {
                job.send("m", partition, x(20));
            }
            assertSum(job.last("m"), 5, 10 + 3 * 20);
            job.send("m", 0, command("drop"));
            job.readUntil(1000);
            assertThat(job.merged.gauge("models")).isZero();
            job.send("m", 1, x(3));
            assertSum(job.last("m"), 1, 3);
        }
    }

    @Test
    void eachRejectIsPublishedAndCountedOnce() throws Exception {
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), 3, null)) {
            job.send("m", 0, x(1), "{'x':[1,2]}", command("accept"));
            job.send("m", 1, "{'x':");
            job.last("m");
            job.send("m", 1, x(2));
            assertSum(job.last("m"), 2, 3);
            assertThat(job.last("m").get("rejected").asInt()).isEqualTo(3);
            assertThat(job.merged.rejects())
                    .extracting(reject -> reject.get("model").asText())
                    .containsExactly("m", "m", "m");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"learn", "save", "estimate"})
    void aPartThatFailsStopsAloneUntilAThaw(String fault) throws Exception {
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), 2, null)) {
            job.send("m", 0, x(1));
            job.send("m", 0, "{'x':[50],'label':'" + fault + "'}");
            job.last("m");
            job.send("m", 0, x(60));
            job.send("m", 1, x(2));
            JsonNode estimate = job.last("m");
            assertSum(estimate, 2, 3);
            assertThat(estimate.get("rejected").asInt()).isEqualTo(2);
            assertThat(estimate.get("status").asText()).isEqualTo("learning");
            assertThat(estimate.get("warning").asText()).contains("a part of the model 'm'", "meridian tell thaw m");
            job.send("m", 0, command("thaw"), x(4));
            assertSum(job.last("m"), 3, 7);
            assertThat(job.last("m").has("warning")).isFalse();
        }
    }

    @Test
    void aMergeThatFailsStopsTheModelWithItsLastEstimate() throws Exception {
        try (ParallelBench job = new ParallelBench(Bench.of(SUM), 2, null)) {
            job.send("m", 0, x(1), command("thaw"));
            job.last("m");
            job.send("m", 1, x(2), "{'x':[50],'label':'merge'}");
            assertThat(job.last("m").get("status").asText()).isEqualTo("stopped");
            job.send("m", 0, x(3));
            assertSum(job.last("m"), 1, 1);
            assertThat(job.last("m").get("rejected").asInt()).isEqualTo(3);
            assertThat(job.merged.rejects())
                    .extracting(reject -> reject.get("reason").asText().replaceFirst(",.*", ""))
                    .containsExactly("2 samples", "1 sample");
            job.send("m", 0, command("thaw"), x(4));
            assertSum(job.last("m"), 2, 5);
        }
    }

    @Test
    void aModelExpiresOnlyAsAWholeAndNoPartBringsItBack() throws Exception {
        Bench.Setup setup = Bench.of(SUM).expiringAfter(Duration.ofSeconds(16));
        try (ParallelBench job = new ParallelBench(setup, 2, null)) {
            job.send("m", 0, x(1));
            for (int second = 10; second <= 40; second += 10) {
                job.readUntil(second * 1000L);
                job.send("m", 1, x(2));
            }
            assertSum(job.last("m"), 5, 9);
            job.readUntil(42_000);
            job.checkpoint();
            job.readUntil(55_000);
            assertThat(job.merged.gauge("models")).isOne();
            job.readUntil(60_000);
            assertThat(job.merged.gauge("models")).isZero();
            job.send("m", 0, x(5));
            assertSum(job.last("m"), 1, 5);
        }
    }

    private static String x(int value) {
        return "{'x':[" + value + "]}";
    }

    private static String command(String verb) {
        return "{'command':'" + verb + "'}";
    }

    private static void assertSum(JsonNode estimate, int count, double sum) {
        assertThat(estimate.get("n").asInt()).as("%s", estimate).isEqualTo(count);
        assertThat(estimate.at("/point/0").asDouble()).as("%s", estimate).isCloseTo(sum, within(1e-9));
    }
}
