package io.meridian.geometry;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.flat;
import static io.meridian.geometry.Fixtures.learn;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.point;
import static io.meridian.geometry.Fixtures.scores;
import static io.meridian.geometry.Fixtures.spectral;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.space.Scatter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeaturesTest {
    private static final String MEAN = "task=mean; features=true";

    static double[] upper(SimpleMatrix s) {
        int n = s.getNumRows();
        return IntStream.range(0, n * n)
                .filter(i -> i / n <= i % n)
                .mapToDouble(i -> s.get(i) * (i / n == i % n ? 1 : Math.sqrt(2)))
                .toArray();
    }

    private static double[] coordinates(Model model, Object sample) {
        return flat(Objects.requireNonNull(scores(model, List.of(sample)).get(0).get("coordinates")));
    }

    static List<Map<String, String>> examples() {
        return CATALOG.examples();
    }

    /** The second model has only the first one's point, and so a basis, factor or frame of its own. */
    @ParameterizedTest
    @MethodSource("examples")
    void coordinatesHaveTheDistanceAsTheirLengthWhateverThePath(Map<String, String> example) {
        Scatter scatter = new Scatter(CATALOG.space(example), new Random(1), 0.4);
        Model model = feed(
                model(MEAN, example), Stream.generate(scatter::next).limit(12).toList());
        Model other = model(MEAN, example);
        other.set(Map.of("point", model.estimate().requirePoint()));
        Object sample = scatter.next();
        Map<String, Object> score = scores(model, List.of(sample)).get(0);
        double[] coordinates = flat(Objects.requireNonNull(score.get("coordinates")));
        assertThat(Vectors.norm(coordinates)).isCloseTo((Double) score.get("distance"), withinPercentage(1e-6));
        assertClose(coordinates(other, sample), coordinates, 1e-7);
    }

    /** After so many samples, steps wait in a mini-batch. */
    @ParameterizedTest
    @ValueSource(strings = {"mean", "median"})
    void onSpdTheyComeFromTheSymmetricRootOfThePointBeforeTheSample(String task) {
        Map<String, String> spd = Map.of("manifold", "spd", "dim", "3");
        Scatter scatter = new Scatter(CATALOG.space(spd), new Random(2), 1.5);
        Model model = model("features=true; task=" + task, spd);
        assertThat(scores(model, Stream.generate(scatter::next).limit(2503).toList())
                        .get(0))
                .containsEntry("coordinates", null);
        SimpleMatrix whitening = spectral(new SimpleMatrix(3, 3, true, point(model)), s -> 1 / Math.sqrt(s));
        SimpleMatrix sample = new SimpleMatrix(3, 3, true, flat(scatter.next()));
        SimpleMatrix log = spectral(whitening.mult(sample).mult(whitening), Math::log);
        assertClose(coordinates(model, sample.toArray2()), upper(log), 1e-9);
    }

    /** A quarter turn about z, in either sign, and then 0.2 about the body's x. */
    @ParameterizedTest
    @ValueSource(doubles = {1, -1})
    void onSo3TheyAreTheRotationVectorInTheBodysAxes(double sign) {
        double r = Math.sqrt(0.5);
        Model model = learn(MEAN + "; manifold=so3; as=wxyz", vector(sign * r, 0, 0, sign * r));
        double c = r * Math.cos(0.1);
        double s = r * Math.sin(0.1);
        assertClose(coordinates(model, vector(c, s, s, c)), vector(0.2, 0, 0), 1e-9);
    }

    @Test
    void anAxisHasTheSameInEitherSign() {
        String axes = MEAN + "; manifold=sphere; as=axis";
        double[] sample = vector(Math.cos(0.3), Math.sin(0.3));
        assertClose(coordinates(learn(axes, vector(1, 0)), sample), vector(0, 0.3, 0), 1e-9);
        assertClose(coordinates(learn(axes, vector(-1, 0)), sample), vector(0, 0.3, 0), 1e-9);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            task=classify; manifold=spd; dim=2                | use task mean
            task=kmeans; clusters=2; manifold=sphere; dim=3   | use task mean
            task=mean; manifold=sphere; dim=3; scores=false   | published in scores
            task=mean; manifold=grassmann; dim=5000; rank=2   | at most 1024
            task=regression                                   | features
            """)
    void whatHasNoneIsRefused(String options, String remedy) {
        assertThatThrownBy(() -> model(options + "; features=true"))
                .isInstanceOf(BadOption.class)
                .hasMessageContaining(remedy);
    }
}
