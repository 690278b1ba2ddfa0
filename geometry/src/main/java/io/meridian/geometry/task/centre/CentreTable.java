package io.meridian.geometry.task.centre;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Euclidean;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.manifold.Torus;
import io.meridian.geometry.space.Layout;
import java.util.Arrays;
import java.util.List;

/**
 * Centres in flat space as the rows of a matrix, so that one product gives ‖y − c‖² − ‖y‖² = ‖c‖² − 2·y·c for all of them and
 * a block of samples. It is only a quicker way to the same nearest centre: where rounding, or the centres' steps since the
 * product, leave a doubt, the centres in question are measured. It is scratch space, which the models of a task share.
 */
final class CentreTable {
    /** The samples in a block. */
    static final int BLOCK = 32;
    /** Fewer samples do not repay a product. */
    static final int SHORTEST = 8;
    /** Samples of so many numbers fill SIMD vectors as they are. Shorter ones are transposed, to lie side by side. */
    private static final int LONG_SAMPLE = 48;

    private final int size;
    private final int k;
    private final PointSample[] samples = new PointSample[BLOCK];
    private final double[][] locations = new double[BLOCK][];
    /** Coordinates count from here, so that a common offset cancels no digits. */
    private final double[] origin;

    private final double[] shifted;
    /** (−2c, ‖c‖²) for each centre. */
    private final double[] rows;
    /** Where the centres were when their rows were written. */
    private final double[][] points;

    private final boolean[] moved;
    /** No centre is farther than this from there. */
    private double drift;

    /** (y, 1) for each sample. */
    private final double[] block;
    /** For each centre and sample. */
    private final double[] products;

    private final double[] norms = new double[BLOCK];
    private final double[] least = new double[BLOCK];
    private final double[] second = new double[BLOCK];
    private final double[] nearest = new double[BLOCK];

    CentreTable(Geodesic manifold, int k) {
        this.k = k;
        size = manifold.size();
        Arrays.setAll(samples, s -> new PointSample(manifold));
        Arrays.setAll(locations, s -> samples[s].location);
        origin = new double[size];
        shifted = new double[size];
        rows = new double[k * (size + 1)];
        points = new double[k][size];
        moved = new boolean[k];
        block = new double[BLOCK * (size + 1)];
        Arrays.fill(block, 1);
        products = new double[k * BLOCK];
    }

    static boolean suits(Geodesic manifold) {
        return manifold instanceof Euclidean && !(manifold instanceof Torus);
    }

    /** Starts on other centres, or after any of them may have moved. The heaviest is the origin. */
    void reset(List<Centre> centres) {
        Centre heaviest = centres.get(0);
        for (int j = 1; j < k; j++) {
            heaviest = centres.get(j).weight > heaviest.weight ? centres.get(j) : heaviest;
        }
        Vectors.copy(heaviest.x.point(), origin);
        Arrays.fill(moved, true);
        drift = Double.POSITIVE_INFINITY;
    }

    /** Notes where a centre has stepped to. */
    void follow(int j, double[] point) {
        moved[j] = true;
        drift = Math.max(drift, Math.sqrt(Vectors.difference(point, 0, points[j], shifted)));
    }

    /** Reads and measures up to a block of samples, and returns how many came before the first bad one. */
    int measure(Layout layout, Numbers run, int count, List<Centre> centres) {
        for (int j = 0; j < k; j++) {
            if (moved[j]) {
                writeRow(j, centres.get(j).x.point());
            }
        }
        drift = 0;
        int read = SampleRun.read(layout, run, locations, count);
        for (int s = 0; s < read; s++) {
            writeSample(s, locations[s]);
        }
        if (size < LONG_SAMPLE) {
            Matrices.mult(rows, block, k, size + 1, BLOCK, products);
        } else {
            Matrices.multTransB(rows, block, k, size + 1, BLOCK, products);
        }
        Matrices.columnMinima(products, k, least, second, nearest);
        return read;
    }

    private void writeRow(int j, double[] point) {
        Vectors.copy(point, points[j]);
        rows[j * (size + 1) + size] = Vectors.difference(point, 0, origin, shifted);
        Vectors.scale(-2, shifted, rows, j * (size + 1));
        moved[j] = false;
    }

    private void writeSample(int s, double[] location) {
        if (size >= LONG_SAMPLE) {
            norms[s] = Vectors.difference(location, 0, origin, shifted);
            System.arraycopy(shifted, 0, block, s * (size + 1), size);
            return;
        }
        double norm = 0;
        for (int i = 0; i < origin.length; i++) {
            double difference = location[i] - origin[i];
            block[i * BLOCK + s] = difference;
            norm += difference * difference;
        }
        norms[s] = norm;
    }

    /** Makes y the assignment of the block's sample with this index. */
    Assignment assign(int s, List<Centre> centres, Assignment y) {
        double square = Math.abs(least[s] + norms[s]);
        double rounding = 1e-14 * (size + 2) * (norms[s] + square) + Double.MIN_NORMAL;
        // The nearest may have moved away by the drift, and another closer by as much.
        double reach = drift == 0 ? square + rounding : Math.pow(Math.sqrt(square + rounding) + 2 * drift, 2);
        double limit = (1 + 1e-9) * reach + rounding - norms[s];
        if (second[s] > limit) {
            return y.of(samples[s], centres, (int) nearest[s]);
        }
        y.begin(samples[s], k);
        for (int j = 0; j < k; j++) {
            if (!(products[j * BLOCK + s] > limit)) {
                y.consider(centres, j);
            }
        }
        return y.end();
    }
}
