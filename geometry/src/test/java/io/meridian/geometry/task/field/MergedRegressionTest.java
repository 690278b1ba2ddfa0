package io.meridian.geometry.task.field;

import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.point;
import static io.meridian.geometry.Fixtures.supervised;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Merged parts against weighted least squares on all their rows. */
class MergedRegressionTest {
    private final Random random = new Random(1);

    private List<List<Sample>> parts(BiFunction<Integer, Integer, Sample> rowOfPart, int... sizes) {
        return IntStream.range(0, sizes.length)
                .mapToObj(part -> IntStream.range(0, sizes[part])
                        .mapToObj(i -> rowOfPart.apply(part, i))
                        .toList())
                .toList();
    }

    /** The parts differ in their means, scales and true weights. */
    private Sample differing(int part, int row) {
        double[] x = vector(random.nextGaussian(3 * part, 1), random.nextGaussian(0, 1 + part), 1, part % 2);
        Sample sample = supervised(x, (2 + part) * x[0] - x[1] + 5 + random.nextGaussian());
        sample.weight(0.5 + random.nextDouble());
        return sample;
    }

    private static Model merged(List<List<Sample>> parts) {
        Model merged = model("task=regression");
        parts.forEach(part -> merged.merge(feed(model("task=regression"), part)));
        return merged;
    }

    private static List<Sample> pooled(List<List<Sample>> parts) {
        return parts.stream().flatMap(List::stream).toList();
    }

    /** The least weighted mean square of the residuals, and the weights that give it. */
    private record Batch(SimpleMatrix weights, double spread) {
        static Batch of(List<Sample> rows, int features) {
            SimpleMatrix x = new SimpleMatrix(rows.size(), features);
            SimpleMatrix y = new SimpleMatrix(rows.size(), 1);
            for (int i = 0; i < rows.size(); i++) {
                double root = Math.sqrt(rows.get(i).weight());
                for (int j = 0; j < features; j++) {
                    x.set(i, j, root * rows.get(i).values()[j]);
                }
                y.set(i, root * rows.get(i).target());
            }
            SimpleMatrix weights = x.solve(y);
            double total = rows.stream().mapToDouble(Sample::weight).sum();
            return new Batch(weights, x.mult(weights).minus(y).normF() / Math.sqrt(total));
        }
    }

    private static void assertIsBatch(Model model, List<Sample> rows) {
        Batch batch = Batch.of(rows, rows.get(0).length());
        assertClose(point(model), batch.weights.getDDRM().data, 1e-10);
        assertThat(field(model, "spread")[0]).isCloseTo(batch.spread, within(1e-9));
        assertThat(model.count()).isEqualTo(rows.size());
    }

    @Test
    void partsThatDifferGiveThePooledAnswerAndLearnOn() {
        List<List<Sample>> parts = parts(this::differing, 1, 300, 0, 2, 2000, 50);
        Model merged = merged(parts);
        List<Sample> rows = new ArrayList<>(pooled(parts));
        assertIsBatch(merged, rows);
        List<Sample> more = pooled(parts(this::differing, 100, 100));
        rows.addAll(more);
        assertIsBatch(feed(merged, more), rows);
    }

    @Test
    void aLongChainOfMergesKeepsItsPrecision() {
        List<Sample> rows = pooled(parts(this::differing, 200, 200, 200));
        Model chain = model("task=regression");
        for (Sample row : rows) {
            Model next = feed(model("task=regression"), List.of(row));
            next.merge(chain);
            chain = next;
        }
        assertIsBatch(chain, rows);
    }

    /** In each part the first feature is constant too, and may pass for the intercept. */
    @Test
    void aClockAndAFeatureThatIsStuckInEachPart() {
        double epoch = 1.8e12;
        Model merged = merged(parts(
                (part, i) -> {
                    double t = 1000.0 * part + i;
                    return supervised(vector(1 + part * part, epoch + t, 1), 3 * (1 + part * part) + 0.5 * t + 7);
                },
                1000,
                1000,
                1000));
        assertThat(point(merged)[0]).isCloseTo(3, within(1e-3));
        assertThat(point(merged)[1]).isCloseTo(0.5, within(1e-6));
    }

    /** The last feature is a combination of the others, so only the predictions are determined. */
    @ParameterizedTest
    @ValueSource(ints = {3, 100, 30_000})
    void aDependentFeatureIsNotFittedByItsRounding(int rows) {
        List<List<Sample>> parts = parts(
                (part, i) -> {
                    double a = random.nextGaussian(10 * part, 1);
                    double b = random.nextGaussian();
                    double c = random.nextGaussian(part, 1);
                    return supervised(
                            vector(1, a, b, 0.3 * a - 0.7 * b, c), (1 + part) * c + a + random.nextGaussian());
                },
                rows,
                rows,
                rows);
        List<Sample> independent = pooled(parts).stream()
                .map(row -> {
                    double[] x = row.values();
                    return supervised(vector(x[0], x[1], x[2], x[4]), row.target());
                })
                .toList();
        double[] w = point(merged(parts));
        assertClose(
                vector(w[0], w[1] + 0.3 * w[3], w[2] - 0.7 * w[3], w[4]),
                Batch.of(independent, 4).weights.getDDRM().data,
                1e-8);
    }

    @Test
    void aPartWithAHugeRowDoesNotWipeOutTheOthers() {
        List<List<Sample>> parts = parts(
                (part, i) -> {
                    double scale = part == 1 && i == 7 ? 1e9 : 1;
                    double[] x = vector(scale * random.nextGaussian(), random.nextGaussian(), 1);
                    return supervised(x, 2 * x[0] - 3 * x[1] + 4);
                },
                100,
                100,
                100);
        assertClose(point(merged(parts)), vector(2, -3, 4), 1e-6);
    }
}
