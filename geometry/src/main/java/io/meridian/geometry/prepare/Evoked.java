package io.meridian.geometry.prepare;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Forgetting;
import io.meridian.geometry.task.LearntFeatures;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A classifier under {@code covariance: erp}. Its samples are whole epochs, and the classifier within learns their {@link
 * ResponseStack}s. It is a task and no stage, so that the responses are learnt, frozen and forgotten with the class means.
 */
final class Evoked implements Task {
    /** The means of so many classes fit in an estimate. */
    private static final int MOST_CLASSES = 48;

    /** The parts for one number of classes. */
    private record Sized(Task classifier, ResponseStack stack) {}

    private final Cosines cosines;
    private final Forgetting forgetting;
    private final IntFunction<Task> classifierOfDim;
    private final Map<Integer, Sized> sizes = new HashMap<>();
    private final int mostClasses;
    private final Task smallest;
    private final Background.Scratch scratch;
    private final double[] transform;
    private final Sample stacked = new Sample();
    private final Sample heldOutStacked = new Sample();

    Evoked(Cosines cosines, Forgetting forgetting, IntFunction<Task> classifierOfDim) {
        this.cosines = cosines;
        this.forgetting = forgetting;
        this.classifierOfDim = classifierOfDim;
        mostClasses = Math.min(MOST_CLASSES, Preparation.MOST_HELD / (cosines.rows * cosines.channels));
        smallest = sized(1).classifier;
        scratch = new Background.Scratch(cosines);
        transform = new double[cosines.size()];
    }

    /** @throws BadOption unless this task, with these options, can learn evoked responses from epochs of this size */
    static void requireOptions(TaskEntry entry, Options options, int rows, int channels) {
        if (!entry.name().equals("classify") || !options.has(Epochs.EPOCH)) {
            throw new BadOption(
                    Covariance.OPTION,
                    "covariance erp averages the epochs of each class; use task classify with epoch, or another covariance");
        }
        int mostRows = Preparation.MOST_HELD / Math.max(Cosines.MOST_FREQUENCIES, 2 * channels);
        if (rows > mostRows) {
            throw new BadOption(
                    Epochs.EPOCH,
                    "an epoch of " + rows + " rows is over the limit of covariance erp, " + mostRows
                            + "; shorten it, or lower the rate");
        }
    }

    /** Refuses the options that need matrices of one size. */
    static void refuseFixedSizes(Options options) {
        String reason =
                "cannot go with covariance erp, whose matrices gain a row with each class; leave one of them out";
        options.refuse(Setup.INIT, reason);
        for (Option<Boolean> flag : List.of(Setup.RECENTER, Setup.FEATURES)) {
            if (options.get(flag).orElse(false)) {
                options.refuse(flag, reason);
            }
        }
    }

    private Sized sized(int classes) {
        return sizes.computeIfAbsent(
                classes, count -> new Sized(classifierOfDim.apply(count + 1), new ResponseStack(cosines, count)));
    }

    @Override
    public Space space() {
        return smallest.space();
    }

    @Override
    public String signature() {
        return smallest.signature() + " erp of " + cosines.channels + " channels";
    }

    @Override
    public @Nullable String averagedAmong(@Nullable String label) {
        return smallest.averagedAmong(label);
    }

    @Override
    public Estimator<?> newEstimator() {
        return new Classes();
    }

    /** The classifier's estimator, with a name for its type of sample. */
    private static final class Means<S> {
        final Estimator<S> estimator;
        final ResponseStack stack;
        private @Nullable S read;

        Means(Estimator<S> estimator, ResponseStack stack) {
            this.estimator = estimator;
            this.stack = stack;
        }

        void read(Sample sample) {
            read = estimator.read(sample);
        }

        void score(Score.Builder score) {
            estimator.score(Objects.requireNonNull(read), score);
        }

        double resolution() {
            return estimator.resolution(Objects.requireNonNull(read));
        }

        void learn(double weight) {
            estimator.learn(Objects.requireNonNull(read), weight);
        }

        void test(double weight, boolean frozen) {
            estimator.test(Objects.requireNonNull(read), weight, frozen);
        }
    }

    private Means<?> newMeans(int classes, LearntFeatures features) {
        Sized sized = sized(Math.max(1, classes));
        Estimator<?> estimator = sized.classifier.newEstimator();
        ((LearntFeatures.Classifier) estimator).holdOutWith(features);
        return new Means<>(estimator, sized.stack);
    }

