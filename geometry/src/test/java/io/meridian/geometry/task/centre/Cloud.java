package io.meridian.geometry.task.centre;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;

import io.meridian.geometry.Model;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Normal samples on a manifold, with the plain batch mean or median to judge a model by. Points are the manifold's own. */
final class Cloud {
    final Geodesic manifold;
    final double[] origin;
    private final String options;
    private final Space space;
    private final Random random;

    Cloud(String options, long seed) {
        this.options = options;
        space = CATALOG.space(options(options));
        manifold = space.geodesic("the test");
        random = new Random(seed);
        origin = new double[manifold.size()];
        manifold.origin(origin);
    }

    /** With this deviation in each direction. */
    double[] around(double[] centre, double deviation) {
        double[] y = new double[centre.length];
        manifold.exp(centre, tangent(centre), deviation, y);
        return y;
    }

    /** At this distance, in a random direction. */
    double[] at(double[] centre, double distance) {
        double[] v = tangent(centre);
        double[] y = new double[centre.length];
        manifold.exp(centre, v, distance / Vectors.norm(v), y);
        return y;
    }

    private double[] tangent(double[] centre) {
        double[] v = new double[centre.length];
        Vectors.gaussian(random, v);
        manifold.project(centre, v);
        return v;
    }

    double distance(double[] x, double[] y) {
        return manifold.log(x, location(y), new double[x.length]);
    }

    private double[] location(double[] y) {
        double[] location = new double[y.length];
        manifold.locate(y, location);
        return location;
    }

    /** The model's answer after one pass. */
    double[] learnt(String task, List<double[]> points) {
        return pointOf(fed("task=" + task, points));
    }

    /** A new model with these further options, after the points. */
    Model fed(String more, List<double[]> points) {
        return feed(model(more + "; " + options), points);
    }

    Model feed(Model model, List<double[]> points) {
        points.forEach(y -> model.learn(Sample.of(written(y))));
        return model;
    }

    Object written(double[] y) {
        return space.write(y);
    }

    double[] read(Object point) {
        return space.read(Numbers.of(point));
    }

    double[] pointOf(Model model) {
        return read(model.estimate().point());
    }

    /** So many with this deviation in each direction, and this further one along a random line. */
    List<double[]> stretched(double[] centre, double deviation, double stretch, int count) {
        double[] axis = tangent(centre);
        Vectors.normalize(axis);
        List<double[]> points = new ArrayList<>();
        while (points.size() < count) {
            double[] v = tangent(centre);
            double[] y = new double[centre.length];
            Vectors.combine(deviation, v, stretch * random.nextGaussian(), axis, v);
            manifold.exp(centre, v, 1, y);
            points.add(y);
        }
        return points;
    }

    /** So many about the origin, with this deviation in each direction and this correlation from one to the next. */
    List<double[]> correlated(double deviation, double memory, int count) {
        double[] v = tangent(origin);
        List<double[]> points = new ArrayList<>();
        while (points.size() < count) {
            double[] y = new double[origin.length];
            Vectors.combine(memory, v, Math.sqrt(1 - memory * memory), tangent(origin), v);
            manifold.exp(origin, v, deviation, y);
            points.add(y);
        }
        return points;
    }

    /** Karcher's or Weiszfeld's iteration from the origin, with a longer step for as long as it keeps its direction. */
    double[] batch(String task, List<double[]> points, double tolerance) {
        List<double[]> locations = points.stream().map(this::location).toList();
        boolean median = task.equals("median");
        double[] x = origin.clone();
        double[] log = new double[x.length];
        double[] last = new double[x.length];
        for (double gain = 0.5, pass = 0; pass < 300; pass++) {
            double[] step = new double[x.length];
            double total = 0;
            for (double[] location : locations) {
                double distance = manifold.log(x, location, log);
                double weight = median ? 1 / Math.max(distance, tolerance) : 1;
                Vectors.add(weight, log, step);
                total += weight;
            }
            Vectors.scale(1 / total, step);
            if (Vectors.norm(step) < tolerance) {
                break;
            }
            gain = Vectors.dot(last, step) >= 0 ? Math.min(median ? 1.9 : 4, 1.4 * gain) : gain / 2;
            last = step;
            manifold.exp(x.clone(), step, gain, x);
            manifold.repair(x);
        }
        return x;
    }
}
