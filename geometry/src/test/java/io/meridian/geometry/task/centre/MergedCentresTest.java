package io.meridian.geometry.task.centre;

import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.labelled;
import static io.meridian.geometry.Fixtures.learn;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.point;
import static io.meridian.geometry.Fixtures.vector;
import static io.meridian.geometry.Fixtures.weighted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
