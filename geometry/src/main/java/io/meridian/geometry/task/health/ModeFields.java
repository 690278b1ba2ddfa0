package io.meridian.geometry.task.health;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The modes in an estimate: each field has a row for each mode. A model can go on from them. */
final class ModeFields {
    private static final Key<double[]> WEIGHTS = Key.vector("weights");
    private static final Key<double[]> LONGEST_STAYS = Key.vector("longest_stays");
    private static final Key<Object> DEVIATIONS = Key.point("deviations");
    private static final Key<Object> WANDER = Key.point("wander");
    /** Of the features, row after row. */
    private static final Key<Object> COVARIANCES = Key.point("covariances");

    private static final Key<Object> CHART_MEANS = Key.point("chart_means");
    private static final Key<Object> CHART_PEAKS = Key.point("chart_peaks");
    private static final Key<Object> ALARM_LIMITS = Key.point("alarm_limits");
    private static final Key<Object> INCIDENT_LIMITS = Key.point("incident_limits");
    private static final Key<Object> REPEAT_LIMITS = Key.point("repeat_limits");

    private ModeFields() {}

    static void describe(List<Mode> modes, Estimate.Builder estimate) {
        estimate.put(Estimate.POINT, rows(modes, mode -> mode.levels.mean.clone()))
                .put(
                        WEIGHTS,
                        modes.stream().mapToDouble(mode -> mode.joint.count).toArray())
                .put(
                        DEVIATIONS,
                        rows(
                                modes,
                                mode -> Arrays.stream(mode.levels.variance)
                                        .map(Math::sqrt)
                                        .toArray()))
                .put(WANDER, rows(modes, mode -> mode.levels.wander.clone()))
                .put(COVARIANCES, rows(modes, ModeFields::covariance))
                .put(CHART_MEANS, rows(modes, mode -> mode.limits.mean.clone()))
                .put(
                        CHART_PEAKS,
                        rows(
                                modes,
                                mode -> IntStream.range(0, mode.limits.mean.length)
                                        .mapToDouble(mode.limits::peak)
                                        .toArray()))
                .put(ALARM_LIMITS, rows(modes, mode -> mode.limits.alarmLimit.clone()))
                .put(INCIDENT_LIMITS, rows(modes, mode -> mode.limits.incidentLimit.clone()))
                .put(REPEAT_LIMITS, rows(modes, mode -> mode.repeats.limit.clone()))
                .put(
                        LONGEST_STAYS,
                        modes.stream()
                                .mapToDouble(mode -> (double) mode.longestStay)
                                .toArray());
    }

    private static double[][] rows(List<Mode> modes, Function<Mode, double[]> field) {
        return modes.stream().map(field).toArray(double[][]::new);
    }

    private static double[] covariance(Mode mode) {
        int d = mode.levels.mean.length;
        return IntStream.range(0, d * d)
                .mapToDouble(k -> Whitening.covariance(mode.joint, mode.levels.wander, k / d, k % d))
                .toArray();
    }

    static List<Mode> read(Estimate estimate, Supplier<Mode> newMode) {
        int count = Numbers.elements(estimate.requirePoint()).size();
        if (count < 1 || count > Modes.MOST) {
            throw BadSample.badEstimate("its point must have a row for each of 1 to " + Modes.MOST + " modes");
        }
        List<Mode> modes = Stream.generate(newMode).limit(count).toList();
        int d = modes.get(0).levels.mean.length;
        int charts = modes.get(0).limits.mean.length;
        double[][] means = matrix(estimate, Estimate.POINT, count, d);
        double[][] deviations = matrix(estimate, DEVIATIONS, count, d);
        double[][] wander = matrix(estimate, WANDER, count, d);
        double[][] covariances = matrix(estimate, COVARIANCES, count, d * d);
        double[][] chartMeans = matrix(estimate, CHART_MEANS, count, charts);
        double[][] chartPeaks = matrix(estimate, CHART_PEAKS, count, charts);
        double[][] alarmLimits = matrix(estimate, ALARM_LIMITS, count, charts);
        double[][] incidentLimits = matrix(estimate, INCIDENT_LIMITS, count, charts);
        double[][] repeatLimits = matrix(estimate, REPEAT_LIMITS, count, d);
        double[] weights = new double[count];
        double[] stays = new double[count];
        estimate.read(WEIGHTS, weights);
        estimate.read(LONGEST_STAYS, stays);
        for (int i = 0; i < count; i++) {
            Mode mode = modes.get(i);
            mode.joint.count = Math.max(Excursion.SETTLED, Math.min(weights[i], 1e15));
            setLevels(mode, means[i], deviations[i], wander[i]);
            setMoments(mode, covariances[i]);
            mode.longestStay = (long) Math.min(stays[i], 1e15);
            mode.repeats.give(repeatLimits[i], mode.joint.count);
            mode.limits.give(
                    chartMeans[i],
                    chartPeaks[i],
                    alarmLimits[i],
                    incidentLimits[i],
                    Math.min(mode.joint.count, Mode.MEMORY));
            mode.start(means[i]);
        }
        return modes;
    }

