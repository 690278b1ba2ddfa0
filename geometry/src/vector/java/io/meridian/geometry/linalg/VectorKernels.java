package io.meridian.geometry.linalg;

import static io.meridian.geometry.linalg.Tiles.LANES;
import static io.meridian.geometry.linalg.Tiles.S;
import static io.meridian.geometry.linalg.Tiles.ZEROS_THEN_ONES;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;

import java.util.Arrays;
import java.util.stream.IntStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/**
 * The kernels on the Vector API. Products are cut into {@link Tiles}.
 *
 * <p>Every method that touches a vector is unrolled to over 325 bytes of code (HotSpot's FreqInlineSize), which
 * keeps the JIT from inlining it. Deep inside a caller it would run out of inlining levels before it reached the
 * intrinsics, and allocate every vector.
 */
final class VectorKernels implements Kernels {
    /** From index MAX_LANES − p on, this is the unit vector p. */
    private static final double[] UNIT = IntStream.range(0, 2 * MAX_LANES)
            .mapToDouble(i -> i == MAX_LANES ? 1 : 0)
            .toArray();

    @Override
    public double dot(double[] a, int aFrom, double[] b, int bFrom, int length) {
        if (length < LANES) {
            return Vectors.plainDot(a, aFrom, b, bFrom, length);
        }
        int last = length - LANES;
        DoubleVector mask = fromArray(S, ZEROS_THEN_ONES, LANES - (-length & (LANES - 1)));
        DoubleVector s0 = fromArray(S, a, aFrom + last).mul(mask).mul(fromArray(S, b, bFrom + last));
        int i = 0;
        if (last >= 4 * LANES) {
            DoubleVector zero = DoubleVector.zero(S);
            DoubleVector s1 = zero, s2 = zero, s3 = zero;
            for (; i + 3 * LANES < last; i += 4 * LANES) {
                s0 = fromArray(S, a, aFrom + i).fma(fromArray(S, b, bFrom + i), s0);
                s1 = fromArray(S, a, aFrom + i + LANES).fma(fromArray(S, b, bFrom + i + LANES), s1);
                s2 = fromArray(S, a, aFrom + i + 2 * LANES).fma(fromArray(S, b, bFrom + i + 2 * LANES), s2);
                s3 = fromArray(S, a, aFrom + i + 3 * LANES).fma(fromArray(S, b, bFrom + i + 3 * LANES), s3);
            }
            s0 = s0.add(s1).add(s2.add(s3));
        }
        for (; i < last; i += LANES) {
            s0 = fromArray(S, a, aFrom + i).fma(fromArray(S, b, bFrom + i), s0);
        }
        return s0.reduceLanes(VectorOperators.ADD);
    }

    @Override
    public double difference(double[] a, int from, double[] b, double[] out) {
        int last = out.length - LANES;
        DoubleVector end = fromArray(S, a, from + last).sub(fromArray(S, b, last));
        DoubleVector s0 = fromArray(S, ZEROS_THEN_ONES, LANES - (-out.length & (LANES - 1)))
                .mul(end)
                .mul(end);
        DoubleVector s1 = DoubleVector.zero(S);
        int i = 0;
        for (; i + 2 * LANES < last; i += 3 * LANES) {
            DoubleVector first = fromArray(S, a, from + i).sub(fromArray(S, b, i));
            DoubleVector second = fromArray(S, a, from + i + LANES).sub(fromArray(S, b, i + LANES));
            DoubleVector third = fromArray(S, a, from + i + 2 * LANES).sub(fromArray(S, b, i + 2 * LANES));
            first.intoArray(out, i);
            second.intoArray(out, i + LANES);
            third.intoArray(out, i + 2 * LANES);
            s0 = first.fma(first, s0);
            s1 = third.fma(third, second.fma(second, s1));
        }
        for (; i < last; i += LANES) {
            DoubleVector next = fromArray(S, a, from + i).sub(fromArray(S, b, i));
            next.intoArray(out, i);
            s0 = next.fma(next, s0);
        }
        end.intoArray(out, last);
        return s0.add(s1).reduceLanes(VectorOperators.ADD);
    }

