package io.meridian.geometry.task.centre;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.feed;
import static io.meridian.geometry.Fixtures.field;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.point;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.manifold.Euclidean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** k-means on dirty, ordered and long streams in flat space, against the batch answer. */
class KMeansStreamsTest {
    private static final int DIM = 4;
    private static final String TASK = "task=kmeans; manifold=euclidean; clusters=";

    private final Random random = new Random(13);

    private double[] around(double[] centre, double deviation) {
        return Arrays.stream(centre)
                .map(x -> x + deviation * random.nextGaussian())
                .toArray();
    }

    private List<double[]> scattered(int count, double deviation) {
        return Stream.generate(() -> around(new double[DIM], deviation))
                .limit(count)
                .toList();
    }

    /** Rows of unit deviation, from each centre in turn. */
    private List<double[]> rows(List<double[]> centres, int count) {
        return new ArrayList<>(IntStream.range(0, count)
                .mapToObj(i -> around(centres.get(i * centres.size() / count), 1))
                .toList());
    }

    private List<double[]> shuffled(List<double[]> centres, int count) {
        List<double[]> rows = rows(centres, count);
        Collections.shuffle(rows, random);
        return rows;
    }

    private static List<double[]> moved(List<double[]> rows, double scale, double offset) {
        return rows.stream()
                .map(row -> Arrays.stream(row).map(x -> scale * x + offset).toArray())
                .toList();
    }

    private static List<double[]> centres(Model model) {
        double[] all = point(model);
        return List.of(Matrices.rows(all, all.length / DIM, DIM));
    }

    private static double totalWeight(Model model) {
        return Arrays.stream(field(model, "weights")).sum();
    }

    @ParameterizedTest
    @CsvSource({"3, 8, 1, 0", "5, 1.5, 1e-30, 0", "12, 8, 1, 1e9", "8, 0, 1e30, 0"})
    void theCostIsNearTheBatchCostInAnyOrder(int k, double separation, double scale, double offset) {
        List<double[]> rows = rows(scattered(k, separation), 3000);
        for (boolean dirty : new boolean[] {false, true}) {
            if (dirty) {
                Collections.fill(rows.subList(1000, 1300), rows.get(0));
                rows.set(2000, around(new double[DIM], 9999));
            }
            List<double[]> stream = new ArrayList<>(moved(rows, scale, offset));
            double batch = BatchKMeans.leastCost(stream, k, random);
            for (String order : List.of("by cluster", "by coordinate", "none")) {
                if (order.equals("by coordinate")) {
                    stream.sort(Comparator.comparingDouble(row -> row[0]));
                } else if (order.equals("none")) {
                    Collections.shuffle(stream, random);
                }
                Model model = feed(model(TASK + k), stream);
                assertThat(BatchKMeans.cost(stream, centres(model)) / batch)
                        .as(order)
                        .isLessThan(1.1);
                assertThat(totalWeight(model)).isCloseTo(3000, within(1e-6));
            }
        }
    }

    private List<double[]> spell(String kind) {
        return switch (kind) {
            case "garbage" -> scattered(20, 65535);
            case "huge garbage" -> scattered(20, 1e60);
            case "garbage of all sizes" ->
                IntStream.range(0, 200)
                        .mapToObj(i -> around(new double[DIM], Math.pow(10, random.nextDouble(1, 90))))
                        .toList();
            case "stuck" -> Collections.nCopies(1000, new double[DIM]);
            default -> shuffled(scattered(5, 100), 1000);
        };
    }

    @ParameterizedTest
    @ValueSource(strings = {"garbage", "huge garbage", "garbage of all sizes", "stuck", "other clusters"})
    void aSpellIsForgottenWithinFortyHalfLives(String kind) {
        for (int before : new int[] {0, 600}) {
            List<double[]> truth = scattered(3, 20);
            Model model = feed(model(TASK + "3; half-life=100"), shuffled(truth, before));
            feed(feed(model, spell(kind)), shuffled(truth, 4000));

            assertThat(truth).allMatch(centre -> BatchKMeans.square(centre, centres(model)) < 0.25);
            assertThat((Double) model.estimate().get("spread")).isCloseTo(Math.sqrt(DIM), within(0.2));
            assertThat(totalWeight(model)).isCloseTo(1 / (1 - Math.pow(0.5, 0.01)), within(0.5));
        }
    }

