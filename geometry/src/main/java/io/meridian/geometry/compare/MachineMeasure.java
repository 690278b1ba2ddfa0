package io.meridian.geometry.compare;

import io.meridian.geometry.task.health.ModeProfile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Distances among machines, each a list of modes. A mode is measured against the nearest usual one, by its channels' means
 * and deviations in the units of their usual variation. So neither the channels' units nor the order of the modes counts,
 * and nor does a usual mode that a machine has not shown.
 */
final class MachineMeasure implements Measure<List<ModeProfile>> {
    /** So many machines give the usual modes to a hundredth of a unit. */
    private static final int SAMPLE = 10_000;

    /** The machines that are tried as the first guess of the usual one. */
    private static final int STARTS = 64;

    /** Of matching modes and taking medians. Modes lie many deviations apart, so the matches settle at once. */
    private static final int ROUNDS = 3;

    /** A mode is usual if this share of the machines has it, and two at least. */
    private static final double USUAL_SHARE = 0.1;

    /** A Gaussian's deviation over its median absolute deviation. */
    private static final double CONSISTENCY = 1.4826;

    /** A channel that never varies gives no unit, and any difference in it would be infinite. */
    private static final double MOST_DEVIATIONS = 1e6;

    /** A number for each channel, with the unit of a difference from it. */
    private static final class Norm {
        private final double[] centre;
        private final double[] unit;

        Norm(double[] centre, double[] unit) {
            this.centre = centre;
            this.unit = unit;
        }

        /** The medians, in the unit of the variation among the modes and within them together. */
        static Norm of(List<ModeProfile> modes, Function<ModeProfile, double[]> field) {
            int channels = modes.get(0).mean().length;
            Norm norm = new Norm(new double[channels], new double[channels]);
            for (int j = 0; j < channels; j++) {
                double[] values = column(modes, field, j);
                double centre = Measure.median(values);
                Arrays.setAll(values, i -> Math.abs(values[i] - centre));
                double within = Measure.median(column(modes, ModeProfile::deviation, j));
                norm.centre[j] = centre;
                norm.unit[j] = Math.hypot(within, CONSISTENCY * Measure.median(values));
            }
            return norm;
        }

        private static double[] column(List<ModeProfile> modes, Function<ModeProfile, double[]> field, int j) {
            return modes.stream().mapToDouble(mode -> field.apply(mode)[j]).toArray();
        }

        double squaredDistance(double[] values) {
            double sum = 0;
            for (int j = 0; j < values.length; j++) {
                double difference = Math.abs(values[j] - centre[j]);
                double z = difference > 0 ? Math.min(difference / unit[j], MOST_DEVIATIONS) : 0;
                sum += z * z;
            }
            return sum;
        }
    }

    private record UsualMode(Norm mean, Norm deviation) {
        static UsualMode of(ModeProfile mode) {
            return new UsualMode(new Norm(mode.mean(), mode.deviation()), new Norm(mode.deviation(), mode.deviation()));
        }

        static UsualMode of(List<ModeProfile> modes) {
            return new UsualMode(Norm.of(modes, ModeProfile::mean), Norm.of(modes, ModeProfile::deviation));
        }

        /** In one unit for both terms, this is the squared Wasserstein distance of Gaussians with independent channels. */
        double squaredDistance(ModeProfile mode) {
            return mean.squaredDistance(mode.mean()) + deviation.squaredDistance(mode.deviation());
        }
    }

    /** The root mean square of each one's distance from the other. */
    @Override
    public double between(List<ModeProfile> a, List<ModeProfile> b) {
        return Math.hypot(distance(a, asUsual(b)), distance(b, asUsual(a))) / Math.sqrt(2);
    }

    @Override
    public double[] fromMedian(List<List<ModeProfile>> machines) {
        List<List<ModeProfile>> shuffled = new ArrayList<>(machines);
        Collections.shuffle(shuffled, new Random(0));
        List<List<ModeProfile>> sample = shuffled.subList(0, Math.min(SAMPLE, shuffled.size()));
        List<UsualMode> start = medoid(sample.subList(0, Math.min(STARTS, sample.size())));
        List<UsualMode> usual = Stream.iterate(start, modes -> refine(modes, sample))
                .skip(ROUNDS)
                .findFirst()
                .orElseThrow();
        return machines.stream()
                .mapToDouble(machine -> distance(machine, usual))
                .toArray();
    }

    /** The modes of the machine that the others are nearest to, which favours one that has shown them all. */
    private static List<UsualMode> medoid(List<List<ModeProfile>> sample) {
        return sample.stream()
                .map(MachineMeasure::asUsual)
                // Logarithms, so that no far machine outweighs the many.
                .min(Comparator.comparingDouble(usual -> sample.stream()
                        .mapToDouble(machine -> Math.log1p(distance(machine, usual)))
                        .sum()))
                .orElseThrow();
    }

    /** Each usual mode becomes the median of its matches, one from a machine at most, or goes if it has too few. */
    private static List<UsualMode> refine(List<UsualMode> usual, List<List<ModeProfile>> machines) {
        List<List<ModeProfile>> matches = Stream.<List<ModeProfile>>generate(ArrayList::new)
                .limit(usual.size())
                .toList();
        for (List<ModeProfile> machine : machines) {
            int[] nearest =
                    machine.stream().mapToInt(mode -> nearest(mode, usual)).toArray();
            for (int k = 0; k < usual.size(); k++) {
                int index = k;
                IntStream.range(0, nearest.length)
                        .filter(i -> nearest[i] == index)
                        .mapToObj(machine::get)
                        .min(Comparator.comparingDouble(usual.get(k)::squaredDistance))
                        .ifPresent(matches.get(k)::add);
            }
        }
        int most = matches.stream().mapToInt(List::size).max().orElseThrow();
        double least = Math.min(most, Math.max(2, USUAL_SHARE * machines.size()));
        return matches.stream()
                .filter(modes -> modes.size() >= least)
                .map(UsualMode::of)
                .toList();
    }

    private static List<UsualMode> asUsual(List<ModeProfile> machine) {
        return machine.stream().map(UsualMode::of).toList();
    }

    /** The root mean square over the machine's rows. */
    private static double distance(List<ModeProfile> machine, List<UsualMode> usual) {
        return Math.sqrt(machine.stream()
                .mapToDouble(
                        mode -> mode.share() * usual.get(nearest(mode, usual)).squaredDistance(mode))
                .sum());
    }

    private static int nearest(ModeProfile mode, List<UsualMode> usual) {
        int nearest = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int k = 0; k < usual.size(); k++) {
            double square = usual.get(k).squaredDistance(mode);
            if (square < least) {
                nearest = k;
                least = square;
            }
        }
        return nearest;
    }
}
