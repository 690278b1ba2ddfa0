package io.meridian.geometry.task.pca;

import io.meridian.geometry.Score;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Scores a row by its projection on the components, and names the channels that are most to blame. */
final class Projection {

    private static final int BLAMED_CHANNELS = 3;

    /** A projection that leaves less than this share of a square is repeated, as what it left may be rounding. */
    private static final double CANCELLED = 1e-8;

    /** Each gains about 15 digits, and a number has at most 100 before the point. */
    private static final int MAX_PASSES = 8;

    /**
     * The residual of a channel that lies within the components is only their error, which comes and goes. So a watched
     * residual keeps this share of the channel's own deviation, which gives it a steady scale.
     */
    private static final double OWN_SHARE = 0.01;

    /** The ratio of two variances up to which their components stay apart. From twice that, they are taken to mix. */
    private static final double SEPARATED = 1.0 / 3;

    private final int d;
    private final int k;
    private final int p;
    private final double[] inBasis;
    private final double[] along;
    private final double[] coordinates;
    private final double[] residual;
    private final double[] both;
    private final double[] contributions;

    Projection(int d, int k, int p) {
        this.d = d;
        this.k = k;
        this.p = p;
        inBasis = new double[p];
        along = new double[k];
        coordinates = new double[k];
        both = new double[d + k];
        residual = new double[d];
        contributions = new double[d];
    }

    /** The components are axes·basis. */
    void score(double[] z, double[] axes, double[] basis, CombinedIndex index, Score.Builder score) {
        project(z, axes, basis);
        score.distance(Vectors.norm(residual));
        score.put(Score.COORDINATES, coordinates.clone()).tSquared(index.tSquared(coordinates));
        // What is left in a huge channel is rounding. Its true residual follows from those of the others.
        if (index.clearWithin(residual)) {
            removeComponents(axes, basis);
        }
        index.weigh(coordinates, along);
        Matrices.mult(along, axes, 1, k, p, inBasis);
        Matrices.mult(inBasis, basis, 1, p, d, contributions);
        for (int j = 0; j < d; j++) {
            contributions[j] = index.contribution(j, residual[j], contributions[j]);
        }
        score.put(Score.CHANNELS, blame());
    }

    /**
     * The residual, and then the coordinates in standard deviations. A component that is hardly larger than the first one
     * left out keeps trading places with it, and so stays in the residual.
     */
    double[] residual(double[] z, double[] axes, double[] basis, CombinedIndex index, Scatter scatter) {
        project(z, axes, basis);
        double leftOut = p > k ? scatter.values[k] : scatter.outside / Math.max(1, d - k);
        if (leftOut > SEPARATED * scatter.values[k - 1]) {
            for (int i = 0; i < k; i++) {
                double ratio = leftOut / (scatter.values[i] + Double.MIN_NORMAL);
                along[i] = coordinates[i] * Math.max(0, Math.min(1, (ratio - SEPARATED) / SEPARATED));
            }
            Matrices.mult(along, axes, 1, k, p, inBasis);
            Matrices.multAdd(1, inBasis, basis, 1, p, d, residual);
        }
        for (int j = 0; j < d; j++) {
            both[j] = residual[j] + OWN_SHARE * z[j];
        }
        for (int i = 0; i < k; i++) {
            both[d + i] = index.standardised(i, coordinates[i]);
        }
        return both;
    }

    /** Splits z into the coordinates and the residual. */
    private void project(double[] z, double[] axes, double[] basis) {
        Arrays.fill(coordinates, 0);
        Vectors.copy(z, residual);
        double square = Vectors.dot(z, z);
        double before = Double.POSITIVE_INFINITY;
        for (int pass = 0; pass < MAX_PASSES && square < CANCELLED * before; pass++) {
            removeComponents(axes, basis);
            Vectors.add(1, along, coordinates);
            before = square;
            square = Vectors.dot(residual, residual);
        }
    }

    /** Moves the residual's part within the components to {@link #along}. */
    private void removeComponents(double[] axes, double[] basis) {
        Matrices.multTransB(residual, basis, 1, d, p, inBasis);
        Matrices.multTransB(inBasis, axes, 1, p, k, along);
        Matrices.mult(along, axes, 1, k, p, inBasis);
        Matrices.multAdd(-1, inBasis, basis, 1, p, d, residual);
    }

    /** The positions, from 1, of the largest contributions. Overwrites them. */
    private List<Integer> blame() {
        List<Integer> positions = new ArrayList<>();
        while (positions.size() < BLAMED_CHANNELS) {
            int most = 0;
            double largest = 0;
            for (int j = 0; j < d; j++) {
                if (contributions[j] > largest) {
                    largest = contributions[j];
                    most = j;
                }
            }
            if (largest == 0) {
                break;
            }
            contributions[most] = 0;
            positions.add(most + 1);
        }
        return positions;
    }
}
