package io.meridian.geometry;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.flat;
import static io.meridian.geometry.Fixtures.gaussian;
import static io.meridian.geometry.Fixtures.matrix;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.supervised;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.space.Layout;
import io.meridian.geometry.space.Scatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever comes, a sample is learnt or rejected, and the estimate stays finite.  Any other outcome would stop the model. */
class HostileStreamsTest {
    private static final double[] SCALES = {0, 1e-300, 1e-160, 1e-90, 1e-20, 1e-8, 1, 1, 1, 1e8, 1e20, 1e90, 9e99};
    private static final double[] WEIGHTS = {1, 1, 1, 1, 1, 0, 4.9e-324, 1e-300, 1e-20, 1e20, 1e50};
    private static final int SEEDS = 2;

    static Stream<Arguments> pointModels() {
        List<String> tasks = List.of(
                "task=mean",
                "task=median; half-life=3",
                "task=kmeans; clusters=2",
                "task=mean; method=optimistic; step=constant:30",
                "task=oracle; method=extragradient; step=constant:2",
                "task=oracle; oracle=gradient");
        return CATALOG.examples().stream()
                .filter(example -> CATALOG.space(example).manifold().size() < 40)
                .flatMap(example -> tasks.stream()
                        .filter(task -> !(task.contains("oracle")
                                && Set.of("latlon", "rotvec", "ypr").contains(example.getOrDefault("as", ""))))
                        .map(task -> Arguments.of(task, example)));
    }

    @ParameterizedTest
    @MethodSource("pointModels")
    void pointsFarApartAndAtAnyScale(String task, Map<String, String> example) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            Scatter scatter = new Scatter(CATALOG.space(example), random, seed % 2 == 0 ? 2 : 9);
            Map<String, String> options = options(task + "; scores=true");
            options.putAll(example);
            survive(options, (seed + task.length()) % 2 == 0, random, 80, () -> Sample.of(scatter.next()));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "task=pca; rank=2",
                "task=pca; rank=2; half-life=1",
                "task=pca; rank=2; step=constant:1; method=optimistic",
                "task=pca; rank=1; step=poly:1,1,0; method=proximal",
                "task=pca; rank=2; standardize=20; band=1-9; rate=50",
                "task=mean; manifold=euclidean; notch=10; rate=50",
                "task=health",
                "task=health; freeze-after=120",
                "task=robust-pca; rank=2",
                "task=robust-pca; rank=3; half-life=1",
                "task=robust-pca; rank=2; step=constant:1; method=extragradient",
                "task=regression",
                "task=regression; half-life=1",
                "task=regression; step=constant:1",
                "task=psd-regression; rank=2",
                "task=psd-regression; rank=2; method=proximal",
                "task=mean; manifold=spd; window=6; hop=1; standardize=5",
                "task=classify; manifold=spd; metric=log-euclidean; window=4; band=1-9; rate=50",
                "task=classify; manifold=spd; epoch=0:6; covariance=erp; half-life=9",
                "task=classify; manifold=spd; window=4; recenter=true; features=true; freeze-after=20",
                "task=median; manifold=spd; window=4; features=true",
                "task=kmeans; clusters=3; manifold=euclidean; half-life=2",
                "task=bilinear-game; dim=2; rank=7; method=proximal; step=constant:1",
                "task=oracle; manifold=euclidean; method=optimistic"
            })
    void rowsAtAnyScaleWithGaps(String options) {
        for (int seed = 0; seed < 5 * SEEDS; seed++) {
            Random random = new Random(seed);
            Map<String, String> all = options(options + "; scores=true");
            boolean live = seed % 2 == 0;
            if (live) {
                all.putIfAbsent("dim", "14");
            }
            survive(all, live, random, 200, () -> {
                Sample sample = supervised(gaussian(random, 1, 14).getDDRM().data, pick(random, SCALES));
                sample.label("class " + random.nextInt(2));
                sample.values()[random.nextInt(14)] *= random.nextInt(10) == 0 ? Double.NaN : 1;
                return sample;
            });
        }
    }

    /** The size comes from {@code init} alone, and a sample may be nested in any way that holds so many numbers. */
    @ParameterizedTest
    @MethodSource("examples")
    void samplesInAnyNestingAfterInit(Map<String, String> example) {
        Random random = new Random(1);
        Scatter scatter = new Scatter(CATALOG.space(example), random, 0.3);
        Map<String, String> options = new HashMap<>(example);
        options.keySet().removeAll(Set.of("dim", "rank"));
        options.putAll(Map.of("task", "mean", "init", json(scatter.truth())));
        for (boolean live : new boolean[] {true, false}) {
            Learner learner = learner(options, live);
            assertThat(feed(learner.newModel(), List.of(flat(scatter.next()))).count())
                    .isOne();
        }
        Learner learner = learner(options, true);
        for (int columns = 1; columns <= 6; columns++) {
            double[] numbers = flat(scatter.next());
            offer(learner.newModel(), Sample.of(matrix(columns, numbers)));
            offer(learner.newModel(), Sample.of(Arrays.copyOf(numbers, columns)));
        }
    }

    static Stream<Map<String, String>> examples() {
        return CATALOG.examples().stream();
    }

    private static String json(Object point) {
        return point instanceof double[] vector
                ? Arrays.toString(vector)
                : Numbers.elements(point).stream()
                        .map(HostileStreamsTest::json)
                        .toList()
                        .toString();
    }

    private static void offer(Model model, Sample sample) {
        try {
            model.learn(sample);
        } catch (BadSample e) {
            assertThat(model.count()).isZero();
        }
        assertThat(model.count() + model.rejected()).isOne();
    }

    /** Live, as in the job, or taking its size from the first sample, as in a file. */
    private static Learner learner(Map<String, String> options, boolean live) {
        Learner learner = CATALOG.learner(options);
        if (live) {
            learner.requireSize();
        }
        return learner;
    }

    private static Map<String, Object> withoutWarning(Model model) {
        Map<String, Object> fields = new LinkedHashMap<>(model.estimate());
        fields.remove("warning");
        return fields;
    }

    private static void survive(
            Map<String, String> options, boolean live, Random random, int count, Supplier<Sample> next) {
        Learner learner = learner(options, live);
        Model model = learner.newModel();
        double scale = 1;
        boolean weighted = random.nextInt(3) == 0;
        for (int i = 0; i < count; i++) {
            Sample sample = next.get();
            scale = random.nextInt(12) == 0 ? pick(random, SCALES) : random.nextInt(12) == 0 ? 1 : scale;
            Vectors.scale(scale, sample.values());
            sample.weight(weighted ? pick(random, WEIGHTS) : 1);
            sample.queryId(model.queryId());
            Model spared = learner.restore(model.save());
            try {
                model.learn(sample);
            } catch (BadSample e) {
                spared.countReject();
                if (e.kind().equals(Layout.MISREAD)) {
                    // These are counted apart as well, for a warning.
                    assertThat(withoutWarning(model)).usingRecursiveComparison().isEqualTo(withoutWarning(spared));
                } else if (!Arrays.equals(model.save(), spared.save())) {
                    throw new AssertionError("the reject changed the model", e);
                }
            }
            if (i % 8 == 7) {
                model.estimate().forEach((name, value) -> {
                    double[] numbers = value == null ? vector() : flat(value);
                    assertThat(DoubleStream.of(numbers).allMatch(Double::isFinite))
                            .as(name)
                            .isTrue();
                });
            }
        }
    }

    private static double pick(Random random, double[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
