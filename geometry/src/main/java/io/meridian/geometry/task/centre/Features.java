package io.meridian.geometry.task.centre;

import io.meridian.geometry.manifold.Coordinates;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.task.Setup;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The option {@code features} of a mean or a median: a sample's logarithm, in {@link Coordinates}. */
final class Features {
    private static final Set<String> WITH_ONE_POINT = Set.of("mean", "median");

    private final Geodesic manifold;
    private final Coordinates coordinates;
    private final double[] log;

    private Features(Geodesic manifold, Coordinates coordinates) {
        this.manifold = manifold;
        this.coordinates = coordinates;
        log = new double[manifold.size()];
    }

    /** Null if the options do not ask for them. */
    static @Nullable Features of(Setup setup, String task, Space space) {
        if (!setup.options().get(Setup.FEATURES).orElse(false)) {
            return null;
        }
        if (!WITH_ONE_POINT.contains(task)) {
            throw new BadOption(
                    Setup.FEATURES,
                    "features are coordinates at one point, and " + task + " has several; use task mean, whose scores"
                            + " repeat the label, or on spd set recenter: true, which takes them at the session's mean");
        }
        Geodesic manifold = space.geodesic(task);
        Coordinates coordinates = Coordinates.on(manifold);
        if (coordinates == null) {
            throw new BadOption(
                    Setup.FEATURES,
                    "there are no coordinates on " + space.signature()
                            + ": they need a built-in manifold, and axes, subspaces and factors a dim of at most "
                            + Coordinates.MOST_SIDE + "; leave features out");
        }
        return new Features(manifold, coordinates);
    }

    /** Those of the location y at the point x, in a new array. */
    double[] of(double[] x, double[] y) {
        manifold.log(x, y, log);
        return coordinates.of(x, log);
    }
}
