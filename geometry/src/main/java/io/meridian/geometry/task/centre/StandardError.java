package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/**
 * The root mean square distance to expect between a centre and the truth. Its square is the naive variance of the samples
 * times the {@link Inflation} that the centre's {@link Stretches} show, plus what is left of the error of its start. Until
 * the stretches can tell, an error that was given stands in: that of an estimate which was set, or those of merged parts.
 *
 * <p>A median's variances are in units of its median distance, so that outliers leave no trace. NaN stands for unknown.
 */
final class StandardError implements Part {
    /** Samples that are worth fewer independent ones cannot show how long their memory is. */
    private static final double LEAST_EFFECTIVE_SAMPLES = 30;
    /** An error beyond this share of the spread is the work of a jump, or of one or two samples with all the weight. */
    private static final double MOST_OF_SPREAD = 0.5;
    /** An error that is known for this share of the weight is scaled to all of it. */
    private static final double LEAST_GIVEN_SHARE = 2.0 / 3;
    /** A median that moves by so many median distances has left one group of samples for another. */
    private static final double LONGEST_MEDIAN_MOVE = 2;

    private final AutomaticCentre centre;
    private final Geodesic manifold;
    private final boolean median;
    private final double[] scratch;
    private final Stretches stretches;

    /** The variance of the point at which the stretches began. */
    private double startVariance = Double.NaN;
    /** Whether that point is {@code init} or a single sample, whose error the later samples have yet to show. */
    private boolean guessed;
    /** Whether the stretches are made of merged parts, not of samples. */
    private boolean merging;
    /** While merging: the share of the weight whose errors were given, and what they add to the variance. */
    private double givenShare;

    private double givenVariance;

    StandardError(AutomaticCentre centre, boolean median) {
        this.centre = centre;
        this.median = median;
        manifold = centre.task.manifold;
        scratch = centre.task.scratch;
        stretches = new Stretches(manifold, scratch);
    }

    /** Starts at the centre's point, which has this error. */
    void start(double error) {
        startWith(square(error / unit()));
    }

    void startFromGuess() {
        startWith(Double.NaN);
        guessed = true;
    }

    private void startWith(double variance) {
        stretches.startAt(centre.x.point());
        startVariance = Double.isFinite(variance) ? variance : Double.NaN;
        guessed = false;
        merging = false;
    }

    /** Comes before the centre learns samples. */
    void expectSamples() {
        if (merging) {
            startWith(variance());
        }
    }

    /** Notes so many samples that each have this share of the weight, by the sum of their squared distances. */
    void add(int count, double share, double squares) {
        stretches.add(count, count * share, share * share * (median ? count : squares));
    }

    /** Ends a stretch if one is due. The centre must be at its best answer, with no step put off. */
    void follow() {
        double startShare = stretches.startShare();
        if (!stretches.isDue() || (guessed && startShare > 0.5)) {
            return;
        }
        double[] x = centre.x.point();
        double move = stretches.measure(x) / unit();
        if (median ? !(move <= LONGEST_MEDIAN_MOVE) : Double.isNaN(move)) {
            startWith(Double.NaN);
            return;
        }
        if (guessed) {
            startVariance = pull(square(move / (1 - startShare)));
            guessed = false;
        }
        stretches.close(x, unit() * Math.sqrt(damping(x)));
    }

    /**
     * Plain steps take the Hessian h for 1. Their moves are then those of flat space, but an error fades h times as fast,
     * which divides its variance by this (Chung, 1954).
     */
    private double damping(double[] x) {
        double hessian = centre.history.plainHessian(x, centre.weight);
        return centre.task.forgetting.isOn() ? hessian : 2 * hessian - 1;
    }

