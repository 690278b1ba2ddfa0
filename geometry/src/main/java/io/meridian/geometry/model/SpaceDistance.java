package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Distance;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.BadSize;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** d(a, b) = ‖log_a(b)‖ in the space that the options name, at their size or else at that of the points. */
public final class SpaceDistance implements Distance {
    private static final String WHO = "a distance";

    private final Spaces spaces;
    private final Options options;
    private @Nullable Sized last;

    public SpaceDistance(Spaces spaces, Options options) {
        this.spaces = spaces;
        this.options = options;
        String manifold = options.require(Spaces.MANIFOLD, WHO);
        List<Option<?>> allowed = new ArrayList<>(List.of(Spaces.MANIFOLD));
        allowed.addAll(spaces.optionsOf(options));
        options.allowOnly(allowed, WHO + " on " + manifold);
        try {
            last = new Sized(Shape.UNKNOWN);
        } catch (Shape.Needed e) {
            // The remaining checks wait for the first points.
        }
    }

    @Override
    public double between(Numbers a, Numbers b) {
        try {
            return sizedFor(Shape.of(a)).between(a, b);
        } catch (DecompositionFailed e) {
            throw BadSample.from(e);
        }
    }

    private Sized sizedFor(Shape shape) {
        if (last == null || !(last.shape.equals(Shape.UNKNOWN) || last.shape.equals(shape))) {
            try {
                last = new Sized(shape);
            } catch (BadOption e) {
                throw new BadSize(e);
            }
        }
        return last;
    }

    private final class Sized {
        private final Shape shape;
        private final Space space;
        private final Geodesic manifold;
        private final int estimateLength;
        private final double[] location;
        private final double[] x;
        private final double[] tangent;

        Sized(Shape shape) {
            this.shape = shape;
            space = spaces.create(options, shape);
            manifold = space.geodesic(WHO);
            estimateLength = space.estimateLength();
            location = new double[manifold.size()];
            x = new double[manifold.size()];
            tangent = new double[manifold.tangentSize()];
        }

        double between(Numbers a, Numbers b) {
            read(a);
            manifold.lift(location, x);
            read(b);
            return manifold.log(x, location, tangent);
        }

        /** Under some layouts, such as a triangle, an estimate has more numbers than a sample. */
        private void read(Numbers point) {
            if (point.length() == estimateLength
                    && estimateLength != space.layout().sampleLength(estimateLength)) {
                space.layout().readEstimate(point, location);
            } else {
                space.layout().read(point, location);
            }
        }
    }
}