    @Override
    public void combine(double a, double[] x, double b, double[] y, double[] out, int from, int length) {
        DoubleVector xs = broadcast(S, a);
        DoubleVector ys = broadcast(S, b);
        int last = length - LANES;
        // The overlapping end is read first and written last, as the output may be an input.
        DoubleVector end = fromArray(S, x, last).fma(xs, fromArray(S, y, last).mul(ys));
        int i = 0;
        for (; i + 3 * LANES < last; i += 4 * LANES) {
            fromArray(S, x, i).fma(xs, fromArray(S, y, i).mul(ys)).intoArray(out, from + i);
            fromArray(S, x, i + LANES)
                    .fma(xs, fromArray(S, y, i + LANES).mul(ys))
                    .intoArray(out, from + i + LANES);
            fromArray(S, x, i + 2 * LANES)
                    .fma(xs, fromArray(S, y, i + 2 * LANES).mul(ys))
                    .intoArray(out, from + i + 2 * LANES);
            fromArray(S, x, i + 3 * LANES)
                    .fma(xs, fromArray(S, y, i + 3 * LANES).mul(ys))
                    .intoArray(out, from + i + 3 * LANES);
        }
        for (; i < last; i += LANES) {
            fromArray(S, x, i).fma(xs, fromArray(S, y, i).mul(ys)).intoArray(out, from + i);
        }
        end.intoArray(out, from + last);
    }

    @Override
    public void combine(
            double a, double[] x, double b, double[] y, double c, double[] z, double d, double[] w, double[] out) {
        if (out.length < 3 * LANES) {
            Kernels.super.combine(a, x, b, y, c, z, d, w, out);
            return;
        }
        for (int next = 0; next < out.length; next += 3 * LANES) {
            int i = Math.min(next, out.length - 3 * LANES);
            DoubleVector first =
                    fromArray(S, x, i).fma(broadcast(S, a), fromArray(S, y, i).mul(broadcast(S, b)));
            DoubleVector second = fromArray(S, x, i + LANES)
                    .fma(broadcast(S, a), fromArray(S, y, i + LANES).mul(broadcast(S, b)));
            fromArray(S, w, i)
                    .fma(broadcast(S, d), fromArray(S, z, i).fma(broadcast(S, c), first))
                    .intoArray(out, i);
            fromArray(S, w, i + LANES)
                    .fma(broadcast(S, d), fromArray(S, z, i + LANES).fma(broadcast(S, c), second))
                    .intoArray(out, i + LANES);
            DoubleVector third = fromArray(S, x, i + 2 * LANES)
                    .fma(broadcast(S, a), fromArray(S, y, i + 2 * LANES).mul(broadcast(S, b)));
            fromArray(S, w, i + 2 * LANES)
                    .fma(broadcast(S, d), fromArray(S, z, i + 2 * LANES).fma(broadcast(S, c), third))
                    .intoArray(out, i + 2 * LANES);
        }
    }

    @Override
    public void addAll(double[] a, double[][] xs, int count, double[] y) {
        for (int next = 0; next < y.length; next += LANES) {
            int j = Math.min(next, y.length - LANES);
            DoubleVector zero = DoubleVector.zero(S);
            DoubleVector s0 = zero, s1 = zero, s2 = zero, s3 = zero;
            int i = 0;
            for (; i + 4 <= count; i += 4) {
                s0 = broadcast(S, a[i]).fma(fromArray(S, xs[i], j), s0);
                s1 = broadcast(S, a[i + 1]).fma(fromArray(S, xs[i + 1], j), s1);
                s2 = broadcast(S, a[i + 2]).fma(fromArray(S, xs[i + 2], j), s2);
                s3 = broadcast(S, a[i + 3]).fma(fromArray(S, xs[i + 3], j), s3);
            }
            s0 = s0.add(s1).add(s2.add(s3));
            for (; i < count; i++) {
                s0 = broadcast(S, a[i]).fma(fromArray(S, xs[i], j), s0);
            }
            fromArray(S, ZEROS_THEN_ONES, LANES - (next - j))
                    .fma(s0, fromArray(S, y, j))
                    .intoArray(y, j);
        }
    }