    static List<ModeProfile> profiles(Estimate estimate) {
        Numbers point = Numbers.of(estimate.requirePoint());
        int count = point.nesting().length;
        int d = point.columns();
        if (d == 0 || count > Modes.MOST) {
            throw point.wrongSize("a row for each of 1 to " + Modes.MOST + " modes");
        }
        double[][] means = matrix(estimate, Estimate.POINT, count, d);
        double[][] deviations = matrix(estimate, DEVIATIONS, count, d);
        double[] weights = new double[count];
        estimate.read(WEIGHTS, weights);
        Arrays.setAll(weights, i -> Math.max(1, weights[i]));
        double total = Arrays.stream(weights).sum();
        Sensors sensors = new Sensors(d);
        estimate.read(Machine.RESOLUTIONS, sensors.resolution);
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    double[] deviation = deviations[i];
                    Arrays.setAll(
                            deviation,
                            j -> Math.sqrt(deviation[j] * deviation[j] + sensors.roundingVariance(j, means[i][j])));
                    return new ModeProfile(weights[i] / total, means[i], deviation);
                })
                .toList();
    }

    private static double[][] matrix(Estimate estimate, Key<Object> key, int rows, int columns) {
        Numbers numbers = Numbers.of(estimate.find(key)
                .orElseThrow(() -> BadSample.badEstimate("it has no " + key.name()
                        + ", and health needs more than a point; send a whole estimate of health")));
        double[] values = new double[rows * columns];
        numbers.readMatrix(rows, columns, values);
        return Matrices.rows(values, rows, columns);
    }

    private static void setLevels(Mode mode, double[] mean, double[] deviation, double[] wander) {
        Vectors.copy(mean, mode.levels.mean);
        Arrays.setAll(mode.levels.variance, j -> deviation[j] * deviation[j]);
        Arrays.setAll(mode.levels.wander, j -> Math.max(0, Math.min(1, wander[j])));
        mode.levels.setCount(mode.joint.count);
    }

    /** Takes each row as its feature plus α times a recent mean that is independent of all else. */
    private static void setMoments(Mode mode, double[] covariance) {
        Levels levels = mode.levels;
        int d = levels.mean.length;
        Arrays.setAll(mode.joint.mean, i -> levels.mean[i % d]);
        for (int i = 0; i < d; i++) {
            double variance = Math.abs(covariance[i * d + i]);
            for (int j = 0; j < i; j++) {
                double most = Math.sqrt(variance) * Math.sqrt(Math.abs(covariance[j * d + j]));
                mode.joint.setCovariance(i, j, Math.max(-most, Math.min(most, covariance[i * d + j])));
            }
            double alpha = levels.wander[i];
            double ofRecent = Math.max(0, levels.variance[i] - variance);
            mode.joint.setCovariance(d + i, d + i, ofRecent);
            mode.joint.setCovariance(i, d + i, alpha * ofRecent);
            mode.joint.setCovariance(i, i, variance + alpha * alpha * ofRecent);
        }
    }
}
