package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.space.Layout;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.task.Residuals;
import java.util.Arrays;

/** Scratch space for consecutive samples whose logs are taken together, at one point. */
final class SampleRun {
    /** 16 kB of locations stay in the processor's first cache. */
    private static final int MOST_NUMBERS = 2048;

    final double[] distances;
    /** Σ log_x(y). */
    final double[] logSum;

    /** The sum of the squares of each number of the logs, if they are watched and have several units. */
    final double[] squares;

    private final Layout layout;
    private final Geodesic manifold;
    private final double[][] locations;
    private final double[] tangent;

    SampleRun(Space space, Geodesic manifold, int longest, Residuals form) {
        squares = new double[form.hasOneUnit() ? 0 : manifold.size()];
        this.manifold = manifold;
        layout = space.layout();
        locations = new double[Math.min(longest, Math.max(1, MOST_NUMBERS / manifold.size()))][manifold.size()];
        distances = new double[locations.length];
        logSum = new double[manifold.size()];
        tangent = new double[manifold.size()];
    }

    int capacity() {
        return locations.length;
    }

    /** Measures up to so many samples from x, and returns how many came before the first bad one. */
    int measure(double[] x, Numbers run, int most, boolean watched) {
        int read = read(run, most);
        if (read == 0) {
            return 0;
        }
        return watched && squares.length > 0 ? addLogsAndSquares(x, read) : addLogs(x, read);
    }

    /** Reads up to so many samples, and returns how many came before the first bad one. */
    int read(Numbers run, int most) {
        return read(layout, run, locations, Math.min(most, locations.length));
    }

    double[] location(int i) {
        return locations[i];
    }

    /** Measures so many samples that have been read from x, and returns how many came before the first bad one. */
    int addLogs(double[] x, int count) {
        Arrays.fill(logSum, 0);
        return manifold.addLogs(x, locations, count, tangent, distances, logSum);
    }

    /** For channels, whose logs cannot fail. */
    private int addLogsAndSquares(double[] x, int count) {
        Arrays.fill(logSum, 0);
        Arrays.fill(squares, 0);
        for (int i = 0; i < count; i++) {
            distances[i] = manifold.log(x, locations[i], tangent);
            for (int j = 0; j < tangent.length; j++) {
                logSum[j] += tangent[j];
                squares[j] += tangent[j] * tangent[j];
            }
        }
        return count;
    }

    /** Reads up to so many locations, and returns how many came before the first bad one. */
    static int read(Layout layout, Numbers run, double[][] locations, int count) {
        int read = 0;
        try {
            for (; read < count; read++, run.next()) {
                layout.read(run, locations[read]);
            }
        } catch (BadSample | DecompositionFailed e) {
            // It is read again, alone, and rejected then.
        }
        return read;
    }
}
