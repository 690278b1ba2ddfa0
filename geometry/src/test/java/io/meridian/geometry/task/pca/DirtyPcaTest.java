package io.meridian.geometry.task.pca;

import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.gaussian;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.orthonormal;
import static io.meridian.geometry.Fixtures.scores;
import static io.meridian.geometry.task.pca.PcaTest.basis;
import static io.meridian.geometry.task.pca.PcaTest.batch;
import static io.meridian.geometry.task.pca.PcaTest.gap;
import static io.meridian.geometry.task.pca.PcaTest.pca;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.ejml.simple.SimpleSVD;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PCA beside huge cells and channels, through changes, with close variances, and as a detector of faults. */
class DirtyPcaTest {
    private static final int D = 16;
    private static final int N = 2000;
    private static final double NOISE = 0.3;

    private final Random random = new Random(13);
    private final SimpleMatrix rows = rows(N, D, 7, 4, 2);

    /** Rows with these deviations along random axes, and noise along the others. */
    private SimpleMatrix rows(int count, int channels, double... leading) {
        double[] deviations = IntStream.range(0, channels)
                .mapToDouble(i -> i < leading.length ? leading[i] : NOISE)
                .toArray();
        return gaussian(random, count, channels)
                .mult(SimpleMatrix.diag(deviations))
                .mult(orthonormal(random, channels, channels));
    }

    private static void scaleChannel(SimpleMatrix rows, int channel, double factor) {
        rows.setColumn(channel, rows.getColumn(channel).scale(factor));
    }

