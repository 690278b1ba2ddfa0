package io.meridian.geometry.prepare;

import io.meridian.geometry.linalg.Inverse;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;

/**
 * How much of the move of a young session's mean is a shift of all its samples.
 *
 * <p>The move a is the shift s, plus noise, plus what comes of having seen some classes more than their share. With
 * variances τ²I, σ²I and vB, where B is the covariance of the class means, the best linear estimate of s is
 * τ²((τ² + σ²)I + vB)⁻¹a. So a move that looks like no class is followed at once, one towards a class only as the session
 * grows, and one within the noise not at all. No prediction enters it, and so no wrong one can confirm itself.
 */
final class SessionShift {
    private SessionShift() {}

    /**
     * Turns the move into the shift, in place.
     *
     * @param dimension of the tangent space
     * @param noise the squared length that the move is expected to have by chance
     * @param classes K rows with the Gram matrix vB: each class's offset, times the root of its share and of v
     */
    static void shrink(double[] move, int dimension, double noise, double[] classes) {
        // τ² + σ², of which τ² is the James–Stein share.
        double square = Vectors.dot(move, move);
        double signalShare = square > noise ? 1 - noise / square : 0;
        int size = move.length;
        int k = classes.length / size;
        if (k > 1 && signalShare > 0) {
            // By Woodbury's identity the system has only K unknowns.
            double[] gram = new double[k * k];
            double[] inverse = new double[k * k];
            double[] along = new double[k];
            double[] mixture = new double[k];
            Matrices.multTransB(classes, classes, k, size, k, gram);
            Matrices.addDiagonal(square / dimension + 1e-10 * Matrices.trace(gram, k), k, gram);
            new Inverse(k).of(gram, inverse);
            Matrices.multTransB(move, classes, 1, size, k, along);
            Matrices.mult(along, inverse, 1, k, k, mixture);
            Matrices.multAdd(-1, mixture, classes, 1, k, size, move);
        }
        Vectors.scale(signalShare, move);
    }

    /** The v of n samples whose classes come in runs of this length: their mix is off by chance, and by about one run. */
    static double imbalance(double n, double run) {
        return Math.min(1, 1 / n + (run / n) * (run / n));
    }
}
