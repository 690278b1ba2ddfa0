package io.meridian.geometry.space;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/**
 * Notices directions that gather at both ends of one axis, as quaternions of mixed sign do. Their mean on the sphere lies
 * near none of them.
 *
 * <p>It counts the samples within 45° of either end of their axis, and those in the belt between. Where they thin out with
 * the distance from one centre, however slowly, the far end holds at most half as many as the belt, in any dimension.
 */
public final class SignCheck implements Part {
    private static final double COSINE_OF_END = Math.sqrt(0.5);
    /** Fewer at the far end hardly move a mean. */
    private static final double LEAST_SHARE = 1e-3;

    /** The sum of the samples, each with the sign that agrees with those before. */
    private double[] axis = {};

    private double along;
    private double opposite;
    private double across;

    /** Notes a non-zero vector, after the earlier ones have faded by the factor {@code decay}. */
    public void add(Numbers numbers, int from, int size, double decay) {
        double[] values = numbers.values();
        int start = numbers.offset() + from;
        double length = Math.sqrt(Vectors.dot(values, start, values, start, size));
        if (!(length > 0 && length < Double.POSITIVE_INFINITY)) {
            return;
        }
        axis = axis.length == size ? axis : new double[size];
        double product = Vectors.dot(axis, 0, values, start, size) / length;
        double end = COSINE_OF_END * Vectors.norm(axis);
        along = faded(along, decay) + (product >= end ? 1 : 0);
        opposite = faded(opposite, decay) + (product < -end ? 1 : 0);
        across = faded(across, decay) + (product >= -end && product < end ? 1 : 0);
        double scale = Math.copySign(1 / length, product);
        for (int i = 0; i < size; i++) {
            axis[i] = decay * axis[i] + scale * values[start + i];
        }
    }

    /** Adds the vectors that another has noted. Where the two axes cross, neither's ends are the other's. */
    public void merge(SignCheck part) {
        if (part.axis.length == 0) {
            return;
        }
        axis = axis.length == part.axis.length ? axis : new double[part.axis.length];
        double product = Vectors.dot(axis, part.axis);
        if (Math.abs(product) < COSINE_OF_END * Vectors.norm(axis) * Vectors.norm(part.axis)) {
            across += part.along + part.opposite;
        } else {
            along += product < 0 ? part.opposite : part.along;
            opposite += product < 0 ? part.along : part.opposite;
        }
        across += part.across;
        Vectors.combine(1, axis, product < 0 ? -1 : 1, part.axis, axis);
    }

    /** Ends at 0, not among the subnormal numbers, which are slow. */
    private static double faded(double count, double decay) {
        return count < 1e-9 ? 0 : decay * count;
    }

    public boolean isMixed() {
        double fewer = Math.min(along, opposite);
        // Uniform samples give an end such a lead over the belt, ever, in under one stream in a thousand.
        int lead = axis.length == 2 ? 12 : axis.length == 3 ? 6 : 4;
        return fewer >= across + lead && fewer >= LEAST_SHARE * (along + opposite + across);
    }

    @Override
    public void write(StateWriter out) {
        out.writeInt(axis.length);
        out.writeDoubles(axis);
        out.writeDouble(along);
        out.writeDouble(opposite);
        out.writeDouble(across);
    }

    @Override
    public void read(StateReader in, int version) {
        axis = in.readDoubles(new double[in.readCount()]);
        along = in.readDouble();
        opposite = in.readDouble();
        across = in.readDouble();
    }
}
