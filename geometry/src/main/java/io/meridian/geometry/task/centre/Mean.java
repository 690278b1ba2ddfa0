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
import org.jspecify.annotations.Nullable;

/** The Fréchet mean: V(x; y) = log_x(y). Under {@code step: auto}, γ is the sample's share of the total weight.
 *
 * <p>Once that share is tiny, the logarithms of a block of samples are averaged in the tangent space and taken as one step.
 * That is exact in flat space and off by the square of the block's share elsewhere, and it spares an exp for each sample.
 */
public final class Mean extends Centre {
    public static final TaskEntry ENTRY = new TaskEntry(
            "mean",
            "The point with the least mean squared distance to the samples.",
            options(Setup.INIT, Setup.INIT_WEIGHT),
            setup -> new Mean(setup, "mean", true));

    private static final double BLOCK_SHARE = 1.0 / 128;
    private static final int SHORTEST_BLOCK = 16;
    private static final int LONGEST_BLOCK = 64;

    /** A run's locations are to stay in the processor's first cache. */
    private static final int RUN_NUMBERS = 2048;

    private final boolean plain;
    private final Rrm blocks;
    private final Field alongTangent = this::tangent;
    private final double[][] locations;
    private final double[] distances;

    Mean(Setup setup, String task, boolean surveyed) {
        super(setup, task, Loss.SQUARED, surveyed);
        plain = Stream.of(Method.values()).noneMatch(method -> method != Method.GRADIENT && scheme.uses(method));
        blocks = new Rrm(manifold, Method.GRADIENT, Update.EXP);
        int longestRun = plain && step == null && surveyed ? Math.min(LONGEST_BLOCK, RUN_NUMBERS / manifold.size()) : 0;
        locations = new double[longestRun][manifold.size()];
        distances = new double[longestRun];
    }

    private double[] tangent(double[] x) {
        return tangent;
    }

    @Override
    public Running newEstimator() {
        return new RunningMean();
    }

    private final class RunningMean extends Running implements Field {
        /** The step that the block so far adds up to. */
        private double @Nullable [] owed;

        private int gathered;
        private double lastShare;

        @Override
        void step(double weight, double share) {
            lastShare = share;
            if (plain && step == null && (gathered > 0 || share < BLOCK_SHARE / SHORTEST_BLOCK)) {
                gather(1, share, share);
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
            if (locations.length < 2 || total < SHORTEST_BLOCK / BLOCK_SHARE) {
                return 0;
            }
            int room = Math.min(blockLength(1 / (total + 1)) - gathered, survey.uneventful(total));
            int read = parseRun(run, Math.min(Math.min(count, locations.length), room));
            if (read == 0) {
                return 0;
            }
            Arrays.fill(pull, 0);
            int learnt = manifold.addLogs(estimate.point(), locations, read, tangent, distances, pull);
            if (learnt > 0) {
                survey.watchRun(distances, learnt, total);
                total += learnt;
                lastShare = 1 / total;
                gather(learnt, learnt * lastShare, lastShare);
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

        /** Takes in the pull of so many samples, which have this share of the weight, together and each. */
        private void gather(int count, double together, double each) {
            if (owed == null) {
                owed = new double[pull.length];
            }
            Vectors.combine(gathered == 0 ? 0 : 1 - together, owed, each, pull, owed);
            gathered += count;
            if (gathered >= blockLength(each) || each > BLOCK_SHARE) {
                catchUp();
            }
        }

        private int blockLength(double share) {
            return share < BLOCK_SHARE / LONGEST_BLOCK ? LONGEST_BLOCK : SHORTEST_BLOCK;
        }

        @Override
        void catchUp() {
            if (owed != null && gathered > 0) {
                gathered = 0;
                Vectors.copy(owed, tangent);
                blocks.step(estimate, alongTangent, 1);
            }
        }

        @Override
        public double[] get() {
            double[] x = super.get();
            if (owed != null && gathered > 0) {
                manifold.exp(estimate.point(), owed, 1, x);
            }
            return x;
        }

        @Override
        double gamma() {
            return owed == null || step != null ? super.gamma() : lastShare;
        }

        @Override
        public void score(Score score) {
            super.score(score);
            if (owed != null && gathered > 0) {
                Vectors.combine(1, pull, -1, owed, tangent);
                score.distance(Vectors.norm(tangent));
            }
        }

        @Override
        void persistOwn(Archive archive) {
            owed = archive.keep(owed, () -> new double[pull.length], (v, a) -> a.keep(v));
            gathered = archive.keep(gathered);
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
