package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.method.Update;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One factor's part of a {@link History}. Points and tangents are those of the whole manifold. It is in one of three states:
 *
 * <ul>
 *   <li><b>Plain,</b> for a mean of concentrated samples in random order: it keeps only their spread.
 *   <li><b>Solved,</b> while the stream drifts or is short: every sample goes into a coreset, whose barycentre is the answer.
 *   <li><b>Averaged,</b> for a median or a widely spread mean once the stream has long been steady: the answer is a {@link
 *       PolyakAverage}, which goes on converging where a fixed number of clusters could not. The coreset gets only a few of
 *       the samples, enough to know their shape when the stream next changes.
 * </ul>
 */
final class FactorHistory implements Part {
    /** The stream has long been steady once its last drift lies within this first share of the weight. */
    private static final double STEADY_SHARE = 1.0 / 8;
    /** With fewer samples, the fast iterate of an average wanders too far. */
    private static final int LEAST_AVERAGED = 16;
    /** The same for a mean in few dimensions, where a coreset is as good as the batch answer for that long. */
    private static final int LEAST_AVERAGED_IF_COVERABLE = 4096;
    /** While averaged, the coreset gets about so many samples as the weight grows by the factor e. */
    private static final int THINNED_SAMPLES = 512;
    /** Under a half-life that would go on for ever, so it gets at most one sample in so many. */
    private static final int LEAST_STEADY_THINNING = 4;

    final Factor factor;
    /** The weighted sum of the samples' squared distances. */
    double squares;
    /** Their median distance, as of the last solution. */
    double scale;

    private final DriftDetector detector;
    private @Nullable Coreset coreset;
    private @Nullable PolyakAverage average;
    /** Only in a part of a {@code parallel} model, in any state. */
    private @Nullable Sketch sketch;
    /** The weight of the samples that the coreset has not been given while averaged. */
    private double skippedWeight;
    /** From the coreset's barycentre to the average, when that was last given up. It fades with those samples' share. */
    private double @Nullable [] correction;

    FactorHistory(Factor factor, double squares, double scale) {
        this.factor = factor;
        this.squares = squares;
        this.scale = scale;
        detector = new DriftDetector(factor);
    }

    boolean isPlain() {
        return coreset == null && average == null;
    }

    /** Null unless it is averaged. */
    @Nullable
    PolyakAverage average() {
        return average;
    }

    void forget(double decay) {
        squares *= decay;
        skippedWeight *= decay;
        detector.forget(decay);
        // What forgets is never merged.
        sketch = null;
        if (coreset != null) {
            coreset.forget(decay);
        }
    }

    /** Notes samples of weight 1 at these distances, which need no other look, and returns the sum of their squares. */
    double addRun(double[] distances, int count, double past) {
        double sum = squares;
        double ofRun = 0;
        for (int i = 0; i < count; i++) {
            double square = distances[i] * distances[i];
            sum += Cluster.addedSquares(past + i, 1, square);
            ofRun += square;
            detector.add(square, 1);
        }
        squares = sum;
        skippedWeight += isPlain() ? 0 : count;
        if (sketch != null) {
            sketch.skip(count);
        }
        return ofRun;
    }

    /** How many more samples of weight 1 neither the sketch nor a thinned coreset has a need to see. */
    int samplesToSkip(double past) {
        int unsketched = sketch == null ? Integer.MAX_VALUE : sketch.samplesToSkip(past);
        return coreset == null ? unsketched : (int) Math.min(unsketched, past / THINNED_SAMPLES - skippedWeight);
    }

    /** Begins a sketch, of the samples before this one, unless their shape does not matter. */
    void requireSketch(Arrival arrival) {
        if (sketch == null && !isFlatMean(arrival.centre.x.point())) {
            double[] centre = factor.ofPoint(arrival.centre.point()).clone();
            sketch = new Sketch(factor, centre, clusters(centre, arrival.past));
        }
    }

    /** Whether steps of 1/n are exact. */
    private boolean isFlatMean(double[] x) {
        return !factor.isMedian() && Double.isInfinite(factor.curvatureRadius(x));
    }

    /**
     * Notes a sample at this squared distance from the centre, and looks for a change of state if it is one to inspect.
     *
     * @return the squared distance that counts for the spread
     */
    double add(Arrival arrival, double square, boolean inspect) {
        double fromFast = arrival.led && average != null ? average.measure(arrival.sample.location) : Double.NaN;
        double counted = arrival.led ? fromFast * fromFast : square;
        double pastSquares = squares;
        squares += Cluster.addedSquares(arrival.past, arrival.weight, counted);
        detector.add(counted, arrival.weight);
        if (sketch != null) {
            double typical = factor.isMedian() ? scale : Math.sqrt(squares / arrival.total());
            boolean drifts = detector.driftedSince(STEADY_SHARE * arrival.total());
            sketch.add(arrival, factor.ofSample(arrival.sample.location), Math.sqrt(square) + typical, drifts);
        }
        if (inspect) {
            inspect(arrival, square, pastSquares);
        }
        if (!isPlain()) {
            track(arrival, square, fromFast, pastSquares);
        }
        return counted;
    }

