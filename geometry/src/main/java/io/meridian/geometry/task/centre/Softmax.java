package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.List;

/**
 * Turns squared distances from the class means into probabilities, p ∝ prior · exp(−β · energy), by temperature scaling. It
 * sums the log loss of held-out predictions for a grid of β and each form of tails, and takes the best. Unlike gradient
 * steps, such sums need no rate, and merge.
 */
final class Softmax implements Part {
    private static final Key<String> TAILS = Key.text("softmax_tails");
    private static final Key<Double> BETA = Key.magnitude("softmax_beta");
    /** The typical distance to the second nearest mean. */
    private static final Key<Double> SCALE = Key.magnitude("softmax_scale");

    /** The grid is β = LEAST_BETA · 2^j. Classes in d dimensions need about β = d. */
    private static final int GRID = 24;

    private static final double LEAST_BETA = 1.0 / 32;
    /** Bounds the loss of one wrong label. */
    private static final double LEAST_PROBABILITY = 1e-4;
    /** The loss, for one run's weight, of doubling β. Without it, a few right predictions would make β infinite. */
    private static final double PENALTY = 0.05;
    /** The β of an estimate that is set counts as so many runs. */
    private static final int RUNS_OF_START = 100;
    /** The square of a smaller number would be subnormal, and so slow. */
    private static final double UNDERFLOW = 1e-150;

    /** How fast a class's density falls off with the distance. */
    private enum Tails {
        GAUSSIAN,
        STUDENT;

        static final List<Tails> ALL = List.of(values());

        /** Beyond three times the scale a sample is an outlier, and says the less the farther off it is. */
        private static final double OUTLYING_SQUARE = 9;
        /** Student's density is flat within about a third of the scale. */
        private static final double CORE_SQUARE = 0.125;

        /** Of a class at this squared distance, above that of the nearest. */
        double energy(double square, double nearest, double squaredScale) {
            return switch (this) {
                case GAUSSIAN -> (square - nearest) / Math.max(squaredScale, nearest / OUTLYING_SQUARE);
                case STUDENT -> Math.log1p((square - nearest) / (CORE_SQUARE * squaredScale + nearest));
            };
        }
    }

    /** For each form of tails, and each j. */
    private final double[][] losses = new double[Tails.ALL.size()][GRID];

    private long tests;
    /** The scale is a geometric mean, so that outliers hardly move it. */
    private double logSquaredScale;

    private Tails tails = Tails.GAUSSIAN;
    private double beta;

    /**
     * Overwrites squared distances with probabilities. Until a sample has been tested, they are those of the most doubtful
     * Gaussian classes, whose whole spread lies along the line between them.
     */
    void apply(double[] squares, double[] priors, SeveralCentres model) {
        int count = model.centres.size();
        double nearest = least(squares, count);
        double squaredScale = tests > 0
                ? Math.exp(logSquaredScale)
                // The second term stands in for the spread of the first few samples.
                : 2 * model.variance() + runnerUp(squares, count) / Math.max(1, model.totalWeight());
        double sum = 0;
        for (int k = 0; k < count; k++) {
            double energy = tails.energy(squares[k], nearest, Math.max(squaredScale, Double.MIN_NORMAL));
            squares[k] = priors[k] * Math.exp(tests > 0 ? -beta * energy : -energy);
            sum += squares[k];
        }
        for (int k = 0; k < count; k++) {
            squares[k] /= sum;
        }
    }

    private static double least(double[] squares, int count) {
        double least = Double.POSITIVE_INFINITY;
        for (int k = 0; k < count; k++) {
            least = Math.min(least, squares[k]);
        }
        return least;
    }

    /** The second least, or 0 if there is only one. */
    private static double runnerUp(double[] squares, int count) {
        double first = Double.POSITIVE_INFINITY;
        double second = first;
        for (int k = 0; k < count; k++) {
            second = Math.min(second, Math.max(first, squares[k]));
            first = Math.min(first, squares[k]);
        }
        return count < 2 ? 0 : second;
    }

