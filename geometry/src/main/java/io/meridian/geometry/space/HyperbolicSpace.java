package io.meridian.geometry.space;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Hyperbolic;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import java.util.List;
import java.util.stream.DoubleStream;

/** Hyperbolic embeddings. A location is a point of the Poincaré ball. */
public enum HyperbolicSpace implements Layout {
    BALL {
        @Override
        public void read(Numbers numbers, double[] x) {
            double square = numbers.readVector(x);
            if (square >= 1) {
                throw BadSample.of(
                        "off-manifold",
                        "the point has length %s, outside the Poincare ball; send one below 1, or set as to hyperboloid",
                        Math.sqrt(square));
            }
            requireRoom(1 - square);
        }

        @Override
        public Object write(double[] x) {
            return x.clone();
        }

        @Override
        public void readVector(Numbers numbers, double[] x, VectorKind kind, double[] v) {
            numbers.readVector(v);
            Vectors.scale(kind.factor(2 / Hyperbolic.room(x)), v);
        }
    },

    HYPERBOLOID {
        /** The spatial part fixes the point; the time coordinate is only checked. */
        @Override
        public void read(Numbers numbers, double[] x) {
            numbers.requireVector(x.length + 1);
            double[] values = numbers.values();
            int from = numbers.offset() + 1;
            double time = Math.sqrt(1 + Vectors.dot(values, from, values, from, x.length));
            if (!(Math.abs(numbers.get(0) - time) < SLACK * time)) {
                numbers.requireWithin(Numbers.LIMIT);
                throw BadSample.of(
                        "off-manifold",
                        "the first number is %s, where the hyperboloid has %s; send the time coordinate first, for curvature -1",
                        numbers.get(0),
                        time);
            }
            double scale = 1 / (1 + time);
            requireRoom(2 * scale);
            for (int i = 0; i < x.length; i++) {
                x[i] = scale * values[from + i];
            }
        }

        @Override
        public Object write(double[] x) {
            double scale = 2 / Hyperbolic.room(x);
            return DoubleStream.concat(
                            DoubleStream.of(scale - 1), DoubleStream.of(x).map(c -> scale * c))
                    .toArray();
        }

        /** Projects in the Minkowski metric, which negates a gradient's time coordinate, and maps to the ball. */
        @Override
        public void readVector(Numbers numbers, double[] x, VectorKind kind, double[] v) {
            numbers.requireVector(x.length + 1);
            numbers.squaredNorm();
            System.arraycopy(numbers.values(), numbers.offset() + 1, v, 0, x.length);
            double time = kind == VectorKind.GRADIENT ? -numbers.get(0) : numbers.get(0);
            Vectors.add(2 / Hyperbolic.room(x) * (Vectors.dot(x, v) - time), x, v);
        }
    };

    public static final ManifoldEntry ENTRY = new ManifoldEntry(
            "hyperbolic",
            "Points of the Poincare ball, within distance 24 of its centre. as: hyperboloid (time coordinate first).",
            List.of(Shape.DIM, Spaces.AS),
            List.of("dim=2", "dim=19", "dim=4 as=hyperboloid"),
            HyperbolicSpace::create);

    private static Space create(Options options, Shape shape) {
        HyperbolicSpace layout =
                Option.constant(HyperbolicSpace.class, options.oneOf(Spaces.AS, "ball", "hyperboloid"));
        int dim = layout == BALL ? shape.dim(options, 1) : shape.dim(options, 2) - 1;
        return new Space("hyperbolic", "hyperbolic " + dim, new Hyperbolic(dim), layout);
    }

    @Override
    public String as() {
        return this == BALL ? DEFAULT : Option.spell(this);
    }

    private static void requireRoom(double room) {
        if (room < Hyperbolic.LEAST_ROOM) {
            throw BadSample.of(
                    "too-far",
                    "the point is %s from the origin, beyond the supported radius of %s; recentre or shrink the embedding",
                    Math.log(4 / room),
                    Hyperbolic.MOST_RADIUS);
        }
    }
}