    /** The matrix of one class more, with which nothing correlates. */
    private static double[] widen(double[] matrix, int dim) {
        double[] wider = new double[(dim + 1) * (dim + 1)];
        Matrices.identity(dim + 1, dim + 1, wider);
        for (int i = 0; i < dim; i++) {
            System.arraycopy(matrix, i * dim, wider, i * (dim + 1), dim);
        }
        return wider;
    }

    private final class Classes implements Estimator<Sample>, LearntFeatures {
        private final Responses responses = new Responses(cosines, new Background(cosines, scratch));

        /** The responses as they were when the classifier last copied its means. */
        private final Responses heldOut = new Responses(cosines, new Background(cosines, scratch));

        private Means<?> means = newMeans(0, this);

        @Override
        public void holdOut() {
            heldOut.copy(responses);
        }

        @Override
        public Numbers heldOutSample() {
            heldOutStacked.derive(stacked, means.stack.of(heldOut, transform));
            return heldOutStacked;
        }

        @Override
        public Sample read(Sample epoch) {
            if (responses.classes() == mostClasses && isOfNewClass(epoch)) {
                throw BadSample.of(
                        "too-many-labels",
                        "the model has %d classes already, which is the limit of covariance erp for these epochs; is the marker a class, and not a trial's number?",
                        mostClasses);
            }
            cosines.transform(epoch.values(), transform);
            double norm = Vectors.norm(transform);
            if (!(norm > 0)) {
                throw new BadSample("singular", "nothing varied in the epoch; check the sensor");
            }
            // A blink or a code such as -9999 then counts as much as any other epoch, even if it comes first.
            Vectors.scale(1 / norm, transform);
            stacked.derive(epoch, means.stack.of(responses, transform));
            means.read(stacked);
            return stacked;
        }

        private boolean isOfNewClass(Sample sample) {
            String label = averagedAmong(sample.label());
            return label != null && responses.find(label) == null;
        }

        @Override
        public void score(Sample sample, Score.Builder score) {
            means.score(score);
        }

        @Override
        public double resolution(Sample sample) {
            return means.resolution();
        }

        /** The class mean learns the matrix that was predicted, whose templates lack this epoch, and so has no bias. */
        @Override
        public void learn(Sample sample, double weight) {
            if (responses.classes() > 0 && isOfNewClass(sample)) {
                addClass(sample);
            }
            means.learn(weight);
            String label = averagedAmong(sample.label());
            responses.age(label == null ? forgetting.decayByTime() : forgetting.decay());
            if (label != null) {
                responses.add(label, transform, weight);
            }
        }

        @Override
        public void test(Sample sample, double weight, boolean frozen) {
            means.test(weight, frozen);
        }

        /** A new class changes every template, so each class mean so far is only a start, worth one epoch. */
        private void addClass(Sample sample) {
            int dim = responses.classes() + 1;
            Estimate.Builder builder = Estimate.builder();
            means.estimator.describe(builder);
            Estimate former = builder.build();
            List<double[]> points = Numbers.elements(former.requirePoint()).stream()
                    .map(point -> widen(Numbers.of(point).values(), dim))
                    .toList();
            double[] weights = former.find(Responses.WEIGHTS).orElseThrow().clone();
            Arrays.setAll(weights, k -> weights[k] / responses.averages.get(k).count);
            Means<?> wider = newMeans(dim, this);
            wider.estimator.set(Estimate.builder()
                    .put(Epochs.LABELS, former.find(Epochs.LABELS).orElseThrow())
                    .put(Estimate.POINT, points)
                    .put(Responses.WEIGHTS, weights)
                    .build());
            Sample widened = new Sample();
            widened.derive(sample, widen(sample.values(), dim));
            wider.read(widened);
            means = wider;
        }

        @Override
        public void flush() {
            means.estimator.flush();
        }

        @Override
        public void describe(Estimate.Builder estimate) {
            means.estimator.describe(estimate);
            responses.describe(estimate);
        }

        @Override
        public void set(Estimate estimate) {
            int classes = estimate.find(Epochs.LABELS).orElse(List.of()).size();
            if (classes < 1 || classes > mostClasses) {
                throw BadSample.badEstimate("it needs 1 to " + mostClasses + " labels, one for each response");
            }
            responses.set(estimate);
            means = newMeans(classes, this);
            means.estimator.set(estimate);
        }

        @Override
        public void write(StateWriter out) {
            out.writePart(responses);
            out.writePart(heldOut);
            out.writePart(means.estimator);
        }

        @Override
        public void read(StateReader in, int version) {
            in.readPart(responses);
            in.readPart(heldOut);
            means = newMeans(responses.classes(), this);
            in.readPart(means.estimator);
        }
    }
}
