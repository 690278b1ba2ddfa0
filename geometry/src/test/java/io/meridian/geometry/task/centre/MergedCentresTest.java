package io.meridian.geometry.task.centre;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.labelled;
import static io.meridian.geometry.Fixtures.learn;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.point;
import static io.meridian.geometry.Fixtures.vector;
import static io.meridian.geometry.Fixtures.weighted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.geometry.space.Scatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Means, medians, classes and clusters that were learnt in parts, against the batch answer of all their samples. */
class MergedCentresTest {
    private static final String MEAN = "task=mean; manifold=euclidean";
    private static final String MEDIAN = "task=median; manifold=euclidean";
    private static final String CLASSIFY = "task=classify; manifold=euclidean";

    private final Random random = new Random(5);

    private static Model merged(Model into, List<Model> parts) {
        parts.forEach(into::merge);
        return into;
    }

    @Test
    void aFlatMeanIsExactWhateverTheWeights() {
        Model light = learn(MEAN, vector(1, 0), vector(3, 0));
        Model heavy = model(MEAN);
        heavy.learn(weighted(vector(2, 10), 8));
        Model all = merged(model(MEAN), List.of(light, model(MEAN), heavy));

        assertClose(point(all), vector(2, 8), 1e-12);
        assertClose(field(all, "weight"), vector(10), 0);
        assertClose(field(all, "spread"), vector(Math.sqrt((2 * 65 + 8 * 4) / 10.0)), 1e-12);
        all.learn(weighted(vector(4, 0), 10));
        assertClose(point(all), vector(3, 4), 1e-12);
    }

    @Test
    void aMedianOfFewSamplesIsExact() {
        List<Model> parts = List.of(
                learn(MEDIAN, vector(1e9)),
                learn(MEDIAN, vector(1), vector(2), vector(7)),
                learn(MEDIAN, vector(5), vector(6), vector(3)));
        assertClose(point(merged(model(MEDIAN), parts)), vector(5), 1e-9);
    }

    /** Three parts of other sizes and spreads, each stretched along a line of its own, whose centres lie so far out. */
    @ParameterizedTest
    @CsvSource({
        "mean, manifold=so3; as=xyzw, 0.3, 0.8",
        "mean, manifold=hyperbolic; dim=2, 0.7, 1.5",
        "mean, manifold=spd; dim=2, 0.6, 1.5",
        "mean, manifold=sphere; dim=20, 0.1, 0.5",
        "mean, manifold=torus(dim=1) x sphere(dim=3), 0.3, 0.6",
        "median, manifold=euclidean; dim=3, 1, 2",
        "median, manifold=sphere; dim=20, 0.1, 0.5",
        "median, manifold=hyperbolic; dim=2, 0.7, 1.5"
    })
    void partsThatDifferHaveTheBatchError(String task, String manifold, double deviation, double out) {
        Cloud cloud = new Cloud(manifold, 1);
        String options = "parallel=true; task=" + task;
        List<double[]> all = new ArrayList<>();
        List<Model> parts = new ArrayList<>();
        for (int p = 1; p <= 3; p++) {
            List<double[]> points = cloud.stretched(cloud.at(cloud.origin, out), deviation * p / 4, deviation, 300 * p);
            parts.add(cloud.fed(options, points));
            all.addAll(points);
        }
        Model merged = merged(cloud.fed(options, List.of()), parts);
        assertNearBatch(cloud, task, merged, all);

        Collections.reverse(parts);
        Model reversed = merged(cloud.fed(options, List.of()), parts);
        assertThat(cloud.distance(cloud.pointOf(merged), cloud.pointOf(reversed)))
                .isLessThan(1e-6);

        List<double[]> later = cloud.stretched(cloud.origin, deviation / 2, 0, 200);
        all.addAll(later);
        assertNearBatch(cloud, task, cloud.feed(merged, later), all, 2);
    }

    private static void assertNearBatch(Cloud cloud, String task, Model model, List<double[]> all) {
        assertNearBatch(cloud, task, model, all, 1);
    }

    /** The batch error is about spread/√n. An independent √(1.1² − 1) of that makes it 1.1 times as large. */
    private static void assertNearBatch(Cloud cloud, String task, Model model, List<double[]> all, double slack) {
        double[] batch = cloud.batch(task, all, 1e-6);
        double spread = Math.sqrt(all.stream()
                .mapToDouble(y -> Math.pow(cloud.distance(batch, y), 2))
                .average()
                .orElseThrow());
        double ratio = task.equals("mean") ? 1.1 : 1.25;
        assertThat(cloud.distance(batch, cloud.pointOf(model)))
                .isLessThan(slack * Math.sqrt(ratio * ratio - 1) * spread / Math.sqrt(all.size()));
        assertThat(field(model, "spread")[0]).isCloseTo(spread, withinPercentage(3));
        assertThat(field(model, "weight")[0]).isEqualTo(all.size());
    }

