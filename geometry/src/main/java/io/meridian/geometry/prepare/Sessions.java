package io.meridian.geometry.prepare;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.SymmetricEigen;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Coordinates;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Whitens one model's samples, each by the centre M of its session.
 *
 * <p>An early mean is a poor one, and what is learnt under it stays wrong. So the task learns the first session as it comes,
 * and its point is whitened only for the estimate, by the mean R of that whole session: under the affine-invariant metric
 * that is the same. A later sample C reaches the task as R^½·M^(−½)·C·M^(−½)·R^½.
 */
public final class Sessions implements Part {
    private static final Key<Object> REFERENCE = Key.point("reference_mean");
    private static final Key<Object> PREVIOUS = Key.point("previous_mean");

    private final Recentring shared;
    private final Consumer<Estimate.Builder> task;
    /** Whether the task's point is a list of matrices. */
    private final boolean hasCentres;

    private final SessionMean mean;
    private final LabelRuns runs = new LabelRuns();

    /** R, as a point. Null for as long as it is the running mean itself. */
    private double @Nullable [] reference;
    /** The centre of the session before, as a point, if there was one. */
    private double @Nullable [] previous;
    /** M^(−½). Null until there is a sample. */
    private double @Nullable [] whitening;
    /** M^(−½)·R^½. Null where that is the identity. */
    private double @Nullable [] alignment;

    /** The task is asked for its estimate, to tell a new session's shift from its classes. */
    public Sessions(Recentring shared, Consumer<Estimate.Builder> task, boolean hasCentres) {
        this.hasCentres = hasCentres;
        this.shared = shared;
        this.task = task;
        mean = new SessionMean(shared);
        reference = shared.commutes ? null : identity();
    }

    /** Whether the point of this estimate is whitened. */
    public static boolean areIn(Estimate estimate) {
        return estimate.find(SessionMean.COUNT).isPresent();
    }

    /**
     * Takes a whitened point back to the units of its latest session, in place.
     *
     * @return whether its standard error still holds, which lacks that of a later session's mean
     */
    public static boolean unwhiten(Estimate estimate, Numbers point) {
        Object centre = estimate.find(SessionMean.MEAN)
                .or(() -> estimate.find(PREVIOUS))
                .orElse(null);
        if (centre == null) {
            return true;
        }
        int n = point.columns();
        double[] root = Numbers.of(centre).values().clone();
        if (root.length != n * n || point.length() != n * n) {
            throw BadSample.badEstimate("its point and its session's mean must be square matrices of one size");
        }
        new SymmetricEigen(n).of(root).apply(Math::sqrt, root);
        Matrices.congruence(point.values(), root, n, new double[n * n], point.values());
        Matrices.symmetrize(n, point.values());
        return estimate.find(PREVIOUS).isEmpty();
    }

    private double[] identity() {
        double[] identity = new double[shared.spd.size()];
        shared.spd.origin(identity);
        return identity;
    }

    /** Adds a sample to its session, and returns it as the task is to see it, in scratch space. */
    public Sample align(Sample sample, boolean frozen) {
        if (sample.weight() == 0) {
            shared.validate(sample);
            return shared.transformed(alignment, sample);
        }
        shared.space.layout().read(sample, shared.matrix);
        if (frozen && reference == null && mean.count() > 0) {
            // The point that a frozen model shows must not move with the mean.
            shared.validate(sample);
            keepAsPrevious();
        }
        if (mean.add(shared.matrix, sample.weight())) {
            moveTo(centre());
        }
        runs.add(sample.label());
        return shared.transformed(alignment, sample);
    }

    /** The next sample is the first of a new session. */
    public void startNext() {
        if (mean.count() > 0) {
            keepAsPrevious();
            mean.clear();
        }
    }

    private void keepAsPrevious() {
        double[] centre = centre();
        previous = centre;
        reference = reference == null ? centre : reference;
        moveTo(centre);
    }

    private void moveTo(double[] centre) {
        whitening = shared.inverseRoot(centre);
        if (reference != null) {
            alignment = new double[centre.length];
            Matrices.mult(whitening, shared.root(reference), shared.n, alignment);
        }
    }

