package io.meridian.geometry.linalg;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The logarithm of a well-conditioned positive definite matrix, from one inverse and a few products.
 *
 * <p>With the Cayley transform Z = I − 2(S/c + I)⁻¹, log S = (ln c)·I + 2·atanh Z. For a spectrum of Z within [−r, r],
 * 2·atanh Z = 4 Σ qᵏ·Chebₖ(Z/r)/k over odd k, where r = 2q/(1 + q²). That is Z times a polynomial in T = Z², which
 * is evaluated by Paterson–Stockmeyer in T³ or T⁴.
 */
public final class LogSeries {
    /** The highest degrees in Z that Horner steps in T³ reach, with 4 to 6 products. */
    private static final int[] DEGREES_IN_CUBES = {7, 13, 19};
    /** The same for T⁴, with 7 to 9 products. */
    private static final int[] DEGREES_IN_FOURTHS = {25, 33, 41};

    private final List<Polynomial> inCubes;
    private final List<Polynomial> inFourths;

    private final int side;
    private final int n;
    private final PositiveInverse inverse;
    private final PositiveInverse unpadded;
    private final double[] part;
    private final double[] z;
    private final double[] t;
    private final double[] t2;
    private final double[] t3;
    private final double[] t4;
    private double[] sum;
    private double[] next;

    /** The tolerance bounds the error of each eigenvalue's logarithm. */
    public LogSeries(int side, double tolerance) {
        inCubes = Polynomial.all(DEGREES_IN_CUBES, 3, tolerance);
        inFourths = Polynomial.all(DEGREES_IN_FOURTHS, 4, tolerance);
        this.side = side;
        // Rows shorter than a vector are multiplied without SIMD, so it pays to pad them.
        n = side > Kernels.MAX_LANES / 2 && side < Kernels.MAX_LANES && Matrices.vectorized()
                ? Kernels.MAX_LANES
                : side;
        inverse = new PositiveInverse(n);
        unpadded = new PositiveInverse(side);
        part = new double[side * side];
        z = new double[n * n];
        t = new double[n * n];
        t2 = new double[n * n];
        t3 = new double[n * n];
        t4 = new double[n * n];
        sum = new double[n * n];
        next = new double[n * n];
    }

    /**
     * out = log S. Returns false if the condition number is beyond the series, at about 10⁴. Success proves S positive
     * definite, as only positive eigenvalues have a Cayley transform within (−1, 1).
     */
    public boolean log(double[] s, double[] out) {
        double mean = Matrices.trace(s, side) / side;
        double centre = mean * (side * mean * mean / Vectors.dot(s, s));
        return centre > 0 && (expand(s, centre, Double.POSITIVE_INFINITY, out) || split(s, out));
    }

    /**
     * log S = log(S + aI) − log(I + aS⁻¹). With a in the middle of the spectrum, each has the root of S's condition. Above 8×8
     * the inverse goes by blocks, and under a few dominant eigenvalues its rounding leaves an error of up to about 1e-10.
     */
    private boolean split(double[] s, double[] out) {
        Vectors.copy(s, part);
        if (!unpadded.invert(part)) {
            return false;
        }
        double top = Vectors.norm(s);
        double root = Math.sqrt(top * Vectors.norm(part));
        double a = top / root;
        // The spectra lie within [1, 1 + root] and a times that.
        double middle = Math.sqrt(1 + root);
        double radius = (middle - 1) / (middle + 1);
        if (!(radius <= inFourths.get(inFourths.size() - 1).radius)) {
            return false;
        }
        Vectors.scale(a, part);
        Matrices.addDiagonal(1, side, part);
        if (!expand(part, middle, radius, out)) {
            return false;
        }
        Vectors.copy(s, part);
        Matrices.addDiagonal(a, side, part);
        boolean done = expand(part, a * middle, radius, part);
        Vectors.combine(1, part, -1, out, out);
        return done;
    }

    /** The series about a centre, given a bound on Z's eigenvalues. The output may be S. */
    private boolean expand(double[] s, double centre, double bound, double[] out) {
        if (!cayley(s, centre)) {
            return false;
        }
        multiply(z, z, false, t);
        multiply(t, t, false, t2);
        multiply(t, t2, false, t3);
        if (!evaluateLowest(inCubes, bound, t3)) {
            multiply(t2, t2, false, t4);
            if (!evaluateLowest(inFourths, bound, t4)) {
                return false;
            }
        }
        multiply(z, sum, false, n == side ? out : next);
        if (n != side) {
            copyCorner(next, n, out, side);
        }
        Matrices.addDiagonal(Math.log(centre), side, out);
        return true;
    }

