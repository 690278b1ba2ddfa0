package io.meridian.geometry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.option.BadOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DistanceTest {
    private static final Catalog CATALOG = Catalog.load();

    private static void assertDistance(Map<String, String> options, Object a, Object b, double expected) {
        Distance distance = CATALOG.distance(options);
        assertThat(distance.between(Numbers.of(a), Numbers.of(b))).isCloseTo(expected, within(1e-9));
        assertThat(distance.between(Numbers.of(b), Numbers.of(a))).isCloseTo(expected, within(1e-9));
    }

    @Test
    void followsTheLayout() {
        assertDistance(Map.of("manifold", "sphere", "as", "latlon"), List.of(0, 170), List.of(0, -160), Math.PI / 6);
        assertDistance(
                Map.of("manifold", "so3", "as", "xyzw"),
                List.of(0, 0, 0, 1),
                List.of(0, 0, -Math.sin(0.2), -Math.cos(0.2)),
                0.4);
        assertDistance(Map.of("manifold", "euclidean(dim=1) x torus(dim=1)"), List.of(3, 0.2), List.of(3.3, -0.2), 0.5);
        assertDistance(Map.of("manifold", "hyperbolic"), List.of(0, 0), List.of(0.5, 0), Math.log(3));
    }

    @Test
    void followsTheMetric() {
        double[][] a = {{1, 0}, {0, 4}};
        double[][] b = {{9, 0}, {0, 1}};
        assertDistance(Map.of("manifold", "spd"), a, b, Math.hypot(Math.log(9), Math.log(4)));
        assertDistance(Map.of("manifold", "spd", "metric", "bures-wasserstein"), a, b, Math.hypot(3 - 1, 2 - 1));
    }

    @Test
    void comparesASamplesTriangleWithAnEstimatesMatrix() {
        Map<String, String> upper = Map.of("manifold", "spd", "as", "upper", "dim", "2");
        assertDistance(upper, List.of(1, 0, 1), List.of(Math.E, 0, 1), 1);
        assertDistance(upper, List.of(1, 0, 1), new double[][] {{Math.E, 0}, {0, 1}}, 1);
    }

    @Test
    void takesEachPairsSizeUnlessTheOptionsFixIt() {
        Distance open = CATALOG.distance(Map.of("manifold", "euclidean"));
        Distance fixed = CATALOG.distance(Map.of("manifold", "euclidean", "dim", "2"));
        Numbers one = Numbers.of(List.of(1));
        Numbers two = Numbers.of(List.of(3, 4));

        assertThat(open.between(two, Numbers.of(List.of(0, 0)))).isEqualTo(5);
        assertThat(open.between(one, Numbers.of(List.of(3)))).isEqualTo(2);
        assertThatThrownBy(() -> open.between(one, two)).isInstanceOf(BadSample.class);
        assertThatThrownBy(() -> fixed.between(one, one)).isInstanceOf(BadSample.class);
    }

    @Test
    void refusesAMatrixThatIsNotPositiveInEitherPlace() {
        Numbers good = Numbers.of(new double[][] {{1, 0}, {0, 1}});
        Numbers bad = Numbers.of(new double[][] {{1, 2}, {2, 1}});
        for (String metric : List.of("affine-invariant", "log-euclidean", "bures-wasserstein")) {
            Distance distance = CATALOG.distance(Map.of("manifold", "spd", "metric", metric));
            assertThatThrownBy(() -> distance.between(good, bad)).isInstanceOf(BadSample.class);
            assertThatThrownBy(() -> distance.between(bad, good)).isInstanceOf(BadSample.class);
        }
    }

    @Test
    void refusesOptionsThatAreNotTheManifolds() {
        assertThatThrownBy(() -> CATALOG.distance(Map.of("manifold", "sphere", "task", "mean")))
                .isInstanceOf(BadOption.class)
                .hasMessageContaining("task does not apply to a distance on sphere");
        assertThatThrownBy(() -> CATALOG.distance(Map.of("manifold", "spd", "metrik", "x")))
                .hasMessageContaining("did you mean metric?");
    }
}
