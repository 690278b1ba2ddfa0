package io.meridian.geometry.prepare;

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
import static io.meridian.geometry.Fixtures.scores;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.TaskEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PreparationTest {
    private final Random random = new Random(17);

    /** Copies of the samples that the rows become. */
    private static List<Sample> prepare(String options, List<?> rows) {
        List<Sample> out = new ArrayList<>();
        List<Sample> samples = rows.stream()
                .map(row -> row instanceof Sample sample ? sample : Sample.of(row))
                .toList();
        Setup setup =
                new Setup(new Options(options(options)), new Spaces(CATALOG.manifolds()), Shape.of(samples.get(0)));
        Stage first = Preparation.of(TaskEntry.Input.ROWS, setup)
                .newStages(sample -> {
                    Sample copy = new Sample();
                    copy.derive(sample, sample.values().clone());
                    out.add(copy);
                })
                .get(0);
        samples.forEach(first);
        return out;
    }

    private static List<Object> rows(SimpleMatrix matrix) {
        return List.of((Object[]) matrix.toArray2());
    }

    private static SimpleMatrix covariance(SimpleMatrix rows) {
        SimpleMatrix ones = SimpleMatrix.ones(rows.getNumRows(), 1);
        SimpleMatrix centred = rows.minus(ones.mult(ones.transpose().mult(rows)).divide(rows.getNumRows()));
        return centred.transpose().mult(centred).divide(rows.getNumRows());
    }

    @ParameterizedTest
    @CsvSource({"50, 1", "50, 7", "100, 100", "20, 45"})
    void everyWindowHasItsOwnCovarianceWhateverHasPassedThrough(int window, int hop) {
        SimpleMatrix rows = gaussian(random, 700, 3).plus(1e6);
        rows.set(130, 1, 1e12);
        rows.set(407, 0, -1e9);
        List<Sample> windows =
                prepare("manifold=spd; covariance=sample; window=" + window + "; hop=" + hop, rows(rows));

        assertThat(windows).hasSize((700 - window) / hop + 1);
        for (int i = 0; i < windows.size(); i++) {
            assertClose(
                    windows.get(i).values(),
                    covariance(rows.rows(i * hop, i * hop + window)).getDDRM().data,
                    1e-10);
        }
    }

    @Test
    void theEstimatorsMatchTheirFormulas() {
        List<Object> rows = List.of(vector(4, 1), vector(-2, 1), vector(4, 1), vector(-2, 1));
        assertClose(
                prepare("manifold=spd; window=4; covariance=second-moment", rows)
                        .get(0)
                        .values(),
                vector(10, 1, 1, 1),
                1e-15);
        // S = diag(9, 0): the shrinkage is (81/4 + 81/4)/(5·(81/4 − 81/8)) = 0.8, towards 4.5·I.
        assertClose(prepare("manifold=spd; window=4", rows).get(0).values(), vector(5.4, 0, 0, 3.6), 1e-15);
    }

    @Test
    void byDefaultADeadChannelAnAverageReferenceAndAShortWindowWork() {
        SimpleMatrix reference = SimpleMatrix.identity(12).minus(1.0 / 12);
        SimpleMatrix rows =
                gaussian(random, 500, 12).mult(reference).scale(1e-6).concatColumns(SimpleMatrix.filled(500, 1, 0.1));
        assertThat(feed(model("task=mean; manifold=spd; window=5"), rows(rows)).estimate())
                .containsEntry("n", 100L)
                .containsEntry("rejected", 0L);
    }

    @Test
    void aSingularWindowIsOneRejectAndTheStreamGoesOn() {
        SimpleMatrix rows = gaussian(random, 10, 2).concatRows(SimpleMatrix.ones(10, 2), gaussian(random, 10, 2));
        assertThat(feed(model("task=mean; manifold=spd; window=10"), rows(rows)).estimate())
                .containsEntry("n", 2L)
                .containsEntry("rejected", 1L);
    }

    @ParameterizedTest
    @ValueSource(doubles = {4, 15, 20, 25, 30, 64})
    void theFiltersHaveButterworthsGainAndIgnoreAnOffset(double hertz) {
        List<double[]> rows = IntStream.range(0, 2048)
                .mapToObj(i -> vector(1e6 + Math.sin(2 * Math.PI * hertz * i / 256), 5))
                .toList();
        List<Sample> out = prepare("task=pca; band=15-25,25-35; rate=256", rows);
        for (int band = 0; band < 2; band++) {
            int channel = 2 * band;
            double power = out.stream()
                    .skip(1024)
                    .mapToDouble(row -> 2 * row.get(channel) * row.get(channel))
                    .average()
                    .orElseThrow();
            double[] warped = DoubleStream.of(15 + 10 * band, 25 + 10 * band, hertz)
                    .map(f -> Math.tan(Math.PI * f / 256))
                    .toArray();
            double detuning = (warped[2] * warped[2] - warped[0] * warped[1]) / (warped[2] * (warped[1] - warped[0]));
            assertThat(power).isCloseTo(1 / (1 + Math.pow(detuning, 8)), withinPercentage(0.01));
            assertThat(out).allMatch(row -> Math.abs(row.get(channel)) < 2 && Math.abs(row.get(channel + 1)) < 1e-100);
        }
    }

    private static double gain(String options, double rate, double hertz) {
        List<double[]> rows = IntStream.range(0, (int) (12 * rate))
                .mapToObj(
                        i -> vector(Math.sin(2 * Math.PI * hertz * i / rate), Math.cos(2 * Math.PI * hertz * i / rate)))
                .toList();
        Sample last = prepare("task=pca; rate=" + rate + "; " + options, rows).get(rows.size() - 1);
        return Math.hypot(last.get(0), last.get(1));
    }

    @ParameterizedTest
    @CsvSource({"50, 250", "60, 250", "60, 128", "50, 1024"})
    void theNotchHasButterworthsGainAroundEachHarmonic(double mains, double rate) {
        for (double hertz : vector(1, 30, mains - 2, mains, mains + 0.2, 0.47 * rate, 2 * mains, 3 * mains + 0.6)) {
            double warped = Math.tan(Math.PI * hertz / rate);
            double expected = 1;
            for (double harmonic = mains; harmonic < rate / 2; harmonic += mains) {
                double centre = Math.tan(Math.PI * harmonic / rate);
                double width = 0.08 * mains * Math.PI / rate * (1 + centre * centre);
                expected /= Math.sqrt(1 + Math.pow(width * warped / (warped * warped - centre * centre), 6));
            }
            assertThat(gain("notch=" + mains, rate, hertz))
                    .as("at %s Hz", hertz)
                    .isCloseTo(expected, within(1e-6));
        }
    }

    @Test
    void theNotchTakesMainsThatIsOffAHarmonicAtHalfTheRateAndHumInsideABand() {
        assertThat(gain("notch=50", 200, 50.2)).isLessThan(1.1e-3);
        assertThat(gain("notch=50", 200, 100.4)).isLessThan(1e-2);
        assertThat(gain("notch=50; band=20-80,5-10", 200, 49.8)).isLessThan(1.1e-3);
        assertThat(gain("notch=50; band=20-80,5-10", 200, 35)).isCloseTo(1, within(1e-2));
    }

    @Test
    void anOffsetPassesTheNotchWithoutRingingAlsoAfterAPause() {
        List<Sample> rows = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            rows.add(Sample.of(vector(i < 20 ? 1e9 : -7, 3)));
            rows.get(i).time(4L * i + (i < 20 ? 0 : 5000));
        }
        assertThat(prepare("task=pca; notch=50; rate=250; max-gap=1s", rows))
                .extracting(row -> row.get(0))
                .containsExactlyElementsOf(rows.stream().map(row -> row.get(0)).toList());
    }

    @ParameterizedTest
    @CsvSource({"notch=50, rate", "notch=50; rate=100, half the rate", "notch=1e-9; rate=100, too low"})
    void aNotchThatCannotWorkIsRefused(String options, String reason) {
        assertThatThrownBy(() -> model("task=mean; manifold=euclidean; dim=2; " + options))
                .hasMessageContaining(reason);
    }

    @Test
    void theEstimateSaysSoWhileAllMarkersButThoseOfOneClassAreZero() {
        Model model = model("task=classify; manifold=spd; epoch=0:5");
        for (int i = 0; i < 200; i++) {
            model.learn(labelled(random.doubles(2).toArray(), i % 10 == 0 ? "1" : "0"));
        }
        assertThat(model.estimate().get("warning")).asString().contains("one class", "from 1");
        for (int i = 0; i < 5; i++) {
            model.learn(labelled(random.doubles(2).toArray(), i == 0 ? "2" : "0"));
        }
        assertThat(model.estimate()).doesNotContainKey("warning");
    }

    @Test
    void aBadRowLeavesNoTraceInAFilterOrWindow() {
        String options = "task=mean; manifold=spd; band=5-20; rate=100; window=20; hop=3";
        List<Object> rows = rows(gaussian(random, 100, 2));
        Model model = feed(model(options), rows.subList(0, 50));
        assertThatThrownBy(() -> model.learn(Sample.of(vector(1, Double.NaN)))).isInstanceOf(BadSample.class);
        assertClose(point(feed(model, rows.subList(50, 100))), point(feed(model(options), rows)), 1e-12);
    }

    @Test
    void aWindowHasALabelOnlyIfAllItsRowsAgree() {
        List<Sample> rows = "aaaabbbbb"
                .chars()
                .mapToObj(label -> labelled(random.doubles(2).toArray(), Character.toString(label)))
                .toList();
        assertThat(prepare("manifold=spd; window=3; hop=1", rows))
                .extracting(Sample::label)
                .containsExactly("a", "a", null, null, "b", "b", "b");
    }

    @Test
    void epochsFollowTheirMarkersAndMayOverlap() {
        SimpleMatrix data = gaussian(random, 40, 2);
        Map<Integer, String> markers =
                Map.of(1, "too early", 5, "left", 8, "right", 12, "0.0", 15, "", 35, "unfinished");
        List<Sample> rows = IntStream.range(0, 40)
                .mapToObj(i -> labelled(data.toArray2()[i], markers.getOrDefault(i, "0")))
                .toList();
        List<Sample> epochs = prepare("manifold=spd; epoch=-2:10; covariance=sample", rows);

        assertThat(epochs).extracting(Sample::label).containsExactly("left", "right");
        assertClose(epochs.get(1).values(), covariance(data.rows(6, 18)).getDDRM().data, 1e-13);
    }

    @Test
    void aPauseRestartsTheFiltersAndTheWindow() {
        List<Sample> rows = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            rows.add(Sample.of(random.doubles(2).toArray()));
            rows.get(i).time(10L * i + (i < 25 ? 0 : 2000));
        }
        String options = "manifold=spd; band=5-20; rate=100; window=10; hop=2; max-gap=2s";
        List<Sample> all = prepare(options, rows);
        List<Sample> after = prepare(options, rows.subList(25, 60));
        assertThat(all).hasSize(8 + 13);
        assertClose(all.get(8).values(), after.get(0).values(), 1e-12);
    }

    @Test
    void theEstimateSaysSoWhileMaxGapHasNoTimesToGoBy() {
        String windows = "task=mean; manifold=spd; dim=2; window=10";
        assertThat(learn(windows, vector(1, 2)).estimate()).doesNotContainKey("warning");

        Model model = learn(windows + "; max-gap=1s");
        assertThat(model.estimate()).doesNotContainKey("warning");
        Sample row = Sample.of(vector(1, 2));
        model.learn(row);
        assertThat(model.estimate().get("warning")).asString().contains("max-gap", "send t");
        row.time(5);
        model.learn(row);
        assertThat(model.estimate()).doesNotContainKey("warning");
    }

    @Test
    void standardizingHoldsTheFirstRowsBackAndThenLearnsThem() {
        Model model = learn("task=mean; manifold=euclidean; standardize=2; scores=true", vector(1e9 + 1, 7));
        assertThat(model.estimate()).containsEntry("n", 1L).containsEntry("status", "warming-up");

        assertThat(scores(model, List.of(vector(1e9 + 5, 7), vector(1e9 + 9, 10))))
                .extracting(score -> score.get("n"))
                .containsExactly(1L, 2L, 3L);
        assertThat(field(model, "centre")).containsExactly(1e9 + 3, 7);
        assertThat(field(model, "scale")).containsExactly(2, 1);
        assertClose(point(model), vector(1, 1), 1e-15);
    }
}
