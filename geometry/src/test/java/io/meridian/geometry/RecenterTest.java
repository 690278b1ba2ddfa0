package io.meridian.geometry;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.flat;
import static io.meridian.geometry.Fixtures.gaussian;
import static io.meridian.geometry.Fixtures.labelled;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.point;
import static io.meridian.geometry.Fixtures.scores;
import static io.meridian.geometry.Fixtures.spectral;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.meridian.geometry.option.BadOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three classes of 4×4 matrices, which each session sees through a mixing matrix of its own. */
class RecenterTest {
    private static final String ON = "; manifold=spd; recenter=true";
    private static final String CLASSIFY = "task=classify; scores=true" + ON;
    private static final SimpleMatrix SAME = SimpleMatrix.identity(4);

    private final Random random = new Random(1);

    private SimpleMatrix scatter(double size) {
        return spectral(gaussian(random, 4, 4).scale(size), Math::exp);
    }

    /** The class changes after each run. Class c has more power in channel c. */
    private List<Sample> session(SimpleMatrix mixing, int count, int run) {
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    int c = i / run % 3;
                    SimpleMatrix gain = SAME.copy();
                    gain.set(c, c, 1.6);
                    SimpleMatrix a = mixing.mult(gain);
                    return labelled(a.mult(scatter(0.2)).mult(a.transpose()).toArray2(), "c" + c);
                })
                .toList();
    }

    private static double accuracy(Model model, List<Sample> session) {
        List<Sample> unlabelled =
                session.stream().map(s -> Sample.of(matrix(s).toArray2())).toList();
        List<Map<String, Object>> scores = scores(model, unlabelled);
        return IntStream.range(0, session.size())
                        .filter(i -> String.valueOf(session.get(i).label())
                                .equals(scores.get(i).get("predicted")))
                        .count()
                / (double) session.size();
    }

    private static SimpleMatrix matrix(Numbers numbers) {
        return new SimpleMatrix(4, 4, true, numbers.values());
    }

    /** By the fixed-point iteration for the Karcher mean. */
    private static SimpleMatrix batchMean(List<Sample> samples) {
        SimpleMatrix mean = matrix(samples.get(0));
        for (int round = 0; round < 6; round++) {
            SimpleMatrix root = spectral(mean, Math::sqrt);
            SimpleMatrix whitening = root.invert();
            SimpleMatrix sum = samples.stream()
                    .map(s -> spectral(whitening.mult(matrix(s)).mult(whitening), Math::log))
                    .reduce(SimpleMatrix::plus)
                    .orElseThrow();
            mean = root.mult(spectral(sum.divide(samples.size()), Math::exp)).mult(root);
        }
        return mean;
    }

    @Test
    void theFirstSessionIsLearntAsIfWhitenedByItsFinalMean() {
        List<Sample> session = session(scatter(0.7), 300, 100);
        SimpleMatrix whitening = spectral(batchMean(session), s -> 1 / Math.sqrt(s));
        double[] expected = IntStream.range(0, 3)
                .mapToObj(c -> batchMean(session.subList(100 * c, 100 * c + 100)))
                .map(mean -> whitening.mult(mean).mult(whitening).getDDRM().data)
                .flatMapToDouble(Arrays::stream)
                .toArray();
        assertClose(point(feed(model(CLASSIFY), session)), expected, 0.02);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20})
    void eachNewSessionIsPredictedWithoutLabels(int run) {
        List<Sample> first = session(SAME, 300, run);
        Model model = feed(model(CLASSIFY), first);
        Model plain = feed(model("task=classify; scores=true; manifold=spd"), first);
        double withoutRecentring = 0;
        for (int k = 0; k < 4; k++) {
            if (k == 2) {
                model.freeze();
            }
            List<Sample> next = session(scatter(0.4), 300, run);
            model.recenter();
            assertThat(accuracy(model, next)).isGreaterThan(0.88);
            withoutRecentring += accuracy(plain, next) / 4;
        }
        assertThat(withoutRecentring).isLessThan(0.7);
    }

    /** A plain running mean would take the first class for the centre, and lose most of the first run. */
    @ParameterizedTest
    @ValueSource(ints = {1, 50})
    void aSessionInWhichNothingChangedLosesNothing(int run) {
        Model model = feed(model(CLASSIFY), session(SAME, 300, run));
        model.recenter();
        assertThat(accuracy(model, session(SAME, 150, run))).isGreaterThan(0.97);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"mean", "median", "kmeans; clusters=1", "mean; metric=log-euclidean", "mean; shrinkage=0.1"})
    void oneCentreOfWhitenedSessionsIsTheIdentity(String task) {
        Model model = model("task=" + task + ON);
        for (int k = 0; k < 3; k++) {
            feed(model, session(scatter(1).scale(1e-3), 300, 1)).recenter();
        }
        assertClose(point(model), SAME.getDDRM().data, 0.1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 40})
    void garbageHardlyMovesTheSessionsMean(int first) {
        List<Sample> session = session(SAME, 300, 1);
        List<Sample> dirty = new ArrayList<>(session);
        for (int i = first; i < 300; i += 25) {
            dirty.add(i, Sample.of(scatter(1).scale(1e12).toArray2()));
        }
        assertClose(
                field(feed(model(CLASSIFY), dirty), "session_mean"),
                batchMean(session).getDDRM().data,
                0.06);
    }

    @Test
    void aRejectedSampleLeavesTheSessionAsItWas() {
        Model model = feed(model(CLASSIFY), session(SAME, 10, 1));
        double[] mean = field(model, "session_mean");
        assertThatThrownBy(() ->
                        model.learn(Sample.of(SimpleMatrix.diag(1, 1, 1, -1).toArray2())))
                .isInstanceOf(BadSample.class);
        assertThat(field(model, "session_mean")).isEqualTo(mean);
        assertThat(model.estimate()).containsEntry("session_n", 10L);
    }

    @Test
    void aFrozenModelKeepsItsPointWhileTheMeanGoesOn() {
        Model model = feed(model(CLASSIFY), session(SAME, 90, 1));
        model.freeze();
        double[] point = point(model);
        feed(model, session(SAME.scale(1.3), 90, 1));
        assertClose(point(model), point, 1e-12);
        assertThat(model.estimate()).containsEntry("session_n", 180L);
    }

    /** It stops in the first session, between the two, or in the second. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aModelGoesOnFromItsStateAndFromItsEstimate(int stop) {
        Learner learner = CATALOG.learner(options(CLASSIFY + "; features=true"));
        Model model = feed(learner.newModel(), session(scatter(0.5), 200, 10));
        SimpleMatrix mixing = scatter(0.5);
        if (stop > 0) {
            model.recenter();
            feed(model, session(mixing, 100 * (stop - 1), 10));
        }
        Model restored = learner.restore(model.save());
        Model set = model(CLASSIFY + "; features=true");
        set.set(model.estimate());
        assertClose(point(set), point(model), 1e-9);
        List<Sample> more = session(mixing, 60, 10);
        var expected = scores(model, more);
        assertThat(scores(restored, more)).usingRecursiveComparison().isEqualTo(expected);
        assertClose(point(feed(set, more)), point(model), 0.02);
    }

    @Test
    void featuresAreThoseOfTheWhitenedSampleAtTheIdentity() {
        List<Sample> session = session(scatter(1), 20, 1);
        Model model = model("task=classify; features=true" + ON);
        Object coordinates = scores(model, session).get(19).getOrDefault("coordinates", List.of());
        SimpleMatrix whitening =
                spectral(new SimpleMatrix(4, 4, true, field(model, "session_mean")), s -> 1 / Math.sqrt(s));
        SimpleMatrix log = spectral(whitening.mult(matrix(session.get(19))).mult(whitening), Math::log);
        assertClose(flat(coordinates), FeaturesTest.upper(log), 1e-9);
    }

    @Test
    void noWindowReachesIntoTheNextSession() {
        Model model = model("task=mean; window=50; band=5-10,10-20; rate=100" + ON);
        for (double gain : vector(1, 1000)) {
            model.recenter();
            feed(model, List.of(gaussian(random, 5030, 2).scale(gain).toArray2()));
        }
        assertThat(model.count()).isEqualTo(200);
        assertThat(model.estimate()).containsEntry("session_n", 100L);
        assertClose(point(model), SAME.getDDRM().data, 0.15);
    }

    @Test
    void whitenedAndPlainEstimatesAreNotMixedUp() {
        Model whitened = feed(model(CLASSIFY), session(SAME, 9, 1));
        Model plain = feed(model("task=classify; manifold=spd"), session(SAME, 9, 1));
        assertThatThrownBy(() -> plain.set(whitened.estimate())).hasMessageContaining("the same recenter");
        assertThatThrownBy(() -> whitened.set(plain.estimate())).hasMessageContaining("the same recenter");
    }

    @Test
    void theOptionNeedsSpdAndTheCommandTheOption() {
        assertThatThrownBy(() -> model("task=mean; manifold=sphere; recenter=true"))
                .isInstanceOf(BadOption.class)
                .hasMessageContaining("use manifold spd");
        Model model = model("task=mean; manifold=spd");
        assertThatThrownBy(model::recenter).isInstanceOf(BadSample.class).hasMessageContaining("set recenter: true");
        assertThat(model.rejected()).isOne();
    }

    @Test
    void aModelThatResumesBeginsASession() {
        String options = "task=mean; manifold=spd; dim=1; recenter=true";
        Model model = Fixtures.model(options);
        model.resume(Fixtures.learn(options, new double[] {4}, new double[] {9}).estimate(), Double.POSITIVE_INFINITY);
        model.learn(Sample.of(new double[] {100}));
        assertThat(model.estimate()).containsEntry("n", 3L).containsEntry("session_n", 1L);
    }
}
