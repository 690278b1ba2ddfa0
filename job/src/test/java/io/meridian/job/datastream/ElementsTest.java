package io.meridian.job.datastream;

import static io.meridian.job.datastream.ResultEmitter.REJECTS;
import static io.meridian.job.datastream.ResultEmitter.SCORES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Estimate;
import io.meridian.job.testing.WithFaultyPlugin;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a user's elements. */
class ElementsTest {
    static final Map<String, ?> MEAN = Map.of("task", "mean", "manifold", "euclidean", "dim", 1, "scores", true);

    @Test
    void aSampleCarriesItsWeightTimeLabelAndKeptText() throws Exception {
        try (Rig rig = new Rig(learning -> learning.model(MEAN)
                .floats(event -> new float[] {(float) event.values()[0]})
                .weight(event -> event.values()[1])
                .time(Event::millis)
                .label(event -> "on")
                .keep(event -> "id " + event.millis()))) {
            rig.send(Event.of("a", 10, 0, 1), Event.of("a", 20, 8, 3));
            assertPoint(rig.last("a"), 6);
            assertThat(rig.side(SCORES).get(1).score()).satisfies(score -> {
                assertThat(score.distance()).isEqualTo(8);
                assertThat(List.of(score.time(), score.label(), score.keep())).containsExactly(20L, "on", "id 20");
            });
        }
    }

    @Test
    void aRegressionGetsItsTarget() throws Exception {
        try (Rig rig = new Rig(learning -> learning.model(Map.of("task", "regression", "dim", 2))
                .vector(Event::values)
                .target(event -> 2 * event.values()[0] - 3 * event.values()[1]))) {
            for (int i = 0; i < 200; i++) {
                rig.send(Event.of("a", i, Math.sin(i), Math.cos(3 * i)));
            }
            assertThat((double[]) rig.last("a").point()).containsExactly(new double[] {2, -3}, within(1e-3));
        }
    }

    @Test
    void matricesHaveTheirGeometricMean() throws Exception {
        try (Rig rig = new Rig(learning -> learning.model(Map.of("task", "mean", "manifold", "spd", "dim", 2))
                .matrix(event -> new double[][] {{event.values()[0], 0}, {0, 1}}))) {
            rig.send(Event.of("a", 1, 2), Event.of("a", 2, 8));
            assertThat(((double[][]) rig.last("a").point())[0]).containsExactly(new double[] {4, 0}, within(1e-9));
        }
    }

    @Test
    void anElementMayHoldSeveralSamples() throws Exception {
        try (Rig rig =
                new Rig(learning -> learning.model(MEAN).vectors(event -> new double[][] {{1}, {2}, event.values()}))) {
            rig.send(Event.of("a", 1, 6), Event.of("a", 2, 6, 6));
            assertPoint(rig.last("a"), 3);
            assertThat(rig.side(REJECTS)).extracting(ModelReject::kind).containsExactly("malformed");
        }
    }

    @Test
    void readingsOfListedTagsMakeRows() throws Exception {
        try (Rig rig = new Rig(learning -> learning.model(Map.of("task", "mean", "manifold", "euclidean", "dim", 2))
                .reading(List.of("flow", "heat"), Event::verb, event -> event.values()[0])
                .time(Event::millis))) {
            for (long t = 1; t <= 3; t++) {
                rig.send(
                        new Event("a", 1000 * t, new double[] {10 * t}, "heat"),
                        new Event("a", 1000 * t, new double[] {99}, "other"),
                        new Event("a", 1000 * t, new double[] {t}, "flow"));
            }
            rig.harness.getOperator().finish();
            assertPoint(rig.last("a"), 2, 20);
            assertThat(rig.side(REJECTS)).isEmpty();
        }
    }

    @Test
    void matchAndNameChooseTheModels() throws Exception {
        try (Rig rig = new Rig(learning -> learning.model(
                        Map.of("match", "p*", "name", "{key}/far", "task", "mean", "manifold", "euclidean", "dim", 1))
                .model(Map.of(
                        "match", "p*", "task", "median", "manifold", "euclidean", "dim", 1, "init", new double[] {5}))
                .vector(Event::values))) {
            rig.send(Event.of("p1", 1, 5), Event.of("q", 1, 5));
            assertThat(rig.last("p1/far")).containsEntry("task", "mean");
            assertThat(rig.last("p1")).containsEntry("task", "median");
            assertThat(rig.side(REJECTS)).extracting(ModelReject::kind).containsExactly("unknown-model");
        }
    }

    @Test
    void aKeyThatLooksLikeAModelsNameFeedsItsOwnModelButMayCommandThatOne() throws Exception {
        try (Rig rig = new Rig(learning -> learning.model(
                        Map.of("name", "{key}/far", "task", "mean", "manifold", "euclidean", "dim", 1))
                .vector(Event::values)
                .command(event -> event.verb() == null ? null : ModelCommand.RESET))) {
            rig.send(Event.of("p", 1, 5), Event.of("p/far", 1, 7));
            assertThat(rig.last("p/far").count()).isEqualTo(1);
            assertThat(rig.last("p/far/far").count()).isEqualTo(1);
            rig.send(Event.tell("p/far", "reset"));
            assertThat(rig.last("p/far").count()).isZero();
        }
    }

