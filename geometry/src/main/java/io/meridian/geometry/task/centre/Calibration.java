package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.method.Update;
import java.util.List;

/**
 * Adjusts a summary of some of the samples to the centre that was learnt from all of them. Each sample's weight is tilted by
 * the factor exp(λ·V), where V is its field at the centre, until the fields add up to 0 there. That makes a cluster heavier
 * or lighter, and moves it in proportion to its variance. The summary then errs only by how the field changes from there.
 */
final class Calibration {
    private static final int MOST_ROUNDS = 24;
    private static final double TOLERANCE = 1e-5;

    private final Geodesic manifold;
    private final boolean median;
    private final List<Cluster> clusters;
    private final double[] centre;
    /** The clusters' logs at the centre, as they were and as they are to be. */
    private final double[][] logs;

    private final double[][] movedLogs;
    /** The variance of each cluster's samples in one direction. */
    private final double[] variances;

    private Calibration(Geodesic manifold, boolean median, List<Cluster> clusters, double[] centre) {
        this.manifold = manifold;
        this.median = median;
        this.clusters = clusters;
        this.centre = centre;
        logs = new double[clusters.size()][centre.length];
        movedLogs = new double[clusters.size()][];
        variances = new double[clusters.size()];
        double squares = 0;
        for (int i = 0; i < logs.length; i++) {
            Cluster cluster = clusters.get(i);
            double distance = manifold.log(centre, cluster.location(manifold), logs[i]);
            squares += cluster.squares + cluster.weight * distance * distance;
            movedLogs[i] = logs[i].clone();
        }
        // A mean's clusters all move, as even few of them must reach it. A median's repeated samples stay where they
        // are.
        double variance = squares / Cluster.totalWeight(clusters);
        for (int i = 0; i < logs.length; i++) {
            variances[i] = median ? Math.pow(clusters.get(i).rmsRadius(), 2) / centre.length : variance;
        }
    }

    /** Changes the clusters, but not their total weight, so that the centre is their barycentre. */
    static void fit(Geodesic manifold, boolean median, List<Cluster> clusters, double[] centre) {
        double total = Cluster.totalWeight(clusters);
        Calibration calibration = new Calibration(manifold, median, clusters, centre);
        calibration.tilt(total);
        calibration.moveClusters();
        Cluster.scaleTo(total, clusters);
    }

    /** Steepest descent in λ, within the tangent space. */
    private void tilt(double total) {
        // What the cut locus and samples right on the centre add to the field is taken as fixed.
        double[] rest = new Barycentre(manifold, median, clusters, 0).fieldAt(centre);
        if (Vectors.norm(rest) == 0) {
            return;
        }
        addField(-1, rest);
        for (int round = 0; round < MOST_ROUNDS; round++) {
            double[] direction = rest.clone();
            addField(1, direction);
            double length = Vectors.norm(direction);
            Vectors.scale(1 / length, direction);
            double slope = 0;
            for (int i = 0; i < logs.length; i++) {
                double along = Vectors.dot(movedLogs[i], direction);
                slope += clusters.get(i).weight * (along * along + variances[i]) * Math.pow(gain(i), 2);
            }
            if (!(slope > 0 && length > TOLERANCE * Math.sqrt(slope * total))) {
                return;
            }
            tilt(direction, -Math.min(length / slope, Math.sqrt(total / slope) / 2));
        }
    }

    private void tilt(double[] direction, double lambda) {
        for (int i = 0; i < logs.length; i++) {
            double rate = lambda * gain(i);
            clusters.get(i).scale(Math.exp(Math.min(1, rate * Vectors.dot(movedLogs[i], direction))));
            Vectors.add(rate * variances[i], direction, movedLogs[i]);
        }
    }

    private void addField(double factor, double[] sum) {
        for (int i = 0; i < logs.length; i++) {
            Vectors.add(factor * clusters.get(i).weight * gain(i), movedLogs[i], sum);
        }
    }

    /** From a cluster's log to its field. */
    private double gain(int i) {
        if (!median) {
            return 1;
        }
        double distance = Math.hypot(Vectors.norm(movedLogs[i]), clusters.get(i).rmsRadius());
        return distance > 0 ? 1 / distance : 0;
    }

    private void moveClusters() {
        double[] end = new double[centre.length];
        for (int i = 0; i < logs.length; i++) {
            double[] point = clusters.get(i).point;
            double[] step = movedLogs[i];
            if (!manifold.hasExactLog()) {
                Vectors.add(-1, logs[i], step);
                manifold.project(point, step);
            }
            if (variances[i] > 0
                    && Update.EXP.tryMove(manifold, manifold.hasExactLog() ? centre : point, step, 1, end)) {
                Vectors.copy(end, point);
            }
        }
    }
}