    @Override
    public void product(
            double alpha, double[] a, boolean transposeA, double[] b, int m, int k, int n, boolean add, double[] c) {
        int rowStep = transposeA ? 1 : k;
        int kStep = transposeA ? m : 1;
        if (n >= LANES && m >= 4) {
            for (int i = 0; i < m; i += 4) {
                fourRows(alpha, a, rowStep, kStep, b, m, k, n, add, c, i, 0);
            }
        } else if (n >= LANES) {
            for (int i = 0; i < m; i++) {
                for (int j = 0; j < n; j += LANES) {
                    int at = Math.min(j, n - LANES);
                    Tiles.oneByOne(alpha, a, i * rowStep, kStep, b, at, j - at, k, n, add, c, i * n + at);
                }
            }
        } else if (n == 3) {
            threeColumns(alpha, a, rowStep, kStep, b, m, k, add, c);
        } else if (n >= 4 && m >= 2) {
            shortRows(alpha, a, rowStep, kStep, b, m, k, n, add, c);
        } else {
            plain(alpha, a, rowStep, kStep, b, m, k, n, add, c);
        }
    }

    /** Computes the tiles on and above the diagonal, and mirrors them. */
    @Override
    public void symmetricProduct(double[] a, boolean transposeA, double[] b, int n, boolean add, double[] c) {
        if (n < 3 * LANES) {
            product(1, a, transposeA, b, n, n, n, add, c);
            return;
        }
        for (int i = 0; i < n; i += 4) {
            int first = firstUpperColumn(i, n, LANES == 8 ? 2 * LANES : LANES);
            fourRows(1, a, transposeA ? 1 : n, transposeA ? n : 1, b, n, n, n, add, c, i, first);
            mirrorFourRows(Math.min(i, n - 4), first, n, c);
        }
    }

    /** Fills the first columns of four rows, from which it reads neighbours together. */
    private static void mirrorFourRows(int top, int columns, int n, double[] c) {
        for (int j = 0, from = top, to = top * n; j < columns; j++, from += n, to++) {
            double c0 = c[from], c1 = c[from + 1], c2 = c[from + 2], c3 = c[from + 3];
            c[to] = c0;
            c[to + n] = c1;
            c[to + 2 * n] = c2;
            c[to + 3 * n] = c3;
        }
    }

    /** Where whole tiles of this width, counted from the right, begin to cover the upper triangle in four rows. */
    private static int firstUpperColumn(int i, int n, int width) {
        return Math.max(0, n - (n - Math.min(i, n - 4) + width - 1) / width * width);
    }

    @Override
    public void addUpperProduct(double[] a, double[] b, int k, int n, double[] c) {
        if (n < Math.max(4, LANES)) {
            Kernels.super.addUpperProduct(a, b, k, n, c);
            return;
        }
        for (int i = 0; i < n; i += 4) {
            fourRows(1, a, 1, n, b, n, k, n, true, c, i, firstUpperColumn(i, n, LANES));
        }
    }

    /** With r for the pivot's row less its unit vector, a sweep is A − rrᵀ/pivot, less 2 in the pivot's place. */
    @Override
    public boolean sweep(int corner, int n, double[] a) {
        if (n < LANES || n > 2 * LANES) {
            return Kernels.super.sweep(corner, n, a);
        }
        int gap = n - LANES;
        for (int p = 0; p < corner; p++) {
            double pivot = a[p * (n + 1)];
            if (!(pivot > 0)) {
                return false;
            }
            int unit = MAX_LANES - p;
            DoubleVector scale = broadcast(S, -1 / pivot);
            DoubleVector left =
                    fromArray(S, a, p * n).sub(fromArray(S, UNIT, unit)).mul(scale);
            DoubleVector right = fromArray(S, a, p * n + gap)
                    .sub(fromArray(S, UNIT, unit + gap))
                    .mul(scale);
            for (int i = 0, at = 0; i < corner; i++, at += n) {
                DoubleVector factor = broadcast(S, a[at + p] - UNIT[unit + i]);
                DoubleVector end = factor.fma(right, fromArray(S, a, at + gap));
                factor.fma(left, fromArray(S, a, at)).intoArray(a, at);
                end.intoArray(a, at + gap);
            }
        }
        for (int p = 0; p < corner; p++) {
            a[p * (n + 1)] -= 2;
        }
        return true;
    }