    @Test
    void badElementsAreRejectsAndTheModelGoesOn() throws Exception {
        try (Rig rig = new Rig(learning -> learning.model(MEAN)
                .vector(Event::values)
                .time(Event::millis)
                .weight(event -> 1 + 0 / event.millis()))) {
            rig.send(
                    Event.of("a", 1, 2),
                    Event.tell("a", null),
                    Event.of("a", 0, 9),
                    Event.of("a", Long.MAX_VALUE, 9),
                    Event.of("a", 2, 9, 9),
                    Event.of(null, 3, 9),
                    Event.of("a", 4, 4));
            assertThat(rig.side(REJECTS))
                    .extracting(ModelReject::model, ModelReject::kind)
                    .containsExactly(
                            tuple("a", "no-sample"),
                            tuple("a", "extractor-failed"),
                            tuple("a", "bad-time"),
                            tuple("a", "wrong-size"),
                            tuple(null, "bad-name"));
            assertThat(rig.side(REJECTS).get(1).reason()).contains("/ by zero");
            assertPoint(rig.last("a"), 3);
            assertThat(rig.last("a").rejected()).isEqualTo(4);
        }
    }

    @Test
    void commandsTakeEffectInTheirPlace() throws Exception {
        try (Rig rig = new Rig(learning -> learning.model(MEAN)
                .vector(Event::values)
                .command(event -> event.verb() == null
                        ? null
                        : switch (event.verb()) {
                            case "freeze" -> ModelCommand.FREEZE;
                            case "thaw" -> ModelCommand.THAW;
                            case "reset" -> ModelCommand.RESET;
                            case "drop" -> ModelCommand.DROP;
                            default -> ModelCommand.set(Map.of("point", new double[] {10}, "weight", 3));
                        }))) {
            rig.send(Event.of("a", 1, 2), Event.tell("a", "freeze"), Event.of("a", 2, 50));
            rig.send(Event.tell("a", "thaw"), Event.of("a", 3, 4));
            assertPoint(rig.last("a"), 3);
            rig.send(Event.tell("a", "reset"), Event.of("a", 4, 7));
            assertPoint(rig.last("a"), 7);
            rig.send(Event.tell("a", "set"), Event.of("a", 5, 2));
            assertPoint(rig.last("a"), 8);
            rig.send(Event.tell("a", "drop"));
            assertThat(rig.last("a").point()).isNull();
            assertThat(rig.harness.extractOutputValues()).last().matches(ModelEstimate::dropped);
        }
    }

    @Test
    void recenterStartsASession() throws Exception {
        try (Rig rig = new Rig(
                learning -> learning.model(Map.of("task", "mean", "manifold", "spd", "dim", 1, "recenter", true))
                        .vector(Event::values)
                        .command(event -> event.verb() == null ? null : ModelCommand.RECENTER))) {
            rig.send(Event.of("a", 1, 4), Event.of("a", 2, 9), Event.tell("a", "recenter"), Event.of("a", 3, 100));
            assertThat(rig.last("a")).containsEntry("n", 3L).containsEntry("session_n", 1L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"learn", "encode", "encode-score"})
    @ExtendWith(WithFaultyPlugin.class)
    void aModelThatFailsStopsAlone(String fault) throws Exception {
        try (Rig rig = new Rig(learning -> learning.model(Map.of("task", "faulty", "scores", true))
                .vector(Event::values)
                .label(Event::verb))) {
            rig.send(Event.of("a", 1, 1), new Event("a", 2L, new double[] {1}, fault), Event.of("b", 3, 5));
            assertThat(rig.last("a").status()).isEqualTo(Estimate.Status.STOPPED);
            assertPoint(rig.last("b"), 5);
        }
    }

    @Test
    void streamsThatNobodyAsksForStayEmptyAndTheStateIsWhole() throws Exception {
        UnaryOperator<Learning<Event>> mean = learning -> learning.model(MEAN).vector(Event::values);
        OperatorSubtaskState state;
        try (Rig rig = new Rig(mean, results -> {}, null)) {
            rig.send(Event.of("a", 1, 1), Event.of("a", 2, 2), Event.of("a", 3));
            rig.pass(1000);
            state = rig.harness.snapshot(1, 1);
            assertThat(rig.harness.getOutput()).isEmpty();
            assertThat(rig.side(SCORES)).isEmpty();
            assertThat(rig.side(REJECTS)).isEmpty();
        }
        try (Rig rig = new Rig(mean, Rig::askForAll, state)) {
            rig.send(Event.of("a", 4, 6));
            assertPoint(rig.last("a"), 3);
            assertThat(rig.last("a").rejected()).isEqualTo(1);
        }
    }

    private static void assertPoint(Estimate estimate, double... expected) {
        assertThat((double[]) estimate.point()).containsExactly(expected, within(1e-9));
    }
}
