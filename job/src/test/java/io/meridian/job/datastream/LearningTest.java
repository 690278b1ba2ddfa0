package io.meridian.job.datastream;

import static io.meridian.job.datastream.ElementsTest.MEAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.option.BadOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The builder, and the graph that it makes. */
class LearningTest {
    private static final AtomicBoolean FAILED = new AtomicBoolean();

    public record Site(String plant, int line) {}

    @Test
    void aMistakeIsNamedWhenTheGraphIsBuilt() {
        KeyedStream<Event, String> events = Rig.events().keyBy(Event::device);
        assertThatThrownBy(() -> Learning.of("a", events).model(Map.of("task", "pca", "dim", 3, "rnak", 1)))
                .isInstanceOf(BadOption.class)
                .hasMessageContaining("did you mean rank");
        assertThatThrownBy(() -> Learning.of("a", events).model(Map.of("task", "pca", "rank", 1)))
                .isInstanceOf(BadOption.class)
                .hasMessageContaining("dim");
        assertThatThrownBy(() -> Learning.of("a", events).vector(Event::values).build())
                .hasMessageContaining("call model");
        assertThatThrownBy(() -> Learning.of("a", events).model(MEAN).build()).hasMessageContaining("call vector");
        assertThatThrownBy(() -> mean("a", events).model(MEAN).build()).hasMessageContaining("no name can reach");
        assertThatThrownBy(() -> Learning.of("a", events)
                        .model(Map.of("task", "pca", "dim", 3, "rank", 1, "lateness", "1s"))
                        .vector(Event::values)
                        .build())
                .hasMessageContaining("call time");
        assertThatThrownBy(() -> Learning.of("a", events)
                        .model(Map.of("task", "pca", "dim", 2, "rank", 1, "parallel", true))
                        .reading(List.of("x", "y"), Event::verb, Event::millis)
                        .time(Event::millis)
                        .build())
                .hasMessageContaining("remove parallel");
        mean("a", events).build();
        assertThatThrownBy(() -> mean("a", events).build()).hasMessageContaining("has this uid");
        events.getExecutionEnvironment().setRuntimeMode(RuntimeExecutionMode.BATCH);
        assertThatThrownBy(() -> mean("b", events).build()).hasMessageContaining("STREAMING");
    }

    @Test
    void eachKeyHasItsOwnName() throws Exception {
        DataStream<Event> events = Rig.events();
        assertThat(name(events.keyBy(Event::millis))).isEqualTo("42");
        assertThat(name(events.keyBy(event -> new UUID(0, 1)))).isEqualTo("00000000-0000-0000-0000-000000000001");
        assertThat(name(events.keyBy(event -> Tuple2.of(event.device(), 7), Types.TUPLE(Types.STRING, Types.INT))))
                .isEqualTo("a%2Fb/7");
        assertThat(name(events.keyBy(event -> Row.of(1, "x"), Types.ROW(Types.INT, Types.STRING))))
                .isEqualTo("1/x");
        assertThat(name(events.keyBy(event -> new Site("north", 3)))).isEqualTo("3/north");
        assertThatThrownBy(() -> name(events.keyBy(event -> Date.from(Instant.EPOCH))))
                .hasMessageContaining("java.util.Date cannot name a model");
    }

    @Test
    void theFileOfStartFromIsReadWhenTheGraphIsBuilt(@TempDir Path folder) throws Exception {
        Path fleet = Files.writeString(folder.resolve("fleet.jsonl"), "{\"point\": [0], \"n\": 4}");
        DataStream<ModelEstimate> estimates = Learning.of(
                        "a",
                        local(1).fromSequence(1, 1)
                                .map(i -> Event.of("new", i, 10))
                                .keyBy(Event::device))
                .model(Map.of("task", "mean", "manifold", "euclidean", "dim", 1, "start-from", fleet))
                .vector(Event::values)
                .build()
                .estimates();
        Files.delete(fleet);
        assertThat((double[]) estimates.executeAndCollect(1).get(0).estimate().point())
                .containsExactly(2);
    }

