package io.meridian.geometry.manifold;

import io.meridian.geometry.linalg.Matrices;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a tangent in orthonormal axes that depend on its point alone, and not on the basis, factor or sign that the path
 * there has left. Where no such axes span just the tangent space, they are those of a flat space around it. An instance
 * owns scratch space.
 */
@FunctionalInterface
public interface Coordinates {
    /** Axes, subspaces and factors in d dimensions have some d² coordinates. A million is as much as a score can hold. */
    int MOST_SIDE = 1024;

    /** A new array, whose length as a vector is that of the tangent v at the point x. */
    double[] of(double[] x, double[] v);

    /** Null for a manifold whose representation is not known here, or that is past {@link #MOST_SIDE}. */
    static @Nullable Coordinates on(Geodesic manifold) {
        if (manifold.factors().size() > 1) {
            return onProduct(manifold.factors());
        }
        int side = (int) Math.round(Math.sqrt(manifold.size()));
        if (manifold instanceof Spd) {
            return onSpd(side);
        }
        if (manifold instanceof SymmetricMatrices) {
            return (x, v) -> ofSymmetric(v, side);
        }
        if (manifold instanceof Rotations) {
            return Coordinates::rotationVector;
        }
        if (manifold instanceof Projective) {
            return onSubspaces(1, manifold.size());
        }
        if (manifold instanceof Grassmann grassmann) {
            return onSubspaces(grassmann.k, grassmann.d);
        }
        if (manifold instanceof Factors factors) {
            return factors.d > MOST_SIDE ? null : onFactors(factors.k, factors.d);
        }
        boolean ambient = manifold instanceof Euclidean
                || manifold instanceof Sphere
                || manifold instanceof Hyperbolic
                || manifold instanceof Stiefel;
        return ambient ? (x, v) -> v.clone() : null;
    }

    /** The upper triangle of a symmetric matrix by rows, times √2 off the diagonal. */
    static double[] ofSymmetric(double[] s, int n) {
        double[] upper = new double[n * (n + 1) / 2];
        for (int i = 0, next = 0; i < n; i++) {
            for (int j = i; j < n; j++) {
                upper[next++] = i == j ? s[i * n + j] : Math.sqrt(2) * s[i * n + j];
            }
        }
        return upper;
    }

    /** A whitening factor is X^(−½)·Q for an orthogonal Q, and so QSQᵀ is the tangent as the symmetric root whitens it. */
    private static Coordinates onSpd(int n) {
        PolarFactor polar = new PolarFactor(n, n);
        double[] work = new double[n * n];
        double[] turned = new double[n * n];
        return (x, v) -> {
            double[] q = polar.of(x);
            Matrices.mult(q, v, n, work);
            Matrices.multTransB(work, q, n, n, n, turned);
            return ofSymmetric(turned, n);
        };
    }

    /** UᵀV for the polar factor U of X, since an orthogonal Q turns both U and V. */
    private static Coordinates onFactors(int k, int d) {
        PolarFactor polar = new PolarFactor(k, d);
        return (x, v) -> {
            double[] product = new double[d * d];
            Matrices.multTransA(polar.of(x), v, d, k, d, product);
            return product;
        };
    }

    private static @Nullable Coordinates onSubspaces(int k, int d) {
        return d > MOST_SIDE ? null : (x, v) -> ofProjector(x, v, k, d);
    }

    /** The change XᵀV + VᵀX of the projector, over √2. */
    private static double[] ofProjector(double[] x, double[] v, int k, int d) {
        double[] change = new double[d * d];
        Matrices.multAddTransA(Math.sqrt(2), x, v, d, k, d, change);
        Matrices.symmetrize(d, change);
        return ofSymmetric(change, d);
    }

    /** The vector part of the quaternion x̄·v: the rotation about the body's own axes. */
    private static double[] rotationVector(double[] x, double[] v) {
        return new double[] {
            x[0] * v[1] - x[1] * v[0] - x[2] * v[3] + x[3] * v[2],
            x[0] * v[2] - x[2] * v[0] - x[3] * v[1] + x[1] * v[3],
            x[0] * v[3] - x[3] * v[0] - x[1] * v[2] + x[2] * v[1]
        };
    }

    private static @Nullable Coordinates onProduct(List<Geodesic> factors) {
        List<Coordinates> parts =
                factors.stream().map(Coordinates::on).filter(Objects::nonNull).toList();
        if (parts.size() < factors.size()) {
            return null;
        }
        int[] starts = new int[parts.size() + 1];
        Arrays.setAll(
                starts, i -> i == 0 ? 0 : starts[i - 1] + factors.get(i - 1).size());
        return (x, v) -> IntStream.range(0, parts.size())
                .mapToObj(i -> parts.get(i)
                        .of(
                                Arrays.copyOfRange(x, starts[i], starts[i + 1]),
                                Arrays.copyOfRange(v, starts[i], starts[i + 1])))
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }
}
