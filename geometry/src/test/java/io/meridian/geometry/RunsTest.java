package io.meridian.geometry;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.geometry.space.Scatter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Samples that are learnt as runs give the model that they give one by one. */
class RunsTest {
    /** Past the counts at which blocks begin and grow, and inspections thin out. */
    private static final int COUNT = 8600;

    static Stream<Arguments> models() {
        Stream<Arguments> means = CATALOG.examples().stream()
                .filter(example -> CATALOG.space(example).manifold().size() < 25)
                .flatMap(example -> Stream.of(0.01, 0.3).map(spread -> Arguments.of("task=mean", example, spread)));
        Map<String, String> sphere = options("manifold=sphere; dim=17");
        Stream<Arguments> others = Stream.of(
                        "task=mean; freeze-after=5000",
                        "task=mean; half-life=4000",
                        "task=mean; parallel=true",
                        "task=mean; method=optimistic",
                        "task=mean; step=poly:1,1,0")
                .map(task -> Arguments.of(task, sphere, 0.3));
        return Stream.concat(means, Stream.concat(others, Stream.of(Arguments.of("task=mean", sphere, 1.5))));
    }

    @ParameterizedTest
    @MethodSource("models")
    void ofPoints(String task, Map<String, String> example, double spread) {
        Scatter scatter = new Scatter(CATALOG.space(example), new Random(1), spread);
        compare(model(task, example), model(task, example), scatter::next);
    }

    @ParameterizedTest
    @ValueSource(strings = {"task=pca; rank=2", "task=pca; rank=2; step=poly:0.1,0.7,10"})
    void ofRows(String options) {
        Random random = new Random(1);
        assertThat(compare(
                        model(options), model(options), () -> random.doubles(19).toArray()))
                .isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"manifold=sphere; dim=16", "manifold=spd; dim=3"})
    void mostOfALongStreamIsLearntInRuns(String space) {
        Scatter scatter = new Scatter(CATALOG.space(options(space)), new Random(1), 0.3);
        assertThat(compare(model("task=mean; " + space), model("task=mean; " + space), scatter::next))
                .isGreaterThan(COUNT / 2);
    }

    @ParameterizedTest
    @CsvSource({
        "task=mean, manifold=sphere; dim=3, 1.2",
        "task=mean, manifold=hyperbolic; dim=2, 2",
        "task=mean; parallel=true, manifold=sphere; dim=17, 1.2",
        "task=median, manifold=spd; dim=3, 0.3",
        "task=median, manifold=euclidean; dim=2, 1"
    })
    void soIsThatOfAWideMeanOrAMedian(String task, String space, double spread) {
        int count = 30_000;
        Scatter scatter = new Scatter(CATALOG.space(options(space)), new Random(1), spread);
        assertThat(compare(model(task + "; " + space), model(task + "; " + space), scatter::next, count))
                .isGreaterThan(count / 3);
    }

    @Test
    void noRunIsTakenByAModelThatIsLongOverdueToFreeze() {
        Model old = model("task=pca; dim=2; rank=1");
        old.set(Map.of("point", new double[][] {{1}, {0}}, "n", 3e9));
        Model model = CATALOG.learner(options("task=pca; dim=2; rank=1; freeze-after=10"))
                .restore(old.save());
        Numbers run = new Numbers();
        run.set(new double[] {1, 2, 3, 4}, 0, 2, Numbers.FLAT);
        assertThat(model.learnRun(run, 2)).isZero();
    }

    private static int compare(Model together, Model alone, Supplier<Object> next) {
        return compare(together, alone, next, COUNT);
    }

    /** Some of the points are spoilt, by a NaN or by their sign. Returns how many were learnt in runs. */
    private static int compare(Model together, Model alone, Supplier<Object> next, int count) {
        Random random = new Random(2);
        List<Sample> samples =
                Stream.generate(next).limit(count).map(Sample::of).toList();
        for (Sample sample : samples.subList(3000, count)) {
            if (random.nextInt(300) == 0) {
                sample.values()[0] *= random.nextBoolean() ? Double.NaN : -1;
            }
        }
        double[] all = samples.stream()
                .map(Sample::values)
                .flatMapToDouble(Arrays::stream)
                .toArray();
        int width = samples.get(0).length();
        Numbers run = new Numbers();
        int inRuns = 0;
        for (int i = 0; i < count; ) {
            run.set(all, i * width, width, samples.get(0).nesting());
            int learnt = together.learnRun(run, Math.min(1 + random.nextInt(100), count - i));
            inRuns += learnt;
            if (learnt == 0) {
                offer(together, samples.get(i));
            }
            i += Math.max(learnt, 1);
        }
        samples.forEach(sample -> offer(alone, sample));

        assertThat(together.count()).isEqualTo(alone.count());
        assertThat(together.rejected()).isEqualTo(alone.rejected());
        if (alone.estimate().containsKey("standard_error")) {
            assertClose(field(together, "standard_error"), field(alone, "standard_error"), 1e-9);
        }
        for (String name : List.of("point", "spread", "weight", "step")) {
            assertClose(field(together, name), field(alone, name), 1e-9);
        }
        return inRuns;
    }

    private static void offer(Model model, Sample sample) {
        try {
            model.learn(sample);
        } catch (BadSample e) {
            // The model has counted it.
        }
    }
}