    static Stream<Arguments> tasksAndManifolds() {
        Set<String> names = new HashSet<>();
        return CATALOG.examples().stream()
                .filter(example -> names.add(example.get("manifold")))
                .flatMap(example -> Stream.of(Arguments.of("mean", example), Arguments.of("median", example)));
    }

    @ParameterizedTest
    @MethodSource("tasksAndManifolds")
    void everyManifoldMergesAndGoesOnAfterARestore(String task, Map<String, String> example) {
        String manifold = example.entrySet().stream().map(Object::toString).collect(Collectors.joining("; "));
        Cloud cloud = new Cloud(manifold, 2);
        String options = "parallel=true; task=" + task;
        double[] centre = cloud.read(new Scatter(CATALOG.space(example), random, 0).truth());
        List<double[]> all = new ArrayList<>();
        Model merged = cloud.fed(options, List.of());
        for (int size : new int[] {1, 0, 70, 20}) {
            List<double[]> points = cloud.stretched(cloud.at(centre, 0.1), 0.05, 0.1, size);
            merged.merge(cloud.fed(options, points));
            all.addAll(points);
        }
        System.arraycopy(centre, 0, cloud.origin, 0, centre.length);
        assertNearBatch(cloud, task, merged, all);

        Model restored = CATALOG.learner(options(options + "; " + manifold)).restore(merged.save());
        List<double[]> later = cloud.stretched(centre, 0.05, 0, 10);
        all.addAll(later);
        assertNearBatch(cloud, task, cloud.feed(merged, later), all);
        assertThat(cloud.feed(restored, later).save()).isEqualTo(merged.save());
    }

    /** More parts than are pooled at once, of models that did not know that they would be merged. */
    @ParameterizedTest
    @ValueSource(strings = {"mean", "median"})
    void manyPartsHaveTheBatchError(String task) {
        Cloud cloud = new Cloud("manifold=sphere; dim=3", 3);
        List<double[]> all = new ArrayList<>();
        Model merged = cloud.fed("task=" + task, List.of());
        for (int p = 0; p < 150; p++) {
            List<double[]> points = cloud.stretched(cloud.around(cloud.origin, 0.3), 0.3, 0, 1 + p % 30);
            merged.merge(cloud.fed("task=" + task, points));
            all.addAll(points);
        }
        assertNearBatch(cloud, task, merged, all);
    }

    @Test
    void farOutliersDoNotMoveAMergedMedian() {
        Cloud cloud = new Cloud("manifold=euclidean; dim=2", 4);
        List<double[]> all = new ArrayList<>();
        Model merged = cloud.fed("task=median; parallel=true", List.of());
        for (int p = 0; p < 3; p++) {
            List<double[]> points = cloud.stretched(vector(p, 0), 1, 0, 600);
            for (int i = 0; i < points.size(); i += 10) {
                points.set(i, cloud.at(cloud.origin, Math.pow(10, 3 + random.nextInt(30))));
            }
            merged.merge(cloud.fed("task=median; parallel=true", points));
            all.addAll(points);
        }
        assertThat(cloud.distance(cloud.batch("median", all, 1e-6), cloud.pointOf(merged)))
                .isLessThan(1.5 / Math.sqrt(all.size()));
    }

    /** A sketch skips samples by then. */
    @Test
    void longPartsHaveTheBatchError() {
        Cloud cloud = new Cloud("manifold=sphere; dim=3", 6);
        List<double[]> all = new ArrayList<>();
        Model merged = cloud.fed("task=mean; parallel=true", List.of());
        for (int size : new int[] {20_000, 40_000}) {
            List<double[]> points = cloud.stretched(cloud.at(cloud.origin, 0.6), 0.1, 0.5, size);
            merged.merge(cloud.fed("task=mean; parallel=true", points));
            all.addAll(points);
        }
        assertNearBatch(cloud, "mean", merged, all);
    }

