package io.meridian.geometry;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.flat;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.point;
import static io.meridian.geometry.Fixtures.supervised;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What merging does whatever the task, and what it refuses. A regression on the constant 1 is the mean of its targets. */
class MergeTest {
    private static final String REGRESSION = "task=regression";

    /** A value for each option that needs the whole stream. */
    private static final Map<String, String> REFUSED = options("step=constant:0.1; half-life=100; standardize=10;"
            + " band=1-9; notch=9; rate=50; max-gap=1s; window=8; hop=2; epoch=0:8; covariance=sample; lateness=1s; every=1s;"
            + " freeze-after=10; incidents=true; incident-rate=1e-4; silent-after=1s; scores=true; alarm-rate=0.1;"
            + " learn-alarms=false; recenter=true; features=true");

    /** The options that act on each sample alone, or that the task judges. */
    private static final Set<String> ALLOWED = Set.of(
            "task parallel manifold method update play init init-weight start-from dim rank clusters oracle as period metric shrinkage"
                    .split(" "));

    private static Model part(String options, int rows, double target) {
        return feed(model(options), Collections.nCopies(rows, supervised(vector(1), target)));
    }

    @Test
    void everyOptionIsDecided() {
        assertThat(CATALOG.options().stream().map(Option::name))
                .as("add a new option to model/Merging and REFUSED, or else to ALLOWED")
                .containsExactlyInAnyOrderElementsOf(Stream.concat(REFUSED.keySet().stream(), ALLOWED.stream())
                        .toList());
    }

    static Set<String> refused() {
        return REFUSED.keySet();
    }

