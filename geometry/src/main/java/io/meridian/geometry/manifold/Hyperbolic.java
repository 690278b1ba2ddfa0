package io.meridian.geometry.manifold;

import io.meridian.geometry.linalg.Trigonometry;
import io.meridian.geometry.linalg.Vectors;
import java.util.Arrays;

/**
 * The Poincaré ball, of curvature −1. A tangent is a velocity in the ball's axes, rescaled to its hyperbolic length.
 *
 * <p>The textbook's Möbius formulas cancel far from the origin. These are arranged around differences of points and
 * 1 − ‖x‖², here called the room of x, and lose only the digits that the coordinates themselves lack. The conformal
 * factor of the metric is 2/room.
 */
public final class Hyperbolic implements Geodesic {
    /** Here a double still places a point to 3e-6. Each further 2.3 of distance costs a digit. */
    public static final double MOST_RADIUS = 24;

    /** The room of a point a little beyond the supported radius. */
    public static final double LEAST_ROOM = 0.999 / Math.pow(Math.cosh(MOST_RADIUS / 2), 2);

    /** Between the supported radius and the limit for input, so that rounding in an estimate does not cross the latter. */
    private static final double MIN_ROOM_OF_STEP = 1.0005 * LEAST_ROOM;

    private final int size;
    private final double[] start;
    private final double[] end;
    private final double[] products = new double[3];

    public Hyperbolic(int size) {
        this.size = size;
        start = new double[size];
        end = new double[size];
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void origin(double[] x) {
        Arrays.fill(x, 0);
    }

    /** x ⊕ u, with u = tanh(t‖v‖/2)·v/‖v‖. */
    @Override
    public void exp(double[] x, double[] v, double t, double[] out) {
        Vectors.gram(x, v, products);
        double square = t * t * products[2] / 4;
        double ratio = Trigonometry.tanhc(square);
        double uSquared = square * ratio * ratio;
        add(x, v, t / 2 * ratio, uSquared, square < 1 ? 1 - uSquared : Math.pow(Math.cosh(Math.sqrt(square)), -2), out);
    }

    /** x ⊕ u, with u = (t·v/2)/√(1 + ‖t·v/2‖²), which stays in the ball. */
    @Override
    public void retract(double[] x, double[] v, double t, double[] out) {
        Vectors.gram(x, v, products);
        double square = t * t * products[2] / 4;
        double room = 1 / (1 + square);
        add(x, v, t / 2 * Math.sqrt(room), square * room, room, out);
    }

    /**
     * x ⊕ u = x + a·(u + ‖u‖²x)/(‖x + u‖² + a·b), for u = scale·v, with ‖u‖² = uSquared and the rooms a and b. The divisor is
     * also 1 + 2x·u + ‖x‖²‖u‖², which is quicker, but cancels in a long step.
     */
    private void add(double[] x, double[] v, double scale, double uSquared, double b, double[] out) {
        double a = 1 - products[0];
        double divisor = 1 + 2 * scale * products[1] + products[0] * uSquared;
        if (uSquared > 0.25) {
            Vectors.combine(1, x, scale, v, out);
            divisor = Vectors.dot(out, out) + a * b;
        }
        double share = a / divisor;
        Vectors.combine(1 + share * uSquared, x, share * scale, v, out);
    }

    /** The distance is 2·asinh(‖y − x‖/√(ab)), for the rooms a and b. */
    @Override
    public double log(double[] x, double[] y, double[] v) {
        Vectors.combine(1, y, -1, x, v);
        Vectors.gram(x, v, products);
        double a = 1 - products[0];
        double chordSquared = products[2];
        double rooms = a * (a - 2 * products[1] - chordSquared);
        double length = Math.sqrt(chordSquared * (chordSquared + rooms));
        double excess = 2 * (chordSquared + length) / rooms;
        double distance = excess < 0.1 ? Math.log1p(excess) : Math.log(1 + excess);
        double scale = chordSquared > 0 ? distance / length : 0;
        Vectors.combine(scale * a, v, -scale * chordSquared, x, v);
        return distance;
    }

    /** As sinh²(d/2) = ‖y − x‖²/(ab), and sinh²(s) ≤ s²/(1 − s²/3). */
    @Override
    public boolean isSurelyBeyond(double[] x, double[] y, double r) {
        double s2 = r * r / 4;
        return Vectors.difference(y, 0, x, end) * (1 - s2 / 3) > 1.001 * s2 * room(x) * room(y);
    }

    /** The rotation, within their plane, from the geodesic's direction at its start to that at its end. */
    @Override
    public void transport(double[] from, double[] to, double[] along, double[] w) {
        Vectors.combine(1, to, -1, from, end);
        Vectors.gram(from, end, products);
        double a = 1 - products[0];
        double chordSquared = products[2];
        if (chordSquared > 1e-280) {
            // The two directions have the same length, and their sum, which bisects them, lies along the chord.
            Vectors.combine(a, end, -chordSquared, from, start);

            Vectors.add(-2 * Vectors.dot(start, w) / Vectors.dot(start, start), start, w);
            Vectors.add(-2 * Vectors.dot(end, w) / chordSquared, end, w);
        }
    }

    @Override
    public void project(double[] x, double[] v) {}

    @Override
    public boolean supports(double[] x) {
        return room(x) > MIN_ROOM_OF_STEP;
    }

    @Override
    public double curvatureRadius(double[] x) {
        return 1;
    }

    @Override
    public boolean hasNegativeCurvature() {
        return true;
    }

    /** 1 − ‖x‖². */
    public static double room(double[] x) {
        return 1 - Vectors.dot(x, x);
    }
}