    private void inspect(Arrival arrival, double square, double pastSquares) {
        boolean drifts = detector.inspect(arrival, Math.sqrt(square), squares / arrival.total());
        boolean needsMore = isPlain() && (factor.isMedian() || detector.wasWideSince(0.99 * arrival.total()));
        if (drifts || (needsMore && (factor.isMedian() || factor.isCoverable))) {
            solveFromNowOn(arrival, pastSquares);
        } else if (needsMore && arrival.count >= LEAST_AVERAGED) {
            // In many dimensions there is no other minimum near by, and clusters could not cover the samples.
            average = new PolyakAverage(factor, factor.ofPoint(arrival.centre.point()), 0);
        }
    }

    private void track(Arrival arrival, double square, double fromFast, double pastSquares) {
        double[] location = factor.ofSample(arrival.sample.location);
        if (average != null) {
            double distance = arrival.led ? fromFast : average.measure(location);
            if (!average.add(distance, arrival.share(), arrival.boost, squares / arrival.total())) {
                detector.noteDrift(arrival.total());
                solveFromNowOn(arrival, pastSquares);
            }
        }
        skippedWeight += arrival.weight;
        double thinning = Math.max(1.0 / THINNED_SAMPLES, arrival.forgets ? LEAST_STEADY_THINNING / arrival.count : 0);
        if (coreset != null && average == null) {
            coreset.add(location, skippedWeight, arrival.total(), Math.sqrt(square) + scale);
            skippedWeight = 0;
        } else if (coreset != null && skippedWeight >= thinning * arrival.total()) {
            coreset.addSteady(location, skippedWeight, Math.sqrt(square) + scale, factor.thinnedCapacity);
            skippedWeight = 0;
        }
        if (correction != null) {
            Vectors.scale(1 - arrival.share(), correction);
        }
    }

    /** Goes to the solved state, with a coreset that stands for the samples before this one. */
    private void solveFromNowOn(Arrival arrival, double pastSquares) {
        if (coreset == null) {
            double[] x = average == null ? factor.ofPoint(arrival.centre.point()) : average.point();
            coreset = new Coreset(
                    factor.workspace,
                    new Cluster(x.clone(), arrival.past, detector.steadySquares(pastSquares, arrival.past)),
                    scale);
            coreset.addUnplaced(pastSquares - detector.steadySquares(pastSquares, arrival.past));
        } else if (average != null) {
            coreset.scaleTo(arrival.past);
            correct(coreset, average.point(), arrival);
        }
        average = null;
        skippedWeight = 0;
    }

    /** The more samples the coreset has skipped, the more the average knows better. It lags, though, when a drift begins. */
    private void correct(Coreset thinned, double[] best, Arrival arrival) {
        double skippedShare = arrival.forgets ? 1 : 1 - 2 * THINNED_SAMPLES / arrival.count;
        Barycentre.Candidate own = skippedShare > 0 ? barycentre(thinned, best, History.Effort.LOCAL, 1e-6) : null;
        correction = null;
        if (own != null) {
            correction = logOf(own.x, best);
            Vectors.scale(skippedShare, correction);
        }
    }

    /** Moves this factor's part of x to its best answer. */
    void solve(double[] x, History.Effort effort, double tolerance) {
        if (average != null) {
            System.arraycopy(average.point(), 0, x, factor.offset, factor.size);
            scale = average.scale();
        } else if (coreset != null) {
            Barycentre.Candidate answer = barycentre(coreset, factor.ofPoint(x), effort, tolerance);
            if (answer != null) {
                squares = Math.max(0, answer.squares + coreset.unplacedSquares());
                scale = answer.medianDistance();
                System.arraycopy(corrected(answer.x, factor.ofPoint(x)), 0, x, factor.offset, factor.size);
            }
        }
    }

    private static Barycentre.@Nullable Candidate barycentre(
            Coreset coreset, double[] x, History.Effort effort, double tolerance) {
        try {
            return coreset.barycentre(tolerance).solve(x.clone(), effort);
        } catch (BadSample | DecompositionFailed e) {
            // Rounding has taken a cluster at the edge of the supported range over it. The plain steps' answer stands.
            return null;
        }
    }

    /** The coreset's error at one point says little of that at another, so the correction also fades as the answer moves. */
    private double[] corrected(double[] answer, double[] previous) {
        if (correction == null) {
            return answer;
        }
        Geodesic manifold = factor.workspace.manifold;
        double kept = 1 - Vectors.norm(logOf(previous, answer)) / (4 * scale);
        Vectors.scale(kept > 0 ? kept : 0, correction);
        manifold.project(answer, correction);
        double[] end = new double[answer.length];
        return Update.EXP.tryMove(manifold, answer, correction, 1, end) ? end : answer;
    }

