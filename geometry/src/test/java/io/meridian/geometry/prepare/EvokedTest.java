package io.meridian.geometry.prepare;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.labelled;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.scores;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Model;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Vectors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvokedTest {
    private static final int ROWS = 32;
    private static final int CHANNELS = 6;
    private static final String ERP = "task=classify; manifold=spd; epoch=0:32; covariance=erp; scores=true";

    private final Random random = new Random(3);

    /** Class k has k + 1 periods of a sine in white noise: all have one covariance, and lie 4·√2·amplitude apart. */
    private List<Sample> trials(int count, double amplitude, IntUnaryOperator classOf) {
        List<Sample> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int k = classOf.applyAsInt(i);
            for (int t = 0; t < ROWS; t++) {
                double[] row = new double[CHANNELS];
                for (int c = 0; c < CHANNELS; c++) {
                    row[c] = random.nextGaussian();
                }
                row[0] += amplitude * Math.sin(2 * Math.PI * (k + 1) * t / ROWS);
                rows.add(labelled(row, t == 0 ? "class " + k : "0"));
            }
        }
        return rows;
    }

    private List<Sample> trials(int count, double amplitude, int classes) {
        return trials(count, amplitude, i -> random.nextInt(classes));
    }

    private static double accuracy(Model model, List<Sample> rows) {
        return scores(model, rows).stream()
                .mapToInt(score -> Objects.equals(score.get("label"), score.get("predicted")) ? 1 : 0)
                .average()
                .orElseThrow();
    }

    private static double[] numbers(Model model, String field) {
        return Numbers.of(Objects.requireNonNull(model.estimate().get(field))).values();
    }

    /** At a distance of 2.83 the best rule is right Φ(1.41) = 92% of the time for two classes, and 82% for four. */
    @ParameterizedTest
    @CsvSource({"2, 0.88", "4, 0.76"})
    void itComesNearTheBestRuleWherePlainCovariancesAreAtChance(int classes, double least) {
        List<Sample> first = trials(100 * classes, 0.5, classes);
        List<Sample> later = trials(600, 0.5, classes);
        assertThat(accuracy(feed(model(ERP), first), later)).isGreaterThan(least);
        assertThat(accuracy(feed(model(ERP.replace("erp", "oas")), first), later))
                .isLessThan(1.0 / classes + 0.07);
    }

    @Test
    void anEpochHasNoPartInItsOwnPrediction() {
        assertThat(accuracy(model(ERP), trials(600, 0, 2))).isBetween(0.43, 0.57);
    }

    /** Each block has a waveform of its own, which says nothing of its random label. */
    @Test
    void theAccuracyHoldsTheResponsesOut() {
        int streams = 6;
        double leaked = 0;
        double stated = 0;
        for (int stream = 0; stream < streams; stream++) {
            int[] labels = random.ints(40, 0, 2).toArray();
            List<Sample> rows = trials(400, 0, i -> labels[i / 10]);
            for (int i = 0; i < rows.size(); i++) {
                Sample first = rows.get(i - i % (10 * ROWS) + i % ROWS);
                Vectors.add(
                        first == rows.get(i) ? 2 : 1,
                        first.values(),
                        rows.get(i).values());
            }
            Model model = model(ERP);
            leaked += accuracy(model, rows) / streams;
            stated += model.estimate().find(Estimate.BALANCED_ACCURACY).orElseThrow() / streams;
        }
        assertThat(leaked).isGreaterThan(0.7);
        assertThat(stated).isBetween(0.4, 0.6);
    }

    @Test
    void theAccuracyIsThatOfTheScoresWhereTrialsAreIndependent() {
        Model model = model(ERP);
        double scored = accuracy(model, trials(600, 0.5, 2));
        assertThat(model.estimate().find(Estimate.ACCURACY).orElseThrow()).isCloseTo(scored, within(0.04));
        model.freeze();
        scored = accuracy(model, trials(200, 0, 2));
        assertThat(model.estimate().find(Estimate.ACCURACY).orElseThrow()).isCloseTo(scored, within(0.02));
    }

    @ParameterizedTest
    @CsvSource({"; band=1-4; rate=32, covariance: erp", "; covariance=erp, same band"})
    void anEstimateIsRefusedByAModelThatLacksItsPreparation(String options, String remedy) {
        Estimate estimate =
                feed(model(ERP + "; band=1-4; rate=32"), trials(20, 1, 2)).estimate();
        assertThatThrownBy(() -> model("task=classify; manifold=spd; epoch=0:32" + options)
                        .set(estimate))
                .hasMessageContaining(remedy);
    }

    @ParameterizedTest
    @ValueSource(strings = {"huge epochs", "units", "dead channel", "average reference", "offset"})
    void flawsOfARecordingCostLittle(String flaw) {
        List<Sample> rows = trials(500, 0.7, 2);
        for (int i = 0; i < rows.size(); i++) {
            boolean spike = i % (20 * ROWS) == 5;
            Consumer<double[]> damage = switch (flaw) {
                case "huge epochs" -> row -> row[0] = spike ? -1e9 : row[0];
                case "units" -> row -> row[0] *= 1e-6;
                case "dead channel" -> row -> row[3] = 7;
                case "average reference" -> row -> row[5] = -row[0] - row[1] - row[2] - row[3] - row[4];
                default -> row -> row[0] += 1e9;
            };
            damage.accept(rows.get(i).values());
        }
        Model model = feed(model(ERP), rows.subList(0, 200 * ROWS));
        assertThat(accuracy(model, rows.subList(200 * ROWS, rows.size()))).isGreaterThan(0.9);
        assertThat(model.rejected()).isZero();
    }

    @Test
    void aClassThatComesLateAddsARowAndIsSoonLearnt() {
        Model model = feed(model(ERP), trials(400, 1, 2));
        assertThat(numbers(model, "point")).hasSize(2 * 3 * 3);
        feed(model, trials(45, 1, 3));
        assertThat(numbers(model, "point")).hasSize(3 * 4 * 4);
        assertThat(accuracy(model, trials(200, 1, 3))).isGreaterThan(0.95);
    }

    @Test
    void aResponseIsTheAverageOfItsEpochsEachCentredAndOfNormOne() {
        Model model = model(ERP.replace("0:32", "0:3"));
        double[] values = {5, 6, 7, 0, 30, 0};
        for (int i = 0; i < values.length; i++) {
            model.learn(labelled(new double[] {values[i]}, i % 3 == 0 ? "a" : "0"));
        }
        double ramp = 1 / Math.sqrt(2);
        double peak = 1 / Math.sqrt(6);
        assertClose(numbers(model, "responses"), new double[] {(-ramp - peak) / 2, peak, (ramp - peak) / 2}, 1e-14);
    }

    @Test
    void aHalfLifeLetsTheResponsesChange() {
        Model model = feed(model(ERP + "; half-life=20"), trials(600, 1, 2));
        List<Sample> changed = trials(300, -1, 2);
        feed(model, changed.subList(0, 200 * ROWS));
        assertThat(accuracy(model, changed.subList(200 * ROWS, changed.size()))).isGreaterThan(0.9);
    }

    @Test
    void aFrozenModelKeepsItsResponsesAndTakesAnyMarker() {
        Model model = feed(model(ERP), trials(60, 1, 2));
        model.freeze();
        double[] responses = numbers(model, "responses");
        assertThat(scores(model, trials(9, 1, 5))).hasSize(9).allMatch(score -> score.get("predicted") != null);
        assertThat(numbers(model, "responses")).isEqualTo(responses);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "; half-life=50", "; metric=log-euclidean", "; metric=bures-wasserstein"})
    void aRestoredModelAndOneSetToTheEstimateGoOnAlike(String more) {
        Model model = feed(feed(model(ERP + more), trials(60, 1, 2)), trials(30, 1, 3));
        Model restored = CATALOG.learner(options(ERP + more)).restore(model.save());
        Model set = model(ERP + more);
        set.set(model.estimate());
        List<Sample> later = trials(30, 1, 3);
        List.of(model, restored, set).forEach(each -> feed(each, later));
        assertThat(restored.save()).isEqualTo(model.save());
        assertClose(numbers(set, "responses"), numbers(model, "responses"), 1e-10);
        assertClose(numbers(set, "point"), numbers(model, "point"), 1e-3);
    }

    @Test
    void anEstimateShowsTheChannelsBeforeAFilterBank() {
        String options = ERP + "; band=1-4,4-9; rate=32";
        Model set = model(options);
        set.set(feed(model(options), trials(20, 1, 2)).estimate());
        assertThat(scores(set, trials(3, 1, 2))).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"responses", "response_counts", "noise_covariance", "noise_spectrum", "labels"})
    void anEstimateThatLacksAPartIsRefused(String field) {
        Map<String, Object> fields =
                new HashMap<>(feed(model(ERP), trials(20, 1, 2)).estimate());
        fields.remove(field);
        assertThatThrownBy(() -> model(ERP + "; dim=6").set(fields))
                .isInstanceOf(BadSample.class)
                .hasMessageContaining(field);
    }

    @Test
    void classesPastTheLimitAreRejected() {
        Model model = feed(model(ERP + "; metric=log-euclidean"), trials(50, 1, i -> i));
        assertThat(model.estimate()).containsEntry("n", 48L).containsEntry("rejected", 2L);
    }

    @ParameterizedTest
    @CsvSource({
        "task=mean; epoch=0:9, task classify",
        "task=classify; window=9, with epoch",
        "task=classify; epoch=0:9; recenter=true, recenter cannot go",
        "task=classify; epoch=0:9; features=true, features cannot go",
        "task=classify; epoch=0:9000, 8192"
    })
    void optionsThatCannotWorkAreRefused(String options, String remedy) {
        assertThatThrownBy(() -> model(options + "; manifold=spd; dim=2; covariance=erp"))
                .hasMessageContaining(remedy);
    }
}