    /** Comes before the centre takes in another, which then has this share of the weight. */
    void merge(StandardError part, double share) {
        double apart = distanceTo(part.centre);
        double own = merging && centre.isPooled() ? given() : variance();
        double other = part.variance();
        // Beside a known point, the error of a guess is its distance.
        if (guessed && !Double.isNaN(other)) {
            own = pull(square(apart / part.unit()));
        } else if (part.guessed && !Double.isNaN(own)) {
            other = pull(square(apart / unit()));
        } else if (!(apart <= part.reach())) {
            other = Double.NaN;
        }
        if (!merging) {
            startWith(own);
            merging = true;
            givenShare = Double.isNaN(own) ? 0 : 1;
            givenVariance = Double.isNaN(own) ? 0 : own;
        }
        givenShare = (1 - share) * givenShare + (Double.isNaN(other) ? 0 : share);
        givenVariance = square(1 - share) * givenVariance + (Double.isNaN(other) ? 0 : square(share) * other);

        long count = part.centre.history.samples() + 1;
        double meanSquare = median ? 1 : square(part.centre.spread()) + square(apart);
        stretches.add(count, share, square(share) * meanSquare / count);
    }

    private double distanceTo(Centre other) {
        double[] location = new double[scratch.length];
        manifold.locate(other.x.point(), location);
        try {
            return manifold.log(centre.x.point(), location, scratch);
        } catch (BadSample | DecompositionFailed e) {
            return Double.NaN;
        }
    }

    /** Within this distance of the centre, the Hessian of its samples is about the same, and so its error holds. */
    private double reach() {
        return median ? unit() : manifold.meanCurvatureRadius(centre.x.point());
    }

    /** However far a point lies, it pulls a median no more than one at the median distance. */
    private double pull(double squaredDistance) {
        return median ? Math.min(squaredDistance, 1) : squaredDistance;
    }

    /** NaN until it can be known. */
    double value() {
        double error = Math.sqrt(variance()) * (median ? centre.wholeHistory().scale() : 1);
        return error > 0 && Double.isFinite(error) ? error : Double.NaN;
    }

    private double variance() {
        double startShare = stretches.startShare();
        double added = stretches.inflation.factor() * stretches.naiveVariance();
        if (isMeasured()) {
            double variance = Double.isNaN(startVariance)
                    ? added / (1 - varianceShare(startShare))
                    : added + square(startShare) * startVariance;
            return Math.sqrt(variance) <= MOST_OF_SPREAD * (median ? 1 : centre.spread()) ? variance : Double.NaN;
        }
        if (merging) {
            return given();
        }
        // New samples that move the point by more than its error may well have another truth.
        return startShare >= LEAST_GIVEN_SHARE && added <= startVariance
                ? startVariance * square(startShare) / varianceShare(startShare)
                : Double.NaN;
    }

    private double given() {
        return givenShare >= LEAST_GIVEN_SHARE ? givenVariance / givenShare : Double.NaN;
    }

    /** Plain steps respond to a sample at once, but the better answers of a history only as the weight grows. */
    private boolean isMeasured() {
        return stretches.inflation.isKnown()
                && stretches.effectiveSamples() >= LEAST_EFFECTIVE_SAMPLES
                && stretches.sureSamples() >= LEAST_EFFECTIVE_SAMPLES / 2
                && (stretches.startShare() <= LEAST_GIVEN_SHARE
                        || (centre.history.isPlain() && Double.isNaN(startVariance)))
                && unit() * (median ? 1 : centre.spread()) > manifold.resolution(centre.x.point());
    }

    /** The share of the variance that the oldest samples have, if they have this share of the weight. */
    private double varianceShare(double share) {
        return centre.task.forgetting.isOn() ? share * share : share;
    }

    private double unit() {
        return median ? centre.history.scale() : 1;
    }

    private static double square(double value) {
        return value * value;
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(stretches);
        out.writeDouble(startVariance);
        out.writeBoolean(guessed);
        out.writeBoolean(merging);
        out.writeDouble(givenShare);
        out.writeDouble(givenVariance);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(stretches);
        startVariance = in.readDouble();
        guessed = in.readBoolean();
        merging = in.readBoolean();
        givenShare = in.readDouble();
        givenVariance = in.readDouble();
    }
}
