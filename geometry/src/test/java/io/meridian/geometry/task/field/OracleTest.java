package io.meridian.geometry.task.field;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.point;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Vectors;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OracleTest {
    private final Random random = new Random(15);

    private static void answer(Model model, int times, UnaryOperator<double[]> oracle) {
        for (int i = 0; i < times; i++) {
            model.learn(Sample.of(oracle.apply(field(model, "query"))));
        }
    }

    @ParameterizedTest
    @CsvSource({"gradient, 1e-9", "extragradient, 1", "optimistic, 1e9"})
    void noisyGradientsOfAnyScaleFindTheLeastEigenvector(String method, double scale) {
        Model model = model("task=oracle; oracle=gradient; manifold=sphere; init=[0.8,0,0.6]; method=" + method);
        answer(
                model,
                3000,
                x -> IntStream.range(0, 3)
                        .mapToDouble(i -> scale * ((3 - i) * x[i] + 0.3 * random.nextGaussian()))
                        .toArray());
        assertThat(Math.abs(point(model)[2])).isGreaterThan(0.995);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 1e-12})
    void aProductOfCovariancesFindsItsRootInAnyUnits(double unit) {
        Model model = model("task=oracle; manifold=spd(dim=1) x spd(dim=1); init=[[%s],[%s]]".formatted(unit, unit));
        answer(model, 500, x -> vector(3 * unit - x[0], 2 * unit - x[1]));
        assertThat(point(model)).containsExactly(vector(3 * unit, 2 * unit), within(1e-3 * unit));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sphere", "stiefel; rank=1", "grassmann; rank=1", "spectrahedron; rank=1"})
    void aGradientThatMostlyPointsOffTheManifoldDoesNotDriveThePointOff(String manifold) {
        Model model = model("task=oracle; oracle=gradient; init=[0.6,0,0.8]; manifold=" + manifold);
        answer(model, 1000, x -> {
            assertThat(Vectors.norm(x)).isCloseTo(1, within(1e-13));
            return vector(10 * x[0], 11 * x[1], 12 * x[2]);
        });
        assertThat(point(model)[0]).isCloseTo(1, within(1e-6));
    }

    @Test
    void inFlatSpaceTheStepReachesAFarRoot() {
        Model model = model("task=oracle; manifold=euclidean; dim=1");
        answer(model, 3000, x -> vector(5000 - x[0] + random.nextGaussian()));
        assertThat(point(model)[0]).isCloseTo(5000, within(1.0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gradient", "extragradient", "optimistic"})
    void noisyValuesFindAMinimumOnTheSphere(String method) {
        Model model = model("task=oracle; oracle=value; manifold=sphere; dim=4; method=" + method);
        double[] best = vector(-0.5, 0.5, 0.5, -0.5);
        answer(model, 8000, x -> vector(70 - 10 * Vectors.dot(x, best) + 0.5 * random.nextGaussian()));
        assertThat(Vectors.dot(point(model), best)).isGreaterThan(0.995);
    }

    @Test
    void inAlternatingPlayEachPlayerGetsAQueryOfItsOwn() {
        Model model =
                model("task=oracle; manifold=euclidean(dim=1) x euclidean(dim=1) x euclidean(dim=1); play=alternating;"
                        + " step=constant:0.5; init=[[1],[2],[3]]");
        answer(model, 3, x -> vector(x[2], x[0], x[1]));
        assertThat(point(model)).containsExactly(2.5, 3.25, 4.625);
    }

    @Test
    void aLiveModelTakesEachAnswerOnceAndOnlyForTheOpenQuery() {
        Learner learner = CATALOG.learner(options("task=oracle; manifold=euclidean; dim=1; step=constant:1"));
        learner.requireSize();
        Model model = learner.newModel();
        Sample sample = Sample.of(vector(2));
        assertThatThrownBy(() -> model.learn(sample)).hasMessageContaining("query_id");

        sample.queryId((Long) model.estimate().get("query_id"));
        model.learn(sample);
        Model restored = learner.restore(model.save());
        assertThatThrownBy(() -> restored.learn(sample)).hasMessageContaining("the open one is 1");
        assertThat(point(restored)).containsExactly(2);

        restored.reset();
        assertThatThrownBy(() -> restored.learn(sample)).hasMessageContaining("the open one is 2");
    }
}
