package io.meridian.geometry.prepare;

import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.SpdSpace;
import java.util.Arrays;

/** Estimates the covariance of a window of rows, from their sums. */
final class Covariance {
    enum Estimate {
        /** The sample covariance, shrunk by {@link Oas}. */
        OAS,
        SAMPLE,
        SECOND_MOMENT,
        /** The epoch stays as it is, for {@link Evoked}. */
        ERP
    }

    static final Option<Estimate> OPTION = Option.choice(
            "covariance",
            Estimate.class,
            "The estimator for windows and epochs: oas (default), sample, second-moment (uncentred), or erp, with which classify stacks each class's average response on the epoch.");

    private static final int PANEL = 64;

    final int width;
    final int rows;
    private final Estimate estimate;
    private final double[] panel;
    private final double[] ones = new double[PANEL];
    private final double[] zeros;
    private final double[] matrix;
    private final Sums whole;
    private final Sample out = new Sample();

    Covariance(Options options, int width, int rows) {
        Shape.requireRoom(width, width);
        this.width = width;
        this.rows = rows;
        estimate = options.get(OPTION).orElse(Estimate.OAS);
        boolean regular = estimate == Estimate.OAS || estimate == Estimate.ERP;
        int least = regular ? 3 : options.has(SpdSpace.SHRINKAGE) ? 2 : estimate == Estimate.SAMPLE ? width + 1 : width;
        if (rows < least) {
            throw new BadOption(
                    options.has(Preparation.WINDOW) ? Preparation.WINDOW : Epochs.EPOCH,
                    "the " + Option.spell(estimate) + " covariance of " + rows + " rows of " + width
                            + " channels is singular; use " + least + " rows or more"
                            + (regular ? "" : ", covariance oas, or shrinkage"));
        }
        panel = new double[PANEL * width];
        zeros = new double[width];
        matrix = new double[(estimate == Estimate.ERP ? rows : width) * width];
        whole = new Sums();
        Arrays.fill(ones, 1);
    }

    /** Σ(x − s) and Σ(x − s)(x − s)ᵀ, about a shift s near the mean, so that an offset does not cancel. */
    final class Sums {
        private final double[] shift = new double[width];
        private final double[] first = new double[width];
        private final double[] second = new double[width * width];

        /** The largest that each channel's sum of squares has been. Rounding errors are in proportion to it. */
        private final double[] peak = new double[width];

        /** Sums the latest window afresh. */
        void recompute(Ring ring) {
            long from = ring.count() - rows;
            if (estimate == Estimate.SECOND_MOMENT) {
                Arrays.fill(shift, 0);
            } else {
                ring.copy(from, 1, zeros, shift);
            }
            Arrays.fill(first, 0);
            Arrays.fill(second, 0);
            Arrays.fill(peak, 0);
            add(1, ring, from, rows);
        }

        /** Moves the window on by so many rows. Returns false if too many digits have cancelled to go on like this. */
        boolean slide(Ring ring, int hop) {
            add(1, ring, ring.count() - hop, hop);
            add(-1, ring, ring.count() - hop - rows, hop);
            for (int i = 0; i < width; i++) {
                double centring = estimate == Estimate.SECOND_MOMENT ? 0 : first[i] * first[i] / rows;
                if (!(second[i * (width + 1)] - centring >= peak[i] / (1e3 + 2.0 * rows))) {
                    return false;
                }
            }
            return true;
        }

        private void add(int sign, Ring ring, long from, int count) {
            for (int done = 0; done < count; done += PANEL) {
                int m = Math.min(PANEL, count - done);
                ring.copy(from + done, m, shift, panel);
                Matrices.multAdd(sign, ones, panel, 1, m, width, first);
                Matrices.multAddTransA(sign, panel, panel, width, m, width, second);
            }
            for (int i = 0; i < width; i++) {
                peak[i] = Math.max(peak[i], second[i * (width + 1)]);
            }
        }

        /** The covariance, with the time, label and weight of the given row. Valid until the next one. */
        Sample sample(Sample like, Oas oas) {
            Vectors.scale(1.0 / rows, second, matrix);
            if (estimate != Estimate.SECOND_MOMENT) {
                Matrices.multAdd(-1.0 / rows / rows, first, first, width, 1, width, matrix);
            }
            Matrices.symmetrize(width, matrix);
            if (estimate == Estimate.OAS) {
                oas.shrink(matrix, width, rows);
            }
            out.derive(like, matrix);
            return out;
        }
    }

    /** The covariance of the latest window; under erp, its rows less the first. */
    Sample of(Ring ring, Sample like, Oas oas) {
        if (estimate == Estimate.ERP) {
            ring.copy(ring.count() - rows, 1, zeros, whole.shift);
            ring.copy(ring.count() - rows, rows, whole.shift, matrix);
            out.derive(like, matrix);
            return out;
        }
        whole.recompute(ring);
        return whole.sample(like, oas);
    }
}
