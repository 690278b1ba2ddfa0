package io.meridian.geometry.linalg;

import static io.meridian.geometry.Fixtures.gaussian;
import static io.meridian.geometry.Fixtures.matrix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KernelsTest {
    private static final int[] LENGTHS = {1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 41, 50, 64};

    private static final List<Named<Kernels>> KERNELS = new ArrayList<>();

    @BeforeAll
    static void loadEachWidth() throws ReflectiveOperationException {
        assumeTrue(ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent(), "this JVM has no Vector API");
        KERNELS.add(Named.of("EJML", new EjmlKernels()));
        for (int bits : new int[] {128, 256, 512}) {
            KERNELS.add(Named.of(bits + " bits", VectorWidths.kernels(bits)));
        }
    }

    static List<Named<Kernels>> kernels() {
        return KERNELS;
    }

    @ParameterizedTest
    @MethodSource("kernels")
    void centredRowsGiveTheMeanAndTheScatter(Kernels kernels) {
        Random random = new Random(1);
        int rows = 11;
        for (int n : LENGTHS) {
            SimpleMatrix x = gaussian(random, rows + 1, n);
            double[] shares =
                    IntStream.range(0, rows).mapToDouble(i -> 1.0 / (i + 1)).toArray();
            double[] scales =
                    DoubleStream.of(shares).map(share -> Math.sqrt(1 - share)).toArray();
            double[] mean = new double[n];
            double[] z = new double[rows * n];
            double[] squares = new double[rows];
            double[] scatter = data(SimpleMatrix.ones(n, n));
            kernels.centreRows(data(x), n, shares, scales, mean, z, squares);
            kernels.addUpperProduct(z, z, rows, n, scatter);
            Matrices.mirrorUpper(n, scatter);

            SimpleMatrix centre =
                    SimpleMatrix.ones(1, rows).mult(x.rows(1, rows + 1)).divide(rows);
            SimpleMatrix centred =
                    x.rows(1, rows + 1).minus(SimpleMatrix.ones(rows, 1).mult(centre));
            assertThat(mean).containsExactly(data(centre), within(1e-12));
            assertThat(scatter)
                    .containsExactly(data(centred.transpose().mult(centred).plus(1)), within(1e-12));
            assertThat(DoubleStream.of(squares).sum())
                    .isCloseTo(centred.elementPower(2).elementSum(), within(1e-10));
        }
    }

    @ParameterizedTest
    @MethodSource("kernels")
    void productsMatchTheDefinitionAtAwkwardSizes(Kernels kernels) {
        Random random = new Random(1);
        for (int trial = 0; trial < 400; trial++) {
            int m = LENGTHS[random.nextInt(LENGTHS.length)];
            int k = LENGTHS[random.nextInt(LENGTHS.length)];
            int n = LENGTHS[random.nextInt(LENGTHS.length)];
            SimpleMatrix a = gaussian(random, m, k);
            SimpleMatrix b = gaussian(random, k, n);
            SimpleMatrix before = gaussian(random, m, n);
            boolean transpose = random.nextBoolean();
            boolean add = random.nextBoolean();
            double[] c = data(before).clone();

            kernels.product(-1.5, data(transpose ? a.transpose() : a), transpose, data(b), m, k, n, add, c);
            assertThat(c).containsExactly(data(before.scale(add ? 1 : 0).plus(-1.5, a.mult(b))), within(1e-12));

            kernels.rowProducts(data(a), data(b.transpose()), m, k, n, c);
            assertThat(c).containsExactly(data(a.mult(b)), within(1e-12));

            double[] gram = new double[m * m];
            kernels.rowProducts(data(a), data(a), m, k, m, gram);
            assertThat(gram).containsExactly(data(a.mult(a.transpose())), within(1e-12));
        }
    }

    @ParameterizedTest
    @MethodSource("kernels")
    void dotOfARangeSumsEachTermOnce(Kernels kernels) {
        double[] ramp = IntStream.range(0, 80).asDoubleStream().toArray();
        for (int n = 0; n < 70; n++) {
            // Σ (i + 1)(i + 2) over i < n.
            assertThat(kernels.dot(ramp, 1, ramp, 2, n)).isEqualTo(n * (n + 1) * (n + 2) / 3.0);
        }
    }

    @ParameterizedTest
    @MethodSource("kernels")
    void symmetricProductsAndCombinationsInPlaceMatchTheDefinition(Kernels kernels) {
        Random random = new Random(1);
        for (int n = 3; n < 45; n++) {
            SimpleMatrix a = gaussian(random, n, n);
            double[] gram = new double[n * n];
            kernels.symmetricProduct(data(a), true, data(a), n, false, gram);
            kernels.symmetricProduct(data(a), false, data(a.transpose()), n, true, gram);
            kernels.combine(2, data(a), -1, gram, gram, 0, n * n);
            assertThat(gram)
                    .containsExactly(
                            data(a.scale(2).minus(a.transpose().mult(a)).minus(a.mult(a.transpose()))), within(1e-12));
        }
    }

    @ParameterizedTest
    @MethodSource("kernels")
    void differencesAndSumsOfRowsCountEachTermOnce(Kernels kernels) {
        for (int n = 8; n < 70; n++) {
            double[] ramp = IntStream.range(0, n + 3).asDoubleStream().toArray();
            double[] twos = DoubleStream.generate(() -> 2).limit(n).toArray();
            double[] out = new double[n];
            // Σ i² for i from 1 to n.
            assertThat(kernels.difference(ramp, 3, twos, out)).isEqualTo(n * (n + 1) * (2 * n + 1) / 6.0);

            double[][] rows = Collections.nCopies(7, out).toArray(double[][]::new);
            kernels.addAll(ramp, rows, 6, twos);
            assertThat(twos)
                    .containsExactly(IntStream.rangeClosed(1, n)
                            .mapToDouble(i -> 2 + 15 * i)
                            .toArray());
        }
    }

    @ParameterizedTest
    @MethodSource("kernels")
    void aCombinationOfFourWeighsEachOnce(Kernels kernels) {
        for (int n = 1; n < 70; n++) {
            double[] ramp = IntStream.range(0, n).asDoubleStream().toArray();
            double[] ones = DoubleStream.generate(() -> 1).limit(n).toArray();
            double[] out = new double[n];
            kernels.combine(2, ramp, 3, ones, 5, ramp, 8, ones, out);
            assertThat(out)
                    .containsExactly(DoubleStream.of(ramp).map(i -> 7 * i + 11).toArray());
        }
    }

    private static double[] data(SimpleMatrix matrix) {
        return matrix.getDDRM().data;
    }
}
