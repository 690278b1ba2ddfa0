package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import java.util.List;

/**
 * A part of a manifold that is surveyed by itself: its place in the arrays, and the lengths at which its shape misleads
 * plain steps. All the models of a task share it.
 */
final class Factor {
    /** In more dimensions, clusters cannot cover samples that scatter widely but in no order. */
    private static final int FEW = 9;

    final Summary.Kit kit;
    final int at;
    final int size;
    private final double cut;
    private final boolean coverable;
    private final double[] point;
    private final double[] sample;

    private Factor(Geodesic manifold, Loss loss, int at) {
        this.at = at;
        size = manifold.size();
        // In many dimensions no number of clusters covers the noise; a few follow the drift.
        kit = new Summary.Kit(manifold, loss, size <= 16 ? 64 : 16);
        cut = manifold.injectivityRadius();
        // Nor can clusters cover a whole product, whose factors differ in their units.
        coverable = size <= FEW && manifold.factors().size() == 1;
        point = new double[size];
        sample = new double[size];
    }

    /** The mean on a product is the product of the means, but a median is of the whole. */
    static Factor[] of(Geodesic manifold, Loss loss) {
        List<Geodesic> parts = loss == Loss.SQUARED ? manifold.factors() : List.of(manifold);
        Factor[] factors = new Factor[parts.size()];
        for (int i = 0, at = 0; i < factors.length; at += factors[i].size, i++) {
            factors[i] = new Factor(parts.get(i), loss, at);
        }
        return factors;
    }

    /** Its part of a point, until the next call. */
    double[] point(double[] whole) {
        System.arraycopy(whole, at, point, 0, size);
        return point;
    }

    /** Its part of a sample, until the next call. */
    double[] sample(double[] whole) {
        System.arraycopy(whole, at, sample, 0, size);
        return sample;
    }

    /** The squared length of its part of a tangent. */
    double square(double[] v) {
        return Vectors.dot(v, at, v, at, size);
    }

    /** Whether a sample at this squared distance is well over half way to the cut locus. */
    boolean isFar(double square) {
        return square > 0.36 * cut * cut;
    }

    /** The length over which it curves or closes near the point x. */
    double bend(double[] x) {
        return Math.min(kit.manifold.curvatureRadius(point(x)), cut / Math.PI * 2);
    }

    /** Whether a squared trend is beyond chance, which makes it a sixtieth of the variance, and beyond harmless. */
    boolean drifts(double trend, double variance, double bend) {
        double harmless = (Double.isFinite(cut) ? 0.05 : 0.3) * bend;
        return trend > variance / 2 + harmless * harmless;
    }

    /** Whether the samples lie so widely, or so much of their weight so far, that clusters of them do better. */
    boolean scatters(double variance, double bend, double far, double total) {
        double wide = Double.isFinite(cut) ? Math.min(0.8 * bend, cut / 4) : 1.5 * bend;
        return coverable && (variance > wide * wide || far > 0.01 * total);
    }
}
