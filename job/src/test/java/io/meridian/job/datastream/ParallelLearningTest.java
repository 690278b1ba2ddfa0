package io.meridian.job.datastream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Estimate;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.junit.jupiter.api.Test;

class ParallelLearningTest {
    private static final Map<String, Object> MEAN = Map.of("task", "mean", "manifold", "euclidean", "dim", 1);
    private static final long RESET_AT = 500;

    @Test
    void aParallelModelTakesAUnionAndACommandBesideAnOrdinaryOne() throws Exception {
        StreamExecutionEnvironment flink = environment(Map.of());
        DataStream<Long> hot = flink.fromSequence(1, 1000).setParallelism(1);
        DataStream<Long> spread = flink.fromSequence(1001, 3000).setParallelism(2);
        DataStream<Long> ordinary = flink.fromSequence(-100, -1).setParallelism(1);
        Results results = Learning.of("means", hot.union(spread, ordinary).keyBy(ParallelLearningTest::key))
                .model(with("match", "p*", "parallel", true))
                .model(MEAN)
                .vector(x -> new double[] {x.doubleValue()})
                .command(x -> x == RESET_AT ? ModelCommand.RESET : null)
                .parallelism(3)
                .build();
        assertThat(flink.getStreamGraph(false).getStreamNodes())
                .filteredOn(node -> node.getOperatorName().equals("means-parts"))
                .extracting(StreamNode::getParallelism)
                .containsExactly(3);
        Map<String, Estimate> last = new HashMap<>();
        results.estimates().executeAndCollect(10_000).forEach(each -> last.put(each.model(), each.estimate()));
        assertMean(last.get("p-reset"), 500, 750.5);
        assertMean(last.get("p-spread"), 2000, 2000.5);
        assertMean(last.get("ordinary"), 100, -50.5);
    }

    @Test
    void aWindowOfEventTimeTakesAParallelModelsEstimates() throws Exception {
        DataStream<Long> stamped = environment(Map.of())
                .fromSequence(1001, 3000)
                .assignTimestampsAndWatermarks(
                        WatermarkStrategy.<Long>forMonotonousTimestamps().withTimestampAssigner((x, none) -> x));
        DataStream<ModelEstimate> lastOfHour = Learning.of("means", stamped.keyBy(ParallelLearningTest::key))
                .model(with("match", "*", "parallel", true))
                .vector(x -> new double[] {x.doubleValue()})
                .build()
                .estimates()
                .keyBy(ModelEstimate::model)
                .window(TumblingEventTimeWindows.of(Duration.ofHours(1)))
                .reduce((earlier, later) -> later);
        assertThat(lastOfHour.executeAndCollect(10))
                .singleElement()
                .satisfies(last -> assertMean(last.estimate(), 2000, 2000.5));
    }

    @Test
    void aJobWithoutAParallelModelHasNoStageForOne() {
        StreamExecutionEnvironment flink = environment(Map.of());
        build(flink, with("match", "*", "parallel", false));
        assertThat(flink.getStreamGraph().getStreamNodes())
                .extracting(StreamNode::getOperatorName)
                .contains("means")
                .doesNotContain("means-router", "means-parts");
    }

    @Test
    void unalignedCheckpointsAreRefused() {
        StreamExecutionEnvironment flink = environment(Map.of("execution.checkpointing.unaligned.enabled", "true"));
        assertThatThrownBy(() -> build(flink, with("match", "*", "parallel", true)))
                .hasMessageContaining("remove execution.checkpointing.unaligned.enabled");
        StreamExecutionEnvironment loose = environment(Map.of("execution.checkpointing.mode", "AT_LEAST_ONCE"));
        assertThatThrownBy(() -> build(loose, with("match", "*", "parallel", true)))
                .hasMessageContaining("to EXACTLY_ONCE");
    }

    private static void build(StreamExecutionEnvironment flink, Map<String, Object> options) {
        Learning.of("means", flink.fromSequence(1, 2).keyBy(ParallelLearningTest::key))
                .model(options)
                .vector(x -> new double[] {x.doubleValue()})
                .build();
    }

    private static String key(long x) {
        return x < 0 ? "ordinary" : x <= 1000 ? "p-reset" : "p-spread";
    }

    private static StreamExecutionEnvironment environment(Map<String, String> options) {
        Configuration configuration = Configuration.fromMap(options);
        configuration.setString("rest.bind-address", "127.0.0.1");
        configuration.setString("pipeline.generic-types", "false");
        return StreamExecutionEnvironment.createLocalEnvironment(2, configuration);
    }

    private static Map<String, Object> with(String first, Object one, String second, Object other) {
        Map<String, Object> options = new HashMap<>(MEAN);
        options.putAll(Map.of(first, one, second, other));
        return options;
    }

    private static void assertMean(Estimate estimate, long count, double mean) {
        assertThat(estimate.count()).isEqualTo(count);
        assertThat(((double[]) estimate.point())[0]).isCloseTo(mean, within(1e-9));
    }
}