    /**
     * Learns from a sample that the means have not learnt. Later tests weigh more, as their means are better.
     *
     * @param likelihoods scratch space
     */
    void learn(ClassMeans means, double[] squares, int own, double weight, double[] likelihoods) {
        double runnerUp = runnerUp(squares, means.count);
        if (runnerUp < Double.MIN_NORMAL) {
            return;
        }
        tests++;
        logSquaredScale += (Math.log(runnerUp) - logSquaredScale) * 2 / (tests + 1.0);
        forget(1 - 1.0 / (double) tests);
        double nearest = least(squares, means.count);
        double squaredScale = Math.max(Math.exp(logSquaredScale), Double.MIN_NORMAL);
        for (int t = 0; t < losses.length; t++) {
            for (int k = 0; k < means.count; k++) {
                likelihoods[k] = Math.exp(-LEAST_BETA * Tails.ALL.get(t).energy(squares[k], nearest, squaredScale));
            }
            for (int j = 0; j < GRID; j++) {
                double ofOwn = means.priors[own] * likelihoods[own];
                double sum = 0;
                for (int k = 0; k < means.count; k++) {
                    sum += means.priors[k] * likelihoods[k];
                    // Twice the β squares each likelihood.
                    likelihoods[k] = likelihoods[k] < UNDERFLOW ? 0 : likelihoods[k] * likelihoods[k];
                }
                losses[t][j] -= weight * Math.log(LEAST_PROBABILITY + ofOwn / sum);
            }
        }
    }

    private double[] lossesOf(Tails form) {
        return losses[Tails.ALL.indexOf(form)];
    }

    void forget(double decay) {
        for (double[] loss : losses) {
            Vectors.scale(decay, loss, loss);
        }
    }

    /**
     * Takes the vertex of the parabola through the least penalized loss and its neighbours.
     *
     * @param runWeight the weight of a typical run of one label
     */
    void fit(double runWeight) {
        if (tests == 0) {
            return;
        }
        double slope = PENALTY * runWeight;
        double least = Double.POSITIVE_INFINITY;
        int best = 0;
        for (int t = 0; t < losses.length; t++) {
            for (int j = 0; j < GRID; j++) {
                if (losses[t][j] + slope * j < least) {
                    least = losses[t][j] + slope * j;
                    tails = Tails.ALL.get(t);
                    best = j;
                }
            }
        }
        double[] loss = lossesOf(tails);
        double shift = 0;
        if (best > 0 && best < GRID - 1) {
            double left = loss[best - 1] - loss[best] - slope;
            double right = loss[best + 1] - loss[best] + slope;
            shift = left > 0 && right >= 0 ? (left - right) / (left + right) / 2 : 0;
        }
        beta = LEAST_BETA * Math.pow(2, best + shift);
    }

    /** To be followed by {@link #fit}. */
    void merge(Softmax other) {
        if (other.tests > 0) {
            tests += other.tests;
            logSquaredScale += (other.logSquaredScale - logSquaredScale) * ((double) other.tests / (double) tests);
            for (int t = 0; t < losses.length; t++) {
                Vectors.add(1, other.losses[t], losses[t]);
            }
        }
    }

    void describe(Estimate.Builder estimate) {
        if (tests > 0) {
            estimate.put(TAILS, Option.spell(tails))
                    .put(BETA, beta)
                    .put(SCALE, Math.min(Math.exp(logSquaredScale / 2), Numbers.LIMIT));
        }
    }

    void set(Estimate estimate, double runWeight) {
        String name = estimate.find(TAILS).orElse(null);
        if (name == null) {
            return;
        }
        tails = Tails.ALL.stream()
                .filter(form -> Option.spell(form).equals(name))
                .findFirst()
                .orElseThrow(() -> BadSample.badEstimate("its softmax_tails must be gaussian or student"));
        beta = positive(estimate, BETA);
        logSquaredScale = 2 * Math.log(positive(estimate, SCALE));
        tests = RUNS_OF_START;
        double best = Math.log(beta / LEAST_BETA) / Math.log(2);
        for (int j = 0; j < GRID; j++) {
            // Like real losses, these level off away from their least, so that new samples can overrule them.
            lossesOf(tails)[j] = -RUNS_OF_START * runWeight / (4 + (j - best) * (j - best));
        }
    }

    private static double positive(Estimate estimate, Key<Double> key) {
        return estimate.find(key)
                .filter(value -> value > 0)
                .orElseThrow(() -> BadSample.badEstimate("with softmax_tails it needs a positive " + key.name()));
    }

    @Override
    public void write(StateWriter out) {
        for (double[] loss : losses) {
            out.writeDoubles(loss);
        }
        out.writeLong(tests);
        out.writeDouble(logSquaredScale);
        out.writeBoolean(tails == Tails.STUDENT);
        out.writeDouble(beta);
    }

    @Override
    public void read(StateReader in, int version) {
        for (double[] loss : losses) {
            in.readDoubles(loss);
        }
        tests = in.readLong();
        logSquaredScale = in.readDouble();
        tails = in.readBoolean() ? Tails.STUDENT : Tails.GAUSSIAN;
        beta = in.readDouble();
    }
}
