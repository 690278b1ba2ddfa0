package io.meridian.geometry.compare;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.gaussian;
import static io.meridian.geometry.Fixtures.learn;
import static io.meridian.geometry.Fixtures.matrix;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Model;
import io.meridian.geometry.PeerGroup;
import io.meridian.geometry.PeerGroup.Place;
import io.meridian.geometry.Peers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Manifold;
import io.meridian.geometry.space.Space;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeersTest {
    private final Peers peers = CATALOG.peers(null);
    private final Random random = new Random(1);

    static List<Map<String, String>> examples() {
        return CATALOG.examples();
    }

    /** Pairs at ±t along geodesics through a point have it as their median, and so do they with one more at that point. */
    @ParameterizedTest
    @MethodSource("examples")
    void distancesAreThoseOfTheGeodesicsOnEveryManifoldLayoutAndMetric(Map<String, String> example) {
        Space space = CATALOG.space(example);
        Manifold manifold = space.manifold();
        double[] origin = new double[manifold.size()];
        manifold.origin(origin);
        double[] centre = moved(manifold, origin, direction(manifold, origin), 0.1);
        Map<String, double[]> points = new HashMap<>(Map.of("0", centre));
        for (int i = 1; i <= 3; i++) {
            double[] v = direction(manifold, centre);
            points.put("+" + i, moved(manifold, centre, v, 0.02 * i));
            points.put("-" + i, moved(manifold, centre, v, -0.02 * i));
        }
        points.forEach((name, x) -> {
            Model model = model("task=mean", example);
            model.set(Map.of("point", space.write(x)));
            peers.put(name, model.estimate());
        });
        double tolerance = space.geodesic("").hasExactLog() ? 1e-8 : 1e-4;
        assertThat(group().rank()).hasSize(7).allSatisfy(place -> {
            double distance = 0.02 * Math.abs(Integer.parseInt(place.model()));
            assertThat(place.distance()).isCloseTo(distance, within(tolerance));
            assertThat(place.unlike()).isCloseTo(distance / 0.04, within(100 * tolerance));
        });
        assertThat(group().between("+3", "-3").distance()).isCloseTo(0.12, within(tolerance));
        assertThat(group().withAssumedMetric()).isZero();
    }

    private double[] direction(Manifold manifold, double[] x) {
        double[] v = new double[manifold.tangentSize()];
        Vectors.gaussian(random, v);
        manifold.project(x, v);
        Vectors.normalize(v);
        return v;
    }

    private static double[] moved(Manifold manifold, double[] x, double[] v, double t) {
        double[] y = new double[x.length];
        manifold.exp(x, v, t, y);
        return y;
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 20, 3000})
    void theMedianIsWeiszfeldsHoweverFarAMinorityLies(int count) {
        List<SimpleMatrix> points = IntStream.range(0, count)
                .mapToObj(i -> gaussian(random, 3, 1).plus(i % 5 < 2 ? 1e30 * (i + 1) : 0))
                .toList();
        IntStream.range(0, count).forEach(i -> put("" + i, points.get(i).getDDRM().data));
        SimpleMatrix median = new SimpleMatrix(3, 1);
        for (int pass = 0; pass < 200_000 / count + 100; pass++) {
            SimpleMatrix sum = new SimpleMatrix(3, 1);
            double total = 0;
            for (SimpleMatrix point : points) {
                double weight = 1 / point.minus(median).normF();
                sum = sum.plus(weight, point);
                total += weight;
            }
            median = sum.divide(total);
        }
        for (Place place : group().rank()) {
            double expected =
                    points.get(Integer.parseInt(place.model())).minus(median).normF();
            assertThat(place.distance()).isCloseTo(expected, within(1e-4 * Math.max(1, expected)));
        }
    }

    @Test
    void oneModelTwoAndAnEvenNumberOnALine() {
        put("a", 1, 1);
        assertThat(group().rank()).containsExactly(new Place("a", 0, 0));
        put("b", 7, 9);
        assertThat(group().rank()).containsExactly(new Place("a", 5, 1), new Place("b", 5, 1));
        put("a", 0);
        put("b", 1);
        put("c", 3);
        put("d", 12);
        assertThat(group().rank().stream().map(Place::distance)).containsExactly(10.0, 2.0, 1.0, 1.0);
    }

    @Test
    void amongEqualModelsTheOddOneIsMeasuredByTheMeanDistance() {
        Estimate usual = learn("task=mean; manifold=spd", (Object) matrix(2, 2, 0.3, 0.3, 1))
                .estimate();
        IntStream.range(0, 9).forEach(i -> peers.put("m" + i, usual));
        assertThat(group().rank()).allMatch(place -> place.distance() == 0 && place.unlike() == 0);
        peers.put(
                "odd",
                learn("task=mean; manifold=spd", (Object) matrix(2, 4, 0.6, 0.6, 2))
                        .estimate());
        List<Place> places = group().rank();
        assertThat(places.get(0).distance()).isCloseTo(Math.sqrt(2) * Math.log(2), within(1e-9));
        assertThat(places.get(0).unlike()).isCloseTo(10, within(1e-9));
        assertThat(places.subList(1, 10)).allMatch(place -> place.unlike() == 0);
    }

    @Test
    void standardErrorsAddInSquares() {
        peers.put("a", Estimate.of(Map.of("manifold", "euclidean", "point", vector(0), "standard_error", 0.3)));
        peers.put("b", Estimate.of(Map.of("manifold", "euclidean", "point", vector(2), "standard_error", 0.4)));
        put("c", 1);
        assertThat(group().between("a", "b").standardErrors()).hasValueCloseTo(4.0, within(1e-12));
        assertThat(group().between("a", "c").standardErrors()).isEmpty();
    }

    @Test
    void layoutsShareAGroupAndOtherDefinitionsDoNot() {
        peers.put(
                "degrees",
                learn("task=mean; manifold=torus; as=degrees", vector(350)).estimate());
        peers.put(
                "radians",
                learn("task=mean; manifold=torus", vector(Math.toRadians(20))).estimate());
        assertThat(group().between("degrees", "radians").distance()).isCloseTo(Math.PI / 6, within(1e-12));
        List<String> others = List.of(
                "task=mean; manifold=torus; period=24",
                "task=median; manifold=torus",
                "task=mean; manifold=spd",
                "task=mean; manifold=spd; metric=log-euclidean",
                "task=mean; manifold=euclidean",
                "task=mean; manifold=euclidean; band=8-12; rate=100",
                "task=mean; manifold=euclidean; band=15-25; rate=100");
        others.forEach(options ->
                peers.put(options, learn(options, vector(1), vector(2)).estimate()));
        assertThat(peers.groups()).hasSize(8);
        others.forEach(peers::remove);
        assertThat(group().models()).containsExactly("degrees", "radians");
    }

    @Test
    void estimatesNameTheirMetricAndSetChecksIt() {
        String options = "task=mean; manifold=sphere(dim=2) x spd(dim=1 metric=bures-wasserstein)";
        Estimate estimate = learn(options, vector(1, 0, 4)).estimate();
        assertThat(estimate).containsEntry("metric", "default x bures-wasserstein");
        model(options).set(estimate);
        Model other = model("task=mean; manifold=sphere(dim=2) x spd(dim=1)");
        assertThatThrownBy(() -> other.set(estimate))
                .isInstanceOf(BadSample.class)
                .hasMessageContaining("'metric'");
        other.set(estimate.toBuilder().put(Estimate.METRIC, null).build());
        assertThat(other.count()).isEqualTo(1);
        String filtered = "task=mean; manifold=euclidean; rate=100; band=";
        Estimate alpha = learn(filtered + "8.0-12", vector(1), vector(2)).estimate();
        model(filtered + "8-12").set(alpha);
        assertThatThrownBy(() -> model(filtered + "15-25").set(alpha)).hasMessageContaining("'band'");
    }

    @Test
    void anEstimateWithoutAMetricHasTheOneGiven() {
        Peers bures = CATALOG.peers("bures-wasserstein");
        for (Peers some : List.of(peers, bures)) {
            some.put("a", Estimate.of(Map.of("manifold", "spd", "point", matrix(1, 1))));
            some.put("b", Estimate.of(Map.of("manifold", "spd", "point", matrix(1, 9))));
        }
        assertThat(group().withAssumedMetric()).isEqualTo(2);
        assertThat(group().between("a", "b").distance()).isCloseTo(Math.log(9), within(1e-9));
        assertThat(bures.groups().get(0).between("a", "b").distance()).isCloseTo(2, within(1e-9));
    }

    /** Each model's rows lie on a line, whose standardized direction is the same for both. */
    @ParameterizedTest
    @ValueSource(strings = {"pca", "robust-pca"})
    void standardizedSubspacesAreComparedInRawUnits(String task) {
        for (double slope : vector(1, 100)) {
            Model model = model("task=" + task + "; rank=1; standardize=50");
            random.doubles(400).forEach(t -> model.learn(Sample.of(vector(5 + t, slope * t))));
            peers.put("" + slope, model.estimate());
        }
        assertThat(group().between("1.0", "100.0").distance()).isCloseTo(Math.atan(100) - Math.PI / 4, within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(strings = {"manifold=euclidean", "manifold=spd; window=20; covariance=sample"})
    void standardizedMeansAreAsFarApartAsPlainOnes(String options) {
        Peers plain = CATALOG.peers(null);
        for (int gain : List.of(1, 7)) {
            Object[] rows = Stream.generate(() -> vector(gain * (3 + random.nextGaussian()), random.nextGaussian()))
                    .limit(100)
                    .toArray();
            peers.put(
                    "" + gain,
                    learn("task=mean; standardize=40; " + options, rows).estimate());
            plain.put("" + gain, learn("task=mean; " + options, rows).estimate());
        }
        assertThat(group().between("1", "7").distance())
                .isCloseTo(plain.groups().get(0).between("1", "7").distance(), within(1e-6));
    }

    @Test
    void subspacesOfFullRankAreAllTheSame() {
        for (int i = 0; i < 5; i++) {
            Object[] rows = Stream.generate(() -> gaussian(random, 3, 1).getDDRM().data)
                    .limit(40)
                    .toArray();
            peers.put("" + i, learn("task=pca; rank=3", rows).estimate());
        }
        assertThat(group().rank()).hasSize(5).allMatch(place -> place.unlike() == 0);
    }

    @Test
    void whatCannotBeComparedIsLeftOutWithItsReason() {
        put("stopped", 1);
        peers.put("stopped", Estimate.of(Map.of("status", "stopped", "manifold", "euclidean", "point", vector(1))));
        peers.put("new", model("task=mean; manifold=sphere").estimate());
        peers.put("large", Estimate.of(Map.of("status", "too-large")));
        peers.put("kmeans", Estimate.of(Map.of("task", "kmeans", "manifold", "euclidean", "point", matrix(1, 1, 2))));
        peers.put("indefinite", Estimate.of(Map.of("manifold", "spd", "point", matrix(2, 1, 2, 2, 1))));
        peers.put("unknown", Estimate.of(Map.of("manifold", "donut", "point", vector(1))));
        peers.put("text", Estimate.of(Map.of("manifold", "euclidean", "point", "here")));
        peers.put("uneven", Estimate.of(Map.of("manifold", "grassmann", "point", matrix(2, 1, 0))));
        peers.put("short", Estimate.of(Map.of("manifold", "sphere x torus", "point", vector(1))));
        peers.put("bare", Estimate.of(Map.of("task", "health", "point", matrix(1, 1))));
        assertThat(peers.groups()).isEmpty();
        assertThat(peers.leftOut())
                .hasSize(10)
                .containsEntry("stopped", "stopped")
                .containsEntry("new", "warming up")
                .containsEntry("large", "too large for the estimates topic");
        put("new", 1);
        assertThat(peers.leftOut()).doesNotContainKey("new");
    }

    private void put(String model, double... point) {
        peers.put(model, Estimate.of(Map.of("manifold", "euclidean", "point", point)));
    }

    private PeerGroup group() {
        assertThat(peers.leftOut()).isEmpty();
        assertThat(peers.groups()).hasSize(1);
        return peers.groups().get(0);
    }

    /** The devices' variances are 1 and 4 times their gain, in the first session or in a later one. */
    @ParameterizedTest
    @ValueSource(strings = {"", "; metric=log-euclidean"})
    void recentredModelsAreComparedAsTheirSessionsSeeThem(String metric) {
        for (int gain : new int[] {1, 100}) {
            Model model = model("task=mean; manifold=spd; dim=1; recenter=true" + metric);
            for (int i = 0; i < 2000; i++) {
                if (i == 1000) {
                    model.recenter();
                }
                model.learn(Sample.of(new double[] {(i < 1000 ? 1 : gain) * (i % 2 == 0 ? 1 : 4)}));
            }
            peers.put("gain " + gain, model.estimate());
        }
        assertThat(group().between("gain 1", "gain 100").distance()).isCloseTo(Math.log(100), within(0.02));
    }
}