    @Override
    public void centreRows(
            double[] x, int from, double[] shares, double[] scales, double[] mean, double[] z, double[] squares) {
        int n = mean.length;
        if (n < LANES) {
            Kernels.super.centreRows(x, from, shares, scales, mean, z, squares);
            return;
        }
        int last = n - LANES;
        DoubleVector mask = fromArray(S, ZEROS_THEN_ONES, LANES - (-n & (LANES - 1)));
        // The overlapping end of the mean stays in a register, and is written last.
        DoubleVector endMean = fromArray(S, mean, last);
        for (int i = 0, at = 0; i < shares.length; i++, at += n) {
            DoubleVector share = broadcast(S, shares[i]);
            DoubleVector scale = broadcast(S, scales[i]);
            DoubleVector end = fromArray(S, x, from + at + last).sub(endMean);
            endMean = share.fma(end, endMean);
            end = end.mul(scale);
            end.intoArray(z, at + last);
            DoubleVector square = end.mul(mask).mul(end);
            for (int j = 0; j < last; j += LANES) {
                DoubleVector before = fromArray(S, mean, j);
                DoubleVector deviation = fromArray(S, x, from + at + j).sub(before);
                share.fma(deviation, before).intoArray(mean, j);
                deviation = deviation.mul(scale);
                deviation.intoArray(z, at + j);
                square = deviation.fma(deviation, square);
            }
            squares[i] = square.reduceLanes(VectorOperators.ADD);
        }
        endMean.intoArray(mean, last);
    }

    /** By comparisons, as {@code min} spends several instructions on NaN and −0. */
    @Override
    public void columnMinima(double[] a, int rows, double[] least, double[] second, double[] row) {
        int n = least.length;
        DoubleVector one = broadcast(S, 1.0);
        for (int j = 0; j < n; j += 2 * LANES) {
            DoubleVector least0 = broadcast(S, Double.POSITIVE_INFINITY), least1 = least0;
            DoubleVector second0 = least0, second1 = least0;
            DoubleVector index = DoubleVector.zero(S), row0 = index, row1 = index;
            for (int i = 0, at = j; i < rows; i++, at += n) {
                DoubleVector a0 = fromArray(S, a, at), a1 = fromArray(S, a, at + LANES);
                VectorMask<Double> lower0 = a0.compare(VectorOperators.LT, least0);
                VectorMask<Double> lower1 = a1.compare(VectorOperators.LT, least1);
                DoubleVector other0 = a0.blend(least0, lower0), other1 = a1.blend(least1, lower1);
                second0 = second0.blend(other0, other0.compare(VectorOperators.LT, second0));
                second1 = second1.blend(other1, other1.compare(VectorOperators.LT, second1));
                least0 = least0.blend(a0, lower0);
                least1 = least1.blend(a1, lower1);
                row0 = row0.blend(index, lower0);
                row1 = row1.blend(index, lower1);
                index = index.add(one);
            }
            least0.intoArray(least, j);
            least1.intoArray(least, j + LANES);
            second0.intoArray(second, j);
            second1.intoArray(second, j + LANES);
            row0.intoArray(row, j);
            row1.intoArray(row, j + LANES);
        }
    }

    private static void fourRows(
            double alpha,
            double[] a,
            int rowStep,
            int kStep,
            double[] b,
            int m,
            int k,
            int n,
            boolean add,
            double[] c,
            int i,
            int first) {
        int top = Math.min(i, m - 4);
        int j = first;
        // Of the vector units, only AVX-512 is known to have the registers. A lone vector is not left over.
        for (; LANES == 8 && (n - j == 4 * LANES || n - j > 5 * LANES); j += 4 * LANES) {
            Tiles.fourByFour(alpha, a, top * rowStep, rowStep, kStep, b, j, k, n, add, c, top * n + j, i - top);
        }
        for (; LANES < 8 && (n - j == 3 * LANES || n - j > 4 * LANES); j += 3 * LANES) {
            Tiles.fourByThree(alpha, a, top * rowStep, rowStep, kStep, b, j, k, n, add, c, top * n + j, i - top);
        }
        for (; j + LANES < n; j += 2 * LANES) {
            int gap = Math.min(LANES, n - LANES - j);
            Tiles.fourByTwo(alpha, a, top * rowStep, rowStep, kStep, b, j, gap, k, n, add, c, top * n + j, i - top);
        }
        if (j < n) {
            int at = n - LANES;
            Tiles.fourByOne(
                    alpha, a, top * rowStep, rowStep, kStep, b, at, j - at, k, n, add, c, top * n + at, i - top);
        }
    }