    private double[] logOf(double[] from, double[] to) {
        double[] location = new double[to.length];
        double[] log = new double[to.length];
        factor.workspace.manifold.locate(to, location);
        factor.workspace.manifold.log(from, location, log);
        return log;
    }

    /** Adds the samples of another history, which have this weight and the centre x, to a {@link Pool}'s. */
    void include(FactorHistory part, double[] x, double weight) {
        double[] centre = factor.ofPoint(x).clone();
        List<Cluster> clusters = part.summary(centre, weight);
        coreset = coreset == null ? new Coreset(factor.workspace) : coreset;
        coreset.include(clusters);
        coreset.addUnplaced(part.squares - Cluster.squaresAbout(factor.workspace.manifold, centre, clusters));
        squares += part.squares;
        detector.include(part.detector);
    }

    /** New clusters that pull as its samples do, also from afar. */
    private List<Cluster> summary(double[] centre, double weight) {
        Geodesic manifold = factor.workspace.manifold;
        List<Cluster> clusters = clusters(centre, weight);
        // A mean's pull flips at the cut locus, which a barycentre allows for by the clusters' own spread.
        if (factor.isMedian() || !factor.isCoverable || !detector.hasManyFar(weight)) {
            clusters = SigmaPoints.ofEach(manifold, clusters);
        }
        if (sketch != null ? sketch.hasSkipped() : coreset != null && (average != null || correction != null)) {
            Calibration.fit(manifold, factor.isMedian(), clusters, centre);
        }
        return clusters;
    }

    /** The best that it knows of its samples, which have this centre and weight, as new clusters. */
    private List<Cluster> clusters(double[] centre, double weight) {
        Cluster all = new Cluster(centre.clone(), weight, squares);
        List<Cluster> clusters;
        if (sketch != null) {
            clusters = sketch.clusters();
        } else if (coreset != null) {
            clusters = coreset.copies();
        } else {
            clusters = factor.isMedian() ? new Coreset(factor.workspace, all, scale).copies() : List.of(all);
        }
        Cluster.scaleTo(weight, clusters);
        return clusters;
    }

    /** Makes a {@link Pool}'s history, whose answer is x, fit to go on. */
    void cutDown(double[] x) {
        if (isFlatMean(x)) {
            coreset = null;
        } else if (coreset != null) {
            Geodesic manifold = factor.workspace.manifold;
            double[] centre = factor.ofPoint(x).clone();
            coreset.cutDown(centre, scale);
            coreset.addUnplaced(
                    squares - coreset.unplacedSquares() - Cluster.squaresAbout(manifold, centre, coreset.copies()));
        }
    }

    /** Leaves the solved state, or the averaged one, once the stream has long given no cause for it. */
    void relax(double[] x, double total, double count) {
        if (isPlain() || detector.driftedSince(STEADY_SHARE * total)) {
            return;
        }
        if (!factor.isMedian() && !detector.wasWideSince(STEADY_SHARE * total)) {
            coreset = null;
            average = null;
            correction = null;
        } else if (average == null
                && count >= (factor.isMedian() || !factor.isCoverable ? LEAST_AVERAGED : LEAST_AVERAGED_IF_COVERABLE)) {
            average = new PolyakAverage(factor, factor.ofPoint(x), scale);
            correction = null;
        }
    }

    @Override
    public void write(StateWriter out) {
        out.writeDouble(squares);
        out.writeDouble(scale);
        out.writePart(detector);
        out.writeNullablePart(coreset);
        out.writeNullablePart(average);
        out.writeDouble(skippedWeight);
        out.writeNullableDoubles(correction);
        out.writeNullablePart(sketch);
    }

    @Override
    public void read(StateReader in, int version) {
        squares = in.readDouble();
        scale = in.readDouble();
        in.readPart(detector);
        readCoreset(in);
        average = in.readNullablePart(() -> new PolyakAverage(factor, new double[factor.size], 0));
        skippedWeight = in.readDouble();
        correction = in.readNullableDoubles(factor.size);
        sketch = in.readNullablePart(() -> new Sketch(factor));
    }

    private void readCoreset(StateReader in) {
        coreset = in.readNullablePart(() -> new Coreset(factor.workspace));
    }

    /** Version 1 of {@link History}, which held each field for all the factors together. Returns its count of samples. */
    static long readFieldByField(StateReader in, List<FactorHistory> factors) {
        factors.forEach(history -> in.readDoubles(history.detector.trend));
        factors.forEach(history -> history.squares = in.readDouble());
        factors.forEach(history -> history.detector.farWeight = in.readDouble());
        factors.forEach(history -> history.detector.noteDrift(in.readDouble()));
        long samples = in.readLong();
        // The count at which the next solution was due.
        in.readLong();
        factors.forEach(history -> history.readCoreset(in));
        return samples;
    }
}
