package io.meridian.geometry.task.centre;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.labelled;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The accuracy and the probabilities of {@code classify}. */
class ValidationTest {
    private static final String QUIET = "task=classify; manifold=euclidean";
    private static final String SCORED = QUIET + "; scores=true";
    private static final Key<String> PREDICTED = Key.text("predicted");
    /** Φ(1), the best accuracy for two Gaussian classes that lie 2 deviations apart. */
    private static final double BAYES = 0.8413;

    private final Random random = new Random(5);

    private double[] noise(int size) {
        return IntStream.range(0, size).mapToDouble(i -> random.nextGaussian()).toArray();
    }

    /** Class k has its mean at 2k on the first axis. */
    private Sample gaussian(int label) {
        double[] x = noise(3);
        x[0] += 2 * label;
        return labelled(x, "" + label);
    }

    private static List<Score> run(Model model, int count, IntFunction<Sample> samples) {
        List<Score> scores = new ArrayList<>();
        Listener listener = new Listener() {
            @Override
            public void score(Score score) {
                scores.add(score);
            }
        };
        IntStream.range(0, count).forEach(i -> model.learn(samples.apply(i), listener));
        return scores;
    }

    private Model shuffled(String options, int count) {
        Model model = model(options);
        run(model, count, i -> gaussian(random.nextInt(2)));
        return model;
    }

    private static Map<String, Double> probabilities(Score score) {
        return score.find(Score.PROBABILITIES).orElseThrow();
    }

    private static Map<String, Double> probabilitiesAt(Model model, double... x) {
        return probabilities(run(model, 1, i -> Sample.of(x)).get(0));
    }

    private static double of(Model model, Key<Double> key) {
        return model.estimate().find(key).orElseThrow();
    }

    private static double prequential(List<Score> scores) {
        return scores.stream()
                .mapToInt(score -> score.find(PREDICTED).orElse("").equals(score.label()) ? 1 : 0)
                .average()
                .orElseThrow();
    }

    /** The expected calibration error of the likeliest label, over ten bins, in the later half. */
    private static double calibrationError(List<Score> all) {
        List<Score> scores = all.subList(all.size() / 2, all.size());
        double[] excess = new double[10];
        for (Score score : scores) {
            Map.Entry<String, Double> top =
                    Collections.max(probabilities(score).entrySet(), Map.Entry.comparingByValue());
            excess[(int) (9.999 * top.getValue())] +=
                    top.getValue() - (top.getKey().equals(score.label()) ? 1 : 0);
        }
        return Arrays.stream(excess).map(Math::abs).sum() / scores.size();
    }

    @ParameterizedTest
    @CsvSource({"1, 0.5, 1, 1e9", "1e-60, 0.5, 1, 1e9", "1e60, 0.05, 1, 1e9", "1, 0.3, 1e-20, 1e9", "1, 0.3, 1e20, 500"
    })
    void probabilitiesAreThoseOfBayesRule(double unit, double share, double weight, double halfLife) {
        Model model = model(SCORED + "; half-life=" + halfLife);
        run(model, 6000, i -> {
            Sample plain = gaussian(random.nextDouble() < share ? 1 : 0);
            Sample sample =
                    labelled(Arrays.stream(plain.values()).map(x -> unit * x).toArray(), "" + plain.label());
            sample.weight(weight);
            return sample;
        });
        for (double x = -1; x <= 3; x += 0.5) {
            double exact = 1 / (1 + (1 - share) / share * Math.exp(-2 * (x - 1)));
            assertThat(probabilitiesAt(model, unit * x, unit, unit).get("1")).isCloseTo(exact, within(0.08));
        }
    }

    @Test
    void aWeightCountsAsSoManySamples() {
        Model model = model(SCORED);
        run(model, 6000, i -> {
            Sample sample = gaussian(i % 2);
            sample.weight(i % 2 == 0 ? 9 : 1);
            return sample;
        });
        assertThat(probabilitiesAt(model, 1, 1, 1).get("0")).isCloseTo(0.9, within(0.02));
    }

