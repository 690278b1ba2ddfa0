package io.meridian.geometry.manifold;

/**
 * SO(3), as unit quaternions (w, x, y, z) up to sign. On a sphere of radius 2, distance is the angle of rotation. A
 * step never flips the sign of its point.
 */
public final class Rotations extends Sphere {
    public Rotations() {
        super(4, 2);
    }

    /** Goes to the nearer of ±y. At a half turn, to the one whose first non-zero coordinate is positive. */
    @Override
    protected double side(double[] y, double product) {
        double side = product;
        for (int i = 0; side == 0 && i < 4; i++) {
            side = y[i];
        }
        return Math.copySign(1, side);
    }

    @Override
    public double injectivityRadius() {
        return Math.PI;
    }
}
