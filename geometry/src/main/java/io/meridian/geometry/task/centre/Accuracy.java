package io.meridian.geometry.task.centre;

import io.meridian.geometry.Estimate;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Sums up the recalls of the classes in an estimate, and warns if they are no better than guesses. */
final class Accuracy {
    /** With fewer, even a useful model could fail to stand out from chance. */
    private static final int ENOUGH_TESTS = 100;
    /** The usual least number of clusters for a cluster-robust variance. */
    private static final int ENOUGH_RUNS = 30;

    private static final double STANDARD_ERRORS = 2;

    private Accuracy() {}

    /** The strangers, whose labels are of no class, count in the plain accuracy alone. */
    static void describe(List<Recall> recalls, Recall strangers, String remedy, Estimate.Builder estimate) {
        List<Recall> known = recalls.stream().filter(Recall::isKnown).toList();
        if (known.isEmpty()) {
            return;
        }
        long tests = Math.round(sum(known, recall -> recall.tests) + strangers.tests);
        double balanced = sum(known, Recall::value) / known.size();
        double chance = sum(known, Recall::chance) / known.size();
        double error = Math.sqrt(sum(known, Recall::variance)) / known.size();
        estimate.put(
                        Estimate.ACCURACY,
                        sum(known, recall -> recall.hits) / (sum(known, recall -> recall.weight) + strangers.weight))
                .put(Estimate.BALANCED_ACCURACY, balanced)
                .put(Estimate.CHANCE, chance)
                .put(Estimate.TESTED, tests);
        if (tests >= ENOUGH_TESTS
                && sum(known, recall -> recall.runs) >= ENOUGH_RUNS
                && balanced < chance + STANDARD_ERRORS * error) {
            estimate.warn(String.format(
                    Locale.ROOT,
                    "its predictions cannot be told from guesses: the balanced accuracy is %.0f%% in %d tests,"
                            + " where chance is %.0f%%; %s",
                    100 * balanced,
                    tests,
                    100 * chance,
                    remedy));
        }
    }

    private static double sum(List<Recall> recalls, ToDoubleFunction<Recall> term) {
        return recalls.stream().mapToDouble(term).sum();
    }
}
