package io.meridian.geometry.linalg;

/**
 * The logarithm of a positive definite 2×2 or 3×3 matrix in closed form. As with an eigendecomposition, its error is the
 * rounding unit times the condition number, also where eigenvalues coincide.
 */
public final class SmallLog {
    private SmallLog() {}

    public static boolean suits(int n) {
        return n == 2 || n == 3;
    }

    /** out = log S. Returns the condition number, or ∞ with garbage in the output if S is not positive definite. */
    public static double of(double[] s, int n, double[] out) {
        double mean = Matrices.trace(s, n) / n;
        if (!(mean >= Double.MIN_NORMAL && mean <= Double.MAX_VALUE)) {
            return Double.POSITIVE_INFINITY;
        }
        return n == 2 ? ofTwo(s, mean, out) : ofThree(s, mean, out);
    }

    /** S/mean = I + B, where B has the eigenvalues ±h. */
    private static double ofTwo(double[] s, double mean, double[] out) {
        double diagonal = (s[0] - s[3]) / (2 * mean);
        double off = s[1] / mean;
        double h = Math.sqrt(diagonal * diagonal + off * off);
        double upper = Math.log(mean * (1 + h));
        double lower = Math.log(mean * (1 - h));
        double slope = slope(upper, lower, h);
        out[0] = (upper + lower) / 2 + slope * diagonal;
        out[3] = (upper + lower) / 2 - slope * diagonal;
        out[1] = out[2] = slope * off;
        return condition(1 + h, 1 - h);
    }

    /**
     * S/mean = I + p·D, where D has the characteristic polynomial μ³ − 3μ − det D (Smith, 1961). Only the root that lies apart
     * is well conditioned. With the projector P on its eigenvector, D = μP − (μ/2)(I − P) + B, which leaves a plane as above.
     */
    private static double ofThree(double[] s, double mean, double[] out) {
        double unit = 1 / mean;
        double xx = s[0] * unit - 1, yy = s[4] * unit - 1, zz = -xx - yy;
        double xy = s[1] * unit, xz = s[2] * unit, yz = s[5] * unit;
        double p = Math.sqrt(halfSquare(xx, yy, zz, xy, xz, yz) * (1.0 / 3));
        double perP = p > 0 ? 1 / p : 0;
        xx *= perP;
        yy *= perP;
        zz *= perP;
        xy *= perP;
        xz *= perP;
        yz *= perP;
        double determinant = xx * (yy * zz - yz * yz) + xy * (2 * xz * yz - xy * zz) - xz * xz * yy;
        double mu = Math.copySign(largestRoot(Math.abs(determinant)), determinant);

        // P is the adjugate of D − μI over its trace.
        double perTrace = 1 / (3 * mu * mu - 3);
        double pxx = ((yy - mu) * (zz - mu) - yz * yz) * perTrace;
        double pyy = ((xx - mu) * (zz - mu) - xz * xz) * perTrace;
        double pzz = 1 - pxx - pyy;
        double pxy = (xz * yz - xy * (zz - mu)) * perTrace;
        double pxz = (xy * yz - xz * (yy - mu)) * perTrace;
        double pyz = (xy * xz - yz * (xx - mu)) * perTrace;

        double gap = 1.5 * mu;
        double bxx = xx + mu / 2 - gap * pxx, byy = yy + mu / 2 - gap * pyy, bzz = -bxx - byy;
        double bxy = xy - gap * pxy, bxz = xz - gap * pxz, byz = yz - gap * pyz;
        double h = Math.sqrt(halfSquare(bxx, byy, bzz, bxy, bxz, byz));

        double apart = 1 + p * mu;
        double larger = 1 + p * (h - mu / 2);
        double smaller = 1 - p * (h + mu / 2);
        double upper = Math.log(mean * larger);
        double lower = Math.log(mean * smaller);
        double level = (upper + lower) / 2;
        double rise = Math.log(mean * apart) - level;
        double slope = slope(upper, lower, h);
        out[0] = level + rise * pxx + slope * bxx;
        out[4] = level + rise * pyy + slope * byy;
        out[8] = level + rise * pzz + slope * bzz;
        out[1] = out[3] = rise * pxy + slope * bxy;
        out[2] = out[6] = rise * pxz + slope * bxz;
        out[5] = out[7] = rise * pyz + slope * byz;
        return condition(Math.max(apart, larger), Math.min(apart, smaller));
    }

    /** Half the squared norm of a symmetric 3×3 matrix. */
    private static double halfSquare(double xx, double yy, double zz, double xy, double xz, double yz) {
        return (xx * xx + yy * yy + zz * zz) / 2 + (xy * xy + xz * xz + yz * yz);
    }

    /**
     * Of μ³ − 3μ = d, for d in [0, 2]. The parabola through the roots at 0, 1 and 2 is within 2e-3, and a step of Halley's
     * method and one of Newton's leave only rounding. That is quicker than 2·cos(acos(d/2)/3).
     */
    private static double largestRoot(double d) {
        double mu = 1.73205 + d * (0.16069 - d * 0.01336);
        double value = mu * (mu * mu - 3) - d;
        double derivative = 3 * mu * mu - 3;
        mu -= value * derivative / (derivative * derivative - 3 * mu * value);
        return mu - (mu * (mu * mu - 3) - d) / (3 * mu * mu - 3);
    }

    private static double slope(double upper, double lower, double h) {
        return h > 0 ? (upper - lower) / (2 * h) : 0;
    }

    private static double condition(double largest, double least) {
        return least > 0 ? largest / least : Double.POSITIVE_INFINITY;
    }
}