    @ParameterizedTest
    @MethodSource("refused")
    void parallelRefusesWhatNeedsTheWholeStream(String option) {
        assertThatExceptionOfType(BadOption.class)
                .isThrownBy(
                        () -> model("task=mean; manifold=spd; parallel=true; " + option + "=" + REFUSED.get(option)))
                .withMessageContainingAll("with " + option + " cannot be merged", "without parallel")
                .extracting(BadOption::option)
                .isEqualTo(option);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "health",
                "psd-regression; rank=40",
                "policy; dim=3",
                "oracle; manifold=sphere",
                "oracle; manifold=stiefel; rank=3",
                "bilinear-game; step=constant:1",
                "limit-cycle"
            })
    void parallelRefusesATaskThatCannotMergeThoughTheSizeIsOpen(String task) {
        assertThatExceptionOfType(BadOption.class)
                .isThrownBy(() -> model("parallel=true; task=" + task))
                .withMessageContaining("cannot be merged");
    }

    @Test
    void optionsThatAreOffAreNoObstacle() {
        String off = "; parallel=true; step=auto; scores=false; incidents=false; learn-alarms=true";
        assertThat(CATALOG.learner(options(REGRESSION + off)).isParallel()).isTrue();
        assertThat(CATALOG.learner(options(REGRESSION + "; parallel=false; half-life=9"))
                        .isParallel())
                .isFalse();
    }

    @Test
    void countsAndRejectsAddAndTheTimeIsTheLatest() {
        Model first = part(REGRESSION, 3, 1);
        Model second = part(REGRESSION, 1, 5);
        Model onlyRejects = model(REGRESSION);
        first.stamp(20);
        second.stamp(10);
        second.countReject();
        onlyRejects.countReject();
        byte[] before = second.save();

        Model merged = model(REGRESSION);
        List.of(onlyRejects, second, first, model(REGRESSION)).forEach(merged::merge);
        assertThat(merged.estimate())
                .containsEntry("n", 4L)
                .containsEntry("rejected", 2L)
                .containsEntry("t", 20L);
        assertClose(point(merged), vector(2), 1e-14);
        merged.learn(supervised(vector(1), 7));
        assertClose(point(merged), vector(3), 1e-14);
        assertThat(second.save()).isEqualTo(before);
    }

    @Test
    void aFrozenModelOnlyCountsAPart() {
        Model merged = part(REGRESSION, 1, 1);
        merged.freeze();
        merged.merge(part(REGRESSION, 5, 100));
        merged.thaw();
        merged.merge(part(REGRESSION, 1, 3));
        assertThat(merged.count()).isEqualTo(7);
        assertClose(point(merged), vector(2), 1e-14);
    }

    @Test
    void aRefusedMergeChangesNothing() {
        Model model = part(REGRESSION, 2, 1);
        byte[] before = model.save();
        Model wider = feed(model(REGRESSION), List.of(supervised(vector(1, 2), 3)));
        wider.countReject();
        Map.of(
                        wider,
                        "one size",
                        model,
                        "itself",
                        model("task=mean; manifold=euclidean"),
                        "option task",
                        part(REGRESSION + "; half-life=5", 1, 1),
                        "option half-life")
                .forEach((other, message) -> assertThatExceptionOfType(IncompatibleState.class)
                        .isThrownBy(() -> model.merge(other))
                        .withMessageContaining(message));
        assertThat(model.save()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"half-life=5", "init=[1]"})
    void withoutParallelItIsTheMergeThatRefuses(String option) {
        Model model = part(REGRESSION + "; " + option, 2, 1);
        assertThatExceptionOfType(BadOption.class)
                .isThrownBy(() -> model.merge(part(REGRESSION + "; " + option, 2, 1)))
                .withMessageContaining("parallel");
    }

    @Test
    void initCountsOnceHoweverThePartsAreMergedOrStored() {
        String options = REGRESSION + "; parallel=true; dim=1; init=[10]; init-weight=4";
        Learner learner = CATALOG.learner(options(options));
        Model merged = learner.newModel();
        assertClose(point(merged), vector(10), 0);
        IntStream.range(0, 3).forEach(i -> {
            Model pair = part(options, 1, 0);
            pair.merge(learner.restore(part(options, 1, 0).save()));
            merged.merge(pair);
        });
        assertClose(point(merged), vector(4 * 10.0 / (4 + 6)), 1e-10);
        assertClose(point(part(options, 6, 0)), point(merged), 1e-10);
    }

    @Test
    void theInitOfAMeanCountsOnce() {
        String options = "task=mean; manifold=euclidean; parallel=true; init=[10]; init-weight=4";
        Model merged = model(options);
        IntStream.range(0, 6).forEach(i -> merged.merge(feed(model(options), List.of(vector(0)))));
        assertClose(point(merged), vector(4 * 10.0 / (4 + 6)), 1e-14);
        assertThat(merged.estimate().weight()).isEqualTo(10);
    }

    @Test
    void signsThatDifferOnlyBetweenThePartsAreNoticed() {
        Model merged = model("task=mean; manifold=sphere");
        for (double[] direction : List.of(vector(1, 0, 0), vector(-0.8, 0.6, 0))) {
            assertThat(merged.estimate().find(Estimate.WARNING)).isEmpty();
            merged.merge(feed(model("task=mean; manifold=sphere"), Collections.nCopies(50, direction)));
        }
        assertThat(merged.estimate().find(Estimate.WARNING).orElseThrow()).contains("mixed signs");
    }

    /** Whatever the parts have learnt, the merge is refused and changes nothing, or its estimate is finite. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "regression",
                "regression; init=[1,2,3]",
                "mean; manifold=euclidean; init=[1,2,3]",
                "mean; manifold=sphere; as=direction",
                "median; manifold=euclidean; init=[1,2,3]",
                "kmeans; clusters=2; manifold=euclidean",
                "classify; manifold=sphere; as=direction",
                "pca; rank=1",
                "pca; rank=1; init=[[1],[0],[0]]"
            })
    void partsAtAnyScaleAndWeight(String task) {
        double[] scales = {0, 1e-300, 1e-90, 1e-8, 1, 1, 1, 1e8, 1e90, 1e99};
        double[] weights = {1, 1, 1, 0, 4.9e-324, 1e-20, 1e20, 1e50};
        Learner learner = CATALOG.learner(options("parallel=true; task=" + task));
        for (int seed = 0; seed < 10; seed++) {
            Random random = new Random(seed);
            Model merged = learner.newModel();
            for (int i = 0; i < 4; i++) {
                Model part = learner.newModel();
                for (int left = random.nextInt(20); left > 0; left--) {
                    double scale = scales[random.nextInt(scales.length)];
                    Sample sample = supervised(
                            random.doubles(3, -1, 1).map(x -> scale * x).toArray(),
                            scales[random.nextInt(scales.length)]);
                    sample.weight(weights[random.nextInt(weights.length)]);
                    sample.label("class " + random.nextInt(2));
                    try {
                        part.learn(sample);
                    } catch (BadSample e) {
                        assertThat(part.rejected()).isPositive();
                    }
                }
                byte[] before = merged.save();
                if (catchThrowableOfType(BadSample.class, () -> merged.merge(part)) != null) {
                    assertThat(merged.save()).isEqualTo(before);
                }
                Estimate estimate = learner.restore(merged.save()).estimate();
                if (estimate.point() != null && !(estimate.point() instanceof Map)) {
                    assertThat(DoubleStream.of(flat(estimate.requirePoint()))).allMatch(Double::isFinite);
                }
                assertThat(estimate.find(Estimate.SPREAD).orElse(0.0)).isFinite();
            }
        }
    }

    @Test
    void anEstimateThatIsSetInOnePartCountsOnceAndReplacesInit() {
        String options = REGRESSION + "; parallel=true; init=[1000]";
        Model set = model(options);
        set.set(part(REGRESSION, 2, 10).estimate());
        Model merged = part(options, 3, 0);
        merged.merge(set);
        assertThat(merged.count()).isEqualTo(5);
        assertClose(point(merged), vector(2 * 10.0 / (2 + 3)), 1e-8);
    }

    @Test
    void aCodeForGapsIsNoticedThoughNoPartHasEnoughOfIt() {
        Model merged = model(REGRESSION);
        for (int part = 0; part < 3; part++) {
            Model model = feed(model(REGRESSION), List.of(supervised(vector(-9999), 1)));
            IntStream.range(0, 10).forEach(i -> model.learn(supervised(vector(i), 1)));
            assertThat(model.estimate().toString()).doesNotContain("-9999 in");
            merged.merge(model);
        }
        assertThat(merged.estimate().toString()).contains("-9999 in channel 1");
    }
}
