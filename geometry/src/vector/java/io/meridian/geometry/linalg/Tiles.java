package io.meridian.geometry.linalg;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;

import java.util.stream.IntStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The innermost blocks of the matrix products. They are spelt out, with no helpers and a single species, because
 * the JIT allocates a vector that passes through a call, or whose type it has seen vary.
 *
 * <p>Masked loads are slow on JDK 17. So the last vector of a row, and the last tile of a column, overlap the one
 * before; where a tile adds to C, the lanes and rows that are done already add 0.
 */
final class Tiles {
    /** The processor's width, unless a test asks for another. */
    private static final int BITS = Integer.getInteger(
            "meridian.vector.bits",
            Math.min(DoubleVector.SPECIES_PREFERRED.vectorBitSize(), Kernels.MAX_LANES * Double.SIZE));

    static final VectorSpecies<Double> S = VectorSpecies.of(double.class, VectorShape.forBitSize(BITS));
    static final int LANES = S.length();

    /** A vector loaded from index LANES − d is a mask: 0 in its first d lanes, and 1 in the rest. */
    static final double[] ZEROS_THEN_ONES =
            IntStream.range(0, 2 * LANES).mapToDouble(i -> i < LANES ? 0 : 1).toArray();

    private Tiles() {}

    /** Four rows of four vectors. It loads least for each product, but needs 21 registers. */
    static void fourByFour(
            double alpha,
            double[] a,
            int ai,
            int rowStep,
            int kStep,
            double[] b,
            int j,
            int k,
            int n,
            boolean add,
            double[] c,
            int ci,
            int rowsDone) {
        DoubleVector zero = DoubleVector.zero(S);
        DoubleVector c00 = zero, c01 = zero, c02 = zero, c03 = zero;
        DoubleVector c10 = zero, c11 = zero, c12 = zero, c13 = zero;
        DoubleVector c20 = zero, c21 = zero, c22 = zero, c23 = zero;
        DoubleVector c30 = zero, c31 = zero, c32 = zero, c33 = zero;
        for (int p = 0; p < k; p++, ai += kStep, j += n) {
            DoubleVector b0 = fromArray(S, b, j), b1 = fromArray(S, b, j + LANES);
            DoubleVector b2 = fromArray(S, b, j + 2 * LANES), b3 = fromArray(S, b, j + 3 * LANES);
            DoubleVector a0 = broadcast(S, a[ai]);
            c00 = a0.fma(b0, c00);
            c01 = a0.fma(b1, c01);
            c02 = a0.fma(b2, c02);
            c03 = a0.fma(b3, c03);
            DoubleVector a1 = broadcast(S, a[ai + rowStep]);
            c10 = a1.fma(b0, c10);
            c11 = a1.fma(b1, c11);
            c12 = a1.fma(b2, c12);
            c13 = a1.fma(b3, c13);
            DoubleVector a2 = broadcast(S, a[ai + 2 * rowStep]);
            c20 = a2.fma(b0, c20);
            c21 = a2.fma(b1, c21);
            c22 = a2.fma(b2, c22);
            c23 = a2.fma(b3, c23);
            DoubleVector a3 = broadcast(S, a[ai + 3 * rowStep]);
            c30 = a3.fma(b0, c30);
            c31 = a3.fma(b1, c31);
            c32 = a3.fma(b2, c32);
            c33 = a3.fma(b3, c33);
        }
        DoubleVector scale = broadcast(S, alpha);
        if (add) {
            DoubleVector scale0 = scale.mul(rowsDone > 0 ? 0 : 1);
            scale0.fma(c00, fromArray(S, c, ci)).intoArray(c, ci);
            scale0.fma(c01, fromArray(S, c, ci + LANES)).intoArray(c, ci + LANES);
            scale0.fma(c02, fromArray(S, c, ci + 2 * LANES)).intoArray(c, ci + 2 * LANES);
            scale0.fma(c03, fromArray(S, c, ci + 3 * LANES)).intoArray(c, ci + 3 * LANES);
            DoubleVector scale1 = scale.mul(rowsDone > 1 ? 0 : 1);
            scale1.fma(c10, fromArray(S, c, ci + n)).intoArray(c, ci + n);
            scale1.fma(c11, fromArray(S, c, ci + n + LANES)).intoArray(c, ci + n + LANES);
            scale1.fma(c12, fromArray(S, c, ci + n + 2 * LANES)).intoArray(c, ci + n + 2 * LANES);
            scale1.fma(c13, fromArray(S, c, ci + n + 3 * LANES)).intoArray(c, ci + n + 3 * LANES);
            DoubleVector scale2 = scale.mul(rowsDone > 2 ? 0 : 1);
            scale2.fma(c20, fromArray(S, c, ci + 2 * n)).intoArray(c, ci + 2 * n);
            scale2.fma(c21, fromArray(S, c, ci + 2 * n + LANES)).intoArray(c, ci + 2 * n + LANES);
            scale2.fma(c22, fromArray(S, c, ci + 2 * n + 2 * LANES)).intoArray(c, ci + 2 * n + 2 * LANES);
            scale2.fma(c23, fromArray(S, c, ci + 2 * n + 3 * LANES)).intoArray(c, ci + 2 * n + 3 * LANES);
            scale.fma(c30, fromArray(S, c, ci + 3 * n)).intoArray(c, ci + 3 * n);
            scale.fma(c31, fromArray(S, c, ci + 3 * n + LANES)).intoArray(c, ci + 3 * n + LANES);
            scale.fma(c32, fromArray(S, c, ci + 3 * n + 2 * LANES)).intoArray(c, ci + 3 * n + 2 * LANES);
            scale.fma(c33, fromArray(S, c, ci + 3 * n + 3 * LANES)).intoArray(c, ci + 3 * n + 3 * LANES);
        } else {
            scale.mul(c00).intoArray(c, ci);
            scale.mul(c01).intoArray(c, ci + LANES);
            scale.mul(c02).intoArray(c, ci + 2 * LANES);
            scale.mul(c03).intoArray(c, ci + 3 * LANES);
            scale.mul(c10).intoArray(c, ci + n);
            scale.mul(c11).intoArray(c, ci + n + LANES);
            scale.mul(c12).intoArray(c, ci + n + 2 * LANES);
            scale.mul(c13).intoArray(c, ci + n + 3 * LANES);
            scale.mul(c20).intoArray(c, ci + 2 * n);
            scale.mul(c21).intoArray(c, ci + 2 * n + LANES);
            scale.mul(c22).intoArray(c, ci + 2 * n + 2 * LANES);
            scale.mul(c23).intoArray(c, ci + 2 * n + 3 * LANES);
            scale.mul(c30).intoArray(c, ci + 3 * n);
            scale.mul(c31).intoArray(c, ci + 3 * n + LANES);
            scale.mul(c32).intoArray(c, ci + 3 * n + 2 * LANES);
            scale.mul(c33).intoArray(c, ci + 3 * n + 3 * LANES);
        }
    }

