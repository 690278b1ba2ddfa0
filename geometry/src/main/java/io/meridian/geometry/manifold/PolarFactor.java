package io.meridian.geometry.manifold;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Svd;
import io.meridian.geometry.linalg.Vectors;
import java.util.Arrays;

/** The matrix with orthonormal rows that is nearest to a k×d one. It remembers the last, as a frozen model asks again. */
final class PolarFactor {
    private final int k;
    private final int d;
    private final Svd svd;
    private final double[] last;
    private final double[] factor;

    PolarFactor(int k, int d) {
        this.k = k;
        this.d = d;
        svd = new Svd(k, d);
        last = new double[k * d];
        factor = new double[k * d];
    }

    /** Valid until the next call. The matrix has full rank. */
    double[] of(double[] a) {
        if (!Arrays.equals(a, last)) {
            svd.of(a);
            Matrices.multTransA(svd.left(), svd.right(), k, k, d, factor);
            Vectors.copy(a, last);
        }
        return factor;
    }
}
