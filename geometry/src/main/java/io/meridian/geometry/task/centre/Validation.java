package io.meridian.geometry.task.centre;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Forgetting;
import io.meridian.geometry.task.LearntFeatures;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tests a classifier on its own stream, for its accuracy and its probabilities. Neighbours resemble each other and share a
 * label, so a mean that has learnt the start of a run of one label gives the rest away. Samples are therefore tested on a
 * copy of the means that was made before their run began.
 */
final class Validation implements Part {
    /** What each class's share of the weight gains on its way to a prior. */
    private static final Key<Double> SMOOTHING = Key.magnitude("prior_smoothing");

    /**
     * A copy leans to the last label that it learnt, which the very next run is sure not to have. That would put the
     * accuracy below chance, so one copy serves so many runs, or as many as came before it.
     */
    private static final int RUNS_PER_COPY = 12;

    /** However short the half-life, about so many tests are remembered, and so many runs. */
    private static final double LEAST_TESTS = 500;

    private static final double LEAST_RUNS = 40;
    /** The typical weight of a run is of about so many of the latest. */
    private static final int RUNS_AVERAGED = 256;
    /** The least for a weight that divides, and for a factor that must not become subnormal. */
    private static final double TINY = 1e-100;

    /** What {@link #prepare} leaves for {@link #commit}. The models of a task share it. */
    static final class Scratch {
        private final double[] squares;
        /** Priors or likelihoods. */
        private final double[] factors;

        private final double[] tangent;
        private final double[] location;
        private final ClassMeans present;
        private boolean copies;
        /** The predicted class, or −1 if the sample is not tested. */
        private int predicted;

        Scratch(Geodesic manifold, int mostClasses) {
            squares = new double[mostClasses];
            factors = new double[mostClasses];
            tangent = new double[manifold.size()];
            location = new double[manifold.size()];
            present = new ClassMeans(manifold);
        }
    }

    private final Softmax softmax = new Softmax();
    private final SeveralCentres model;
    private final Forgetting forgetting;
    private final Scratch scratch;
    private final ClassMeans heldOut;
    /** One of each for each class. */
    private final List<Recall> recalls = new ArrayList<>();

    private final List<Thinning> thinnings = new ArrayList<>();

    /** The samples of labels that a frozen model does not know, all of which it gets wrong. */
    private final Recall strangers = new Recall();

    private @Nullable LearntFeatures features;

    /** Whether the copy is of a frozen model, which has learnt nothing since. */
    private boolean isCopyFrozen;

    /** The class of the present run, or −1, and its weight so far. */
    private int current = -1;

    private double currentWeight;
    private long tests;
    private long runs;
    private long runsAtCopy;
    private boolean testedSinceCopy;
    /** The harmonic mean of the runs' weights, or 0: about one sample's if labels are shuffled, and a block's if not. */
    private double runWeight;
    /** The decay since the last test. */
    private double decay = 1;

    Validation(SeveralCentres model, Scratch scratch) {
        this.model = model;
        this.scratch = scratch;
        forgetting = model.mean.forgetting;
        heldOut = new ClassMeans(model.mean.manifold);
    }

    /** For each class, in scratch space, by the means as they are now. */
    double[] probabilities(Assignment y) {
        for (int k = 0; k < model.centres.size(); k++) {
            double distance = Double.isNaN(y.distances[k])
                    ? model.mean.manifold.log(model.centres.get(k).x.point(), y.sample.location, scratch.tangent)
                    : y.distances[k];
            scratch.squares[k] = distance * distance;
        }
        priors(scratch.factors);
        softmax.apply(scratch.squares, scratch.factors, model);
        return scratch.squares;
    }

    /** Each class's share of the weight, after it has gained that of one run, as in Laplace's rule of succession. */
    private void priors(double[] priors) {
        int count = model.centres.size();
        double total = model.totalWeight();
        double smoothing = smoothing(total);
        for (int k = 0; k < count; k++) {
            priors[k] = (model.weight(k) / Math.max(total, Double.MIN_NORMAL) + smoothing) / (1 + count * smoothing);
        }
    }

    private double smoothing(double totalWeight) {
        return Math.max(TINY, Math.min(runWeight / Math.max(totalWeight, Double.MIN_NORMAL), Numbers.LIMIT));
    }

    void holdOutWith(LearntFeatures learnt) {
        features = learnt;
    }

    /** Measures a sample of a class, which may be new, before the model learns it. Changes no state. */
    void prepare(int own, double[] location) {
        boolean isCopyDue = heldOut.count < model.centres.size() || isCopyOld();
        measure(own, location, own != current && current >= 0 && isCopyDue);
    }

    private void measure(int own, double[] location, boolean copies) {
        scratch.copies = copies;
        if (copies) {
            scratch.present.resize(model.centres.size());
            priors(scratch.present.priors);
            for (int k = 0; k < scratch.present.count; k++) {
                Vectors.copy(model.centres.get(k).x.point(), scratch.present.points[k]);
            }
        }
        ClassMeans means = copies ? scratch.present : heldOut;
        boolean tested = means.count > 1
                && own >= 0
                && own < means.count
                && (own >= thinnings.size() || thinnings.get(own).picksNext());
        scratch.predicted = tested ? means.measure(asHeldOut(location), scratch.tangent, scratch.squares) : -1;
    }

    /** The location of the sample at hand, as it would have been when the copy was made. */
    private double[] asHeldOut(double[] location) {
        if (features == null || scratch.copies || isCopyFrozen) {
            return location;
        }
        model.mean.space.layout().read(features.heldOutSample(), scratch.location);
        return scratch.location;
    }

