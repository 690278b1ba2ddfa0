package io.meridian.geometry.prepare;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Labels;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each class's running average epoch, and the noise around them. Epochs come as cosine transforms of norm 1. */
final class Responses implements Part {
    static final Key<Object> RESPONSES = Key.point("responses");
    static final Key<double[]> WEIGHTS = Key.vector("weights");
    private static final Key<double[]> COUNTS = Key.vector("response_counts");

    /** Each response's weight over its class mean's, so that whoever lowers the one lowers the other. */
    private static final Key<double[]> WEIGHT_RATIOS = Key.vector("response_weight_ratios");

    /** No average of such epochs, or of their noise's squares, has a larger number. */
    static final double MOST_SIZE = 4;

    /** One class's. */
    static final class Average implements Part {
        final double[] mean;
        /** The number of equally weighted epochs whose average would be as exact. */
        double count = 1;

        private String label;
        private double weight;

        private Average(String label, int size) {
            this.label = label;
            mean = new double[size];
        }

        @Override
        public void write(StateWriter out) {
            out.writeString(label);
            out.writeDoubles(mean);
            out.writeDouble(count);
            out.writeDouble(weight);
        }

        @Override
        public void read(StateReader in, int version) {
            label = in.readString();
            in.readDoubles(mean);
            count = in.readDouble();
            weight = in.readDouble();
        }
    }

    final List<Average> averages = new ArrayList<>();
    final Background background;
    private final Cosines cosines;

    Responses(Cosines cosines, Background background) {
        this.cosines = cosines;
        this.background = background;
    }

    int classes() {
        return averages.size();
    }

    @Nullable
    Average find(String label) {
        for (int k = 0; k < classes(); k++) {
            if (averages.get(k).label.equals(label)) {
                return averages.get(k);
            }
        }
        return null;
    }

    /** Overwrites the epoch. */
    void add(String label, double[] epoch, double weight) {
        Average own = find(label);
        if (own == null) {
            own = new Average(label, epoch.length);
            Vectors.copy(epoch, own.mean);
            own.weight = weight;
            averages.add(own);
            return;
        }
        own.weight += weight;
        double share = weight / own.weight;
        Vectors.add(-1, own.mean, epoch);
        Vectors.add(share, epoch, own.mean);
        // The difference holds the average's noise as well as the epoch's.
        Vectors.scale(1 / Math.sqrt(1 + 1 / own.count), epoch);
        own.count = 1 / ((1 - share) * (1 - share) / own.count + share * share);
        double total = 0;
        for (int k = 0; k < classes(); k++) {
            total += averages.get(k).weight;
        }
        background.add(epoch, weight / total);
    }

    /** Becomes a copy of another, which has at least its classes. */
    void copy(Responses other) {
        for (int k = 0; k < other.classes(); k++) {
            Average from = other.averages.get(k);
            if (k == classes()) {
                averages.add(new Average(from.label, cosines.size()));
            }
            Average own = averages.get(k);
            Vectors.copy(from.mean, own.mean);
            own.count = from.count;
            own.weight = from.weight;
        }
        background.copy(other.background);
    }

    void age(double decay) {
        for (int k = 0; k < classes(); k++) {
            averages.get(k).weight *= decay;
        }
    }

    /** The classifier has described itself. */
    void describe(Estimate.Builder estimate) {
        if (!averages.isEmpty()) {
            double[] ratios = estimate.build().find(WEIGHTS).orElseThrow().clone();
            Arrays.setAll(ratios, k -> ratios[k] > 0 ? averages.get(k).weight / ratios[k] : 1);
            estimate.put(
                            RESPONSES,
                            averages.stream()
                                    .map(own -> cosines.rowsOf(own.mean))
                                    .toList())
                    .put(COUNTS, averages.stream().mapToDouble(own -> own.count).toArray())
                    .put(WEIGHT_RATIOS, ratios);
            background.describe(estimate);
        }
    }

    /** The estimate has labels. */
    void set(Estimate estimate) {
        List<String> labels = estimate.find(Epochs.LABELS).orElseThrow();
        List<?> responses = Numbers.elements(estimate.find(RESPONSES).orElse(List.of()));
        double[] counts = new double[labels.size()];
        if (responses.size() != labels.size()
                || !estimate.read(COUNTS, counts)
                || Arrays.stream(counts).anyMatch(count -> count < 0.5 || count > Long.MAX_VALUE)) {
            throw BadSample.badEstimate("under covariance erp it needs responses and response_counts, one for each"
                    + " label; send a whole estimate of a model with that option");
        }
        double[] weights = counts.clone();
        estimate.read(WEIGHTS, weights);
        double[] ratios = new double[labels.size()];
        Arrays.fill(ratios, 1);
        estimate.read(WEIGHT_RATIOS, ratios);
        for (int k = 0; k < labels.size(); k++) {
            Average own = new Average(Labels.canonical(labels.get(k)), cosines.size());
            double[] response = Numbers.of(responses.get(k)).values();
            if (find(own.label) != null
                    || response.length != cosines.rows * cosines.channels
                    || !Arrays.stream(response).allMatch(value -> Math.abs(value) <= MOST_SIZE)) {
                throw BadSample.badEstimate(
                        "each class needs one response, of " + cosines.rows + " rows of " + cosines.channels
                                + " channels and of norm 1 at most; give both models the same epoch and channels");
            }
            cosines.transform(response, own.mean);
            own.count = counts[k];
            own.weight = weights[k] * Math.max(ratios[k], 0);
            averages.add(own);
        }
        background.set(estimate);
    }

    @Override
    public void write(StateWriter out) {
        out.writeParts(averages);
        out.writePart(background);
    }

    @Override
    public void read(StateReader in, int version) {
        averages.addAll(in.readParts(() -> new Average("", cosines.size())));
        in.readPart(background);
    }
}