    /** M: the session's mean, drawn towards the centre before it for as long as it is in doubt. */
    private double[] centre() {
        double[] running = mean.point();
        if (previous == null) {
            return running;
        }
        double[] from = shared.inverseRoot(previous);
        double[] shift = log(from, running);
        double count = (double) mean.count();
        double[] classes = classOffsets(SessionShift.imbalance(count, runs.meanLength()));
        SessionShift.shrink(shift, shared.n * (shared.n + 1) / 2, mean.variance() / count, classes);
        double[] centre = new double[from.length];
        shared.spd.exp(from, shift, 1, centre);
        return shared.spd.supports(centre) ? centre : running;
    }

    private double[] log(double[] from, double[] point) {
        double[] location = new double[point.length];
        double[] log = new double[point.length];
        shared.spd.locate(point, location);
        shared.spd.log(from, location, log);
        return log;
    }

    /** The whitened logarithms of the task's centres, less their mean, each times the root of its share and of v. */
    private double[] classOffsets(double v) {
        Estimate.Builder builder = Estimate.builder();
        task.accept(builder);
        Estimate estimate = builder.build();
        double[] weights = estimate.find(Estimate.WEIGHTS).orElse(new double[0]);
        double total = Arrays.stream(weights).sum();
        if (!(total > 0)) {
            return new double[0];
        }
        double[] from = shared.inverseRoot(Objects.requireNonNull(reference));
        List<double[]> logs = Numbers.elements(estimate.requirePoint()).stream()
                .map(centre -> log(from, shared.space.read(Numbers.of(Objects.requireNonNull(centre)))))
                .toList();
        double[] average = new double[from.length];
        for (int c = 0; c < weights.length; c++) {
            Vectors.add(weights[c] / total, logs.get(c), average);
        }
        double[] offsets = new double[weights.length * from.length];
        for (int c = 0; c < weights.length; c++) {
            Vectors.add(-1, average, logs.get(c));
            Vectors.scale(Math.sqrt(v * weights[c] / total), logs.get(c), offsets, c * from.length);
        }
        return offsets;
    }

    /** Under {@code features}, adds the coordinates at the identity of the sample that was last aligned, once whitened. */
    public void addFeatures(Score.Builder score) {
        if (shared.hasFeatures() && whitening != null) {
            shared.spd.log(whitening, shared.matrix, shared.tangent);
            score.put(Score.COORDINATES, Coordinates.ofSymmetric(shared.tangent, shared.n));
        }
    }

    /** Whitens the point that the task has put, and adds what {@link #set} needs. */
    public void describe(Estimate.Builder estimate) {
        Object point = estimate.has(Estimate.POINT) ? estimate.build().point() : null;
        if (point != null) {
            estimate.put(Estimate.POINT, shared.congruence(point, shared.inverseRoot(frame()), hasCentres));
        }
        mean.describe(estimate);
        runs.describe(estimate);
        if (reference != null) {
            estimate.put(REFERENCE, shared.space.write(reference));
        }
        if (previous != null) {
            estimate.put(PREVIOUS, shared.space.write(previous));
        }
    }

    private double[] frame() {
        return reference == null ? mean.point() : reference;
    }

    /** Goes on from an estimate, and passes it on as the task is to see it. */
    public void set(Estimate estimate, Consumer<Estimate> toTask) {
        mean.set(estimate);
        runs.set(estimate);
        previous = point(estimate, PREVIOUS);
        double[] given = point(estimate, REFERENCE);
        if (shared.commutes && (given != null || mean.count() == 0 || previous != null)) {
            reference = given == null ? identity() : given;
        }
        Object point = shared.congruence(estimate.requirePoint(), shared.root(frame()), hasCentres);
        toTask.accept(estimate.toBuilder().put(Estimate.POINT, point).build());
        if (mean.count() > 0) {
            moveTo(centre());
        } else if (previous != null) {
            moveTo(previous);
        }
    }

    private double @Nullable [] point(Estimate estimate, Key<Object> key) {
        return estimate.find(key).map(Numbers::of).map(shared.space::read).orElse(null);
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(mean);
        out.writePart(runs);
        out.writeNullableDoubles(reference);
        out.writeNullableDoubles(previous);
        out.writeNullableDoubles(whitening);
        out.writeNullableDoubles(alignment);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(mean);
        in.readPart(runs);
        reference = in.readNullableDoubles(shared.spd.size());
        previous = in.readNullableDoubles(shared.spd.size());
        whitening = in.readNullableDoubles(shared.spd.size());
        alignment = in.readNullableDoubles(shared.spd.size());
    }
}