    private boolean isCopyOld() {
        return testedSinceCopy && runs - runsAtCopy >= Math.min(RUNS_PER_COPY, runsAtCopy);
    }

    /** Counts the sample that was prepared, once the model has learnt it. */
    void commit(int own, double weight) {
        isCopyFrozen = false;
        takeCopy();
        if (own != current && current >= 0) {
            poolRunWeight(Math.max(currentWeight, TINY), 1.0 / (double) Math.min(runs + 1, RUNS_AVERAGED));
        }
        double testWeight = count(own, weight);
        if (scratch.predicted >= 0) {
            softmax.learn(heldOut, scratch.squares, own, testWeight, scratch.factors);
            softmax.fit(runWeight);
        }
    }

    /**
     * Tests a sample that the model does not learn, and leaves the probabilities as they are. A frozen model is judged
     * by its own tests alone, from the first run that it has learnt nothing of.
     *
     * @param own −1 for a label that the model does not know
     */
    void test(int own, double[] location, double weight, boolean frozen) {
        boolean begins = frozen && !isCopyFrozen;
        if (begins ? own == current : !frozen && own < 0) {
            return;
        }
        if (frozen) {
            measure(own, location, begins);
        } else {
            prepare(own, location);
        }
        takeCopy();
        if (begins) {
            recalls.clear();
            thinnings.clear();
            strangers.forget(0);
            isCopyFrozen = true;
        }
        if (own >= 0) {
            count(own, weight);
        } else {
            age(forgetting.decay());
            forget();
            strangers.add(false, Math.max(1, heldOut.count), weight);
        }
    }

    private void takeCopy() {
        if (scratch.copies) {
            heldOut.copy(scratch.present);
            if (features != null) {
                features.holdOut();
            }
            runsAtCopy = runs;
            testedSinceCopy = false;
        }
    }

    /** Returns the weight of the samples that the test stands for. */
    private double count(int own, double weight) {
        makeRoomFor(own);
        if (own != current) {
            beginRun(own);
        }
        currentWeight += weight;
        age(forgetting.decay());
        double testWeight = weight * thinnings.get(own).count(forgetting.memory());
        if (scratch.predicted >= 0) {
            tests++;
            forget();
            recalls.get(own).add(scratch.predicted == own, heldOut.count, testWeight);
            testedSinceCopy = true;
        }
        return testWeight;
    }

    private void makeRoomFor(int own) {
        while (recalls.size() <= own) {
            recalls.add(new Recall());
            thinnings.add(new Thinning());
        }
    }

    private void beginRun(int own) {
        if (current >= 0) {
            runs++;
        }
        current = own;
        currentWeight = 0;
        recalls.get(own).beginRun();
    }

    private void poolRunWeight(double weight, double share) {
        runWeight = runWeight == 0 ? weight : 1 / ((1 - share) / runWeight + share / weight);
    }

    void age(double factor) {
        decay = Math.max(TINY, decay * factor);
    }

    private void forget() {
        if (decay < 1) {
            double leastMemory = Math.max(LEAST_TESTS, LEAST_RUNS * (double) tests / (double) Math.max(1, runs));
            double factor = Math.max(decay, 1 - 1 / leastMemory);
            softmax.forget(isCopyFrozen ? 1 : factor);
            strangers.forget(strangers.tests > TINY ? factor : 0);
            for (int k = 0; k < recalls.size(); k++) {
                recalls.get(k).forget(recalls.get(k).tests > TINY ? factor : 0);
            }
            decay = 1;
        }
    }

    /** Takes in another model's tests, given the index here of each of its classes. */
    void merge(Validation other, int[] indices) {
        for (int k = 0; k < other.recalls.size(); k++) {
            makeRoomFor(indices[k]);
            recalls.get(indices[k]).merge(other.recalls.get(k));
        }
        strangers.merge(other.strangers);
        isCopyFrozen = false;
        tests += other.tests;
        runs += other.runs;
        if (other.runs > 0) {
            poolRunWeight(other.runWeight, (double) other.runs / (double) runs);
        }
        softmax.merge(other.softmax);
        softmax.fit(runWeight);
    }

    void describe(String remedy, Estimate.Builder estimate) {
        Accuracy.describe(recalls, strangers, remedy, estimate);
        softmax.describe(estimate);
        if (runWeight > 0) {
            estimate.put(SMOOTHING, smoothing(model.totalWeight()));
        }
    }

    /** Comes after the model has its centres. The accuracy is left behind, as it was measured on other samples. */
    void set(Estimate estimate) {
        runWeight = estimate.find(SMOOTHING).orElse(0.0) * model.totalWeight();
        softmax.set(estimate, runWeight);
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(softmax);
        out.writePart(heldOut);
        out.writeParts(recalls);
        out.writeParts(thinnings);
        out.writePart(strangers);
        out.writeBoolean(isCopyFrozen);
        out.writeInt(current);
        out.writeDouble(currentWeight);
        out.writeLong(tests);
        out.writeLong(runs);
        out.writeLong(runsAtCopy);
        out.writeBoolean(testedSinceCopy);
        out.writeDouble(runWeight);
        out.writeDouble(decay);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(softmax);
        in.readPart(heldOut);
        recalls.addAll(in.readParts(Recall::new));
        thinnings.addAll(in.readParts(Thinning::new));
        in.readPart(strangers);
        isCopyFrozen = in.readBoolean();
        current = in.readInt();
        currentWeight = in.readDouble();
        tests = in.readLong();
        runs = in.readLong();
        runsAtCopy = in.readLong();
        testedSinceCopy = in.readBoolean();
        runWeight = in.readDouble();
        decay = in.readDouble();
    }
}