    /** Three axes are what most sensors have. */
    private static void threeColumns(
            double alpha, double[] a, int rowStep, int kStep, double[] b, int m, int k, boolean add, double[] c) {
        if (k == 3 && !add) {
            threeByThree(alpha, a, rowStep, kStep, b, m, c);
            return;
        }
        for (int i = 0; i < m; i++) {
            double x = add ? c[3 * i] : 0, y = add ? c[3 * i + 1] : 0, z = add ? c[3 * i + 2] : 0;
            for (int p = 0; p < k; p++) {
                double factor = alpha * a[i * rowStep + p * kStep];
                x += factor * b[3 * p];
                y += factor * b[3 * p + 1];
                z += factor * b[3 * p + 2];
            }
            c[3 * i] = x;
            c[3 * i + 1] = y;
            c[3 * i + 2] = z;
        }
    }

    /** A 3×3 matrix B stays in registers. */
    private static void threeByThree(double alpha, double[] a, int rowStep, int kStep, double[] b, int m, double[] c) {
        double b22 = b[8],
                b00 = b[0],
                b01 = b[1],
                b02 = b[2],
                b10 = b[3],
                b11 = b[4],
                b12 = b[5],
                b20 = b[6],
                b21 = b[7];
        for (int i = 0, at = 0; i < m; i++, at += rowStep) {
            double x = alpha * a[at], y = alpha * a[at + kStep], z = alpha * a[at + 2 * kStep];
            c[3 * i] = x * b00 + y * b10 + z * b20;
            c[3 * i + 1] = x * b01 + y * b11 + z * b21;
            c[3 * i + 2] = x * b02 + y * b12 + z * b22;
        }
    }

    /** For rows shorter than a vector. Tiles overlap at the edges, and what is done already adds 0. */
    private static void shortRows(
            double alpha,
            double[] a,
            int rowStep,
            int kStep,
            double[] b,
            int m,
            int k,
            int n,
            boolean add,
            double[] c) {
        if (!add) {
            Arrays.fill(c, 0, m * n, 0);
        }
        for (int row = 0; row < m; row += 2) {
            int i = Math.min(row, m - 2);
            for (int column = 0; column < n; column += 4) {
                int j = Math.min(column, n - 4);
                double c00 = 0, c01 = 0, c02 = 0, c03 = 0, c10 = 0, c11 = 0, c12 = 0, c13 = 0;
                for (int p = 0, ai = i * rowStep, bi = j; p < k; p++, ai += kStep, bi += n) {
                    double a0 = a[ai], a1 = a[ai + rowStep];
                    double b3 = b[bi + 3], b0 = b[bi], b1 = b[bi + 1], b2 = b[bi + 2];
                    c00 += a0 * b0;
                    c01 += a0 * b1;
                    c02 += a0 * b2;
                    c03 += a0 * b3;
                    c10 += a1 * b0;
                    c11 += a1 * b1;
                    c12 += a1 * b2;
                    c13 += a1 * b3;
                }
                if (i == row) {
                    addFour(alpha, c00, c01, c02, c03, column - j, c, i * n + j);
                }
                addFour(alpha, c10, c11, c12, c13, column - j, c, (i + 1) * n + j);
            }
        }
    }

    private static void addFour(double alpha, double x, double y, double z, double w, int done, double[] c, int at) {
        c[at + 3] += alpha * w;
        c[at + 2] += done > 2 ? 0 : alpha * z;
        c[at + 1] += done > 1 ? 0 : alpha * y;
        c[at] += done > 0 ? 0 : alpha * x;
    }

    private static void plain(
            double alpha,
            double[] a,
            int rowStep,
            int kStep,
            double[] b,
            int m,
            int k,
            int n,
            boolean add,
            double[] c) {
        for (int i = 0; i < m; i++) {
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int p = 0; p < k; p++) {
                    sum += a[i * rowStep + p * kStep] * b[p * n + j];
                }
                c[i * n + j] = alpha * sum + (add ? c[i * n + j] : 0);
            }
        }
    }

    @Override
    public void rowProducts(double[] a, double[] b, int m, int k, int n, double[] c) {
        if (k < LANES || m < 2 || n < 4) {
            for (int i = 0; i < m; i++) {
                for (int j = 0; j < n; j++) {
                    c[i * n + j] = dot(a, i * k, b, j * k, k);
                }
            }
            return;
        }
        boolean symmetric = a == b && m == n;
        for (int i = 0; i < m; i += 2) {
            for (int j = symmetric ? i : 0; j < n; j += 4) {
                Tiles.dots(a, b, Math.min(i, m - 2), Math.min(j, n - 4), k, n, c);
            }
        }
        if (symmetric) {
            Matrices.mirrorUpper(n, c);
        }
    }
}
