package io.meridian.geometry.linalg;

import static io.meridian.geometry.Fixtures.assertClose;
import static io.meridian.geometry.Fixtures.orthonormal;
import static io.meridian.geometry.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each matrix is built from its spectrum, so the exact answer is known. */
class MatrixFunctionsTest {
    private final Random random = new Random(2);

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5, 8, 13, 33})
    void theLogSeriesIsAccurateAtEveryDegreeOrDeclines(int n) {
        SimpleMatrix q = orthonormal(random, n, n);
        double[] out = new double[n * n];
        for (double condition = 1; condition < 1e6; condition *= 1.3) {
            double[] logs = ramp(n, Math.log(condition), -20);
            boolean taken = new LogSeries(n, 1e-12).log(withSpectrum(q, logs, Math::exp), out);
            assertThat(taken).matches(condition < 1e3 ? t -> t : condition > 1e5 ? t -> !t : t -> true);
            if (taken) {
                assertThat(out).containsExactly(withSpectrum(q, logs, s -> s), within(5e-12));
            }
        }
    }

    /** The worst case for the inverse that an ill-conditioned matrix is split by. */
    @ParameterizedTest
    @ValueSource(ints = {3, 9, 12, 16})
    void oneDominantEigenvalueCostsTheLogSeriesFewDigits(int n) {
        SimpleMatrix q = orthonormal(random, n, n);
        double[] logs = new double[n];
        logs[0] = Math.log(3000);
        double[] out = new double[n * n];
        assertThat(new LogSeries(n, 1e-12).log(withSpectrum(q, logs, Math::exp), out))
                .isTrue();
        assertThat(out).containsExactly(withSpectrum(q, logs, s -> s), within(1e-10));
    }

    /** The middle eigenvalue goes from the least to the largest, and very near to both. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void theClosedLogLosesOnlyTheDigitsOfTheCondition(int n) {
        double[] out = new double[n * n];
        for (double width : new double[] {0, 1e-16, 1e-15, 1e-12, 1e-8, 1e-3, 0.5, 3, 8, 12}) {
            for (double place : new double[] {0, 1e-14, 1e-8, 1e-3, 0.2, 0.5, 0.7, 0.9, 0.999, 1 - 1e-8, 1}) {
                for (double level : new double[] {0, -400, 400}) {
                    double[] logs = Arrays.copyOf(vector(0, width, place * width), n);
                    SimpleMatrix q = random.nextInt(4) == 0 ? SimpleMatrix.identity(n) : orthonormal(random, n, n);
                    double condition = SmallLog.of(withSpectrum(q, logs, s -> Math.exp(s) * Math.exp(level)), n, out);
                    double error = 5e-15 * (Math.exp(width) + Math.abs(level));
                    assertThat(out).containsExactly(withSpectrum(q, logs, s -> s + level), within(error));
                    assertThat(Math.log(condition)).isCloseTo(width, within(error));
                }
            }
        }
        for (double least : new double[] {-1e-3, -0.5, -30, Double.NaN}) {
            double[] a = withSpectrum(orthonormal(random, n, n), Arrays.copyOf(vector(least, 1, 2), n), s -> s);
            assertThat(SmallLog.of(a, n, out)).isInfinite();
        }
    }

    @Test
    void theLogSeriesDeclinesAMatrixThatIsNotPositive() {
        for (double least : new double[] {0, -1e-3, -0.5, -3}) {
            double[] a = withSpectrum(orthonormal(random, 4, 4), vector(least, 1, 1, 2), s -> s);
            assertThat(new LogSeries(4, 1e-12).log(a, new double[16])).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 7, 8, 9, 20, 30})
    void theExponentialAndInverseMatchTheSpectrum(int n) {
        SimpleMatrix q = orthonormal(random, n, n);
        double[] values = ramp(n, 3, 0.5);
        double[] a = withSpectrum(q, values, s -> s);
        double[] out = new double[n * n];
        for (double t : new double[] {1e-6, 1e-3, -0.1, 1, -5}) {
            new MatrixExponential(n, n % 2 == 0, 1e-15).minusIdentity(t, a, out);
            assertThat(out).containsExactly(withSpectrum(q, values, s -> Math.expm1(t * s)), within(1e-12));
        }
        assertThat(new PositiveInverse(n).invert(a)).isTrue();
        assertClose(a, withSpectrum(q, values, s -> 1 / s), 1e-13);
    }

    @Test
    void eigenvaluesFallAndSurviveAnyScale() {
        SimpleMatrix q = orthonormal(random, 4, 4);
        for (double scale : new double[] {1, 1e-200, 1e200}) {
            SymmetricEigen eigen = new SymmetricEigen(4).of(withSpectrum(q, vector(2, -1, 5, 2), s -> s * scale));
            assertClose(
                    IntStream.range(0, 4)
                            .mapToDouble(i -> eigen.value(i) / scale)
                            .toArray(),
                    vector(5, 2, 2, -1),
                    1e-14);
        }
    }

    @Test
    void theSeriesMeetTheFunctionsOnBothSidesOfTheThreshold() {
        for (double angle : new double[] {1e-9, 0.00999, 0.01001, 0.2, 0.49999, 0.50001, 2}) {
            assertThat(Trigonometry.cos(angle * angle)).isCloseTo(Math.cos(angle), within(3e-16));
            assertThat(Trigonometry.sinc(angle * angle)).isCloseTo(Math.sin(angle) / angle, within(3e-16));
        }
    }

    @Test
    void theTabulatedAngleKeepsEveryDigit() {
        for (double angle = 1e-12; angle < Math.PI; angle = Math.min(1.5 * angle, angle + 0.0007)) {
            assertThat(Trigonometry.angle(Math.sin(angle), Math.cos(angle)) / angle)
                    .isCloseTo(1, within(3e-15));
        }
    }

    private static double[] ramp(int n, double width, double from) {
        return IntStream.range(0, n)
                .mapToDouble(i -> from + width * i / (n - 1))
                .toArray();
    }

    private static double[] withSpectrum(SimpleMatrix q, double[] values, DoubleUnaryOperator f) {
        return q.mult(SimpleMatrix.diag(DoubleStream.of(values).map(f).toArray()))
                .mult(q.transpose())
                .getDDRM()
                .data;
    }
}
