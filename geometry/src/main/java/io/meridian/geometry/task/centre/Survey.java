package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.state.Archive;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Measures the samples' spread, and keeps a {@link Summary} for as long as plain steps cannot be trusted.
 *
 * <p>Steps of 1/n reach the batch answer when the samples are concentrated or come in no order. They go astray when the
 * stream drifts over distances at which the manifold curves, or comes near the cut locus. A median is misled by drift even in
 * flat space. Each {@link Factor} is judged by itself, and has its own summary.
 */
final class Survey {
    /** What the surveys of one task share. */
    static final class Plan {
        private final Loss loss;
        private final double decay;
        private final boolean automatic;
        private final Factor[] factors;
        private final int size;

        /** Unless it is automatic, the survey only measures the spread. */
        Plan(Geodesic manifold, Loss loss, double decay, boolean automatic) {
            this.loss = loss;
            this.decay = decay;
            this.automatic = automatic;
            factors = Factor.of(manifold, loss);
            size = manifold.size();
        }
    }

    /** The trend averages over so many inspected samples. */
    private static final double TREND_RATE = 1.0 / 32;

    private final Plan plan;

    /** The recent average of the field. It is near 0 unless the stream drifts. */
    private final double[] trend;

    private final double[] squares;

    /** The weight of the samples that were {@linkplain Factor#isFar far} from the estimate. */
    private final double[] far;

    /** The total weight when the samples last gave cause for a summary. */
    private final double[] unrest;

    private final @Nullable Summary[] summaries;
    private int open;
    private long samples;
    private long nextReview;

    Survey(Plan plan) {
        this.plan = plan;
        trend = new double[plan.size];
        squares = new double[plan.factors.length];
        far = squares.clone();
        unrest = squares.clone();
        summaries = new Summary[plan.factors.length];
    }

    /** Starts from samples with this sum of squared distances, shared out evenly among the factors. */
    void assume(double sum) {
        Arrays.fill(squares, sum / squares.length);
    }

    /**
     * Notes a sample, before it is learnt.
     *
     * @param latest x with the steps that it still owes
     * @param v log_x(y), of length {@code distance}
     * @param before the weight of the earlier samples
     * @param scale their typical distance from x, which only a median needs
     */
    void watch(
            double[] x,
            Supplier<double[]> latest,
            double[] y,
            double[] v,
            double distance,
            double weight,
            double before,
            double scale) {
        boolean inspect = plan.automatic && ++samples % stride(weight, before) == 0;
        for (int i = 0; i < squares.length; i++) {
            double square = squares.length == 1 ? distance * distance : plan.factors[i].square(v);
            double earlier = plan.decay * squares[i];
            squares[i] = earlier;
            far[i] = faded(far[i]);
            note(i, square, weight, before);
            unrest[i] = faded(unrest[i]);
            if (inspect && restless(i, x, v, Math.sqrt(square), before + weight)) {
                unrest[i] = before + weight;
                open(i, latest, before, earlier, scale);
            }
            if (open > 0) {
                summarize(i, x, y, weight, Math.sqrt(square), scale);
            }
        }
    }

    /** How many more samples of weight 1 need only have their distances noted, by {@link #watchRun}. */
    int uneventful(double before) {
        if (open > 0 || squares.length > 1 || plan.decay < 1) {
            return 0;
        }
        int stride = stride(1, before);
        int gap = stride - 1 - (int) (samples % stride);
        return stride(1, before + gap) == stride ? gap : 0;
    }

    void watchRun(double[] distances, int count, double before) {
        for (int i = 0; i < count; i++) {
            note(0, distances[i] * distances[i], 1, before + i);
        }
        samples += count;
    }

    private void note(int i, double square, double weight, double before) {
        squares[i] += before * (weight / (before + weight)) * square;
        if (plan.factors[i].isFar(square)) {
            far[i] += weight;
        }
    }

    /** The less a sample can move the estimate, the fewer need a look. The strides are prime, to miss no rhythm. */
    private static int stride(double weight, double before) {
        return 8192 * weight < before ? 127 : 4096 * weight < before ? 31 : 128 * weight > before ? 1 : 5;
    }

