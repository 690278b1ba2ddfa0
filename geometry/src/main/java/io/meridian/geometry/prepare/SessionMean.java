package io.meridian.geometry.prepare;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;

/** The running Riemannian mean of one session's samples, at one logarithm for each. Garbage has next to no weight in it. */
final class SessionMean implements Part {
    static final Key<Object> MEAN = Key.point("session_mean");
    static final Key<Long> COUNT = Key.count("session_n");
    private static final Key<Double> WEIGHT = Key.magnitude("session_weight");
    private static final Key<Double> SPREAD = Key.magnitude("session_spread");

    /** Beyond so many spreads a sample's weight falls with its squared distance, so that the farthest pull the least. */
    private static final double FAR = 4;

    /** The share of the weight that waits before a step is taken. The mean's own error is larger than that lag. */
    private static final double STEP_SHARE = 1.0 / 32;

    private final Recentring shared;
    private final double[] point;
    /** The weighted sum of the logarithms since the last step. */
    private final double[] pending;

    private double pendingWeight;
    private double weight;
    private long count;
    private long farCount;
    /** The mean of the clipped squared distances. It goes on from the session before, which counts as one sample. */
    private double variance;

    SessionMean(Recentring shared) {
        this.shared = shared;
        point = new double[shared.spd.size()];
        pending = new double[shared.spd.size()];
    }

    void clear() {
        count = 0;
    }

    long count() {
        return count;
    }

    double variance() {
        return variance;
    }

    /** Takes in a matrix, and returns whether the mean has taken a step. If it throws, nothing has changed. */
    boolean add(double[] matrix, double sampleWeight) {
        if (count == 0) {
            return startAt(matrix, sampleWeight);
        }
        double distance = shared.spd.log(point, matrix, shared.tangent);
        // A factor of e in each direction is never garbage, however alike the samples have been.
        double farSquared = Math.max(FAR * FAR * variance, shared.n);
        double square = distance * distance;
        count++;
        // Clipped at half the limit, garbage cannot inflate the variance until it is a quarter of the samples.
        variance += (Math.min(square, farSquared / 4) - variance) / count;
        if (square > farSquared && 2 * ++farCount > count) {
            // The majority lies elsewhere, so it was the start that was garbage.
            return startAt(matrix, sampleWeight);
        }
        double w = square > farSquared ? sampleWeight * farSquared / square : sampleWeight;
        Vectors.add(w, shared.tangent, pending);
        pendingWeight += w;
        weight += w;
        if (pendingWeight < STEP_SHARE * weight) {
            return false;
        }
        Vectors.copy(point(), point);
        clearPending();
        return true;
    }

    private boolean startAt(double[] matrix, double sampleWeight) {
        shared.spd.lift(matrix, point);
        clearPending();
        weight = sampleWeight;
        count = 1;
        farCount = 0;
        return true;
    }

    private void clearPending() {
        Arrays.fill(pending, 0);
        pendingWeight = 0;
    }

    /** The mean of all the samples so far, of which there must be one, in a new array. */
    double[] point() {
        double[] end = point.clone();
        if (pendingWeight > 0) {
            double[] step = new double[pending.length];
            Arrays.setAll(step, i -> pending[i] / weight);
            shared.spd.exp(point, step, 1, end);
        }
        return shared.spd.supports(end) ? end : point.clone();
    }

    void describe(Estimate.Builder estimate) {
        estimate.put(COUNT, count).put(SPREAD, Math.sqrt(variance));
        if (count > 0) {
            estimate.put(MEAN, shared.space.write(point())).put(WEIGHT, weight);
        }
    }

    void set(Estimate estimate) {
        variance = Math.pow(estimate.find(SPREAD).orElse(0.0), 2);
        estimate.find(MEAN).ifPresent(mean -> {
            Vectors.copy(shared.space.read(Numbers.of(mean)), point);
            count = Math.max(1, estimate.find(COUNT).orElse(1L));
            weight = estimate.find(WEIGHT).orElse((double) count);
        });
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(point);
        out.writeDoubles(pending);
        out.writeDouble(pendingWeight);
        out.writeDouble(weight);
        out.writeLong(count);
        out.writeLong(farCount);
        out.writeDouble(variance);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(point);
        in.readDoubles(pending);
        pendingWeight = in.readDouble();
        weight = in.readDouble();
        count = in.readLong();
        farCount = in.readLong();
        variance = in.readDouble();
    }
}