    @Test
    void classesAreMatchedByLabel() {
        Model first = model(CLASSIFY);
        first.learn(labelled(vector(0), "a"));
        first.learn(labelled(vector(10), "b"));
        Model second = model(CLASSIFY);
        second.learn(labelled(vector(20), "c"));
        second.learn(labelled(vector(2), "a"));
        Model all = merged(model(CLASSIFY), List.of(first, second));

        assertThat(all.estimate().get("labels")).isEqualTo(List.of("a", "b", "c"));
        assertClose(point(all), vector(1, 10, 20), 1e-12);
        assertClose(field(all, "weights"), vector(2, 1, 1), 0);
        assertClose(field(all, "spread"), vector(Math.sqrt(0.5)), 1e-12);
        all.learn(labelled(vector(4), "a"));
        all.learn(labelled(vector(22), "c"));
        assertClose(point(all), vector(2, 10, 21), 1e-12);
        assertClose(point(second), vector(20, 2), 0);
    }

    @Test
    void tooManyLabelsTogetherAreRefused() {
        List<Model> parts = List.of(model(CLASSIFY), model(CLASSIFY));
        IntStream.range(0, 257).forEach(i -> parts.get(i % 2).learn(labelled(vector(i), "class " + i)));
        assertThatThrownBy(() -> parts.get(0).merge(parts.get(1)))
                .isInstanceOf(BadSample.class)
                .hasMessageContaining("256 labels");
        assertThat(field(parts.get(0), "weights")).hasSize(129);
    }

    @Test
    void partsWithTooFewSamplesForTheirCentresAddUp() {
        String options = "task=kmeans; manifold=euclidean; clusters=3";
        Model all = merged(model(options), List.of(learn(options, vector(0)), learn(options, vector(0), vector(5))));
        assertThat(all.estimate().get("point")).isNull();
        all.merge(learn(options, vector(9), vector(10)));
        assertClose(point(all), vector(0, 5, 9.5), 1e-12);
        assertClose(field(all, "weights"), vector(2, 1, 2), 0);
    }

    /** Each part sees so many of eight clusters, in an order of its own. */
    @ParameterizedTest
    @CsvSource({"3, 8, 6000, 10", "4, 3, 2000, 10", "64, 2, 100, 10", "4, 5, 3000, 1.5"})
    void clustersCostNoMoreThanInBatchAndKeepTheirNumbers(int count, int seen, int size, double apart) {
        String options = "task=kmeans; manifold=euclidean; clusters=8";
        List<double[]> truth =
                Stream.generate(() -> near(new double[4], apart)).limit(8).toList();
        List<Model> parts = Stream.generate(() -> model(options)).limit(count).toList();
        List<double[]> rows = new ArrayList<>();
        List<List<double[]>> answers = new ArrayList<>();
        Model all = model(options);
        for (int round = 0; round < 2; round++) {
            for (int p = 0; p < count; p++) {
                for (int i = 0; i < (round == 0 ? size : size / 20); i++) {
                    rows.add(near(truth.get((2 * p + random.nextInt(seen)) % 8), 1));
                    parts.get(p).learn(Sample.of(rows.get(rows.size() - 1)));
                }
            }
            all = merged(model(options), parts);
            answers.add(centres(all));
        }

        double cost = BatchKMeans.cost(rows, answers.get(1));
        assertThat(cost).isLessThan(1.04 * BatchKMeans.leastCost(rows, 8, random));
        assertThat(field(all, "spread")[0]).isCloseTo(Math.sqrt(cost / rows.size()), withinPercentage(4));
        assertThat(Arrays.stream(field(all, "weights")).sum()).isCloseTo(rows.size(), withinPercentage(1e-9));
        for (int i = 0; i < 8; i++) {
            double[] before = answers.get(0).get(i);
            assertThat(BatchKMeans.square(before, List.of(answers.get(1).get(i))))
                    .isEqualTo(BatchKMeans.square(before, answers.get(1)));
        }

        List<double[]> later =
                Stream.generate(() -> near(vector(60, 0, 0, 0), 1)).limit(1000).toList();
        rows.addAll(later);
        assertThat(BatchKMeans.cost(rows, centres(feed(all, later))))
                .isLessThan(1.05 * BatchKMeans.leastCost(rows, 8, random));
    }

    private double[] near(double[] centre, double deviation) {
        return Arrays.stream(centre)
                .map(c -> c + deviation * random.nextGaussian())
                .toArray();
    }

    private static List<double[]> centres(Model model) {
        double[] all = point(model);
        return IntStream.range(0, 8)
                .mapToObj(i -> Arrays.copyOfRange(all, 4 * i, 4 * i + 4))
                .toList();
    }
}
