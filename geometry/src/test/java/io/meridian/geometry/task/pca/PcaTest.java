package io.meridian.geometry.task.pca;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.gaussian;
import static io.meridian.geometry.Fixtures.learn;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.orthonormal;
import static io.meridian.geometry.Fixtures.spectral;
import static io.meridian.geometry.Fixtures.vector;
import static io.meridian.geometry.Fixtures.weighted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.ejml.simple.SimpleSVD;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PcaTest {
    private final Random random = new Random(5);

    static Model pca(String options, SimpleMatrix rows) {
        return learn("task=pca; " + options, (Object[]) rows.toArray2());
    }

    static SimpleMatrix basis(Model model) {
        return new SimpleMatrix((double[][]) model.estimate().get("point"));
    }

    static SimpleSVD<SimpleMatrix> batch(SimpleMatrix rows) {
        SimpleMatrix ones = SimpleMatrix.ones(rows.getNumRows(), 1);
        SimpleMatrix centred = rows.minus(ones.mult(ones.transpose().mult(rows)).divide(rows.getNumRows()));
        return centred.transpose().mult(centred).divide(rows.getNumRows() - 1).svd();
    }

    /** The root of the summed squared sines of the principal angles. */
    static double gap(SimpleMatrix a, SimpleMatrix b) {
        return a.minus(b.mult(b.transpose().mult(a))).normF();
    }

    private SimpleMatrix rows(int count, SimpleMatrix axes, IntToDoubleFunction deviation) {
        double[] deviations =
                IntStream.range(0, axes.getNumCols()).mapToDouble(deviation).toArray();
        return gaussian(random, count, deviations.length)
                .mult(SimpleMatrix.diag(deviations))
                .mult(axes.transpose());
    }

    @ParameterizedTest
    @CsvSource({"37, 0.5, 1, 0", "37, 2, 1e-12, 0", "37, 0.5, 1, 1e9", "53, 0.5, 1, 1e9", "53, 2, 1e-12, 0"})
    void onePassIsAsAccurateAsTheBatchAnswer(int channels, double fall, double unit, double offset) {
        double ours = 0;
        double best = 0;
        for (int trial = 0; trial < 4; trial++) {
            SimpleMatrix axes = orthonormal(random, channels, channels);
            SimpleMatrix rows = rows(6000, axes, i -> Math.pow(i + 1, -fall));
            Model model = pca("rank=4", rows.scale(unit).plus(offset));
            SimpleSVD<SimpleMatrix> batch = batch(rows);
            ours += gap(basis(model), axes.cols(0, 4));
            best += gap(batch.getU().cols(0, 4), axes.cols(0, 4));
            for (int i = 0; i < 4; i++) {
                assertThat(field(model, "variances")[i] / unit / unit)
                        .isCloseTo(batch.getSingleValue(i), withinPercentage(2));
            }
        }
        assertThat(ours / best).isLessThan(1.1);
    }

    @ParameterizedTest
    @CsvSource({"3, 20", "25, 20", "500, 6"})
    void fewRowsOrFewChannelsGiveTheExactAnswer(int count, int channels) {
        SimpleMatrix rows = gaussian(random, count, channels);
        Model model = pca("rank=2", rows);
        SimpleSVD<SimpleMatrix> batch = batch(rows);
        assertThat(gap(basis(model), batch.getU().cols(0, 2))).isLessThan(1e-9);
        assertClose(field(model, "variances"), Arrays.copyOf(batch.getSingularValues(), 2), 1e-10);
        double residual = DoubleStream.of(batch.getSingularValues()).skip(2).sum() * (count - 1) / count;
        assertThat(field(model, "spread")[0]).isCloseTo(Math.sqrt(residual), within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 21, 50})
    void runsSavesAndEstimatesChangeNoBit(int channels) {
        SimpleMatrix rows = rows(3000, orthonormal(random, channels, channels), i -> Math.pow(0.7, i));
        rows.set(1500, 2, 40);
        rows.set(2900, 1, Double.NaN);
        Learner learner = CATALOG.learner(options("task=pca; rank=2; dim=" + channels));
        Model model = learner.newModel();
        Numbers run = new Numbers();
        for (int row = 0; row < 3000; ) {
            run.set(rows.getDDRM().data, row * channels, channels, Numbers.FLAT);
            int learnt = model.learnRun(run, Math.min(1 + random.nextInt(200), 3000 - row));
            if (learnt == 0) {
                model.learn(Sample.of(rows.getRow(row).getDDRM().data));
            }
            row += Math.max(1, learnt);
            assertThat(model.estimate().count()).isEqualTo(row);
            model = learner.restore(model.save());
        }
        Model plain = pca("rank=2", rows);
        for (String name : List.of("point", "mean", "variances", "spread")) {
            assertThat(field(model, name)).isEqualTo(field(plain, name));
        }
    }

    @Test
    void warmsUpUntilItHasMoreRowsThanTheRank() {
        assertThat(pca("rank=2", gaussian(random, 2, 5)).estimate())
                .containsEntry("status", "warming-up")
                .containsEntry("n", 2L);
    }

    @Test
    void findsChannelsThatWakeUpLate() {
        SimpleMatrix identity = SimpleMatrix.identity(40);
        SimpleMatrix rows = new SimpleMatrix(100, 40)
                .concatRows(rows(200, identity, i -> i < 2 ? 1 : 0), rows(1000, identity, i -> i >= 38 ? 5 : 0));
        assertThat(gap(basis(pca("rank=2", rows)), batch(rows).getU().cols(0, 2)))
                .isLessThan(1e-6);
    }

    @Test
    void aConstantStreamHasNoVariance() {
        Model model = pca("rank=2", SimpleMatrix.filled(100, 20, 0.1));
        assertThat(field(model, "variances")).containsExactly(0, 0);
        assertThat(basis(model).transpose().mult(basis(model)).isIdentical(SimpleMatrix.identity(2), 1e-12))
                .isTrue();
    }

    @Test
    void signsDoNotJump() {
        Model model = model("task=pca; rank=3");
        SimpleMatrix previous = null;
        for (double[] row :
                rows(1500, orthonormal(random, 20, 20), i -> Math.pow(3, -i)).toArray2()) {
            model.learn(Sample.of(row));
            if (model.count() > 10) {
                SimpleMatrix basis = basis(model);
                if (previous != null) {
                    assertThat(basis.transpose().mult(previous).diag().elementMin())
                            .isPositive();
                }
                previous = basis;
            }
        }
    }

    @Test
    void aHalfLifeFollowsAChange() {
        SimpleMatrix axes = orthonormal(random, 30, 30);
        SimpleMatrix rows = rows(3000, axes, i -> i < 2 ? 9 : 0.2).concatRows(rows(1500, axes, i -> i >= 28 ? 3 : 0.2));
        Model model = pca("rank=2; half-life=100", rows);
        assertThat(gap(basis(model), axes.cols(28, 30))).isLessThan(0.06);
        assertThat(DoubleStream.of(field(model, "variances")).sum()).isCloseTo(18, withinPercentage(20));
    }

    @Test
    void gapsAreFilledFromTheModelEvenInTheFirstRowsUnderALargeOffset() {
        SimpleMatrix axes = orthonormal(random, 30, 30);
        SimpleMatrix rows = rows(6000, axes, i -> i < 3 ? 5 - i : 1).plus(1e6);
        SimpleMatrix seen =
                rows.elementOp((int row, int column, double value) -> random.nextDouble() < 0.3 ? Double.NaN : value);
        Model model = pca("rank=3", seen);
        assertThat(gap(basis(model), axes.cols(0, 3)))
                .isLessThan(1.6 * gap(batch(rows).getU().cols(0, 3), axes.cols(0, 3)));
        assertThat(field(model, "mean"))
                .containsExactly(SimpleMatrix.filled(30, 1, 1e6).getDDRM().data, within(0.15));
        assertClose(field(model, "variances"), vector(25, 16, 9), 0.06);
    }

    @Test
    void aWeightCountsAsRepeats() {
        Model weighted = model("task=pca; rank=2");
        Model repeated = model("task=pca; rank=2");
        for (double[] row : gaussian(random, 200, 6).toArray2()) {
            int weight = random.nextInt(4);
            weighted.learn(weighted(row, weight));
            feed(repeated, Collections.nCopies(weight, row));
        }
        assertThat(gap(basis(weighted), basis(repeated))).isLessThan(1e-9);
        assertClose(field(weighted, "mean"), field(repeated, "mean"), 1e-12);
    }

    @Test
    void anExplicitStepGivesOjasIterates() {
        SimpleMatrix u = orthonormal(random, 9, 2);
        SimpleMatrix rows = gaussian(random, 300, 9).plus(2);
        Model model = pca("rank=2; step=poly:0.3,0.7,2; init=" + Arrays.deepToString(u.toArray2()), rows);
        SimpleMatrix mean = new SimpleMatrix(9, 1);
        for (int n = 1; n <= 300; n++) {
            SimpleMatrix x = rows.getRow(n - 1).transpose();
            mean = mean.plus(1.0 / n, x.minus(mean));
            SimpleMatrix z = x.minus(mean);
            SimpleMatrix v = z.minus(u.mult(u.transpose()).mult(z))
                    .mult(z.transpose())
                    .mult(u)
                    .scale(0.3 / Math.pow(n + 2, 0.7));
            SimpleMatrix gram = v.transpose().mult(v);
            DoubleUnaryOperator angle = square -> Math.sqrt(Math.max(square, 1e-300));
            u = u.mult(spectral(gram, angle.andThen(Math::cos)))
                    .plus(v.mult(spectral(gram, angle.andThen(a -> Math.sin(a) / a))));
        }
        assertThat(gap(basis(model), u)).isLessThan(1e-10);
    }
}
