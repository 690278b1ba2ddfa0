package io.meridian.geometry;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.gaussian;
import static io.meridian.geometry.Fixtures.labelled;
import static io.meridian.geometry.Fixtures.learn;
import static io.meridian.geometry.Fixtures.matrix;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.point;
import static io.meridian.geometry.Fixtures.supervised;
import static io.meridian.geometry.Fixtures.vector;
import static io.meridian.geometry.Fixtures.weighted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.meridian.geometry.space.Scatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelTest {
    private static final String SPD = "task=mean; manifold=spd";

    static Stream<Arguments> badSamples() {
        return Stream.of(
                Arguments.of(Sample.of(matrix(2, Double.NaN, 0, 0, 1)), "missing"),
                Arguments.of(Sample.of(matrix(2, Double.POSITIVE_INFINITY, 0, 0, 1)), "too-large"),
                Arguments.of(Sample.of(matrix(2, 1e200, 0, 0, 1e200)), "too-large"),
                Arguments.of(Sample.of(vector()), "wrong-size"),
                Arguments.of(Sample.of(vector(1, 2, 3)), "wrong-size"),
                Arguments.of(Sample.of(new double[][] {{1, 0, 0}, {1}}), "wrong-size"),
                Arguments.of(Sample.of(matrix(2, 1, 2, 2, 1)), "not-positive"),
                Arguments.of(Sample.of(matrix(2, -1, 0, 0, -1)), "not-positive"),
                Arguments.of(Sample.of(matrix(2, 2, 1, 0, 2)), "not-symmetric"),
                Arguments.of(Sample.of(matrix(2, 0.1, 0.3, 0.3, 0.9)), "singular"),
                Arguments.of(Sample.of(matrix(2, 0, 0, 0, 0)), "singular"),
                Arguments.of(weighted(matrix(2, 1, 2, 2, 1), 0), "not-positive"),
                Arguments.of(weighted(matrix(2, 1, 0, 0, 1), -1), "bad-weight"),
                Arguments.of(weighted(matrix(2, 1, 0, 0, 1), Double.NaN), "bad-weight"));
    }

    @ParameterizedTest
    @MethodSource("badSamples")
    void aBadSampleChangesNothingButTheCountOfRejects(Sample bad, String kind) {
        for (Object[] before : new Object[][] {{}, {matrix(2, 2, 1, 1, 2)}}) {
            Model model = learn(SPD, before);
            Model spared = learn(SPD, before);
            spared.countReject();
            assertThat(catchThrowableOfType(BadSample.class, () -> model.learn(bad))
                            .kind())
                    .isEqualTo(kind);
            assertThat(model.save()).isEqualTo(spared.save());
        }
    }

    @Test
    void eachModelTakesItsSizeFromItsFirstGoodSample() {
        Learner learner = CATALOG.learner(options("task=mean; manifold=sphere"));
        Model model = learner.newModel();
        assertThatThrownBy(() -> model.learn(Sample.of(vector(5, 5, 5)))).isInstanceOf(BadSample.class);
        assertThat(model.estimate()).containsEntry("status", "warming-up").containsEntry("point", null);

        assertThat(point(feed(model, List.of(vector(0, 1))))).containsExactly(0, 1);
        assertThat(point(feed(learner.newModel(), List.of(vector(0, 0, 1))))).containsExactly(0, 0, 1);
        assertThat(model.estimate())
                .containsEntry("status", "learning")
                .containsEntry("n", 1L)
                .containsEntry("rejected", 1L);
    }

    @Test
    void aStepThatOverflowsIsRejected() {
        Model model = learn("task=mean; manifold=euclidean; step=constant:1e300", vector(1));
        assertThatThrownBy(() -> model.learn(Sample.of(vector(1e50)))).hasMessageContaining("overflow");
        assertThat(point(model)).containsExactly(1);
    }

    static Stream<Map<String, String>> examples() {
        return CATALOG.examples().stream();
    }

    @ParameterizedTest
    @MethodSource("examples")
    void savingRestoringAndPublishingChangeNothing(Map<String, String> example) {
        for (String task : List.of("mean", "median")) {
            Map<String, String> options = new HashMap<>(example);
            options.put("task", task);
            Scatter scatter = new Scatter(CATALOG.space(example), new Random(3), 1);
            assertUndisturbed(options, Stream.generate(scatter::next).limit(90).toList());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"step=auto", "half-life=20", "step=poly:0.1,0.7,5"})
    void norDoTheyForPca(String option) {
        Object[] rows = gaussian(new Random(4), 400, 19).toArray2();
        assertUndisturbed(options("task=pca; rank=3; " + option), List.of(rows));
        assertUndisturbed(options("task=robust-pca; rank=3; " + option), List.of(rows));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "task=mean; manifold=euclidean; method=extragradient",
                "task=median; manifold=euclidean; method=optimistic",
                "task=pca; rank=1; method=optimistic; step=constant:0.01",
                "task=oracle; manifold=sphere; method=extragradient",
                "task=oracle; manifold=torus(dim=1) x sphere(dim=2); method=optimistic,extragradient; play=alternating",
                "task=bilinear-game; dim=1; rank=3; method=extragradient,proximal; step=constant:0.1",
                "task=limit-cycle; method=optimistic",
                "task=regression; half-life=30",
                "task=psd-regression; rank=2",
                "task=policy; dim=3; method=extragradient"
            })
    void norDoTheyInTheMiddleOfAnIteration(String options) {
        Random random = new Random(5);
        assertUndisturbed(
                options(options),
                Stream.generate(() -> supervised(
                                vector(random.nextInt(3), random.nextGaussian(), random.nextDouble(0.1, 1)),
                                random.nextDouble()))
                        .limit(61)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "task=mean; manifold=spd; standardize=25; notch=16; band=5-20; rate=100; window=12; hop=2",
                "task=classify; manifold=spd; epoch=-3:17",
                "task=kmeans; manifold=euclidean; clusters=3; half-life=90",
                "task=pca; rank=1; standardize=40; alarm-rate=0.1; learn-alarms=false; freeze-after=250"
            })
    void norInTheMiddleOfAWindowAnEpochOrTheWarmUp(String options) {
        Random random = new Random(6);
        assertUndisturbed(
                options(options),
                Stream.generate(() -> labelled(
                                random.doubles(3).toArray(),
                                random.nextInt(8) == 0 ? "class " + random.nextInt(3) : "0"))
                        .limit(300)
                        .toList());
    }

    private static void assertUndisturbed(Map<String, String> options, List<?> samples) {
        Model straight = feed(CATALOG.learner(options).newModel(), samples);
        Model model = CATALOG.learner(options).newModel();
        Learner[] learners = {CATALOG.learner(options), CATALOG.learner(options)};
        for (int i = 0; i < samples.size(); i++) {
            model = learners[i % 2].restore(model.save());
            feed(model, samples.subList(i, i + 1));
            if (i % 7 == 0) {
                model.estimate();
            }
        }
        assertClose(point(model), point(straight), 1e-9);
    }

    @ParameterizedTest
    @CsvSource({
        "task=pca; rank=2, half-life=50, step=constant:0.01; method=optimistic",
        "task=pca; rank=2; dim=4, step=constant:0.01, half-life=50",
        "task=robust-pca; rank=2, half-life=50, step=constant:0.01",
        "task=median; manifold=spd; window=4, step=auto, step=constant:0.01",
        "task=regression; dim=4, step=auto, step=constant:0.01",
        "task=mean; manifold=spd; window=20, hop=1; standardize=10, hop=20; standardize=30; scores=true"
    })
    void aChangeOfTuningKeepsWhatWasLearnt(String common, String before, String after) {
        Random random = new Random(7);
        List<Sample> rows = Stream.generate(() -> supervised(random.doubles(4).toArray(), 1))
                .limit(100)
                .toList();
        Model old = feed(model(common + "; " + before), rows);
        Model tuned = CATALOG.learner(options(common + "; " + after)).restore(old.save());
        assertClose(point(tuned), point(old), 1e-12);
        assertThat(feed(tuned, rows).count()).isGreaterThan(old.count());
    }

    /** The change comes while rows are too few for an estimate, held back to be standardized, or ringing in a filter. */
    @ParameterizedTest
    @CsvSource({"rank=3, 3", "rank=2; standardize=20, 15", "rank=3; band=5-20; rate=100, 3"})
    void pcaLosesNoEarlyRowToAChangeOfStep(String options, int before) {
        List<Object> rows = List.of((Object[]) gaussian(new Random(8), 30, 5).toArray2());
        List<String> steps = List.of("step=auto", "step=constant:0.01");
        for (int i = 0; i < 2; i++) {
            Model old = feed(model("task=pca; " + options + "; " + steps.get(i)), rows.subList(0, before));
            Learner learner = CATALOG.learner(options("task=pca; " + options + "; " + steps.get(1 - i)));
            Model changed = feed(learner.restore(old.save()), rows.subList(before, 30));
            Model straight = feed(learner.newModel(), rows);
            assertThat(changed.count()).isEqualTo(30);
            for (String name : List.of("point", "mean", "variances")) {
                assertClose(field(changed, name), field(straight, name), 1e-9);
            }
        }
    }

    @Test
    void aModelGoesOnFromQuaternionsToMatrices() {
        byte[] saved =
                learn("task=mean; manifold=so3; as=xyzw", vector(0, 0, 1, 0)).save();
        Model model = CATALOG.learner(options("task=mean; manifold=so3")).restore(saved);
        assertClose(point(model), vector(-1, 0, 0, 0, -1, 0, 0, 0, 1), 1e-15);
    }

    @Test
    void stateOfAnotherDefinitionIsRefused() {
        byte[] saved = learn("task=mean; manifold=sphere; dim=2", vector(1, 0)).save();
        for (String other : List.of(
                "task=mean; manifold=sphere; dim=3",
                "task=mean; manifold=euclidean; dim=2",
                "task=pca; dim=2; rank=1")) {
            assertThatThrownBy(() -> CATALOG.learner(options(other)).restore(saved))
                    .isInstanceOf(IncompatibleState.class)
                    .hasMessageContaining("mean sphere 2");
        }
    }
}