    /** Four rows of three vectors, which fill the 16 registers of AVX2. */
    static void fourByThree(
            double alpha,
            double[] a,
            int ai,
            int rowStep,
            int kStep,
            double[] b,
            int j,
            int k,
            int n,
            boolean add,
            double[] c,
            int ci,
            int rowsDone) {
        DoubleVector zero = DoubleVector.zero(S);
        DoubleVector c00 = zero, c01 = zero, c02 = zero;
        DoubleVector c10 = zero, c11 = zero, c12 = zero;
        DoubleVector c20 = zero, c21 = zero, c22 = zero;
        DoubleVector c30 = zero, c31 = zero, c32 = zero;
        for (int p = 0; p < k; p++, ai += kStep, j += n) {
            DoubleVector b0 = fromArray(S, b, j), b1 = fromArray(S, b, j + LANES);
            DoubleVector b2 = fromArray(S, b, j + 2 * LANES);
            DoubleVector a0 = broadcast(S, a[ai]);
            c00 = a0.fma(b0, c00);
            c01 = a0.fma(b1, c01);
            c02 = a0.fma(b2, c02);
            DoubleVector a1 = broadcast(S, a[ai + rowStep]);
            c10 = a1.fma(b0, c10);
            c11 = a1.fma(b1, c11);
            c12 = a1.fma(b2, c12);
            DoubleVector a2 = broadcast(S, a[ai + 2 * rowStep]);
            c20 = a2.fma(b0, c20);
            c21 = a2.fma(b1, c21);
            c22 = a2.fma(b2, c22);
            DoubleVector a3 = broadcast(S, a[ai + 3 * rowStep]);
            c30 = a3.fma(b0, c30);
            c31 = a3.fma(b1, c31);
            c32 = a3.fma(b2, c32);
        }
        DoubleVector scale = broadcast(S, alpha);
        if (add) {
            DoubleVector scale0 = scale.mul(rowsDone > 0 ? 0 : 1);
            scale0.fma(c00, fromArray(S, c, ci)).intoArray(c, ci);
            scale0.fma(c01, fromArray(S, c, ci + LANES)).intoArray(c, ci + LANES);
            scale0.fma(c02, fromArray(S, c, ci + 2 * LANES)).intoArray(c, ci + 2 * LANES);
            DoubleVector scale1 = scale.mul(rowsDone > 1 ? 0 : 1);
            scale1.fma(c10, fromArray(S, c, ci + n)).intoArray(c, ci + n);
            scale1.fma(c11, fromArray(S, c, ci + n + LANES)).intoArray(c, ci + n + LANES);
            scale1.fma(c12, fromArray(S, c, ci + n + 2 * LANES)).intoArray(c, ci + n + 2 * LANES);
            DoubleVector scale2 = scale.mul(rowsDone > 2 ? 0 : 1);
            scale2.fma(c20, fromArray(S, c, ci + 2 * n)).intoArray(c, ci + 2 * n);
            scale2.fma(c21, fromArray(S, c, ci + 2 * n + LANES)).intoArray(c, ci + 2 * n + LANES);
            scale2.fma(c22, fromArray(S, c, ci + 2 * n + 2 * LANES)).intoArray(c, ci + 2 * n + 2 * LANES);
            scale.fma(c30, fromArray(S, c, ci + 3 * n)).intoArray(c, ci + 3 * n);
            scale.fma(c31, fromArray(S, c, ci + 3 * n + LANES)).intoArray(c, ci + 3 * n + LANES);
            scale.fma(c32, fromArray(S, c, ci + 3 * n + 2 * LANES)).intoArray(c, ci + 3 * n + 2 * LANES);
        } else {
            scale.mul(c00).intoArray(c, ci);
            scale.mul(c01).intoArray(c, ci + LANES);
            scale.mul(c02).intoArray(c, ci + 2 * LANES);
            scale.mul(c10).intoArray(c, ci + n);
            scale.mul(c11).intoArray(c, ci + n + LANES);
            scale.mul(c12).intoArray(c, ci + n + 2 * LANES);
            scale.mul(c20).intoArray(c, ci + 2 * n);
            scale.mul(c21).intoArray(c, ci + 2 * n + LANES);
            scale.mul(c22).intoArray(c, ci + 2 * n + 2 * LANES);
            scale.mul(c30).intoArray(c, ci + 3 * n);
            scale.mul(c31).intoArray(c, ci + 3 * n + LANES);
            scale.mul(c32).intoArray(c, ci + 3 * n + 2 * LANES);
        }
    }

