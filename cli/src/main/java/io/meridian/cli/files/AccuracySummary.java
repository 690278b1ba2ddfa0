package io.meridian.cli.files;

import io.meridian.connectors.record.Text;
import io.meridian.geometry.Estimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A line on the accuracy of each of the first few classifiers. */
final class AccuracySummary {
    private static final int MOST_LINES = 10;

    private final List<String> lines = new ArrayList<>();
    private long models;

    void add(String model, Estimate estimate) {
        if (estimate.find(Estimate.ACCURACY).isPresent() && ++models <= MOST_LINES) {
            lines.add(String.format(
                    Locale.ROOT,
                    "%s: accuracy %.1f%% in %,d tests; balanced %.1f%%, where chance is %.1f%%",
                    Text.printable(Text.quote(model)),
                    100 * estimate.find(Estimate.ACCURACY).orElseThrow(),
                    estimate.find(Estimate.TESTED).orElseThrow(),
                    100 * estimate.find(Estimate.BALANCED_ACCURACY).orElseThrow(),
                    100 * estimate.find(Estimate.CHANCE).orElseThrow()));
        }
    }

    List<String> lines() {
        List<String> all = new ArrayList<>(lines);
        if (models > MOST_LINES) {
            all.add((models - MOST_LINES) + " more models have an accuracy in their estimates");
        }
        return all;
    }
}
