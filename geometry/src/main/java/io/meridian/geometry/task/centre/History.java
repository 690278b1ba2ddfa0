package io.meridian.geometry.task.centre;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Forgetting;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a centre remembers of its samples beside its point: a {@link FactorHistory} for each {@link Factor} of its manifold. It
 * says when they are inspected, and when the centre is to move to their answer. That depends on counts and weights alone.
 */
final class History implements Part {
    /** What the histories of one task share. */
    static final class Settings {
        final boolean median;

        private final Forgetting forgetting;
        private final boolean withCoresets;
        private final boolean withSketches;
        private final boolean mayLead;
        private final Factor[] factors;
        private final Arrival arrival = new Arrival();
        private final double solveShare;
        private final double searchShare;

        /** Without coresets, a history only measures the spread. */
        Settings(CentreTask task, Loss loss, boolean withCoresets) {
            forgetting = task.forgetting;
            withSketches = task.parallel && withCoresets;
            median = loss == Loss.ABSOLUTE;
            this.withCoresets = withCoresets;
            factors = Factor.of(task.manifold, loss);
            mayLead = task.batches && factors.length == 1 && !forgetting.isOn();
            // A median's steps know its Hessian less well than a mean's do.
            solveShare = median ? SOLVE_SHARE / 2 : SOLVE_SHARE;
            // A circle has a local minimum between any two samples, and a search on it is cheap.
            searchShare = Stream.of(factors).allMatch(factor -> factor.size == 1) ? solveShare : SEARCH_SHARE;
        }
    }

    /** How hard to look for the batch answer. */
    enum Effort {
        /** One descent, from the present estimate. */
        LOCAL,
        /** Also from some of the clusters, where there may be several local minima. */
        GLOBAL,
        /** From all of them, and to full precision. */
        EXHAUSTIVE
    }

    /**
     * The share of new weight that calls for a solution. Between two, plain steps err by about this share of the spread. A
     * descent takes a few logs for each cluster, so its cost for each sample falls as 1/n.
     */
    private static final double SOLVE_SHARE = 1.0 / 64;
    /** The same for a global search, which costs some thirty descents. */
    private static final double SEARCH_SHARE = 1.0 / 8;
    /** A solution is good to this share of the batch answer's own error. */
    private static final double ERROR_SHARE = 0.02;
    /** A median's first samples may be outliers, and so no anchor for a {@link Sketch}. Its coreset keeps each of so many. */
    private static final int SAMPLES_BEFORE_SKETCH = 12;
    /** Far below any batch error, so that the order of merging does not show. */
    private static final double POOLED_TOLERANCE = 1e-8;
    /** Under a half-life, a sample counts for no more towards those shares, or a short one would solve at every sample. */
    private static final double MOST_STEADY_SHARE = SOLVE_SHARE / 8;

    /**
     * An average leads once the weight is so many times a sample's. Its fast iterate then adds under 0.2% to the samples'
     * variance, and the samples that it has put off under 1% to its own.
     */
    private static final int LEAST_LED = 8192;

    /** The samples from one inspection to the next, by their share of the weight. Primes do not alias with periodic input. */
    private static final int[] STRIDES = {1, 5, 31, 127};
    /** Each stride serves until the total weight is so many times a sample's, so that it spans at most 1/25 of that. */
    private static final int[] STRIDE_ENDS = {128, 4096, 8192};

    private final Settings settings;
    private final FactorHistory[] factors;
    private boolean plain = true;
    private long samples;
    /** {@link PolyakAverage#boost} at the last solution. */
    private double boost = 1;

    private double shareSinceSolve;
    private double shareSinceSearch;

    History(Settings settings) {
        this(settings, 0, 0);
    }

    /** Starts from samples with this sum of squared distances, shared out evenly among the factors, and this median distance. */
    History(Settings settings, double squares, double scale) {
        this.settings = settings;
        factors = new FactorHistory[settings.factors.length];
        Arrays.setAll(factors, i -> new FactorHistory(settings.factors[i], squares / factors.length, scale));
    }