    /**
     * Compares with the batch answer. Its SVD would lose the small directions too, so the huge channels, by falling size, are
     * first regressed out of the others. Each is a component, up to the inverse of its scale.
     */
    private static void assertIsBatch(Model model, SimpleMatrix rows, double tolerance, int... huge) {
        int n = rows.getNumRows();
        SimpleMatrix ones = SimpleMatrix.ones(n, 1);
        SimpleMatrix rest = rows.minus(ones.mult(ones.transpose().mult(rows)).divide(n));
        SimpleMatrix point = basis(model);
        double[] variances = field(model, "variances");
        for (int i = 0; i < huge.length; i++) {
            SimpleMatrix column = rest.getColumn(huge[i]);
            double square = column.dot(column);
            assertThat(variances[i]).isCloseTo(square / (n - 1), withinPercentage(100 * tolerance));
            assertThat(Math.abs(point.get(huge[i], i))).isCloseTo(1, within(1e-6));
            rest = rest.minus(column.mult(column.transpose().mult(rest).divide(square)));
            rest.setColumn(huge[i], new SimpleMatrix(n, 1));
        }
        SimpleSVD<SimpleMatrix> batch = batch(rest);
        for (int i = huge.length; i < variances.length; i++) {
            assertThat(variances[i])
                    .isCloseTo(batch.getSingleValue(i - huge.length), withinPercentage(100 * tolerance));
            assertThat(gap(point.getColumn(i), batch.getU().getColumn(i - huge.length)))
                    .isLessThan(tolerance);
        }
        double residual = DoubleStream.of(batch.getSingularValues())
                .skip(variances.length - huge.length)
                .sum();
        // The noise that a channel had outside the basis before it became huge stays in the residual: one pass cannot
        // tell it apart.
        assertThat(field(model, "spread")[0])
                .isBetween(
                        (1 - tolerance) * Math.sqrt(residual * (n - 1) / n),
                        (1 + tolerance) * Math.sqrt(residual * (n - 1) / n + huge.length * NOISE * NOISE));
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "5, 6", "300, 301", "1900, 1901", "1999, 2000", "500, 900"})
    void hugeCellsLeaveTheBatchAnswer(int from, int to) {
        for (double cell : new double[] {4294967295.0, 1e30, 9.97e36}) {
            IntStream.range(from, to).forEach(row -> rows.set(row, 1, cell));
            assertIsBatch(pca("rank=3", rows), rows, 0.005, 1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 300, 1900})
    void soDoesOneAmongManyChannels(int row) {
        SimpleMatrix wide = rows(N, 52, 7, 4, 2);
        wide.set(row, 1, 1e30);
        assertIsBatch(pca("rank=3", wide), wide, 0.005, 1);
    }

    @Test
    void soDoHugeCellsOfSeveralSizes() {
        rows.set(100, 3, -4294967295.0);
        rows.set(700, 1, 1e30);
        rows.set(900, 1, 1e30);
        assertIsBatch(pca("rank=4", rows), rows, 0.005, 1, 3);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e4, 1e7, 1e12, 1e30})
    void soDoesAHugeChannel(double scale) {
        scaleChannel(rows, 2, scale);
        assertIsBatch(pca("rank=3", rows), rows, 0.005, 2);
    }

    @ParameterizedTest
    @CsvSource({"5, 6", "300, 301", "1900, 1901"})
    void gapsDoNotSpreadOrFadeAHugeCell(int from, int to) {
        SimpleMatrix seen =
                rows.elementOp((int row, int column, double value) -> random.nextDouble() < 0.1 ? Double.NaN : value);
        for (int row = from; row < to; row++) {
            rows.set(row, 1, 1e30);
            seen.set(row, 1, 1e30);
            seen.set(row, 2, Double.NaN);
        }
        assertIsBatch(pca("rank=4", seen), rows, 0.1, 1);
    }

    @Test
    void anExplicitStepMeasuresTheSpreadBesideAHugeChannel() {
        SimpleMatrix flat = gaussian(random, N, 5);
        scaleChannel(flat, 0, 1e12);
        Model model = pca("rank=2; step=poly:1e-30,1,0; init=[[0.6,0.8],[0.8,-0.6],[0,0],[0,0],[0,0]]", flat);
        assertThat(field(model, "variances")[0])
                .isCloseTo(batch(flat.getColumn(0)).getSingleValue(0), withinPercentage(1));
        assertThat(field(model, "variances")[1])
                .isCloseTo(batch(flat.getColumn(1)).getSingleValue(0), withinPercentage(1));
        assertThat(field(model, "spread")[0]).isCloseTo(flat.cols(2, 5).normF() / Math.sqrt(N), withinPercentage(1));
    }

    /** After 300 half-lives even the square of 1e37 has no weight left. */
    @ParameterizedTest
    @CsvSource({"1, 1, 0", "1, 16, 0", "40, 16, 0", "1, 16, 0.02"})
    void aHalfLifeForgetsGarbage(int spell, int channels, double gaps) {
        SimpleMatrix clean = rows(3200, D, 7, 4, 2)
                .elementOp((int row, int column, double value) -> random.nextDouble() < gaps ? Double.NaN : value + 5);
        SimpleMatrix dirty = clean.elementOp((int row, int column, double value) ->
                row >= 100 && row < 100 + spell && column < channels ? 1e37 * random.nextDouble() : value);
        Model model = pca("rank=3; half-life=10", dirty);
        Model expected = pca("rank=3; half-life=10", clean);
        assertThat(gap(basis(model), basis(expected))).isLessThan(0.01);
        // Filled gaps carry the small difference between the bases into the mean.
        assertThat(field(model, "mean")).containsExactly(field(expected, "mean"), within(gaps > 0 ? 1e-6 : 1e-12));
        assertThat(field(model, "variances")).containsExactly(field(expected, "variances"), within(0.05));
        assertThat(field(model, "spread")).containsExactly(field(expected, "spread"), within(0.01));
    }

    @ParameterizedTest
    @CsvSource({
        "regime, 40",
        "waking, 40",
        "dead, 40",
        "regime, 52",
        "waking, 52",
        "dead, 52",
        "stuck, 52",
        "quiet, 52",
        "stuck, 40",
        "quiet, 40"
    })
    void aLateChangeGivesTheBatchAnswer(String change, int channels) {
        SimpleMatrix before = rows(3600, channels, 7, 4, 2);
        SimpleMatrix after = rows(400, channels, 70, 40, 15);
        switch (change) {
            case "waking" -> {
                after = before.rows(0, 400);
                after.setColumn(39, gaussian(random, 400, 1).scale(40));
                scaleChannel(before, 39, 0);
            }
            case "dead" -> before.zero();
            case "stuck" -> before.fill(3);
            case "quiet" -> before = before.scale(1e-9);
            default -> {}
        }
        SimpleMatrix all = before.concatRows(after);
        assertIsBatch(pca("rank=3", all), all, 0.02);
    }

    @ParameterizedTest
    @CsvSource({"3, rank=2", "20, rank=2", "50, rank=2", "20, rank=3; half-life=30", "5, 'rank=2; step=poly:0.1,0.7,10'"
    })
    void equalVariancesKeepTheirSigns(int channels, String options) {
        for (int trial = 0; trial < 10; trial++) {
            Model model = model("task=pca; " + options);
            SimpleMatrix stream = rows(200, channels, 2, 2, 2);
            feed(model, Arrays.asList(stream.rows(0, 4).toArray2()));
            for (int row = 4; row < 200; row++) {
                SimpleMatrix previous = basis(model);
                model.learn(Sample.of(stream.getRow(row).getDDRM().data));
                assertThat(basis(model).transpose().mult(previous).diag().elementMin())
                        .isNotNegative();
            }
            assertThat(field(model, "point")).isEqualTo(field(pca(options, stream), "point"));
        }
    }

    /** Once the start is over, whose decompositions are too dear for every row at such a rank. */
    @ParameterizedTest
    @CsvSource({"30, rank=16", "140, rank=14", "30, rank=16; half-life=100"})
    void soDoManyComponents(int channels, String options) {
        SimpleMatrix stream =
                rows(400, channels, DoubleStream.generate(() -> 2).limit(18).toArray());
        Model model = pca(options, stream.rows(0, 100));
        SimpleMatrix previous = basis(model);
        for (int row = 100; row < 400; row++) {
            model.learn(Sample.of(stream.getRow(row).getDDRM().data));
            SimpleMatrix next = basis(model);
            // Two components that trade places in one row are at right angles to what they were, give or take a degree.
            assertThat(next.transpose().mult(previous).diag().elementMin()).isGreaterThan(-0.02);
            previous = next;
        }
    }

    private static Map<String, Object> score(Model model, SimpleMatrix row) {
        return scores(model, List.of(row.getDDRM().data)).get(0);
    }

    private static double number(Map<String, Object> score, String field) {
        return (double) Objects.requireNonNull(score.get(field));
    }

    @Test
    void coordinatesHaveTheSignsOfTheEstimate() {
        Model model = model("task=pca; rank=2; scores=true");
        double[][] stream = rows(300, 3, 2, 2).toArray2();
        feed(model, Arrays.asList(stream).subList(0, 3));
        for (int row = 3; row < stream.length; row++) {
            SimpleMatrix deviation = new SimpleMatrix(stream[row]).minus(new SimpleMatrix(field(model, "mean")));
            SimpleMatrix expected = basis(model).transpose().mult(deviation);
            double[] coordinates = (double[]) Objects.requireNonNull(
                    score(model, new SimpleMatrix(stream[row])).get("coordinates"));
            // Less than 45° apart.
            assertThat(new SimpleMatrix(coordinates).minus(expected).normF()).isLessThan(0.77 * deviation.normF());
        }
    }

    @Test
    void tSquaredIsThatOfTheBatchComponentsAlsoAfterASet() {
        String options = "rank=3; scores=true; freeze-after=" + N;
        Model model = pca(options, rows);
        Model given = model("task=pca; " + options);
        given.set(model.estimate());
        SimpleSVD<SimpleMatrix> batch = batch(rows);
        SimpleMatrix row = new SimpleMatrix(field(model, "mean"))
                .plus(25 * Math.sqrt(batch.getSingleValue(0)), batch.getU().getColumn(0))
                .plus(5 * Math.sqrt(batch.getSingleValue(2)), batch.getU().getColumn(2));
        for (Model each : List.of(model, given)) {
            Map<String, Object> score = score(each, row);
            assertThat(number(score, "t_squared")).isCloseTo(25 * 25 + 5 * 5, withinPercentage(0.5));
            assertThat(number(score, "distance")).isLessThan(0.1);
        }
    }

    @Test
    void tSquaredIsUnknownUntilSomethingVariesAndIgnoresRounding() {
        Model constant = pca("rank=2; scores=true", SimpleMatrix.filled(100, 4, 0.1));
        assertThat(score(constant, SimpleMatrix.ones(4, 1))).containsEntry("t_squared", null);
        SimpleMatrix causes = gaussian(random, 500, 1);
        SimpleMatrix line = causes.mult(gaussian(random, 1, 4)).plus(100);
        Model model = pca("rank=3; scores=true; freeze-after=500", line);
        double deviation = causes.get(7) - causes.elementSum() / 500;
        assertThat(number(score(model, line.getRow(7)), "t_squared"))
                .isCloseTo(deviation * deviation / batch(causes).getSingleValue(0), within(0.01));
    }

    /** The largest channel lies almost within the components, so a fault there leaves its residual in the others. */
    @ParameterizedTest
    @ValueSource(doubles = {1, 30, 1e5, 1e12, 1e30})
    void aFaultIsBlamedOnItsOwnChannel(double scale) {
        scaleChannel(rows, 2, scale);
        Model model = pca("rank=3; scores=true; freeze-after=" + N, rows);
        for (int channel = 0; channel < D; channel++) {
            SimpleMatrix row = rows.getRow(channel);
            row.set(channel, row.get(channel) + (channel == 2 ? 50 * scale : 50));
            assertThat(((List<?>) Objects.requireNonNull(score(model, row).get("channels"))).get(0))
                    .isEqualTo(channel + 1);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e12, 1e30})
    void aHugeChannelHidesNoFaultInTheOthers(double scale) {
        scaleChannel(rows, 2, scale);
        Model model = pca("rank=3; scores=true; freeze-after=" + N, rows);
        SimpleMatrix row = rows.getRow(0);
        assertThat(number(score(model, row), "distance")).isLessThan(3);
        row.set(5, row.get(5) + 20);
        assertThat(score(model, row)).containsEntry("alarm", true);
    }
}
