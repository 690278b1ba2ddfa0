package io.meridian.geometry.prepare;

import io.meridian.geometry.linalg.Matrices;

/** The orthonormal cosine transform of an epoch's channels, without the constant. Stationary noise is uncorrelated in it. */
final class Cosines {
    /** They reach 256 Hz in an epoch of a second. */
    static final int MOST_FREQUENCIES = 512;

    final int rows;
    final int channels;
    final int frequencies;
    private final double[] basis;

    Cosines(int rows, int channels) {
        this.rows = rows;
        this.channels = channels;
        frequencies = Math.min(rows - 1, MOST_FREQUENCIES);
        basis = new double[frequencies * rows];
        for (int f = 0; f < frequencies; f++) {
            for (int t = 0; t < rows; t++) {
                basis[f * rows + t] = Math.sqrt(2.0 / rows) * Math.cos(Math.PI * (f + 1) * (t + 0.5) / rows);
            }
        }
    }

    /** The numbers in a transform, which has a row for each frequency. */
    int size() {
        return frequencies * channels;
    }

    void transform(double[] epoch, double[] out) {
        Matrices.mult(basis, epoch, frequencies, rows, channels, out);
    }

    void invert(double[] transform, double[] out) {
        Matrices.multTransA(basis, transform, rows, frequencies, channels, out);
    }

    double[][] rowsOf(double[] transform) {
        double[] epoch = new double[rows * channels];
        invert(transform, epoch);
        return Matrices.rows(epoch, rows, channels);
    }
}
