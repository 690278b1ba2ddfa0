package io.meridian.geometry.task.centre;

import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;

/** A copy of the means of the classes, with their prior probabilities. */
final class ClassMeans implements Part {
    private final Geodesic manifold;

    int count;
    double[] priors = new double[0];
    double[][] points = new double[0][];

    ClassMeans(Geodesic manifold) {
        this.manifold = manifold;
    }

    /** Makes room, which it never gives back. */
    void resize(int classes) {
        count = classes;
        if (classes > points.length) {
            double[][] former = points;
            priors = new double[classes];
            points = new double[classes][];
            Arrays.setAll(points, k -> k < former.length ? former[k] : new double[manifold.size()]);
        }
    }

    void copy(ClassMeans other) {
        resize(other.count);
        for (int k = 0; k < count; k++) {
            priors[k] = other.priors[k];
            Vectors.copy(other.points[k], points[k]);
        }
    }

    /** Writes a sample's squared distances, and returns the index of the least. The tangent is scratch space. */
    int measure(double[] location, double[] tangent, double[] squares) {
        int nearest = 0;
        for (int k = 0; k < count; k++) {
            double distance = manifold.log(points[k], location, tangent);
            squares[k] = distance * distance;
            nearest = squares[k] < squares[nearest] ? k : nearest;
        }
        return nearest;
    }

    @Override
    public void write(StateWriter out) {
        out.writeInt(count);
        out.writeDoubles(priors, count);
        Arrays.stream(points, 0, count).forEach(out::writeDoubles);
    }

    @Override
    public void read(StateReader in, int version) {
        resize(in.readCount());
        in.readDoubles(priors, count);
        Arrays.stream(points, 0, count).forEach(in::readDoubles);
    }
}
