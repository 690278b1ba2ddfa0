package io.meridian.geometry.task.pca;

import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;

/** So many whole rows of weight 1, centred and measured together. No model has changed until it takes them in. */
final class Panel {
    static final int ROWS = 32;

    /** Each row less the mean of the rows before it, times the root of its weight in the scatter. */
    final double[] z;

    /** Of the rows before and within. */
    final double[] mean;

    double energy;

    /** Of the energy so far, the largest share that a row has. */
    double largestShare;

    /** The sum of the rows' squared shares, of the energy or else of the weight. */
    double squaredShares;

    private final double[] shares = new double[ROWS];
    private final double[] roots = new double[ROWS];
    private final double[] squares = new double[ROWS];

    Panel(int d) {
        z = new double[ROWS * d];
        mean = new double[d];
    }

    /** Becomes the rows from an index on, as the next ones of a model. A NaN among them shows in the energy. */
    Panel of(double[] values, int from, Subspace model) {
        double gain = 1 / model.fading.pending;
        double total = model.centring.total;
        for (int i = 0; i < ROWS; i++) {
            shares[i] = 1 / ++total;
            roots[i] = Math.sqrt(gain - gain * shares[i]);
        }
        Vectors.copy(model.centring.mean, mean);
        Matrices.centreRows(values, from, shares, roots, mean, z, squares);
        double perEnergy = 1 / model.energy;
        double sum = 0;
        double largest = 0;
        double sumOfSquares = 0;
        for (int i = 0; i < ROWS; i++) {
            double share = Math.max(squares[i] * perEnergy, shares[i]);
            sum += squares[i];
            largest = squares[i] > largest ? squares[i] : largest;
            sumOfSquares += share * share;
        }
        energy = sum;
        largestShare = largest * perEnergy;
        squaredShares = sumOfSquares;
        return this;
    }
}