    /**
     * Notes a sample of weight w, before the centre learns it.
     *
     * @param past the weight of the earlier samples, after this one's decay
     * @return the squared distance that counts for the spread
     */
    double add(Centre centre, PointSample y, double w, double past) {
        boolean inspect = settings.withCoresets && ++samples % stride(w, past) == 0;
        Arrival arrival = settings.arrival;
        arrival.centre = centre;
        arrival.sample = y;
        arrival.weight = w;
        arrival.past = past;
        arrival.forgets = settings.forgetting.isOn();
        arrival.count = count();
        arrival.boost = boost;
        arrival.led = leader(w, past) != null;
        double square = 0;
        for (FactorHistory history : factors) {
            if (arrival.forgets) {
                history.forget(settings.forgetting.decay());
            }
            if (settings.withSketches && (!settings.median || samples >= SAMPLES_BEFORE_SKETCH)) {
                history.requireSketch(arrival);
            }
            square += history.add(
                    arrival, factors.length == 1 ? y.distance * y.distance : history.factor.square(y.log), inspect);
            plain &= history.isPlain();
        }
        if (!plain) {
            double share = w / (past + w);
            // A pause in time that halves the weights is no steady state.
            if (arrival.forgets && settings.forgetting.decayByTime() > 0.5) {
                share = Math.min(share, Math.max(1.0 / samples, MOST_STEADY_SHARE));
            }
            shareSinceSolve += share;
            shareSinceSearch += share;
        }
        return square;
    }

    /**
     * The average, if it leads at a sample of weight w. The centre then takes no steps of its own, and stays at the average's
     * point. So learning needs only the log at the fast iterate.
     */
    @Nullable
    PolyakAverage leader(double w, double past) {
        return settings.mayLead && past > LEAST_LED * w ? factors[0].average() : null;
    }

    /** Gives the leading average up to so many samples of weight 1, for {@link #addRun}, and returns how many it took. */
    int lead(PolyakAverage leader, SampleRun run, Numbers numbers, int count, double past) {
        int beforeSolve = (int) ((settings.solveShare - shareSinceSolve) * past);
        int room = Math.min(Math.min(beforeSolve, leader.samplesBeforeStep(1 / past, boost)), samplesToSkip(past));
        return room > 0 ? leader.addRun(run, run.read(numbers, Math.min(count, room)), past, boost) : 0;
    }

    void forget(double factor) {
        for (FactorHistory history : factors) {
            history.forget(factor);
        }
    }

    /** How many more samples of weight 1 need only have their distances noted, by {@link #addRun}. */
    int samplesBeforeInspection(double past) {
        return plain && factors.length == 1 && !settings.forgetting.isOn() ? samplesToSkip(past) : 0;
    }

    private int samplesToSkip(double past) {
        int stride = stride(1, past);
        int gap = Math.min(stride - 1 - (int) (samples % stride), factors[0].samplesToSkip(past));
        return stride(1, past + gap) == stride ? gap : 0;
    }

    /** Returns the sum of their squares. */
    double addRun(double[] distances, int count, double past) {
        samples += count;
        if (!plain) {
            double share = 0;
            for (int i = 1; i <= count; i++) {
                share += 1 / (past + i);
            }
            shareSinceSolve += share;
            shareSinceSearch += share;
        }
        return factors[0].addRun(distances, count, past);
    }

    /** The less a sample can move the estimate, the fewer need a look. */
    private static int stride(double w, double past) {
        int level = STRIDE_ENDS.length;
        while (level > 0 && STRIDE_ENDS[level - 1] * w >= past) {
            level--;
        }
        return STRIDES[level];
    }

    /** The weighted sum of the samples' squared distances. */
    double squares() {
        return Stream.of(factors).mapToDouble(history -> history.squares).sum();
    }

    /** The number of samples that it has been told of. */
    long samples() {
        return samples;
    }

