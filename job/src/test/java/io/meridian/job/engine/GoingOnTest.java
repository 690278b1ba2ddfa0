package io.meridian.job.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.meridian.connectors.codec.JsonEncoder;
import io.meridian.connectors.codec.JsonValues;
import io.meridian.connectors.record.BadRecord;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Entry;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.job.config.ModelOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** For every task, a model that starts from the JSON of an estimate is compared with the one that never stopped. */
class GoingOnTest {
    private static final Catalog CATALOG = Catalog.load();
    private static final int BEFORE = 3000;
    private static final int AFTER = 500;
    private static final double ROUNDING = 1e-9;
    private static final String WATCHED = ", scores: true, incidents: true";

    /**
     * @param width of a row. Most options leave it open, so that the estimate alone must give it
     * @param error how far the two points may part, as a share of the way that the one that never stopped has gone
     */
    record Case(int width, String options, double error) {
        Map<String, String> texts() {
            return ModelOptions.parse("{task: " + options + "}");
        }

        int rowsInSample() {
            return Integer.parseInt(texts().getOrDefault("window", "1"));
        }
    }

    static List<Case> cases() {
        return List.of(
                new Case(3, "mean, manifold: euclidean" + WATCHED, ROUNDING),
                new Case(3, "mean, manifold: euclidean, half-life: 500s" + WATCHED, 0.01),
                new Case(3, "mean, manifold: euclidean, step: 'poly:1,0.9,0'" + WATCHED, ROUNDING),
                new Case(3, "mean, manifold: sphere, as: direction" + WATCHED, 0.05),
                new Case(2, "mean, manifold: spd, window: 10" + WATCHED, 0.2),
                new Case(3, "median, manifold: euclidean, standardize: 50" + WATCHED, 0.5),
                new Case(6, "pca, rank: 1" + WATCHED, 0.1),
                new Case(60, "pca, rank: 1" + WATCHED, 0.1),
                new Case(6, "robust-pca, rank: 1" + WATCHED, 0.1),
                new Case(4, "health, scores: true", 0.1),
                new Case(3, "kmeans, manifold: euclidean, clusters: 2" + WATCHED, 0.05),
                new Case(3, "classify, manifold: euclidean" + WATCHED, ROUNDING),
                new Case(2, "classify, manifold: spd, window: 10, scores: true", 0.2),
                new Case(3, "regression" + WATCHED, ROUNDING),
                new Case(3, "regression, half-life: 500" + WATCHED, ROUNDING),
                new Case(3, "psd-regression, rank: 1" + WATCHED, 0.5),
                new Case(3, "oracle, manifold: euclidean, dim: 3", 0.5),
                new Case(4, "bilinear-game, dim: 2, step: 'poly:0.1,0.9,0', init: [[1, 0], [0, 1]]", ROUNDING),
                new Case(3, "limit-cycle, step: 'poly:0.1,0.9,0'", ROUNDING),
                new Case(3, "policy, dim: 2", 0.5));
    }

