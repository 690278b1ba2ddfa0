package io.meridian.geometry.linalg;

import io.meridian.geometry.annotation.PublicApi;
import java.util.random.RandomGenerator;

/** Element-wise operations. An output may alias an input. */
@PublicApi
public final class Vectors {
    /** Below this length SIMD, with its overlapping ends and sums across lanes, costs more than it saves. */
    private static final int SHORT = 16;

    /** Vectors in space are the commonest, and setting up a compiled loop takes longer than their arithmetic. */
    private static final int SPATIAL = 3;

    private Vectors() {}

    public static double dot(double[] a, double[] b) {
        return dot(a, 0, b, 0, a.length);
    }

    public static double dot(double[] a, int aFrom, double[] b, int bFrom, int length) {
        return length < SHORT ? plainDot(a, aFrom, b, bFrom, length) : Kernels.BEST.dot(a, aFrom, b, bFrom, length);
    }

    static double plainDot(double[] a, int aFrom, double[] b, int bFrom, int length) {
        if (length == SPATIAL) {
            return a[aFrom] * b[bFrom] + a[aFrom + 1] * b[bFrom + 1] + a[aFrom + 2] * b[bFrom + 2];
        }
        double sum = 0;
        for (int i = 0; i < length; i++) {
            sum += a[aFrom + i] * b[bFrom + i];
        }
        return sum;
    }

    /** out = a − b, with a read from an index on. Returns ‖out‖². No output aliases an input here. */
    public static double difference(double[] a, int from, double[] b, double[] out) {
        return out.length < SHORT ? plainDifference(a, from, b, out) : Kernels.BEST.difference(a, from, b, out);
    }

    static double plainDifference(double[] a, int from, double[] b, double[] out) {
        double square = 0;
        for (int i = 0; i < out.length; i++) {
            out[i] = a[from + i] - b[i];
            square += out[i] * out[i];
        }
        return square;
    }

    /** ‖a − b‖², by the quicker way for their length. */
    public static double squaredDistance(double[] a, double[] b, double[] scratch) {
        return a.length < SHORT ? squaredDistance(a, b) : difference(a, 0, b, scratch);
    }

    /** ‖a − b‖², four numbers at a time, so that few additions wait for each other. */
    public static double squaredDistance(double[] a, double[] b) {
        double sum = 0;
        int i = 0;
        for (; i + 4 <= a.length; i += 4) {
            double p = a[i] - b[i], q = a[i + 1] - b[i + 1], r = a[i + 2] - b[i + 2], s = a[i + 3] - b[i + 3];
            sum += (p * p + q * q) + (r * r + s * s);
        }
        for (; i < a.length; i++) {
            sum += (a[i] - b[i]) * (a[i] - b[i]);
        }
        return sum;
    }

    /** Writes a·a, a·b and b·b. For short vectors one loop is quicker than three. */
    public static void gram(double[] a, double[] b, double[] out) {
        if (a.length >= 2 * SHORT) {
            out[0] = dot(a, a);
            out[1] = dot(a, b);
            out[2] = dot(b, b);
            return;
        }
        double aa = 0;
        double ab = 0;
        double bb = 0;
        for (int i = 0; i < a.length; i++) {
            aa += a[i] * a[i];
            ab += a[i] * b[i];
            bb += b[i] * b[i];
        }
        out[0] = aa;
        out[1] = ab;
        out[2] = bb;
    }

    public static double norm(double[] a) {
        return Math.sqrt(dot(a, a));
    }

    public static double maxAbs(double[] a) {
        double max = 0;
        for (double value : a) {
            max = Math.max(max, Math.abs(value));
        }
        return max;
    }

    /** out = a·x + b·y. */
    public static void combine(double a, double[] x, double b, double[] y, double[] out) {
        combine(a, x, b, y, out, 0, out.length);
    }

    private static void combine(double a, double[] x, double b, double[] y, double[] out, int from, int length) {
        if (length < SHORT && length != Kernels.MAX_LANES) {
            plainCombine(a, x, b, y, out, from, length);
        } else {
            Kernels.BEST.combine(a, x, b, y, out, from, length);
        }
    }

    static void plainCombine(double a, double[] x, double b, double[] y, double[] out, int from, int length) {
        if (length == SPATIAL) {
            out[from] = a * x[0] + b * y[0];
            out[from + 1] = a * x[1] + b * y[1];
            out[from + 2] = a * x[2] + b * y[2];
            return;
        }
        for (int i = 0; i < length; i++) {
            out[from + i] = a * x[i] + b * y[i];
        }
    }

    /** out = a·x. */
    public static void scale(double a, double[] x, double[] out) {
        combine(a, x, 0, x, out);
    }

    /** Writes a·x into {@code out}, from an index on. */
    public static void scale(double a, double[] x, double[] out, int from) {
        combine(a, x, 0, x, out, from, x.length);
    }

    /** y += a·x. */
    public static void add(double a, double[] x, double[] y) {
        combine(a, x, 1, y, y);
    }

    /** y += Σ a[i]·xs[i], over i below count. */
    public static void addAll(double[] a, double[][] xs, int count, double[] y) {
        if (y.length < Kernels.MAX_LANES) {
            plainAddAll(a, xs, count, y);
        } else {
            Kernels.BEST.addAll(a, xs, count, y);
        }
    }

    static void plainAddAll(double[] a, double[][] xs, int count, double[] y) {
        for (int j = 0; j < y.length; j++) {
            double sum = 0;
            for (int i = 0; i < count; i++) {
                sum += a[i] * xs[i][j];
            }
            y[j] += sum;
        }
    }

    /** x ← a·x. */
    public static void scale(double a, double[] x) {
        scale(a, x, x);
    }

    public static void scale(double a, double[] x, int from, int length) {
        for (int i = from; i < from + length; i++) {
            x[i] *= a;
        }
    }

    public static void normalize(double[] x) {
        scale(1 / norm(x), x);
    }

    /** Copies so many numbers from an index of x on to the start of {@code out}. */
    public static void copy(double[] x, int from, int length, double[] out) {
        if (length == SPATIAL) {
            out[0] = x[from];
            out[1] = x[from + 1];
            out[2] = x[from + 2];
        } else {
            System.arraycopy(x, from, out, 0, length);
        }
    }

    /** Fills {@code out} from the start of x. */
    public static void copy(double[] x, double[] out) {
        System.arraycopy(x, 0, out, 0, out.length);
    }

    public static void gaussian(RandomGenerator random, double[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = random.nextGaussian();
        }
    }
}