    /** The number of samples, or at most as many as a half-life remembers. */
    private double count() {
        return Math.min((double) samples, settings.forgetting.memory());
    }

    /** The samples' median distance, for a median, which has one factor. */
    double scale() {
        return factors[0].scale;
    }

    void setScale(double scale) {
        factors[0].scale = scale;
    }

    /** Whether it has no better answer than the centre's own steps. */
    boolean isPlain() {
        return plain;
    }

    /** Whether the centre has taken no step since it last moved to a better answer, or there is none. */
    boolean isUpToDate() {
        return plain || shareSinceSolve == 0;
    }

    /** The mean Hessian of the cost at x, where the samples have this weight. A factor that is not plain counts as flat. */
    double plainHessian(double[] x, double weight) {
        double excess = 0;
        double squares = 0;
        for (FactorHistory history : factors) {
            squares += history.squares;
            if (history.isPlain()) {
                double spread = Math.sqrt(history.squares / weight);
                excess += history.squares * (history.factor.hessian(history.factor.ofPoint(x), spread) - 1);
            }
        }
        return squares > 0 ? 1 + excess / squares : 1;
    }

    boolean isSolveDue() {
        return !plain && shareSinceSolve >= settings.solveShare;
    }

    /** The first samples get the exact answer, which is still cheap. */
    Effort effortDue() {
        return samples <= 1 / SEARCH_SHARE
                ? Effort.EXHAUSTIVE
                : shareSinceSearch >= settings.searchShare ? Effort.GLOBAL : Effort.LOCAL;
    }

    /** Moves x, in place, to the factors' answers. */
    void solve(double[] x, double total, Effort effort) {
        double tolerance = effort == Effort.EXHAUSTIVE ? 1e-11 : ERROR_SHARE / Math.sqrt((double) samples);
        if (settings.median && samples <= Factor.MOST_CLUSTERS) {
            // The clusters are still the samples themselves, and users compare with an exact median.
            tolerance = Math.min(tolerance, 1e-7);
        }
        for (FactorHistory history : factors) {
            history.solve(x, effort, tolerance);
            if (effort != Effort.LOCAL) {
                history.relax(x, total, count());
            }
        }
        noteStates();
        shareSinceSolve = 0;
        shareSinceSearch = effort == Effort.LOCAL ? shareSinceSearch : 0;
    }

    /** Adds the samples of another history, which have this weight and the centre x, to a {@link Pool}'s. */
    void include(History part, double[] x, double weight) {
        for (int i = 0; i < factors.length; i++) {
            factors[i].include(part.factors[i], x, weight);
        }
        // A history is not told of its centre's first sample.
        samples += part.samples + (plain ? 0 : 1);
        plain = false;
    }

    /** Moves x, in place, to the answer of all that were included. */
    void solvePooled(double[] x) {
        for (FactorHistory history : factors) {
            history.solve(x, Effort.GLOBAL, POOLED_TOLERANCE);
        }
    }

    /** Makes a {@link Pool}'s history, whose answer is x, fit to go on. */
    void cutDown(double[] x) {
        for (FactorHistory history : factors) {
            history.cutDown(x);
        }
        noteStates();
    }

    private void noteStates() {
        plain = Stream.of(factors).allMatch(FactorHistory::isPlain);
        boost = PolyakAverage.boost(Math.max(1, count()));
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        Stream.of(factors).forEach(out::writePart);
        out.writeLong(samples);
        out.writeDouble(boost);
        out.writeDouble(shareSinceSolve);
        out.writeDouble(shareSinceSearch);
    }

    @Override
    public void read(StateReader in, int version) {
        if (version == 1) {
            samples = FactorHistory.readFieldByField(in, List.of(factors));
        } else {
            Stream.of(factors).forEach(in::readPart);
            samples = in.readLong();
            boost = in.readDouble();
            shareSinceSolve = in.readDouble();
            shareSinceSearch = in.readDouble();
        }
        plain = Stream.of(factors).allMatch(FactorHistory::isPlain);
    }
}
