package io.meridian.geometry.task.centre;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static io.meridian.geometry.Fixtures.vector;
import static io.meridian.geometry.Fixtures.weighted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Vectors;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stated errors against the distance from a known truth, or against σ√(d/n) for standard normal rows of d numbers. */
class StandardErrorTest {
    private static final int DIM = 8;
    private static final String FLAT = "manifold=euclidean; dim=" + DIM;
    private static final String MEAN = "task=mean; " + FLAT;
    private static final String MEDIAN = "task=median; " + FLAT;

    private final Random random = new Random(11);

    private static Optional<Double> error(Model model) {
        return model.estimate().find(Estimate.STANDARD_ERROR);
    }

    /** A median of such rows has 1.03 times a mean's error. */
    private static void assertErrorOf(double samples, Model model) {
        assertThat(error(model).orElseThrow()).isCloseTo(Math.sqrt(DIM / samples), withinPercentage(25));
    }

    private double[] row(double offset) {
        double[] row = new double[DIM];
        Vectors.gaussian(random, row);
        row[0] += offset;
        return row;
    }

    private Model fed(Model model, int count, double offset) {
        for (int i = 0; i < count; i++) {
            model.learn(Sample.of(row(offset)));
        }
        return model;
    }

    private Model fed(String options, int count) {
        return fed(model(options), count, 0);
    }

    private static void assertCalibrated(Cloud cloud, int models, Supplier<Model> learnt) {
        double actual = 0;
        double stated = 0;
        for (int i = 0; i < models; i++) {
            Model model = learnt.get();
            actual += Math.pow(cloud.distance(cloud.origin, cloud.pointOf(model)), 2);
            stated += Math.pow(error(model).orElseThrow(), 2);
        }
        assertThat(Math.sqrt(actual / stated)).isBetween(0.75, 1.33);
    }

    @ParameterizedTest
    @CsvSource({
        "task=mean, manifold=euclidean; dim=6, 1, 0.9, 1500, 16",
        "task=mean; half-life=200, manifold=euclidean; dim=6, 1, 0.9, 1500, 16",
        "task=mean; half-life=10, manifold=sphere; dim=6, 0.2, 0, 300, 16",
        "task=mean; method=extragradient, manifold=sphere; dim=6, 0.2, 0, 300, 16",
        "task=mean, manifold=sphere; dim=20, 0.25, 0, 400, 6",
        "task=mean, manifold=so3; as=xyzw, 0.4, 0.5, 400, 24",
        "task=mean, manifold=torus; dim=6, 0.6, 0, 300, 16",
        "task=mean, manifold=simplex; dim=6, 0.1, 0, 300, 16",
        "task=mean, manifold=hyperbolic; dim=4, 0.65, 0, 400, 20",
        "task=mean, manifold=hyperbolic; dim=10, 1, 0, 2000, 8",
        "task=mean, manifold=spd; dim=3, 0.7, 0, 300, 12",
        "task=mean, manifold=spd; dim=3; metric=bures-wasserstein, 0.15, 0, 300, 12",
        "task=mean, manifold=grassmann; dim=5; rank=2, 0.25, 0, 300, 12",
        "task=mean, manifold=stiefel; dim=5; rank=2, 0.2, 0, 300, 12",
        "task=mean, manifold=euclidean(dim=3) x sphere(dim=4), 0.3, 0.5, 400, 16",
        "task=median, manifold=euclidean; dim=1, 1, 0, 500, 60",
        "task=median, manifold=sphere; dim=6, 0.4, 0.5, 600, 16",
        "task=median; half-life=100, manifold=euclidean; dim=6, 1, 0, 600, 16",
        "task=median, manifold=hyperbolic; dim=10, 1, 0, 1000, 30",
        "task=median, manifold=euclidean(dim=3) x sphere(dim=4), 0.3, 0, 400, 16"
    })
    void itIsRightWithinAThird(String task, String manifold, double deviation, double memory, int count, int models) {
        Cloud cloud = new Cloud(manifold, 1);
        assertCalibrated(cloud, models, () -> cloud.fed(task, cloud.correlated(deviation, memory, count)));
    }

    @Test
    void aMedianAllowsForTheShapeOfItsSamples() {
        Cloud cloud = new Cloud("manifold=euclidean; dim=3", 1);
        assertCalibrated(cloud, 50, () -> cloud.fed("task=median", cloud.stretched(cloud.origin, 0.1, 2, 600)));
    }

    @Test
    void unequalWeightsCountByTheirSquares() {
        Model model = model(MEAN);
        for (int i = 0; i < 4000; i++) {
            model.learn(weighted(row(0), i % 10 == 0 ? 91 : 1));
        }
        assertErrorOf(4000 * 100 / ((91 * 91 + 9) / 10.0), model);
    }

    @Test
    void aHalfLifeInTimeIsAllowedFor() {
        Model model = model(MEAN + "; half-life=10s");
        for (int i = 0; i < 2000; i++) {
            Sample sample = Sample.of(row(0));
            sample.time(100L * i);
            model.learn(sample);
        }
        assertErrorOf(2 * 100 / Math.log(2), model);
    }