    /** C = A·B, or C += A·B. The padding of A is 0, and is left out of the sums. */
    private void multiply(double[] a, double[] b, boolean add, double[] c) {
        if (n == side) {
            Kernels.BEST.symmetricProduct(a, false, b, n, add, c);
        } else {
            Kernels.BEST.product(1, a, true, b, n, side, n, add, c);
        }
    }

    private boolean cayley(double[] s, double centre) {
        if (n != side) {
            Arrays.fill(z, 0);
            copyCorner(s, side, z, n);
        }
        Vectors.scale(0.5 / centre, n == side ? s : z, z);
        addToCornerDiagonal(0.5);
        if (!(n == side ? inverse.negativeInverse(z) : Kernels.BEST.sweep(side, n, z))) {
            return false;
        }
        addToCornerDiagonal(1);
        return true;
    }

    private void addToCornerDiagonal(double value) {
        for (int i = 0; i < side; i++) {
            z[i * (n + 1)] += value;
        }
    }

    private void copyCorner(double[] from, int fromSide, double[] to, int toSide) {
        for (int i = 0; i < side; i++) {
            System.arraycopy(from, i * fromSide, to, i * toSide, side);
        }
    }

    /** Evaluates the first of the polynomials in this power of T that is accurate, if any is. */
    private boolean evaluateLowest(List<Polynomial> polynomials, double bound, double[] power) {
        double norm = Vectors.norm(power);
        for (int i = 0; i < polynomials.size(); i++) {
            Polynomial polynomial = polynomials.get(i);
            if (bound <= polynomial.radius || norm <= polynomial.mostNorm) {
                evaluate(polynomial, power);
                return true;
            }
        }
        return false;
    }

    private void evaluate(Polynomial polynomial, double[] power) {
        int top = polynomial.coefficients.length - 1;
        int stride = polynomial.stride;
        block(polynomial, top - stride, polynomial.coefficients[top], power, sum);
        for (int from = top - 2 * stride; from >= 0; from -= stride) {
            block(polynomial, from, 0, t3, next);
            multiply(power, sum, true, next);
            double[] done = next;
            next = sum;
            sum = done;
        }
    }

    /** The terms of one Horner step, and a multiple of its power, in one pass. */
    private void block(Polynomial polynomial, int from, double multiple, double[] power, double[] out) {
        double[] c = polynomial.coefficients;
        double cubic = polynomial.stride > 3 ? c[from + 3] : 0;
        Kernels.BEST.combine(c[from + 1], t, c[from + 2], t2, cubic, t3, multiple, power, out);
        Matrices.addDiagonal(c[from], n, out);
    }

    /** The coefficients of the powers of T, good while Z's eigenvalues are within the radius. */
    private static final class Polynomial {
        /** The power of T in which the Horner steps go. */
        final int stride;

        final double radius;
        /** A norm of that power which proves the radius. */
        final double mostNorm;

        final double[] coefficients;

        private Polynomial(int stride, double radius, double[] coefficients) {
            this.stride = stride;
            this.radius = radius;
            this.coefficients = coefficients;
            mostNorm = Math.pow(radius, 2 * stride);
        }

        static List<Polynomial> all(int[] degrees, int stride, double tolerance) {
            return IntStream.of(degrees)
                    .mapToObj(degree -> of(degree, stride, tolerance))
                    .toList();
        }

        private static Polynomial of(int degree, int stride, double tolerance) {
            // The tail of the series is at most 4q^(D+2) / ((D + 2)(1 − q²)). Fixed-point iteration solves for q.
            double q = 0;
            for (int i = 0; i < 20; i++) {
                q = Math.pow(tolerance * (degree + 2) * (1 - q * q) / 4, 1.0 / (degree + 2));
            }
            double r = 2 * q / (1 + q * q);
            double[] coefficients = new double[degree / 2 + 1];
            for (int k = 1; k <= degree; k += 2) {
                // The monomials of Chebₖ, from its linear term up.
                double monomial = k % 4 == 1 ? k : -k;
                for (int power = 1; power <= k; power += 2) {
                    coefficients[power / 2] += 4 * Math.pow(q, k) / k * monomial / Math.pow(r, power);
                    monomial *= (power * power - k * k) / ((power + 1.0) * (power + 2));
                }
            }
            return new Polynomial(stride, r, coefficients);
        }
    }
}
