package io.meridian.geometry.task.field;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Residuals;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A regression's model. A sample's distance is the size of its residual, and the spread is their root mean square. */
class Predictor<E extends Example> extends FieldEstimator<E> {
    static final Residuals RESIDUALS = new Residuals(List.of(1), 0, true, true);

    private static final Key<Double> PREDICTED = Key.number("predicted");
    /** Fewer residuals give too rough a spread to take a threshold from. */
    private static final int FEWEST_RESIDUALS = 30;
    /** The n-th residual weighs about n to this power, so that those of a poor start fade. */
    private static final double RECENCY = 8;

    private final E scratch;
    private final boolean hasInit;

    private double squares;
    private double total;
    private long residuals;

    Predictor(Dynamics dynamics, E scratch, AutomaticStep<E> automatic) {
        super(dynamics, automatic);
        this.scratch = scratch;
        hasInit = dynamics.init() != null;
    }

    @Override
    public E read(Sample sample) {
        scratch.read(sample);
        return scratch;
    }

    @Override
    public void score(E example, Score.Builder score) {
        double predicted = example.predict(x.point());
        boolean known = x.next() > 1 || hasInit;
        score.distance(known ? Math.abs(example.target - predicted) : Double.NaN);
        score.put(PREDICTED, known && Double.isFinite(predicted) ? predicted : null);
    }

    @Override
    public double @Nullable [] residual(E example) {
        example.error[0] = example.target - example.predict(x.point());
        return (x.next() > 1 || hasInit) && Math.abs(example.error[0]) <= Numbers.LIMIT ? example.error : null;
    }

    @Override
    public double resolution(E example) {
        return 1e-9 * Math.abs(example.target);
    }

    @Override
    public void learn(E example, double weight) {
        super.learn(example, weight);
        double size = Math.abs(example.residual) < Numbers.LIMIT ? example.residual : Numbers.LIMIT;
        double decay = residualDecay();
        squares = decay * squares + weight * size * size;
        total = decay * total + weight;
        residuals++;
    }

    /** Adds a part's residuals, and the squares by which one fit to both is worse than their own two. */
    final void mergeResiduals(Predictor<E> part, double between) {
        squares += part.squares + between;
        total += part.total;
        residuals += part.residuals;
    }

    /** What the weight of the earlier residuals is multiplied by at this step. */
    double residualDecay() {
        return x.next() / (x.next() + RECENCY);
    }

    @Override
    public void describe(Estimate.Builder estimate) {
        super.describe(estimate);
        if (residuals >= FEWEST_RESIDUALS) {
            estimate.put(Estimate.SPREAD, Math.min(Math.sqrt(squares / total), Numbers.LIMIT));
        }
    }

    @Override
    public void set(Estimate estimate) {
        super.set(estimate);
        estimate.find(Estimate.SPREAD).ifPresent(spread -> {
            total = estimate.weight();
            squares = total * spread * spread;
            residuals = FEWEST_RESIDUALS;
        });
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        super.write(out);
        out.writeDouble(squares);
        out.writeDouble(total);
        out.writeLong(residuals);
    }

    @Override
    public void read(StateReader in, int version) {
        super.read(in, version);
        if (version > 1) {
            squares = in.readDouble();
            total = in.readDouble();
            residuals = in.readLong();
        }
    }
}
