package io.meridian.geometry.manifold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.linalg.Vectors;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;

/** The laws of a Riemannian manifold, checked at one random point and one distance. */
final class Laws {
    private final Geodesic m;
    private final RandomGenerator random;
    private final double length;
    private final double tolerance;
    private final double[] x;
    private final double[] y;
    private final double[] v;

    Laws(Geodesic manifold, RandomGenerator random, double length) {
        m = manifold;
        this.random = random;
        this.length = length;
        tolerance = 1e-13 + 1e-9 * length;
        double[] origin = new double[m.size()];
        m.origin(origin);
        x = exp(origin, direction(origin), 0.4);
        y = exp(x, direction(x), length);
        v = log(x, y);
    }

    void checkAll() {
        logInvertsExp();
        distanceIsSymmetricAndTheLengthOfLog();
        geodesicsHaveUnitSpeed();
        projectionIsOrthogonal();
        transportIsAnIsometry();
        transportIsParallel();
        retractionAgreesWithExpToFirstOrder();
    }

    private void logInvertsExp() {
        assertTangent(x, v);
        assertThat(distance(x, x)).isLessThan(1e-13);
        if (m.hasExactLog()) {
            assertThat(distance(y, exp(x, v, 1))).isLessThan(tolerance);
            assertThat(log(x, exp(x, v, 0.5))).containsExactly(times(0.5, v), within(tolerance));
        } else if (length < 1) {
            assertThat(distance(y, exp(x, v, 1))).isLessThan(tolerance + Math.pow(length, 3));
        }
    }

    private void distanceIsSymmetricAndTheLengthOfLog() {
        assertThat(distance(y, x)).isCloseTo(distance(x, y), within(tolerance));
        assertThat(Vectors.norm(v)).isCloseTo(distance(x, y), within(tolerance));
        assertThat(distance(x, y)).isLessThan(length + tolerance);
        assertThat(m.isSurelyBeyond(x, location(y), distance(x, y))).isFalse();
        if (m.hasExactLog()
                && Double.isFinite(m.injectivityRadius())
                && length < m.injectivityRadius()
                && m.hasExactTransport()) {
            assertThat(distance(x, y)).isCloseTo(length, within(tolerance));
        }
    }

    /** A curve of unit speed that takes no detour, as a short stretch anywhere along it shows. */
    private void geodesicsHaveUnitSpeed() {
        double h = 1e-4;
        double[] u = times(1 / Vectors.norm(v), v);
        double t = 0.7 * Vectors.norm(v);
        double[] middle = exp(x, u, t);
        double[] back = log(middle, exp(x, u, t - h));
        double[] forth = log(middle, exp(x, u, t + h));
        assertThat(Vectors.norm(forth) / h).isCloseTo(1, within(1e-6));
        Vectors.add(1, back, forth);
        assertThat(Vectors.norm(forth) / (h * h)).isLessThan(1e-2);
    }

    private void projectionIsOrthogonal() {
        double[] any = new double[m.size()];
        Vectors.gaussian(random, any);
        double[] projected = any.clone();
        m.project(x, projected);
        assertTangent(x, projected);
        double[] w = direction(x);
        assertThat(Vectors.dot(projected, w)).isCloseTo(Vectors.dot(any, w), within(1e-12));
    }

    private void transportIsAnIsometry() {
        double[] end = exp(x, v, 1);
        double[] a = direction(x);
        double[] b = direction(x);
        double[] carried = transport(x, end, a);
        assertTangent(end, carried);
        assertThat(Vectors.norm(carried)).isLessThan(1 + 1e-9);
        if (m.hasExactTransport()) {
            assertThat(Vectors.dot(carried, transport(x, end, b))).isCloseTo(Vectors.dot(a, b), within(1e-9));
            assertThat(transport(end, x, carried)).containsExactly(a, within(1e-9));
            assertThat(transport(x, end, v)).containsExactly(times(-1, log(end, x)), within(10 * tolerance));
        }
    }

    /** Every manifold with exact transport is a symmetric space, where one rung of the pole ladder is exact. */
    private void transportIsParallel() {
        if (m.hasExactTransport() && length < 1) {
            double[] end = exp(x, v, 1);
            double[] middle = exp(x, v, 0.5);
            double[] w = times(1e-3, direction(x));
            double[] mirrored = exp(middle, log(middle, exp(x, w, 1)), -1);
            assertThat(transport(x, end, w)).containsExactly(times(-1, log(end, mirrored)), within(1e-9));
        }
    }

    private void retractionAgreesWithExpToFirstOrder() {
        double[] u = direction(x);
        double[] retracted = new double[m.size()];
        m.retract(x, u, 1e-6, retracted);
        assertThat(distance(exp(x, u, 1e-6), retracted)).isLessThan(1e-8);
        m.retract(x, u, length, retracted);
        assertThat(m.supports(retracted)).isTrue();
        double[] repaired = retracted.clone();
        m.repair(repaired);
        assertThat(retracted).containsExactly(repaired, within(1e-13));
    }

    private void assertTangent(double[] at, double[] w) {
        double[] projected = w.clone();
        m.project(at, projected);
        assertThat(projected).containsExactly(w, within(1e-9));
    }

    private double[] direction(double[] at) {
        double[] w = new double[m.size()];
        Vectors.gaussian(random, w);
        m.project(at, w);
        Vectors.normalize(w);
        return w;
    }

    private double[] exp(double[] at, double[] w, double t) {
        double[] out = new double[m.size()];
        m.exp(at, w, t, out);
        return out;
    }

    private double[] log(double[] at, double[] to) {
        double[] w = new double[m.size()];
        m.log(at, location(to), w);
        return w;
    }

    private double distance(double[] at, double[] to) {
        return m.log(at, location(to), new double[m.size()]);
    }

    private double[] location(double[] point) {
        double[] location = new double[m.size()];
        m.locate(point, location);
        return location;
    }

    private double[] transport(double[] from, double[] to, double[] w) {
        double[] carried = w.clone();
        m.transport(from, to, v, carried);
        return carried;
    }

    private static double[] times(double factor, double[] w) {
        return DoubleStream.of(w).map(c -> factor * c).toArray();
    }
}
