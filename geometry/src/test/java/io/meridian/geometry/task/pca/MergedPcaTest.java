package io.meridian.geometry.task.pca;

import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.gaussian;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.orthonormal;
import static io.meridian.geometry.task.pca.PcaTest.basis;
import static io.meridian.geometry.task.pca.PcaTest.batch;
import static io.meridian.geometry.task.pca.PcaTest.gap;
import static io.meridian.geometry.task.pca.PcaTest.pca;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.meridian.geometry.Model;
import io.meridian.geometry.option.BadOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.ejml.simple.SimpleSVD;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Merged parts, against batch PCA of the pooled rows. */
class MergedPcaTest {
    private final Random random = new Random(17);

    private static Model merged(String options, List<SimpleMatrix> parts) {
        Model merged = model("task=pca; " + options);
        parts.forEach(part -> merged.merge(pca(options, part)));
        return merged;
    }

    private static SimpleMatrix pooled(List<SimpleMatrix> parts) {
        return parts.stream().reduce(SimpleMatrix::concatRows).orElseThrow();
    }

    /** With a mean, scales and axes of its own. */
    private SimpleMatrix part(int count, int channels) {
        return gaussian(random, count, channels)
                .mult(gaussian(random, channels, channels))
                .plus(SimpleMatrix.ones(count, 1).mult(gaussian(random, 1, channels)));
    }

    private static void assertIsBatch(Model model, SimpleMatrix rows, int rank) {
        int n = rows.getNumRows();
        SimpleSVD<SimpleMatrix> batch = batch(rows);
        assertThat(gap(basis(model), batch.getU().cols(0, rank))).isLessThan(1e-9);
        assertClose(field(model, "variances"), Arrays.copyOf(batch.getSingularValues(), rank), 1e-9);
        assertClose(
                field(model, "mean"),
                SimpleMatrix.ones(1, n).mult(rows).divide(n).getDDRM().data,
                1e-12);
        double residual = DoubleStream.of(batch.getSingularValues()).skip(rank).sum() * (n - 1) / n;
        assertThat(field(model, "spread")[0]).isCloseTo(Math.sqrt(residual), within(1e-6));
    }

    @ParameterizedTest
    @CsvSource({"5, 300 40 2000", "48, 1500 1 20 700", "48, 2 900", "48, 1 1 1 1", "48, 20 25 3", "90, 2 1 9 15"})
    void fewChannelsOrFewRowsMergeExactly(int channels, String counts) {
        List<SimpleMatrix> parts = Arrays.stream(counts.split(" "))
                .map(count -> part(Integer.parseInt(count), channels))
                .toList();
        assertIsBatch(merged("rank=3", parts), pooled(parts), 3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10, 500})
    void aMergedModelLearnsOn(int count) {
        List<SimpleMatrix> parts = List.of(part(count, 8), part(count, 8), part(300, 8));
        Model model = feed(
                merged("rank=3", parts.subList(0, 2)),
                Arrays.asList(parts.get(2).toArray2()));
        assertIsBatch(model, pooled(parts), 3);
    }