    /** Four rows of two vectors, which start {@code gap} apart. */
    static void fourByTwo(
            double alpha,
            double[] a,
            int ai,
            int rowStep,
            int kStep,
            double[] b,
            int j,
            int gap,
            int k,
            int n,
            boolean add,
            double[] c,
            int ci,
            int rowsDone) {
        DoubleVector zero = DoubleVector.zero(S);
        DoubleVector c00 = zero, c01 = zero;
        DoubleVector c10 = zero, c11 = zero;
        DoubleVector c20 = zero, c21 = zero;
        DoubleVector c30 = zero, c31 = zero;
        for (int p = 0; p < k; p++, ai += kStep, j += n) {
            DoubleVector b0 = fromArray(S, b, j), b1 = fromArray(S, b, j + gap);
            DoubleVector a0 = broadcast(S, a[ai]);
            c00 = a0.fma(b0, c00);
            c01 = a0.fma(b1, c01);
            DoubleVector a1 = broadcast(S, a[ai + rowStep]);
            c10 = a1.fma(b0, c10);
            c11 = a1.fma(b1, c11);
            DoubleVector a2 = broadcast(S, a[ai + 2 * rowStep]);
            c20 = a2.fma(b0, c20);
            c21 = a2.fma(b1, c21);
            DoubleVector a3 = broadcast(S, a[ai + 3 * rowStep]);
            c30 = a3.fma(b0, c30);
            c31 = a3.fma(b1, c31);
        }
        DoubleVector scale = broadcast(S, alpha);
        if (add) {
            DoubleVector scale0 = scale.mul(rowsDone > 0 ? 0 : 1);
            c00 = scale0.fma(c00, fromArray(S, c, ci));
            c01 = scale0.fma(c01, fromArray(S, c, ci + gap));
            c00.intoArray(c, ci);
            c01.intoArray(c, ci + gap);
            DoubleVector scale1 = scale.mul(rowsDone > 1 ? 0 : 1);
            c10 = scale1.fma(c10, fromArray(S, c, ci + n));
            c11 = scale1.fma(c11, fromArray(S, c, ci + n + gap));
            c10.intoArray(c, ci + n);
            c11.intoArray(c, ci + n + gap);
            DoubleVector scale2 = scale.mul(rowsDone > 2 ? 0 : 1);
            c20 = scale2.fma(c20, fromArray(S, c, ci + 2 * n));
            c21 = scale2.fma(c21, fromArray(S, c, ci + 2 * n + gap));
            c20.intoArray(c, ci + 2 * n);
            c21.intoArray(c, ci + 2 * n + gap);
            c30 = scale.fma(c30, fromArray(S, c, ci + 3 * n));
            c31 = scale.fma(c31, fromArray(S, c, ci + 3 * n + gap));
            c30.intoArray(c, ci + 3 * n);
            c31.intoArray(c, ci + 3 * n + gap);
        } else {
            scale.mul(c00).intoArray(c, ci);
            scale.mul(c01).intoArray(c, ci + gap);
            scale.mul(c10).intoArray(c, ci + n);
            scale.mul(c11).intoArray(c, ci + n + gap);
            scale.mul(c20).intoArray(c, ci + 2 * n);
            scale.mul(c21).intoArray(c, ci + 2 * n + gap);
            scale.mul(c30).intoArray(c, ci + 3 * n);
            scale.mul(c31).intoArray(c, ci + 3 * n + gap);
        }
    }

