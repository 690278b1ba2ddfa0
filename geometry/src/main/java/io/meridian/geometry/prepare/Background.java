package io.meridian.geometry.prepare;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;

/** The noise around the evoked responses: one covariance of the channels, times a power for each frequency. */
final class Background implements Part {
    private static final Key<Object> COVARIANCE = Key.point("noise_covariance");
    private static final Key<double[]> SPECTRUM = Key.vector("noise_spectrum");

    /** It is added to the correlations, which are singular under an average reference or with bridged channels. */
    private static final double RIDGE = 0.01;

    /** What the models of one definition share. */
    static final class Scratch {
        private final SymmetricEigen eigen;
        private final double[] scales;
        private final double[] white;

        Scratch(Cosines cosines) {
            eigen = new SymmetricEigen(cosines.channels);
            scales = new double[cosines.channels];
            white = new double[cosines.size()];
        }
    }

    private final Scratch scratch;
    private final int channels;
    private final double[] covariance;
    private final double[] whitener;

    /** Of the whitened channels together. */
    final double[] spectrum;

    Background(Cosines cosines, Scratch scratch) {
        this.scratch = scratch;
        channels = cosines.channels;
        covariance = new double[channels * channels];
        whitener = new double[channels * channels];
        spectrum = new double[cosines.frequencies];
    }

    /** Gives the transform of one epoch's noise this share of the averages. */
    void add(double[] noise, double share) {
        Vectors.scale(1 - share, covariance);
        Matrices.multAddTransA(share, noise, noise, channels, spectrum.length, channels, covariance);
        Matrices.symmetrize(channels, covariance);
        updateWhitener();
        whiten(noise, scratch.white);
        for (int f = 0; f < spectrum.length; f++) {
            double power = Vectors.dot(scratch.white, f * channels, scratch.white, f * channels, channels);
            spectrum[f] += share * (power - spectrum[f]);
        }
    }

    void copy(Background other) {
        Vectors.copy(other.covariance, covariance);
        Vectors.copy(other.whitener, whitener);
        Vectors.copy(other.spectrum, spectrum);
    }

    void whiten(double[] transform, double[] out) {
        Matrices.mult(transform, whitener, spectrum.length, channels, channels, out);
    }

    /** By way of the correlations, so that the channels' units do not matter. A dead channel is left out. */
    private void updateWhitener() {
        double[] scales = scratch.scales;
        for (int i = 0; i < channels; i++) {
            // Epochs have norm 1.
            double variance = covariance[i * (channels + 1)];
            scales[i] = variance > Oas.DEAD ? 1 / Math.sqrt(variance) : 0;
        }
        for (int i = 0; i < whitener.length; i++) {
            whitener[i] = covariance[i] * scales[i / channels] * scales[i % channels];
        }
        scratch.eigen.of(whitener).apply(value -> 1 / Math.sqrt(Math.max(value, 0) + RIDGE), whitener);
        for (int i = 0; i < channels; i++) {
            Vectors.scale(scales[i], whitener, i * channels, channels);
        }
    }

    void describe(Estimate.Builder estimate) {
        estimate.put(COVARIANCE, Matrices.rows(covariance, channels, channels)).put(SPECTRUM, spectrum.clone());
    }

    void set(Estimate estimate) {
        double[] given =
                Numbers.of(estimate.find(COVARIANCE).orElse(new double[0])).values();
        if (given.length != covariance.length
                || !Arrays.stream(given).allMatch(value -> Math.abs(value) <= Responses.MOST_SIZE)
                || !estimate.read(SPECTRUM, spectrum)
                || Arrays.stream(spectrum).anyMatch(power -> power < 0)) {
            throw BadSample.badEstimate(
                    "its noise_covariance and noise_spectrum are missing or do not fit; send a whole estimate");
        }
        Vectors.copy(given, covariance);
        updateWhitener();
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(covariance);
        out.writeDoubles(spectrum);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(covariance);
        in.readDoubles(spectrum);
        updateWhitener();
    }
}