    /** Under a constant step, the estimate depends on the order of every sample. */
    @Test
    void twoInOneJobKeepTheOrderOfSourcesOfAnyParallelism() throws Exception {
        int samples = 2000;
        double step = 0.001;
        StreamExecutionEnvironment environment = local(3);
        environment.getConfig().enableObjectReuse();
        DataStream<Event> one = environment
                .fromSequence(1, samples)
                .setParallelism(1)
                .map(i -> Event.of("one", i, i.doubleValue()))
                .setParallelism(1);
        DataStream<Event> two = environment
                .fromSequence(1, 2L * samples)
                .setParallelism(2)
                .map(i ->
                        i <= samples ? Event.of("two", i, i.doubleValue()) : Event.of("three", i, i - (double) samples))
                .setParallelism(2);
        KeyedStream<Event, String> events = two.union(one).keyBy(Event::device);
        DataStream<ModelEstimate> recent = Learning.of("recent", events)
                .model(Map.of(
                        "task",
                        "mean",
                        "manifold",
                        "euclidean",
                        "dim",
                        1,
                        "step",
                        "constant:" + step,
                        "name",
                        "{key}/recent"))
                .vector(Event::values)
                .parallelism(2)
                .build()
                .estimates();
        Map<String, Double> last = new HashMap<>();
        mean("all", events)
                .build()
                .estimates()
                .union(recent)
                .keyBy(ModelEstimate::model)
                .map(each -> each)
                .executeAndCollect(6 * samples)
                .forEach(each ->
                        last.put(each.model(), ((double[]) each.estimate().point())[0]));

        // Following a ramp, the lag grows to (1 − γ)/γ.
        double lag = (1 - step) / step * (1 - Math.pow(1 - step, samples - 1));
        assertThat(last)
                .hasSize(6)
                .allSatisfy((model, point) -> assertThat(point)
                        .isCloseTo(model.endsWith("/recent") ? samples - lag : (samples + 1) / 2.0, within(1e-6)));
    }

    @Test
    void eachSampleCountsOnceThroughAFailure() throws Exception {
        FAILED.set(false);
        StreamExecutionEnvironment environment = local(1).enableCheckpointing(50);
        environment.configure(new Configuration()
                .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO));
        var numbers = new DataGeneratorSource<>(i -> i, 400, RateLimiterStrategy.perCheckpoint(100), Types.LONG);
        DataStream<Event> events = environment
                .fromSource(numbers, WatermarkStrategy.noWatermarks(), "numbers")
                .map(i -> {
                    if (i == 250 && !FAILED.getAndSet(true)) {
                        throw new IllegalStateException("the one failure");
                    }
                    return Event.of("a", i, i.doubleValue());
                });
        List<ModelEstimate> estimates =
                mean("a", events.keyBy(Event::device)).build().estimates().executeAndCollect(1000);
        assertThat(FAILED).isTrue();
        Estimate last = estimates.get(estimates.size() - 1).estimate();
        assertThat(last.count()).isEqualTo(400);
        assertThat(((double[]) last.point())[0]).isCloseTo(199.5, within(1e-9));
    }

    @Test
    void batchModeIsRefusedWhereFlinkChoosesIt() {
        StreamExecutionEnvironment environment = local(1).setRuntimeMode(RuntimeExecutionMode.AUTOMATIC);
        mean("a", environment.fromData(Event.of("a", 1, 1)).keyBy(Event::device))
                .build()
                .estimates()
                .sinkTo(new DiscardingSink<>());
        assertThatThrownBy(environment::execute).rootCause().hasMessageContaining("STREAMING");
    }

    private static StreamExecutionEnvironment local(int parallelism) {
        return StreamExecutionEnvironment.createLocalEnvironment(
                parallelism,
                new Configuration()
                        .set(PipelineOptions.GENERIC_TYPES, false)
                        .set(RestOptions.BIND_ADDRESS, "127.0.0.1"));
    }

    private static Learning<Event> mean(String uid, KeyedStream<Event, ?> events) {
        return Learning.of(uid, events).model(MEAN).vector(Event::values);
    }

    private static String name(KeyedStream<Event, ?> events) throws Exception {
        return KeyNames.of(events).of(Event.of("a/b", 42, 0));
    }
}
