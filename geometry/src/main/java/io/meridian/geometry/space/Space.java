package io.meridian.geometry.space;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.manifold.Manifold;
import io.meridian.geometry.option.BadOption;
import java.util.List;

/**
 * A manifold with the layout of its points.
 *
 * @param name as the option {@code manifold} gives it
 * @param signature names the representation of points: stored state fits any space with the same signature
 */
@PublicApi
public record Space(String name, String signature, Manifold manifold, Layout layout) {
    /** The point that these numbers stand for. */
    public double[] read(Numbers numbers) {
        double[] location = new double[manifold.size()];
        double[] x = new double[manifold.size()];
        layout.readEstimate(numbers, location);
        manifold.lift(location, x);
        return x;
    }

    /** The point as an estimate shows it. */
    public Object write(double[] x) {
        double[] location = new double[manifold.size()];
        manifold.locate(x, location);
        return layout.write(location);
    }

    /** The factors of a product, or else the one manifold. */
    public List<Manifold> players() {
        return layout instanceof ProductSpace product ? product.manifolds() : List.of(manifold);
    }

    /** The count of numbers in an estimate. */
    public int estimateLength() {
        double[] x = new double[manifold.size()];
        manifold.origin(x);
        return Numbers.of(write(x)).length();
    }

    /** The manifold, for a task that needs distances. */
    public Geodesic geodesic(String task) {
        if (manifold instanceof Geodesic geodesic) {
            return geodesic;
        }
        throw new BadOption(
                Spaces.MANIFOLD, task + " needs distances, which " + name + " does not have; choose another manifold");
    }
}
