package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.method.Field;
import io.meridian.geometry.method.Method;
import io.meridian.geometry.method.Rrm;
import io.meridian.geometry.method.Update;
import io.meridian.geometry.monitor.Score;
import io.meridian.geometry.state.Archive;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.TaskEntry;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * The Fréchet mean: V(x; y) = log_x(y). Under {@code step: auto}, γ is the sample's share of the total weight, and once that
 * is tiny, the steps are taken in {@link Block}s.
 */
public final class Mean extends Centre {
    public static final TaskEntry ENTRY = new TaskEntry(
            "mean",
            "The point with the least mean squared distance to the samples.",
            options(Setup.INIT, Setup.INIT_WEIGHT),
            setup -> new Mean(setup, "mean", true));

    /** A run's locations are to stay in the processor's first cache. */
    private static final int RUN_NUMBERS = 2048;

    private final boolean plain;
    private final Rrm gradient;
    private final double[][] locations;
    private final double[] distances;

    Mean(Setup setup, String task, boolean surveyed) {
        super(setup, task, Loss.SQUARED, surveyed);
        plain = Stream.of(Method.values()).noneMatch(method -> method != Method.GRADIENT && scheme.uses(method));
        gradient = new Rrm(manifold, Method.GRADIENT, Update.EXP);
        int longestRun = plain && step == null && surveyed ? Math.min(Block.LONGEST, RUN_NUMBERS / manifold.size()) : 0;
        locations = new double[longestRun][manifold.size()];
        distances = new double[longestRun];
    }

    @Override
    public Running newEstimator() {
        return new RunningMean();
    }

    private final class RunningMean extends Running implements Field {
        private final Block block = new Block();
        private double lastShare;

        @Override
        void step(double weight, double share) {
            lastShare = share;
            if (plain && step == null && (!block.isEmpty() || Block.suits(share))) {
                gather(1, share);
            } else if (step != null) {
                stepExplicitly(this, weight);
            } else if (plain) {
                scheme.step(estimate, this, share);
            } else {
                scheme.step(estimate, this, Math.min(share, 0.5 / estimate.next()), equivalent(share));
            }
        }

        /** The point stands still during a block, so the logs of its samples can be taken together. */
        @Override
        public int learnRun(Numbers run, int count) {
            double share = 1 / (total + 1);
            if (locations.length < 2 || !Block.suits(share)) {
                return 0;
            }
            int room = Math.min(block.room(share), survey.uneventful(total));
            int read = parseRun(run, Math.min(Math.min(count, locations.length), room));
            if (read == 0) {
                return 0;
            }
            Arrays.fill(pull, 0);
            int learnt = manifold.addLogs(estimate.point(), locations, read, tangent, distances, pull);
            if (learnt > 0) {
                survey.watchRun(distances, learnt, total);
                total += learnt;
                gather(learnt, 1 / total);
            }
            return learnt;
        }

        private int parseRun(Numbers run, int count) {
            int read = 0;
            try {
                for (; read < count; read++, run.next()) {
                    space.layout().read(run, locations[read]);
                }
            } catch (BadSample e) {
                // It is read again, alone, and rejected then.
            }
            return read;
        }

        /** Takes in the pull of so many samples, which have this share of the weight each. */
        private void gather(int count, double share) {
            lastShare = share;
            if (block.add(count, share, pull)) {
                catchUp();
            }
        }

        @Override
        void catchUp() {
            block.pay(gradient, estimate);
        }

        @Override
        public double[] get() {
            return block.end(manifold, estimate.point());
        }

        @Override
        double gamma() {
            return block.isInUse() && step == null ? lastShare : super.gamma();
        }

        @Override
        public void score(Score score) {
            super.score(score);
            if (!block.isEmpty()) {
                Vectors.combine(1, pull, -1, block.at(estimate.point()), tangent);
                score.distance(Vectors.norm(tangent));
            }
        }

        @Override
        void persistOwn(Archive archive) {
            block.persist(archive, pull.length);
            lastShare = archive.keep(lastShare);
            if (!plain) {
                // The options have changed since the block began.
                catchUp();
            }
        }

        /** The step at which the other methods move by the share too. Extragradient moves at every second sample. */
        private double equivalent(double share) {
            if (scheme.uses(Method.EXTRAGRADIENT)) {
                return 2 * share / (1 + share);
            }
            return scheme.uses(Method.PROXIMAL) && !scheme.uses(Method.GRADIENT)
                    ? share / Math.max(1 - share, 1e-15)
                    : share;
        }

        @Override
        public double[] at(double[] x) {
            if (x == estimate.point()) {
                return pull;
            }
            manifold.log(x, location, tangent);
            return tangent;
        }

        /** It moves γ/(1 + γ) of the way. */
        @Override
        public double[] implicit(double[] x, double gamma) {
            Vectors.scale(1 / (1 + gamma), at(x), tangent);
            return tangent;
        }
    }
}
