package io.meridian.geometry.manifold;

import io.meridian.geometry.linalg.Vectors;
import java.util.Collections;
import java.util.List;

/** Angles, each in (−π, π]. The way to the opposite angle is +π. */
public final class Torus extends Euclidean {
    public Torus(int size) {
        super(size);
    }

    public static double wrap(double angle) {
        double wrapped = Math.abs(angle) < Math.PI ? angle : angle - 2 * Math.PI * Math.rint(angle / (2 * Math.PI));
        return wrapped > -Math.PI && wrapped < Math.PI ? wrapped : Double.isNaN(wrapped) ? wrapped : Math.PI;
    }

    /** Angles that differ much may be near. */
    @Override
    public boolean isSurelyBeyond(double[] x, double[] y, double r) {
        return false;
    }

    @Override
    public void exp(double[] x, double[] v, double t, double[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = wrap(x[i] + t * v[i]);
        }
    }

    @Override
    public double log(double[] x, double[] y, double[] v) {
        for (int i = 0; i < v.length; i++) {
            v[i] = wrap(y[i] - x[i]);
        }
        return Vectors.norm(v);
    }

    @Override
    public double injectivityRadius() {
        return Math.PI;
    }

    @Override
    public List<Geodesic> factors() {
        return Collections.nCopies(size(), new Torus(1));
    }
}