    @Test
    void everyTaskIsTried() {
        assertThat(cases().stream().map(each -> each.texts().get("task")))
                .containsAll(CATALOG.tasks().stream().map(Entry::name).toList());
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aModelGoesOnFromItsEstimate(Case each) throws BadRecord {
        Learner learner = CATALOG.learner(each.texts());
        Model unbroken = learner.newModel();
        feed(unbroken, each, 0, BEFORE);
        Estimate saved = json(unbroken);
        Model resumed = learner.newModel();
        resumed.resume(saved, Double.POSITIVE_INFINITY);
        Estimate atOnce = json(resumed);
        for (String field : List.of("n", "t", "status", "armed", "armed_n", "threshold", "labels", "scale")) {
            assertThat(atOnce.get(field)).as(field).isEqualTo(saved.get(field));
        }
        assertThat(saved.find(Estimate.ARMED).orElse(true)).isTrue();

        List<Score> expected = feed(unbroken, each, BEFORE, AFTER);
        List<Score> scores = feed(resumed, each, BEFORE, AFTER);
        assertThat(scores).hasSameSizeAs(expected);
        // Over so short a time, the threshold of the unbroken one only wavers.
        assertThat(meanDifference(scores, expected, "threshold")).isLessThan(0.1);
        assertThat(meanDifference(scores, expected, "distance")).isLessThan(each.error / 10);
        assertThat(meanDifference(scores, expected, "severity")).isLessThan(0.2);
        Estimate later = json(resumed);
        Estimate truth = json(unbroken);
        assertThat(distance(later, truth)).isLessThan(each.error * distance(saved, truth));
        assertThat(later.count()).isEqualTo(truth.count());
        assertThat(later.get("armed")).isEqualTo(truth.get("armed"));
        assertThat(resumed.incident()).isNull();

        Model capped = learner.newModel();
        capped.inherit(saved, 100);
        assertThat(json(capped).get("armed")).isEqualTo(saved.get("armed"));
        if (saved.containsKey("weight") || saved.containsKey("weights")) {
            Object weights =
                    json(capped).getOrDefault("weights", List.of(json(capped).weight()));
            assertThat(Arrays.stream(Numbers.of(weights).values()).sum()).isCloseTo(100, within(1e-6));
        }
        Model whole = learner.newModel();
        whole.inherit(saved, Double.POSITIVE_INFINITY);
        feed(capped, each, BEFORE, 100);
        feed(whole, each, BEFORE, 100);
        assertThat(capped.count()).isEqualTo(100);
        assertThat(distance(json(capped), saved)).isGreaterThan(2 * distance(json(whole), saved));
    }

    /** On round data, the variance beyond the rank is nearly that of the last component. */
    @Test
    void pcaKeepsItsSpreadOnRoundData() {
        Model model =
                CATALOG.learner(Map.of("task", "pca", "rank", "1", "dim", "3")).newModel();
        model.set(Map.of(
                "point",
                new double[][] {{1}, {0}, {0}},
                "mean",
                new double[3],
                "variances",
                new double[] {1.1},
                "spread",
                Math.sqrt(2),
                "n",
                1e6));
        for (int i = 0; i < 100; i++) {
            Sample sample = new Sample();
            sample.set(new double[] {0, i % 2 == 0 ? 1 : -1, 1}, 0, 3, Numbers.FLAT);
            model.learn(sample, Listener.NONE);
        }
        assertThat(model.estimate().find(Estimate.SPREAD).orElseThrow()).isCloseTo(Math.sqrt(2), within(1e-3));
    }

    private static List<Score> feed(Model model, Case each, int first, int samples) {
        List<Score> scores = new ArrayList<>();
        Listener listener = new Listener() {
            @Override
            public void score(Score score) {
                scores.add(score);
            }
        };
        String task = each.texts().get("task");
        int rows = each.rowsInSample();
        SplittableRandom random = new SplittableRandom(first);
        for (int i = first * rows; i < (first + samples) * rows; i++) {
            model.learn(row(task, each.width, i / rows % 2, random, 1000L * i), listener);
        }
        return scores;
    }

    /** The channels share a factor, so that they are far from independent. */
    private static Sample row(String task, int width, int group, SplittableRandom random, long time) {
        double common = random.nextGaussian();
        double offset = task.matches("kmeans|classify") ? 1 + 4 * group : task.equals("oracle") ? 0 : 1;
        double[] x = IntStream.range(0, width)
                .mapToDouble(j -> offset + 0.3 * common + 0.1 * random.nextGaussian())
                .toArray();
        Sample sample = new Sample();
        sample.set(task.equals("policy") ? new double[] {group, common, 0.5} : x, 0, width, Numbers.FLAT);
        sample.time(time);
        if (task.equals("classify")) {
            sample.label("class " + group);
        } else if (task.endsWith("regression")) {
            sample.target(Math.pow(x[0] - 2 * x[1], task.equals("regression") ? 1 : 2) + 0.05 * random.nextGaussian());
        }
        return sample;
    }

    private static Estimate json(Model model) throws BadRecord {
        return Estimate.of(JsonValues.object(new String(JsonEncoder.estimate("m", model.estimate()), UTF_8)));
    }

    /** As a share of the expected values. A field that one score has, the other must have too. */
    private static double meanDifference(List<Score> scores, List<Score> expected, String field) {
        double difference = 0;
        double total = Double.MIN_NORMAL;
        for (int i = 0; i < scores.size(); i++) {
            if (expected.get(i).asMap().get(field) instanceof Double value) {
                difference += Math.abs((Double) scores.get(i).asMap().get(field) - value);
                total += value;
            }
        }
        return difference / total;
    }

    private static double distance(Estimate a, Estimate b) {
        double[] x = Numbers.of(a.requirePoint()).values();
        double[] y = Numbers.of(b.requirePoint()).values();
        return Math.sqrt(IntStream.range(0, x.length)
                .mapToDouble(i -> Math.pow(x[i] - y[i], 2))
                .sum());
    }
}