    @ParameterizedTest
    @ValueSource(strings = {"correlated", "many", "heavy", "outliers", "mislabelled"})
    void probabilitiesAreCalibratedWhereAGaussianFormulaIsNot(String kind) {
        int size = kind.equals("correlated") ? 200 : 8;
        double[][] means = new double[kind.equals("many") ? 30 : 2][];
        Arrays.setAll(means, k -> means.length > 2 ? noise(size) : new double[size]);
        Arrays.fill(means[1], 1);
        List<Score> scores = run(model(SCORED), 6000, i -> {
            int label = random.nextInt(means.length);
            double common = kind.equals("correlated") ? random.nextGaussian() : 0;
            double deviation = kind.equals("heavy")
                    ? Math.sqrt(3 / Arrays.stream(noise(3)).map(z -> z * z).sum())
                    : kind.equals("outliers") && i % 100 == 50 ? 50 : 1;
            double[] x = noise(size);
            Arrays.setAll(x, j -> means[label][j] + common + deviation * x[j]);
            return labelled(x, "" + (kind.equals("mislabelled") && i % 10 == 0 ? 1 - label : label));
        });
        // Wrong labels put a ceiling on the true probabilities, which neither form of tails has.
        assertThat(calibrationError(scores)).isLessThan(kind.equals("mislabelled") ? 0.07 : 0.05);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "; half-life=1"})
    void probabilitiesSumToOneWhateverComes(String options) {
        double[] values = {0, 0, 0, 1e-160, 1e-90, 1, 1e90};
        for (int seed = 0; seed < 20; seed++) {
            List<Score> scores = run(model(SCORED + options), 60, i -> {
                Sample sample = labelled(vector(values[random.nextInt(Math.min(i + 1, 7))]), "" + random.nextInt(4));
                sample.weight(new double[] {1, 1, 1e-300, 1e50}[random.nextInt(4)]);
                return sample;
            });
            assertThat(scores.get(0).find(Score.PROBABILITIES)).isEmpty();
            for (Score score : scores.subList(1, scores.size())) {
                assertThat(probabilities(score).values().stream()
                                .mapToDouble(p -> p)
                                .sum())
                        .isCloseTo(1, within(1e-12));
            }
        }
    }

    @Test
    void aNewClassIsLikelyAtItsOwnPlaceAndAFarOutlierSaysNothing() {
        Model model = shuffled(SCORED, 2000);
        assertThat(probabilitiesAt(model, 1e6, 0, 0).get("1")).isCloseTo(0.5, within(0.03));
        run(model, 3, i -> gaussian(5));
        assertThat(probabilitiesAt(model, 10, 0, 0).get("5")).isGreaterThan(0.9);
        assertThat(probabilitiesAt(model, 1, 0, 0).get("5")).isLessThan(0.01);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 40})
    void anEstimateThatIsSetGivesTheSameProbabilities(int runsOfEach) {
        Model model = model(SCORED);
        run(model, 20 * runsOfEach, i -> gaussian(i / 10 % 2));
        model.freeze();
        Model copy = model(SCORED);
        copy.set(model.estimate());
        assertThat(probabilitiesAt(copy, 1.7, 0, 1).get("1"))
                .isCloseTo(probabilitiesAt(model, 1.7, 0, 1).get("1"), within(1e-12));
        assertThat(copy.estimate().find(Estimate.ACCURACY)).isEmpty();
        run(copy, 2000, i -> gaussian(random.nextInt(2)));
        assertThat(probabilitiesAt(copy, 2, 1, 1).get("1")).isCloseTo(1 / (1 + Math.exp(-2)), within(0.05));
    }

    @Test
    void aRestoredModelGoesOnAlike() {
        Model model = shuffled(SCORED, 1500);
        Model copy = CATALOG.learner(options(SCORED)).restore(model.save());
        List<Sample> samples =
                IntStream.range(0, 300).mapToObj(i -> gaussian(i / 7 % 3)).toList();
        assertThat(run(copy, 300, samples::get).stream().map(Score::asMap).toList())
                .isEqualTo(
                        run(model, 300, samples::get).stream().map(Score::asMap).toList());
        assertThat(copy.save()).isEqualTo(model.save());
    }

    @Test
    void mergedPartsPoolTheirTestsByLabel() {
        Model merged = model(QUIET);
        long tested = 0;
        for (int part = 0; part < 8; part++) {
            int first = part % 2;
            Model model = model(QUIET);
            run(model, 500, i -> gaussian(i == 0 ? first : random.nextInt(2)));
            tested += model.estimate().find(Estimate.TESTED).orElseThrow();
            merged.merge(model);
        }
        assertThat(merged.estimate().find(Estimate.TESTED)).contains(tested);
        assertThat(of(merged, Estimate.BALANCED_ACCURACY)).isCloseTo(BAYES, within(0.025));
        Model scorer = model(SCORED);
        scorer.set(merged.estimate());
        assertThat(probabilitiesAt(scorer, 2, 1, 1).get("1")).isCloseTo(1 / (1 + Math.exp(-2)), within(0.04));
    }

    @ParameterizedTest
    @CsvSource({"400, 0.5", "20000, 0.5", "20000, 0.1"})
    void onShuffledSamplesTheAccuracyIsThePrequentialOne(int count, double share) {
        Model model = model(SCORED);
        List<Score> scores = run(model, count, i -> gaussian(random.nextDouble() < share ? 1 : 0));
        assertThat(of(model, Estimate.ACCURACY)).isCloseTo(prequential(scores), within(0.025));
        assertThat(of(model, Estimate.BALANCED_ACCURACY)).isCloseTo(BAYES, within(0.04));
        assertThat(of(model, Estimate.CHANCE)).isCloseTo(0.5, within(1e-12));
        assertThat(model.estimate().find(Estimate.WARNING)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void randomLabelsByBlockOnADriftingSignalAreAtChance(int classes) {
        int streams = 12;
        double leaked = 0;
        double excess = 0;
        double confidence = 0;
        int warned = 0;
        for (int stream = 0; stream < streams; stream++) {
            Model model = model(SCORED + "; half-life=400");
            int[] labels = random.ints(100, 0, classes).toArray();
            double[] x = new double[30];
            List<Score> scores = run(model, 4000, i -> {
                Arrays.setAll(x, j -> 0.99 * x[j] + random.nextGaussian());
                return labelled(x, "" + labels[i / 40]);
            });
            leaked += prequential(scores) / streams;
            excess += (of(model, Estimate.BALANCED_ACCURACY) - of(model, Estimate.CHANCE)) / streams;
            confidence += Collections.max(probabilities(scores.get(3999)).values()) / streams;
            warned += model.estimate().find(Estimate.WARNING).isPresent() ? 1 : 0;
        }
        assertThat(leaked).isGreaterThan(1.0 / classes + 0.2);
        assertThat(excess).isCloseTo(0, within(0.05));
        assertThat(confidence).isLessThan(1.0 / classes + 0.2);
        assertThat(warned).isGreaterThanOrEqualTo(streams - 2);
    }

    @Test
    void aBlockDesignIsTestedFromItsSecondRound() {
        Model model = model(QUIET);
        run(model, 1500, i -> gaussian(i / 500));
        assertThat(model.estimate().find(Estimate.ACCURACY)).isEmpty();
        run(model, 1500, i -> gaussian(i / 500));
        // The middle class errs on both sides.
        assertThat(of(model, Estimate.BALANCED_ACCURACY)).isCloseTo(1 - (1 - BAYES) * 4 / 3, within(0.05));
        assertThat(of(model, Estimate.CHANCE)).isCloseTo(1.0 / 3, within(1e-12));
    }

    @Test
    void underAHalfLifeTheAccuracyFollowsAChange() {
        Model model = shuffled(QUIET + "; half-life=100", 3000);
        run(model, 3000, i -> labelled(noise(3), "" + random.nextInt(2)));
        assertThat(of(model, Estimate.ACCURACY)).isCloseTo(0.5, within(0.05));
    }

    @Test
    void epochsAtChanceAreToldOfEvokedResponses() {
        Model model = model("task=classify; manifold=spd; epoch=0:8");
        run(model, 3000, i -> labelled(noise(2), i % 10 == 0 ? "" + (1 + random.nextInt(2)) : "0"));
        assertThat(model.estimate().find(Estimate.WARNING).orElseThrow()).contains("guesses", "covariance: erp");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "; half-life=5000"})
    void aFrozenModelIsJudgedByTheSamplesSinceItsFreeze(String options) {
        Model model = shuffled(SCORED + options, 5000);
        model.freeze();
        Map<String, Double> before = probabilitiesAt(model, 1.5, 0, 0);
        List<Score> scores = run(model, 300, i -> labelled(noise(3), "" + random.nextInt(2)));
        Model restored = CATALOG.learner(options(SCORED + options)).restore(model.save());
        scores.addAll(run(restored, 300, i -> i % 3 == 0 ? labelled(noise(3), "unknown") : gaussian(i % 2)));
        assertThat(of(restored, Estimate.ACCURACY)).isCloseTo(prequential(scores), within(0.01));
        assertThat(probabilitiesAt(restored, 1.5, 0, 0)).isEqualTo(before);
        restored.thaw();
        run(restored, 10, i -> gaussian(i % 2));
        restored.freeze();
        scores = run(restored, 400, i -> gaussian(i % 2));
        assertThat(of(restored, Estimate.ACCURACY)).isCloseTo(prequential(scores), within(1e-3));
    }

    @Test
    void aSavedModelIsTestedOnOneBlockOfEachClass() {
        Model model = model(SCORED);
        model.inherit(shuffled(SCORED, 500).estimate(), Double.POSITIVE_INFINITY);
        model.freeze();
        List<Score> scores = run(model, 400, i -> gaussian(i / 200));
        assertThat(of(model, Estimate.ACCURACY)).isCloseTo(prequential(scores), within(1e-12));
        assertThat(model.estimate().find(Estimate.TESTED)).contains(400L);
    }

    @Test
    void alarmsThatAreNotLearntStillCount() {
        Model model = shuffled(SCORED + "; learn-alarms=false", 500);
        long before = model.estimate().find(Estimate.TESTED).orElseThrow();
        run(model, 200, i -> i % 20 == 0 ? labelled(vector(100, 0, i), "0") : gaussian(i % 2));
        assertThat(model.estimate().find(Estimate.TESTED)).contains(before + 200);
    }
}
