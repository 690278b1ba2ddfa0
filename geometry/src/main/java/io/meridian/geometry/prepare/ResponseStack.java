package io.meridian.geometry.prepare;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.linalg.Vectors;
import java.util.Arrays;

/**
 * The correlation matrix of an epoch stacked on a template for each of so many classes. It is scratch space.
 *
 * <p>A template is a class's response less the mean of all, whitened, and rid of the frequencies, times and spatial patterns in
 * which the classes differ only by noise. Each is laid out as one row, so the matrix does not grow with the channels. The
 * templates are made orthonormal, so the matrix keeps its meaning while they are learnt: all but its first row and column
 * are those of the identity.
 */
final class ResponseStack {
    /** The frequencies on either side whose power is pooled. Times are pooled over an eighth of the epoch, to match. */
    private static final int NEIGHBOURS = 4;

    /** The gain where the classes seem not to differ. That is itself an estimate, so nothing is left out entirely. */
    private static final double LEAST_GAIN = 0.1;

    /** So many leading patterns are kept whole: the usual number of xDAWN filters. */
    private static final int WHOLE_PATTERNS = 4;

    /** Over the templates' mean square. They sum to 0, so one direction among them is empty. */
    private static final double RIDGE = 0.05;

    private final Cosines cosines;
    private final int classes;
    private final int channels;
    private final int frequencies;
    private final double[][] templates;
    private final double[] centre;
    private final double[] difference;
    private final double[] white;
    private final double[] damping;
    private final double[] contrast;
    private final double[] gains;
    /** The templates in time. */
    private final double[][] courses;

    private final double[] timeContrast;
    private final double[] timeGains;
    private final double[] patterns;
    private final double[] gram;
    private final double[] products;
    private final SymmetricEigen ofPatterns;
    private final SymmetricEigen ofGram;
    private final double[] matrix;

    ResponseStack(Cosines cosines, int classes) {
        this.cosines = cosines;
        this.classes = classes;
        channels = cosines.channels;
        frequencies = cosines.frequencies;
        templates = new double[classes][cosines.size()];
        centre = new double[cosines.size()];
        difference = new double[cosines.size()];
        white = new double[cosines.size()];
        damping = new double[frequencies];
        contrast = new double[frequencies];
        gains = new double[frequencies];
        courses = new double[classes][cosines.rows * channels];
        timeContrast = new double[cosines.rows];
        timeGains = new double[cosines.rows];
        patterns = new double[channels * channels];
        gram = new double[classes * classes];
        products = new double[classes];
        ofPatterns = new SymmetricEigen(channels);
        ofGram = new SymmetricEigen(classes);
        matrix = new double[(classes + 1) * (classes + 1)];
    }

    /** The identity while there is nothing to tell apart. Valid until the next call. */
    double[] of(Responses responses, double[] epoch) {
        Matrices.identity(classes + 1, classes + 1, matrix);
        if (responses.classes() == classes && classes > 1 && Vectors.maxAbs(responses.background.spectrum) > Oas.DEAD) {
            findCentreAndDamping(responses);
            for (int k = 0; k < classes; k++) {
                whiten(responses.averages.get(k).mean, responses.background, templates[k]);
            }
            double noise = weighFrequencies(responses);
            findPatternGains(responses, noise);
            weighTimes(responses, noise);
            for (double[] template : templates) {
                Matrices.mult(template, patterns, frequencies, channels, channels, difference);
                scaleRows(gains, difference);
                Vectors.copy(difference, template);
            }
            whiten(epoch, responses.background, white);
            correlate();
        }
        return matrix;
    }

    private void findCentreAndDamping(Responses responses) {
        double total = 0;
        for (int k = 0; k < classes; k++) {
            Responses.Average own = responses.averages.get(k);
            total += own.count;
            Vectors.combine(1 - own.count / total, centre, own.count / total, own.mean, centre);
        }
        // Loud frequencies are damped, but quiet ones not raised: outside a band they hold only the epoch's edges.
        double[] spectrum = responses.background.spectrum;
        double level = 0;
        for (double power : spectrum) {
            level += power / frequencies;
        }
        for (int f = 0; f < frequencies; f++) {
            damping[f] = 1 / Math.sqrt(spectrum[f] + level);
        }
    }

    private void whiten(double[] transform, Background background, double[] out) {
        Vectors.combine(1, transform, -1, centre, difference);
        background.whiten(difference, out);
        scaleRows(damping, out);
    }

