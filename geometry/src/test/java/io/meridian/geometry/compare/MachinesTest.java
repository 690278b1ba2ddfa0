package io.meridian.geometry.compare;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.matrix;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Model;
import io.meridian.geometry.PeerGroup.Place;
import io.meridian.geometry.Peers;
import io.meridian.geometry.Sample;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachinesTest {
    enum Fault {
        NONE,
        SHIFT_IN_ONE_MODE,
        NOISE,
        EXTRA_MODE
    }

    private final Peers peers = CATALOG.peers(null);

    /**
     * Pumps differ in the order and share of their speeds, in whether they ever run fast, and by 30 deviations in the
     * temperature of their sites. A fault is in the channel with the smallest numbers.
     */
    @ParameterizedTest
    @CsvSource({"NONE,", "SHIFT_IN_ONE_MODE,", "NOISE,", "EXTRA_MODE,", "NOISE,; standardize=400"})
    void onlyAFaultMakesAPumpUnlikeItsPeers(Fault fault, @Nullable String options) {
        Random random = new Random(1);
        for (int pump = 0; pump < 12; pump++) {
            Model model = model("task=health" + (options == null ? "" : options));
            Fault own = pump == 5 ? fault : Fault.NONE;
            double site = 20 + 3 * random.nextGaussian();
            for (int stretch = 0; stretch < 9; stretch++) {
                int speed = pump % 4 == 0 ? 0 : (stretch + pump) % (own == Fault.EXTRA_MODE ? 3 : 2);
                double shift = own == Fault.SHIFT_IN_ONE_MODE && speed == 1 ? 15 : 0;
                for (int row = 0; row < (speed == 0 ? 80 + 10 * pump : 120); row++) {
                    model.learn(Sample.of(vector(
                            1e5 * (1 + speed) + 2e3 * random.nextGaussian(),
                            site + 0.1 * random.nextGaussian(),
                            1e-4 * (20 * speed + shift + (own == Fault.NOISE ? 8 : 1) * random.nextGaussian()),
                            0)));
                }
            }
            peers.put("pump-" + pump, model.estimate());
        }
        List<Place> places = peers.groups().get(0).rank();
        assertThat(places).hasSize(12);
        assertThat(places.subList(fault == Fault.NONE ? 0 : 1, 12)).allMatch(place -> place.distance() < 4);
        if (fault != Fault.NONE) {
            assertThat(places.get(0).model()).isEqualTo("pump-5");
            assertThat(places.get(0).unlike()).isGreaterThan(5);
        }
    }

    @Test
    void twoMachinesAreApartByTheirNearestModesInDeviations() {
        put("a", matrix(2, 0, 0, 100, 1), vector(300, 100));
        put("b", matrix(2, 100, 1.04, 6, 0), vector(100, 300));
        // Three quarters of the rows are 6/2 deviations off, and the others 0.04/0.01.
        assertThat(peers.groups().get(0).between("a", "b").distance())
                .isCloseTo(Math.sqrt(0.75 * 9 + 0.25 * 16), within(1e-6));
        assertThat(peers.groups().get(0).between("a", "a").distance()).isZero();
        assertThat(peers.groups().get(0).rank())
                .allSatisfy(place -> assertThat(place.unlike()).isCloseTo(1, within(1e-6)));
    }

    private void put(String model, double[][] means, double[] weights) {
        double[][] deviations = matrix(2, 2, 0.01, 2, 0.01);
        peers.put(
                model,
                Estimate.of(Map.of("task", "health", "point", means, "deviations", deviations, "weights", weights)));
    }
}
