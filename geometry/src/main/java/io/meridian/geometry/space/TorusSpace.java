package io.meridian.geometry.space;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Torus;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import java.util.List;
import java.util.stream.DoubleStream;

/** Angles. */
public enum TorusSpace implements Layout {
    RADIANS {
        @Override
        double toRadians(double angle) {
            return angle;
        }

        @Override
        double fromRadians(double angle) {
            return angle;
        }
    },

    DEGREES {
        /** Whole turns come off first, which is exact in degrees. */
        @Override
        double toRadians(double angle) {
            return Math.toRadians(angle - 360 * Math.rint(angle / 360));
        }

        @Override
        double fromRadians(double angle) {
            double degrees = Math.toDegrees(angle) + (angle < 0 ? 360 : 0);
            return degrees < 360 ? degrees : 0;
        }
    };

    public static final ManifoldEntry ENTRY = new ManifoldEntry(
            "torus",
            "Angles in radians. as: degrees.",
            List.of(Shape.DIM, Spaces.AS),
            List.of("dim=1", "dim=7 as=degrees"),
            TorusSpace::create);

    /** Beyond this, a double no longer says where on the circle an angle is to 1e-4. */
    private static final double MOST_ANGLE = 1e12;

    private static Space create(Options options, Shape shape) {
        TorusSpace layout = Option.constant(TorusSpace.class, options.oneOf(Spaces.AS, "radians", "degrees"));
        int dim = shape.dim(options, 1);
        return new Space("torus", "torus " + dim, new Torus(dim), layout);
    }

    abstract double toRadians(double angle);

    abstract double fromRadians(double angle);

    @Override
    public String as() {
        return this == RADIANS ? DEFAULT : Option.spell(this);
    }

    @Override
    public void read(Numbers numbers, double[] location) {
        if (numbers.readVector(location) > MOST_ANGLE * MOST_ANGLE) {
            throw BadSample.of(
                    "too-large",
                    "an angle beyond %s has lost its fraction of a turn; take whole turns off first",
                    MOST_ANGLE);
        }
        for (int i = 0; i < location.length; i++) {
            location[i] = Torus.wrap(toRadians(location[i]));
        }
    }

    @Override
    public Object write(double[] location) {
        return DoubleStream.of(location).map(this::fromRadians).toArray();
    }

    @Override
    public void readVector(Numbers numbers, double[] x, VectorKind kind, double[] v) {
        numbers.readVector(v);
        Vectors.scale(kind.factor(toRadians(1)), v);
    }
}