    /** The error is the distance from the components and variances of the mixture that the parts were drawn from. */
    @ParameterizedTest
    @CsvSource({"0.9, 0, false", "0.9, 0.2, false", "0.7, 0.1, true", "0, 0.1, true"})
    void manyChannelsMergeAsAccuratelyAsTheBatchAnswer(double fall, double shift, boolean ownAxes) {
        int d = 70;
        int rank = 4;
        int[] counts = {2500, 12, 1000, 400};
        int n = IntStream.of(counts).sum();
        SimpleMatrix deviations = SimpleMatrix.diag(IntStream.range(0, d)
                .mapToDouble(i -> fall > 0 ? Math.pow(fall, i) : i < rank ? 1 - 0.15 * i : 0.3)
                .toArray());
        double ours = 0;
        double best = 0;
        double ourVariances = 0;
        double bestVariances = 0;
        for (int trial = 0; trial < 3; trial++) {
            List<SimpleMatrix> parts = new ArrayList<>();
            SimpleMatrix moment = new SimpleMatrix(d, d);
            SimpleMatrix centre = new SimpleMatrix(1, d);
            SimpleMatrix mixing = deviations.mult(orthonormal(random, d, d));
            for (int count : counts) {
                mixing = ownAxes ? deviations.mult(orthonormal(random, d, d)) : mixing;
                SimpleMatrix mean = gaussian(random, 1, d).scale(shift);
                parts.add(gaussian(random, count, d)
                        .mult(mixing)
                        .plus(SimpleMatrix.ones(count, 1).mult(mean)));
                SimpleMatrix root = mixing.concatRows(mean);
                moment = moment.plus((double) count / n, root.transpose().mult(root));
                centre = centre.plus((double) count / n, mean);
            }
            SimpleSVD<SimpleMatrix> mixture =
                    moment.minus(centre.transpose().mult(centre)).svd();
            SimpleMatrix truth = mixture.getU().cols(0, rank);
            Model model = merged("rank=" + rank, parts);
            SimpleSVD<SimpleMatrix> batch = batch(pooled(parts));
            ours += gap(basis(model), truth);
            best += gap(batch.getU().cols(0, rank), truth);
            for (int i = 0; i < rank; i++) {
                ourVariances += Math.abs(field(model, "variances")[i] - mixture.getSingleValue(i));
                bestVariances += Math.abs(batch.getSingleValue(i) - mixture.getSingleValue(i));
            }
        }
        assertThat(ours / best).isLessThan(1.1);
        assertThat(ourVariances / bestVariances).isLessThan(1.1);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 60})
    void aHugeCellInOnePartLeavesTheOtherComponents(int channels) {
        SimpleMatrix rows =
                gaussian(random, 900, 2).mult(gaussian(random, 2, channels)).plus(0.1, gaussian(random, 900, channels));
        rows.setColumn(0, new SimpleMatrix(900, 1));
        SimpleSVD<SimpleMatrix> batch = batch(rows.rows(0, 899));
        rows.set(899, 0, 1e30);
        Model model = merged("rank=3", List.of(rows.rows(0, 500), rows.rows(500, 900)));
        assertThat(field(model, "variances")[0]).isCloseTo(1e60 / 900, withinPercentage(1e-6));
        assertThat(gap(basis(model).cols(1, 3), batch.getU().cols(0, 2))).isLessThan(1e-3);
        assertThat(field(model, "variances")[2]).isCloseTo(batch.getSingleValue(1), withinPercentage(0.5));
    }

    @Test
    void partsWithGapsCountByTheirRows() {
        SimpleMatrix loadings = gaussian(random, 2, 20);
        List<SimpleMatrix> parts = DoubleStream.of(1, 3)
                .mapToObj(scale ->
                        gaussian(random, 2000, 2).mult(loadings).scale(scale).plus(0.2, gaussian(random, 2000, 20)))
                .toList();
        SimpleMatrix seen = parts.get(1)
                .elementOp((int row, int column, double value) -> random.nextDouble() < 0.2 ? Double.NaN : value);
        Model model = merged("rank=2", List.of(parts.get(0), seen));
        SimpleSVD<SimpleMatrix> batch = batch(pooled(parts));
        assertThat(gap(basis(model), batch.getU().cols(0, 2))).isLessThan(0.01);
        assertClose(field(model, "variances"), Arrays.copyOf(batch.getSingularValues(), 2), 0.05);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 60})
    void aModelKeepsItsSignsAndAnEmptyOneTakesThoseOfItsPart(int channels) {
        SimpleMatrix rows = gaussian(random, 400, 3)
                .mult(SimpleMatrix.diag(9, 3, 1))
                .mult(orthonormal(random, channels, 3).transpose());
        Model first = pca("rank=3", rows.rows(0, 200));
        Model merged =
                merged("rank=3", List.of(rows.rows(0, 200), rows.rows(200, 400).negative()));
        assertThat(basis(merged).transpose().mult(basis(first)).diag().elementMin())
                .isGreaterThan(0.9);
    }

    @Test
    void partsWithoutVarianceMerge() {
        Model given = model("task=pca; dim=3; rank=1");
        given.set(Map.of("point", new double[][] {{0.6}, {-0.8}, {0}}));
        Model merged = model("task=pca; dim=3; rank=1");
        merged.merge(given);
        merged.merge(pca("dim=3; rank=1", SimpleMatrix.filled(50, 3, 7)));
        assertThat(field(merged, "point")).containsExactly(new double[] {0.6, -0.8, 0}, within(1e-12));
        assertThat(field(merged, "mean")).containsExactly(7, 7, 7);
        assertThat(field(merged, "variances")).containsExactly(0);
    }

    @Test
    void robustPcaRefuses() {
        Model model = model("task=robust-pca; dim=3; rank=1");
        assertThatThrownBy(() -> model.merge(model("task=robust-pca; dim=3; rank=1")))
                .isInstanceOf(BadOption.class)
                .hasMessageContaining("majority");
    }
}