    @ParameterizedTest
    @ValueSource(strings = {MEAN, MEDIAN})
    void itIsAbsentWhereItCannotBeKnown(String options) {
        assertThat(error(fed(options, 30))).as("few samples").isEmpty();
        assertThat(error(fed(options + "; step=constant:0.1", 300)))
                .as("explicit steps")
                .isEmpty();

        Model dominated = fed(options, 300);
        dominated.learn(weighted(row(0), 1e6));
        assertThat(error(dominated)).as("one sample with all the weight").isEmpty();

        Model constant = model(options);
        Model drifting = model(options);
        for (int i = 0; i < 1000; i++) {
            constant.learn(Sample.of(vector(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)));
            drifting.learn(Sample.of(row(i / 100.0)));
        }
        assertThat(error(constant)).as("constant samples").isEmpty();
        assertThat(error(drifting)).as("a drift").isEmpty();
    }

    @Test
    void outliersLeaveAMediansErrorAlone() {
        Model model = fed(model(MEDIAN), 2, 1e9);
        for (int i = 0; i < 20; i++) {
            fed(fed(model, 49, 0), 1, i % 2 == 0 ? 1e6 : -1e6);
        }
        assertErrorOf(1000, model);
    }

    @Test
    void aHalfLifeForgetsAJump() {
        Model model = fed(fed(MEAN + "; half-life=50", 1000), 100, 100);
        assertThat(error(model)).isEmpty();
        assertErrorOf(2 * 50 / Math.log(2), fed(model, 2500, 100));
    }

    @Test
    void aWrongInitCountsAsError() {
        Model model = fed(MEAN + "; init=[5,0,0,0,0,0,0,0]; init-weight=100", 50);
        assertThat(error(model)).isEmpty();
        double bias = 5 * 100 / 2000.0;
        assertThat(error(fed(model, 1850, 0)).orElse(bias)).isGreaterThan(0.75 * bias);
    }

    @ParameterizedTest
    @ValueSource(strings = {MEAN, MEDIAN})
    void anEstimateThatIsSetCarriesIt(String options) {
        Estimate estimate = fed(options, 2000).estimate();
        Model model = model(options);
        model.set(estimate);
        assertThat(error(model).orElseThrow())
                .isCloseTo(estimate.find(Estimate.STANDARD_ERROR).orElseThrow(), withinPercentage(1e-9));
        for (int count = 2200; count <= 6000; count += 200) {
            assertErrorOf(count, fed(model, 200, 0));
        }

        Model elsewhere = model(options);
        elsewhere.set(estimate);
        assertThat(error(fed(elsewhere, 300, 4))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {MEAN, MEDIAN})
    void anEstimateWithoutOneGetsOneLater(String options) {
        Model model = model(options);
        model.set(fed(options, 2000).estimate().toBuilder()
                .put(Estimate.STANDARD_ERROR, null)
                .build());
        assertThat(error(model)).isEmpty();
        assertErrorOf(3200, fed(model, 1200, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {MEAN, MEDIAN})
    void itSurvivesARestore(String options) {
        Model model = fed(options, 333);
        Model restored = CATALOG.learner(options(options)).restore(model.save());
        for (int i = 0; i < 200; i++) {
            double[] row = row(0);
            List.of(model, restored).forEach(each -> each.learn(Sample.of(row)));
        }
        assertThat(error(restored)).isPresent().isEqualTo(error(model));
    }

    @ParameterizedTest
    @ValueSource(strings = {MEAN, MEDIAN})
    void theErrorsOfPartsAdd(String options) {
        Model all = model(options);
        List.of(400, 3, 1200, 400).forEach(count -> all.merge(fed(options, count)));
        assertErrorOf(2000, all);
        assertErrorOf(2300, fed(all, 300, 0));
        assertErrorOf(4000, fed(all, 1700, 0));
    }

    /** So the job merges, at each checkpoint. */
    @Test
    void partsThatAreTooSmallOrAlikeShowInThePathOfTheWhole() {
        Model all = model(MEAN);
        for (int i = 0; i < 100; i++) {
            Model part = fed(MEAN, 20);
            all.merge(part);
            all.merge(part);
            all.save();
        }
        assertErrorOf(2000, all);
    }

    @Test
    void mediansThatLieApartSayNothingOfTheirUnion() {
        Model all = fed(MEDIAN, 400);
        all.merge(fed(model(MEDIAN), 400, 50));
        assertThat(error(all)).isEmpty();
    }

    /** The device lies 1 from the fleet, of which a third is left in its estimate. */
    @ParameterizedTest
    @ValueSource(strings = {MEAN, MEDIAN})
    void aFleetsErrorIsNotThatOfANewDevice(String options) {
        Model model = model(options);
        model.inherit(fed(options, 2000).estimate(), 500);
        assertThat(error(model)).isEmpty();
        double bias = 1.0 / 3;
        assertThat(error(fed(model, 1000, 1)).orElse(bias)).isGreaterThan(0.75 * bias);
    }

    /** At a correlation of 0.9 these samples are worth 8 independent ones at most, and any figure would be far too small. */
    @ParameterizedTest
    @ValueSource(ints = {80, 110, 150})
    void aYoungModelOfCorrelatedSamplesHardlyEverStatesOne(int count) {
        Cloud cloud = new Cloud("manifold=euclidean; dim=1", 1);
        int stated = 0;
        for (int i = 0; i < 300; i++) {
            stated += error(cloud.fed("task=mean", cloud.correlated(1, 0.9, count)))
                            .isPresent()
                    ? 1
                    : 0;
        }
        assertThat(stated).isLessThanOrEqualTo(3);
    }
}