    /** Ends at 0, not among the subnormal numbers, which are slow. */
    private double faded(double weight) {
        return weight < 1e-290 ? 0 : plan.decay * weight;
    }

    private boolean restless(int i, double[] x, double[] v, double distance, double total) {
        Factor factor = plan.factors[i];
        boolean median = plan.loss == Loss.ABSOLUTE;
        double gain = !median ? TREND_RATE : distance > 0 ? TREND_RATE / distance : 0;
        for (int j = factor.at; j < factor.at + factor.size; j++) {
            trend[j] += gain * v[j] - TREND_RATE * trend[j];
        }
        double drift = factor.square(trend);
        double variance = squares[i] / total;
        double bend = factor.bend(x);
        boolean astray =
                median ? drift > 0.5 || samples < factor.kit.capacity / 8 : factor.drifts(drift, variance, bend);
        return astray || factor.scatters(variance, bend, far[i], total);
    }

    private void open(int i, Supplier<double[]> x, double weight, double earlierSquares, double scale) {
        if (summaries[i] == null) {
            Factor factor = plan.factors[i];
            summaries[i] = new Summary(
                    factor.kit, factor.point(x.get()), weight / plan.decay, earlierSquares / plan.decay, scale);
            open++;
        }
    }

    private void summarize(int i, double[] x, double[] y, double weight, double distance, double scale) {
        Summary summary = summaries[i];
        if (summary != null) {
            Factor factor = plan.factors[i];
            summary.forget(plan.decay);
            summary.add(factor.sample(y), weight, factor.point(x), distance, scale);
        }
    }

    /** Whether {@link #review} is due. Its times depend on counts alone, and thin out as the stream grows. */
    boolean due() {
        return open > 0 && samples >= nextReview;
    }

    /**
     * Moves x, in place, to the summaries' answer, and drops those of factors that have long been calm.
     *
     * @return the samples' typical distance from x
     */
    double review(double[] x, double total) {
        double typical = 0;
        for (int i = 0; i < squares.length; i++) {
            Barycentre.Trial answer = solve(i, x);
            if (answer != null) {
                squares[i] = answer.squares;
                typical = answer.typicalDistance();
                if (unrest[i] <= total / 8) {
                    summaries[i] = null;
                    open--;
                }
            }
        }
        nextReview = samples + (long) Math.min(1 + samples / 2.0, Math.max(256, 0.5 / (1 - plan.decay)));
        return typical;
    }

    /** Moves x, in place, to the best estimate, and returns the weighted sum of the squared distances from there. */
    double conclude(double[] x) {
        double sum = 0;
        for (int i = 0; i < squares.length; i++) {
            Barycentre.Trial answer = solve(i, x);
            sum += answer == null ? squares[i] : answer.squares;
        }
        return sum;
    }

    private Barycentre.@Nullable Trial solve(int i, double[] x) {
        Summary summary = summaries[i];
        if (summary == null) {
            return null;
        }
        Factor factor = plan.factors[i];
        try {
            Barycentre.Trial answer = summary.barycentre().solve(factor.point(x));
            System.arraycopy(answer.x, 0, x, factor.at, factor.size);
            return answer;
        } catch (BadSample e) {
            // Rounding has taken a cluster at the edge of the supported range over it. The plain steps' answer stands.
            return null;
        }
    }

    /** Moves x, in place, to the summaries' answer, and drops them all. */
    void close(double[] x) {
        if (open > 0) {
            review(x, Double.POSITIVE_INFINITY);
            Arrays.fill(summaries, null);
            open = 0;
        }
    }

    void persist(Archive archive) {
        archive.keep(trend);
        archive.keep(squares);
        archive.keep(far);
        archive.keep(unrest);
        samples = archive.keep(samples);
        nextReview = archive.keep(nextReview);
        open = 0;
        for (int i = 0; i < summaries.length; i++) {
            Summary.Kit kit = plan.factors[i].kit;
            summaries[i] = archive.keep(summaries[i], () -> new Summary(kit), Summary::persist);
            open += summaries[i] == null ? 0 : 1;
        }
    }
}