    private void scaleRows(double[] factors, double[] rows) {
        for (int i = 0; i < factors.length; i++) {
            Vectors.scale(factors[i], rows, i * channels, channels);
        }
    }

    /** What noise alone would add to the classes' sum of squares at this frequency, as in the analysis of variance. */
    private double noise(Responses responses, int f) {
        return (classes - 1) * responses.background.spectrum[f] * damping[f] * damping[f];
    }

    /** Wiener's gain, for this ratio of all power to that of the noise. */
    private static double gain(double ratio) {
        return ratio > 1 ? Math.max(1 - 1 / ratio, LEAST_GAIN) : LEAST_GAIN;
    }

    /** Leaves the root of each gain on the templates, and returns the noise that then remains in their sum of squares. */
    private double weighFrequencies(Responses responses) {
        for (int f = 0; f < frequencies; f++) {
            double between = 0;
            for (int k = 0; k < classes; k++) {
                between += responses.averages.get(k).count
                        * Vectors.dot(templates[k], f * channels, templates[k], f * channels, channels);
            }
            contrast[f] = between / (noise(responses, f) + Oas.DEAD);
        }
        poolGains(contrast, NEIGHBOURS, gains);
        double noise = Oas.DEAD;
        for (int f = 0; f < frequencies; f++) {
            noise += gains[f] * noise(responses, f);
            gains[f] = Math.sqrt(gains[f]);
        }
        for (double[] template : templates) {
            scaleRows(gains, template);
        }
        return noise;
    }

    /** The gains for these ratios, each averaged with so many on either side. */
    private static void poolGains(double[] ratios, int reach, double[] out) {
        for (int i = 0; i < ratios.length; i++) {
            int from = Math.max(0, i - reach);
            int to = Math.min(ratios.length, i + reach + 1);
            double sum = 0;
            for (int j = from; j < to; j++) {
                sum += ratios[j];
            }
            out[i] = gain(sum / (to - from));
        }
    }

    /** The patterns are the eigenvectors of the scatter between the classes, as in xDAWN. */
    private void findPatternGains(Responses responses, double noise) {
        Arrays.fill(patterns, 0);
        for (int k = 0; k < classes; k++) {
            double factor = responses.averages.get(k).count * channels / noise;
            Matrices.multAddTransA(factor, templates[k], templates[k], channels, frequencies, channels, patterns);
        }
        double leading = ofPatterns.of(patterns).value(Math.min(WHOLE_PATTERNS, channels) - 1);
        ofPatterns.apply(ratio -> ratio >= leading ? 1 : gain(ratio), patterns);
    }

    private void weighTimes(Responses responses, double noise) {
        int rows = cosines.rows;
        Arrays.fill(timeContrast, 0);
        for (int k = 0; k < classes; k++) {
            cosines.invert(templates[k], courses[k]);
            double factor = responses.averages.get(k).count * rows / noise;
            for (int t = 0; t < rows; t++) {
                timeContrast[t] += factor * Vectors.dot(courses[k], t * channels, courses[k], t * channels, channels);
            }
        }
        poolGains(timeContrast, rows / (4 * NEIGHBOURS), timeGains);
        for (int k = 0; k < classes; k++) {
            scaleRows(timeGains, courses[k]);
            cosines.transform(courses[k], templates[k]);
        }
    }

    private void correlate() {
        for (int k = 0; k < classes; k++) {
            products[k] = Vectors.dot(templates[k], white);
            for (int j = 0; j <= k; j++) {
                gram[k * classes + j] = gram[j * classes + k] = Vectors.dot(templates[k], templates[j]);
            }
        }
        double level = Matrices.trace(gram, classes) / classes;
        double norm = Vectors.norm(white);
        if (level > Oas.DEAD && norm * norm > Oas.DEAD) {
            Vectors.scale(1 / level, gram);
            // With the ridge the correlations' squares sum to under 1, so the matrix is never singular.
            ofGram.of(gram).apply(value -> 1 / Math.sqrt(value + RIDGE), gram);
            for (int k = 0; k < classes; k++) {
                matrix[k + 1] = Vectors.dot(gram, k * classes, products, 0, classes) / Math.sqrt(level) / norm;
                matrix[(k + 1) * (classes + 1)] = matrix[k + 1];
            }
        }
    }
}
