package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Labels;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.LearntFeatures;
import io.meridian.geometry.task.Residuals;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Minimum distance to the mean: a running mean for each label. A sample without a label is only predicted. */
public final class Classify implements Task {
    public static final TaskEntry ENTRY = CentreTask.entry(
            "classify",
            "A mean for each label; a sample is predicted to have the label of the nearest.",
            Classify::new);

    private static final Key<List<String>> LABELS = Key.texts("labels");
    private static final Key<String> PREDICTED = Key.text("predicted");
    private static final int MOST_LABELS = 256;

    private final Mean classMean;
    private final Assignment scratch;
    /** All the centres together must fit in an estimate. */
    private final int mostLabels;

    private final Validation.Scratch testScratch;
    /** What to do about an accuracy at chance. */
    private final String remedy;

    private Classify(Setup setup) {
        classMean = new Mean(setup, "classify", true);
        scratch = new Assignment(classMean.manifold);
        mostLabels = Math.min(MOST_LABELS, Shape.MOST_NUMBERS / classMean.manifold.size());
        testScratch = new Validation.Scratch(classMean.manifold, mostLabels);
        remedy = remedyFor(setup.options().texts());
    }

    private static String remedyFor(Map<String, String> options) {
        return options.containsKey("epoch") && !"erp".equals(options.get("covariance"))
                ? "if the classes differ in a response that is locked to the marker, such as a P300, set covariance: erp"
                : "check that the labels belong to the samples, and that the classes differ in the channels and bands given";
    }

    @Override
    public Space space() {
        return classMean.space;
    }

    @Override
    public Residuals residuals() {
        return classMean.logs(true);
    }

    @Override
    public String signature() {
        return classMean.signature();
    }

    @Override
    public @Nullable String averagedAmong(@Nullable String label) {
        return "".equals(label) ? null : label;
    }

    @Override
    public @Nullable String mergeObstacle() {
        return null;
    }

    @Override
    public Estimator<?> newEstimator() {
        return new Classes();
    }

    private final class Classes extends SeveralCentres implements LearntFeatures.Classifier {
        /** One for each centre. */
        private final List<String> labels = new ArrayList<>();

        private final Validation validation = new Validation(this, testScratch);

        /** Whether merges have put work off. */
        private boolean unsettled;

        Classes() {
            super(classMean, scratch);
        }

        @Override
        public Assignment read(Sample sample) {
            Assignment y = super.read(sample);
            if (y.label != null && labels.size() == mostLabels && !labels.contains(y.label)) {
                throw BadSample.of(
                        "too-many-labels",
                        "the model has %d labels already, which is the limit; is the label a class, and not an id or a measurement?",
                        mostLabels);
            }
            return y;
        }

        @Override
        public void score(Assignment y, Score.Builder score) {
            score.distance(y.sample.distance)
                    .put(PREDICTED, y.nearest < 0 ? null : labels.get(y.nearest))
                    .put(Score.PROBABILITIES, y.nearest < 0 ? null : probabilities(y));
        }

        private Map<String, Double> probabilities(Assignment y) {
            double[] probabilities = validation.probabilities(y);
            Map<String, Double> byLabel = new LinkedHashMap<>();
            for (int k = 0; k < labels.size(); k++) {
                byLabel.put(labels.get(k), probabilities[k]);
            }
            return Collections.unmodifiableMap(byLabel);
        }

        @Override
        public void learn(Assignment y, double weight) {
            if (y.label == null) {
                age(mean.forgetting.decayByTime());
                validation.age(mean.forgetting.decayByTime());
                return;
            }
            int known = labels.indexOf(y.label);
            int own = known < 0 ? labels.size() : known;
            validation.prepare(own, y.sample.location);
            if (known < 0) {
                startCentre(y.sample, weight);
                labels.add(y.label);
            } else {
                teach(own, own == y.nearest ? y.sample : centres.get(own).measure(y.sample), weight);
            }
            validation.commit(own, weight);
        }

        @Override
        public void test(Assignment y, double weight, boolean frozen) {
            if (y.label != null) {
                validation.test(labels.indexOf(y.label), y.sample.location, weight, frozen);
            }
        }

        @Override
        public void holdOutWith(LearntFeatures features) {
            validation.holdOutWith(features);
        }

        /** Classes are matched by their labels, and new ones come last. */
        @Override
        public void merge(Estimator<?> estimator) {
            Classes other = (Classes) estimator;
            if (Stream.concat(labels.stream(), other.labels.stream()).distinct().count() > mostLabels) {
                throw BadSample.of(
                        "too-many-labels",
                        "together the models have more than %d labels, which is the limit; is the label a class, and not an id or a measurement?",
                        mostLabels);
            }
            unsettled = true;
            for (int i = 0; i < other.labels.size(); i++) {
                int own = labels.indexOf(other.labels.get(i));
                if (own < 0) {
                    labels.add(other.labels.get(i));
                    add(other.centres.get(i));
                } else {
                    centres.get(own).merge(other.centres.get(i));
                }
            }
            validation.merge(
                    other.validation,
                    other.labels.stream().mapToInt(labels::indexOf).toArray());
        }

        @Override
        void settle() {
            if (unsettled) {
                centres.forEach(Centre::settle);
                unsettled = false;
            }
        }

        @Override
        public void describe(Estimate.Builder estimate) {
            if (!labels.isEmpty()) {
                describeCentres(estimate.put(LABELS, List.copyOf(labels)));
                validation.describe(remedy, estimate);
            }
        }

        @Override
        public void set(Estimate estimate) {
            estimate.find(LABELS).orElse(List.of()).stream().distinct().forEach(labels::add);
            if (labels.isEmpty() || labels.size() > mostLabels) {
                throw BadSample.badEstimate(
                        "it needs 1 to " + mostLabels + " labels, one for each centre of its point");
            }
            setCentres(estimate, labels.size());
            mergeSpellings();
            validation.set(estimate);
        }

        @Override
        public void continueFrom(Estimator<?> former, long samples) {
            super.continueFrom(former, samples);
            labels.addAll(((Classes) former).labels);
            StateReader.copy(((Classes) former).validation, validation);
        }

        @Override
        public void write(StateWriter out) {
            super.write(out);
            labels.forEach(out::writeString);
            out.writePart(validation);
        }

        @Override
        public void read(StateReader in, int version) {
            super.read(in, version);
            centres.forEach(centre -> labels.add(in.readString()));
            if (version > 1) {
                in.readPart(validation);
            }
            mergeSpellings();
        }

        /** Release 0.1.0 kept 1 and 1.0 as two classes, and samples now bring only the first spelling. */
        private void mergeSpellings() {
            labels.replaceAll(Labels::canonical);
            for (int i = labels.size() - 1; i > 0; i--) {
                int first = labels.indexOf(labels.get(i));
                if (first < i) {
                    labels.remove(i);
                    join(first, i);
                }
            }
        }
    }
}