    @Test
    void aSettledModelFindsASmallNewClusterAndKeepsItsOtherNumbers() {
        List<double[]> truth = scattered(4, 20);
        Model model = feed(model(TASK + 4), shuffled(truth.subList(0, 3), 100_000));
        List<double[]> before = centres(model);
        List<double[]> after = centres(feed(model, shuffled(truth, 4000)));

        assertThat(truth).allMatch(centre -> BatchKMeans.square(centre, after) < 0.04);
        assertThat(IntStream.range(0, 4))
                .filteredOn(i -> BatchKMeans.square(before.get(i), List.of(after.get(i))) < 4)
                .hasSize(3);
        assertThat(totalWeight(model)).isCloseTo(104_000, within(1e-3));
    }

    @Test
    void manyClustersAreFoundInLinearSpace() {
        List<double[]> truth = scattered(100, 50);
        List<double[]> rows = rows(truth, 4000);
        Model model = feed(model(TASK + 100), rows);

        assertThat(BatchKMeans.cost(rows, centres(model))).isLessThan(1.05 * BatchKMeans.cost(rows, truth));
        assertThat(model.save().length).isLessThan(100 * 1000);
    }

    /** The last case has clusters at two places so far apart that the product cannot tell neighbours apart. */
    @ParameterizedTest
    @CsvSource({"'', 0, 0", "'; half-life=300', 0, 0", "'', 1e12, 1e12", "'; method=optimistic', 0, 0", "'', 0, 1e10"})
    void runsAndRestoresChangeNothing(String more, double offset, double otherOffset) {
        List<double[]> truth = new ArrayList<>(moved(scattered(5, 2), 1, offset));
        truth.addAll(moved(scattered(4, 2), 1, otherOffset));
        List<double[]> rows = shuffled(truth, 25_000);
        rows.get(7000)[1] = Double.NaN;
        double[] values = rows.stream().flatMapToDouble(Arrays::stream).toArray();
        Learner learner = CATALOG.learner(options(TASK + 9 + more));
        Model together = learner.newModel();
        Numbers run = new Numbers();
        int inRuns = 0;
        for (int i = 0; i < rows.size(); ) {
            run.set(values, i * DIM, DIM, Numbers.FLAT);
            int learnt = together.learnRun(run, Math.min(1 + random.nextInt(200), rows.size() - i));
            if (learnt == 0) {
                offer(together, rows.get(i));
            }
            inRuns += learnt;
            i += Math.max(learnt, 1);
            together = random.nextInt(20) == 0 ? learner.restore(together.save()) : together;
        }
        Model alone = learner.newModel();
        rows.forEach(row -> offer(alone, row));

        assertThat(inRuns).isGreaterThan(24_000);
        assertThat(together.rejected()).isOne();
        assertThat(point(together)).containsExactly(point(alone));
        assertThat(field(together, "weights")).containsExactly(field(alone, "weights"));
    }

    /** Long samples are laid out in another way, and angles wrap round, so that a product says nothing about them. */
    @ParameterizedTest
    @CsvSource({"euclidean, 1, 2", "euclidean, 47, 3", "euclidean, 70, 7", "euclidean, 2, 40", "torus, 3, 4"})
    void runsChangeNothingAtAnySize(String manifold, int dim, int k) {
        double[] values = random.doubles(1500L * dim, -3, 3).toArray();
        Learner learner = CATALOG.learner(options("task=kmeans; manifold=" + manifold + "; clusters=" + k));
        Model together = learner.newModel();
        Model alone = feed(learner.newModel(), List.of(Matrices.rows(values, 1500, dim)));
        Numbers run = new Numbers();
        for (int i = 0; i < 1500; ) {
            run.set(values, i * dim, dim, Numbers.FLAT);
            int learnt = together.learnRun(run, Math.min(1 + random.nextInt(100), 1500 - i));
            if (learnt == 0) {
                together.learn(Sample.of(Arrays.copyOfRange(values, i * dim, (i + 1) * dim)));
            }
            i += Math.max(learnt, 1);
        }

        assertThat(point(together)).containsExactly(point(alone));
    }

    /** A cost that is judged far too low would call for a refinement every few samples. */
    @Test
    void theTypicalCostIsTheWholeCostWhereMostClustersAreSingleSamples() {
        WardSummary summary = new WardSummary(new Euclidean(1), 10);
        summary.include(new Cluster(new double[] {0}, 1000, 500));
        IntStream.range(1, 10).forEach(i -> summary.include(new Cluster(new double[] {i}, 1, 0)));

        assertThat(summary.typicalSquares()).isEqualTo(500);
    }

    private static void offer(Model model, double[] row) {
        try {
            model.learn(Sample.of(row));
        } catch (BadSample e) {
            assertThat(row[1]).isNaN();
        }
    }
}