    /** Four rows of one vector. */
    static void fourByOne(
            double alpha,
            double[] a,
            int ai,
            int rowStep,
            int kStep,
            double[] b,
            int j,
            int done,
            int k,
            int n,
            boolean add,
            double[] c,
            int ci,
            int rowsDone) {
        DoubleVector zero = DoubleVector.zero(S);
        DoubleVector c00 = zero;
        DoubleVector c10 = zero;
        DoubleVector c20 = zero;
        DoubleVector c30 = zero;
        for (int p = 0; p < k; p++, ai += kStep, j += n) {
            DoubleVector b0 = fromArray(S, b, j);
            c00 = broadcast(S, a[ai]).fma(b0, c00);
            c10 = broadcast(S, a[ai + rowStep]).fma(b0, c10);
            c20 = broadcast(S, a[ai + 2 * rowStep]).fma(b0, c20);
            c30 = broadcast(S, a[ai + 3 * rowStep]).fma(b0, c30);
        }
        DoubleVector scale =
                fromArray(S, ZEROS_THEN_ONES, add ? LANES - done : LANES).mul(alpha);
        if (add) {
            DoubleVector scale0 = scale.mul(rowsDone > 0 ? 0 : 1);
            c00 = scale0.fma(c00, fromArray(S, c, ci));
            c00.intoArray(c, ci);
            DoubleVector scale1 = scale.mul(rowsDone > 1 ? 0 : 1);
            c10 = scale1.fma(c10, fromArray(S, c, ci + n));
            c10.intoArray(c, ci + n);
            DoubleVector scale2 = scale.mul(rowsDone > 2 ? 0 : 1);
            c20 = scale2.fma(c20, fromArray(S, c, ci + 2 * n));
            c20.intoArray(c, ci + 2 * n);
            c30 = scale.fma(c30, fromArray(S, c, ci + 3 * n));
            c30.intoArray(c, ci + 3 * n);
        } else {
            scale.mul(c00).intoArray(c, ci);
            scale.mul(c10).intoArray(c, ci + n);
            scale.mul(c20).intoArray(c, ci + 2 * n);
            scale.mul(c30).intoArray(c, ci + 3 * n);
        }
    }

