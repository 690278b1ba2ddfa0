package io.meridian.geometry.task.centre;

import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.manifold.Spd;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DistanceBoundsTest {
    private static final int N = 3;

    private final Random random = new Random(5);
    private final Spd spd = new Spd(N);

    private double[] pointNear(double[] centre, double deviation) {
        double[] v = random.doubles(N * N, -deviation, deviation).toArray();
        Matrices.symmetrize(N, v);
        double[] point = new double[N * N];
        spd.exp(centre, v, 1, point);
        return point;
    }

    @ParameterizedTest
    @CsvSource({"0, 0.2, 0.98", "0, 3, 0", "6, 1e-7, 0", "6, 1, 0"})
    void aBoundIsBelowTheDistanceAndCloseToItNearTheOrigin(double offset, double deviation, double leastShare) {
        double[] identity = new double[N * N];
        spd.origin(identity);
        double[] centre = pointNear(identity, offset + 1e-9);
        DistanceBounds bounds = new DistanceBounds(spd);
        double[] location = new double[N * N];
        for (int i = 0; i < 100; i++) {
            double[] point = pointNear(centre, deviation);
            spd.locate(pointNear(centre, deviation), location);
            double distance = spd.log(point, location, new double[N * N]);
            bounds.moved(0);
            bounds.measureFrom(location, point, 1);

            assertThat(bounds.to(0, point)).isBetween(leastShare * distance, distance);
        }
    }
}
