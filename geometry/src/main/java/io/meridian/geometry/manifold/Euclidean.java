package io.meridian.geometry.manifold;

import io.meridian.geometry.linalg.Vectors;
import java.util.Arrays;

/** Flat space. */
public class Euclidean implements Geodesic {
    /** From this size on, a log in SIMD vectors is quicker than a distance without them. */
    private static final int LONG = 24;

    private final int size;

    public Euclidean(int size) {
        this.size = size;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void origin(double[] x) {
        Arrays.fill(x, 0);
    }

    @Override
    public void exp(double[] x, double[] v, double t, double[] out) {
        Vectors.combine(1, x, t, v, out);
    }

    @Override
    public double log(double[] x, double[] y, double[] v) {
        Vectors.combine(1, y, -1, x, v);
        return Vectors.norm(v);
    }

    @Override
    public boolean isSurelyBeyond(double[] x, double[] y, double r) {
        return size < LONG && Vectors.squaredDistance(x, y) > (1 + 1e-9) * r * r + Double.MIN_NORMAL;
    }

    @Override
    public void transport(double[] from, double[] to, double[] along, double[] w) {}

    @Override
    public void project(double[] x, double[] v) {}
}
