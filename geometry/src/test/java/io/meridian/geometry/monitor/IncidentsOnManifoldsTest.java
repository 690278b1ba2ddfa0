package io.meridian.geometry.monitor;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.model;
import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.geometry.Incident;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.space.Scatter;
import io.meridian.geometry.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A centre that moves by two spreads and comes back is exactly one incident, on every manifold and in every layout. */
class IncidentsOnManifoldsTest {
    private static final int LENGTH = 200;

    static Stream<Arguments> models() {
        return CATALOG.examples().stream()
                .filter(example -> CATALOG.space(example).manifold().size() <= 40)
                .flatMap(example -> Stream.of("task=mean", "task=median", "task=classify")
                        .map(task -> Arguments.of(task, example)));
    }

    @ParameterizedTest
    @MethodSource("models")
    void aLastingShiftOpensOneIncident(String task, Map<String, String> example) {
        assertOneIncident(task, example, 1000);
    }

    /** On this stream, the bias from the fault's first samples is enough to take a slow chart past its limit. */
    @Test
    void theBiasThatAFaultLeavesOpensNoSecondIncident() {
        assertOneIncident("task=classify", Map.of("manifold", "sphere", "dim", "21"), 1200);
    }

    private static void assertOneIncident(String task, Map<String, String> example, int from) {
        Random random = new Random(8);
        Space space = CATALOG.space(example);
        Geodesic manifold = space.geodesic("the test");
        double[] healthy = space.read(Numbers.of(new Scatter(space, random, 0).truth()));
        double[] faulty = at(manifold, healthy, 0.02, random);
        List<Incident> incidents = new ArrayList<>();
        Listener listener = new Listener() {
            @Override
            public void incident(Incident incident) {
                incidents.add(incident);
            }
        };
        Model model = model(task + "; incidents=true", example);
        for (int i = 0; i < 2000; i++) {
            double[] y = at(
                    manifold,
                    i >= from && i < from + LENGTH ? faulty : healthy,
                    0.01 * Math.abs(random.nextGaussian()),
                    random);
            Sample sample = Sample.of(space.write(y));
            sample.label("one class");
            model.learn(sample, listener);
        }
        assertThat(incidents).extracting(Incident::state).containsExactly(Incident.State.OPEN, Incident.State.CLOSED);
        assertThat(incidents.get(0).count()).isBetween(from + 1L, from + 80L);
        assertThat(incidents.get(1).count()).isGreaterThan(from + LENGTH);
    }

    private static double[] at(Geodesic manifold, double[] x, double distance, Random random) {
        double[] v = new double[x.length];
        Vectors.gaussian(random, v);
        manifold.project(x, v);
        double[] y = new double[x.length];
        manifold.exp(x, v, distance / Vectors.norm(v), y);
        return y;
    }
}