    /** One row of one vector. */
    static void oneByOne(
            double alpha,
            double[] a,
            int ai,
            int kStep,
            double[] b,
            int j,
            int done,
            int k,
            int n,
            boolean add,
            double[] c,
            int ci) {
        DoubleVector zero = DoubleVector.zero(S);
        DoubleVector sum = zero, s1 = zero, s2 = zero, s3 = zero;
        int p = 0;
        for (; p + 4 <= k; p += 4, ai += 4 * kStep, j += 4 * n) {
            sum = broadcast(S, a[ai]).fma(fromArray(S, b, j), sum);
            s1 = broadcast(S, a[ai + kStep]).fma(fromArray(S, b, j + n), s1);
            s2 = broadcast(S, a[ai + 2 * kStep]).fma(fromArray(S, b, j + 2 * n), s2);
            s3 = broadcast(S, a[ai + 3 * kStep]).fma(fromArray(S, b, j + 3 * n), s3);
        }
        sum = sum.add(s1).add(s2.add(s3));
        for (; p < k; p++, ai += kStep, j += n) {
            sum = broadcast(S, a[ai]).fma(fromArray(S, b, j), sum);
        }
        if (add) {
            fromArray(S, ZEROS_THEN_ONES, LANES - done)
                    .mul(alpha)
                    .fma(sum, fromArray(S, c, ci))
                    .intoArray(c, ci);
        } else {
            broadcast(S, alpha).mul(sum).intoArray(c, ci);
        }
    }

    /** The products of two rows of A with four of B. */
    static void dots(double[] a, double[] b, int i, int j, int k, int n, double[] c) {
        int ai = i * k;
        int bj = j * k;
        int last = k - LANES;
        DoubleVector mask = fromArray(S, ZEROS_THEN_ONES, LANES - (-k & (LANES - 1)));
        DoubleVector a0 = fromArray(S, a, ai + last).mul(mask),
                a1 = fromArray(S, a, ai + k + last).mul(mask);
        DoubleVector b0 = fromArray(S, b, bj + last), b1 = fromArray(S, b, bj + k + last);
        DoubleVector b2 = fromArray(S, b, bj + 2 * k + last), b3 = fromArray(S, b, bj + 3 * k + last);
        DoubleVector c00 = a0.mul(b0), c01 = a0.mul(b1), c02 = a0.mul(b2), c03 = a0.mul(b3);
        DoubleVector c10 = a1.mul(b0), c11 = a1.mul(b1), c12 = a1.mul(b2), c13 = a1.mul(b3);
        for (int p = 0; p < last; p += LANES) {
            a0 = fromArray(S, a, ai + p);
            a1 = fromArray(S, a, ai + k + p);
            b0 = fromArray(S, b, bj + p);
            b1 = fromArray(S, b, bj + k + p);
            b2 = fromArray(S, b, bj + 2 * k + p);
            b3 = fromArray(S, b, bj + 3 * k + p);
            c00 = a0.fma(b0, c00);
            c01 = a0.fma(b1, c01);
            c02 = a0.fma(b2, c02);
            c03 = a0.fma(b3, c03);
            c10 = a1.fma(b0, c10);
            c11 = a1.fma(b1, c11);
            c12 = a1.fma(b2, c12);
            c13 = a1.fma(b3, c13);
        }
        c[i * n + j] = c00.reduceLanes(VectorOperators.ADD);
        c[i * n + j + 1] = c01.reduceLanes(VectorOperators.ADD);
        c[i * n + j + 2] = c02.reduceLanes(VectorOperators.ADD);
        c[i * n + j + 3] = c03.reduceLanes(VectorOperators.ADD);
        c[(i + 1) * n + j] = c10.reduceLanes(VectorOperators.ADD);
        c[(i + 1) * n + j + 1] = c11.reduceLanes(VectorOperators.ADD);
        c[(i + 1) * n + j + 2] = c12.reduceLanes(VectorOperators.ADD);
        c[(i + 1) * n + j + 3] = c13.reduceLanes(VectorOperators.ADD);
    }
}
