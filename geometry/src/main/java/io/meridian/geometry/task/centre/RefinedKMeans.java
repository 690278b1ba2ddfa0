package io.meridian.geometry.task.centre;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Estimator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * k-means under {@code step: auto}. MacQueen's steps cannot move a centre to where clusters appear, or away from where they
 * have gone. So a {@link WardSummary} runs beside them, and from time to time the centres are compared with a batch
 * clustering of that.
 *
 * <p>The summary of a settled model takes a sample with a probability that follows its share of the cost or of its centre's
 * weight, and divides its weight by that: sensitivity sampling. So it misses nothing unusual, and costs little.
 */
final class RefinedKMeans extends MacQueen {
    /** The growth of the weight that calls for a refinement. */
    private static final double GROWTH = 0.2;
    /** A growth of the cost beyond that of the weight counts so many times more, as it shows a change. */
    private static final double EXCESS_FACTOR = 8;
    /** The summary blurs the borders, so a gain below this share of the cost does not move the centres. */
    private static final double CLEAR_GAIN = 0.01;
    /** The summary takes all of so many samples for each centre, and then ever fewer. */
    private static final int FULL_SAMPLES = 512;

    private static final double LEAST_PROBABILITY = 1.0 / 256;
    /** A half-life has forgotten a cluster that weighs this share of one sample. */
    private static final double FORGOTTEN = 1e-3;
    /** 2⁶⁴ over the golden ratio. Its multiples are evenly spread, and follow no rhythm of a stream. */
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    private final KMeans task;
    private final WardSummary summary;
    /** After a merge, this stands in for the centres and the summary until {@link #settle}. */
    private @Nullable KMeansPool pool;
    /** The decay that the summary has still to undergo. */
    private double summaryDecay = 1;
    /** Whether the summary has ever been given less than every sample. */
    private boolean sampled;

    private long samples;
    private double totalWeight;
    /** The cost that the last refinement found. */
    private double lastCost;

    private double addedCost;
    private double addedWeight;
    private long addedSamples;

    RefinedKMeans(KMeans task) {
        super(task);
        this.task = task;
        // A few small clusters for each centre, so that they can be shared out anew.
        summary = new WardSummary(mean.manifold, 4 * k + 32);
    }

    @Override
    public int learnRun(Numbers run, int count) {
        settle();
        if (!CentreTable.suits(mean.manifold) || centres.size() < k || count < CentreTable.SHORTEST) {
            return 0;
        }
        CentreTable table = task.table();
        table.reset(centres);
        for (int learnt = 0; learnt < count; ) {
            int wanted = Math.min(count - learnt, CentreTable.BLOCK);
            int taken = learnBlock(table, table.measure(mean.space.layout(), run, wanted, centres));
            learnt += taken;
            if (taken < wanted) {
                return learnt;
            }
        }
        return count;
    }

    private int learnBlock(CentreTable table, int count) {
        int learnt = 0;
        try {
            for (; learnt < count; learnt++) {
                Assignment y = table.assign(learnt, centres, assignment);
                learn(y, 1);
                Centre centre = centres.get(y.nearest);
                if (addedSamples == 0) {
                    // There has just been a refinement.
                    table.reset(centres);
                } else if (!(centre instanceof AutomaticCentre automatic) || automatic.batch.isEmpty()) {
                    table.follow(y.nearest, centre.x.point());
                }
            }
        } catch (BadSample e) {
            // It is read again, alone, and rejected then.
        }
        return learnt;
    }

    @Override
    public void learn(Assignment y, double weight) {
        if (samples == 0) {
            start();
        }
        double cost = y.nearest < 0 ? 0 : weight * y.sample.distance * y.sample.distance;
        double probability = centres.size() < k
                ? 1
                : probability(weight / (mean.forgetting.decayByTime() * weight(y.nearest)), cost);
        super.learn(y, weight);
        totalWeight = mean.forgetting.decay() * totalWeight + weight;
        summaryDecay *= mean.forgetting.decay();
        if (((++samples * GOLDEN) >>> 11) * 0x1p-53 < probability) {
            decaySummary(weight);
            summary.add(y.sample.location, weight / probability, totalWeight);
        }
        sampled |= probability < 1;
        addedCost += cost;
        addedWeight += weight;
        addedSamples++;
        if (isRefinementDue()) {
            refine(weight);
        }
    }

    /** Centres from {@code init}, {@code set} or an explicit step stand for the samples before. */
    private void start() {
        if (summary.clusters().isEmpty()) {
            centres.forEach(centre -> summary.include(centre.asCluster()));
        }
        totalWeight = summary.clusters().stream()
                .mapToDouble(cluster -> cluster.weight)
                .sum();
    }

    private double probability(double shareOfCentre, double cost) {
        double sensitivity = (shareOfCentre + k * cost / (lastCost + Double.MIN_NORMAL)) / 2;
        double probability = LEAST_PROBABILITY + FULL_SAMPLES * sensitivity;
        return probability > 1 || FULL_SAMPLES * shareOfCentre > 1 ? 1 : probability;
    }

    /** One sample's weight is that of the latest, or if less the average, so that a heavy one makes nothing forgotten. */
    private void decaySummary(double weight) {
        if (summaryDecay < 1) {
            double oneSample = Math.min(weight, totalWeight / mean.forgetting.memory());
            summary.forget(summaryDecay, FORGOTTEN * oneSample);
            summaryDecay = 1;
        }
    }

    /** A refinement takes time in k², so it waits for k/4 samples after a sudden growth, and 5k after a slow one. */
    private boolean isRefinementDue() {
        double weightGrowth = addedWeight / totalWeight;
        double excess = EXCESS_FACTOR * (addedCost / (lastCost + Double.MIN_NORMAL) - weightGrowth);
        double growth = excess > weightGrowth ? excess : weightGrowth;
        return growth > GROWTH && addedSamples * Math.min(growth, 4) >= k && centres.size() == k;
    }

    private void refine(double weight) {
        decaySummary(weight);
        addedCost = 0;
        addedWeight = 0;
        addedSamples = 0;
        if (summary.clusters().isEmpty()) {
            return;
        }
        catchUp();
        Partition own = new Partition(
                mean.manifold,
                summary.clusters(),
                centres.stream().map(Centre::point).toList());
        Partition best = own.improved(new SplittableRandom(samples));
        lastCost = best.cost() + summary.typicalSquares() + roundingCost();
        if (own.cost() - best.cost() > CLEAR_GAIN * lastCost
                || best.centresInUse() > own.centresInUse()
                || remembersForgottenSamples(own)) {
            moveTo(best.inOrderOf(own));
        }
    }

    /** The cost below which all is rounding, as while a sensor is stuck. */
    private double roundingCost() {
        return summary.clusters().stream()
                .mapToDouble(cluster -> cluster.weight * Math.pow(mean.manifold.resolution(cluster.point), 2))
                .min()
                .orElse(0);
    }

    /** Whether the centres' sum of squares is mostly from samples that the summary has dropped or shared out anew. */
    private boolean remembersForgottenSamples(Partition own) {
        double within = summary.clusters().stream()
                .mapToDouble(cluster -> cluster.squares)
                .sum();
        return centres.stream().mapToDouble(Centre::squares).sum() > 2 * (own.cost() + within);
    }

    /** The centres that move share the weight that they had, of which a sampled summary has only an estimate. */
    private void moveTo(List<Cluster> found) {
        int[] moving = IntStream.range(0, k)
                .filter(i -> !(sampled && agrees(centres.get(i), found.get(i))))
                .toArray();
        double had = IntStream.of(moving).mapToDouble(this::weight).sum();
        double estimated =
                IntStream.of(moving).mapToDouble(i -> found.get(i).weight).sum();
        // Centres that are freed for a small cluster had next to no weight, and say nothing about it.
        double factor = sampled && had > estimated / 2 && had < 2 * estimated ? had / estimated : 1;
        for (int i : moving) {
            Cluster cluster = found.get(i);
            centres.get(i).moveTo(new Cluster(cluster.point, factor * cluster.weight, factor * cluster.squares));
        }
    }

    /** Whether they differ by no more than the sampling explains. Then the centre, which saw every sample, is better. */
    private boolean agrees(Centre centre, Cluster cluster) {
        double distance =
                mean.manifold.log(centre.point(), cluster.location(mean.manifold), new double[cluster.point.length]);
        return cluster.weight * distance * distance < 2 * cluster.squares / FULL_SAMPLES
                && Math.abs(centre.weight - cluster.weight) < cluster.weight / 8
                && centre.squares() < 2 * cluster.squares;
    }

    @Override
    public void merge(Estimator<?> estimator) {
        RefinedKMeans other = (RefinedKMeans) estimator;
        if (other.centres.isEmpty()) {
            return;
        }
        if (centres.isEmpty()) {
            StateReader.copy(other, this);
            return;
        }
        if (pool == null || pool.isFull()) {
            flush();
            pool = new KMeansPool(mean.manifold, k);
            addTo(pool);
        }
        other.addTo(pool);
        samples += other.samples;
        totalWeight += other.totalWeight;
        sampled |= other.sampled;
    }

    private void addTo(KMeansPool parts) {
        if (samples == 0) {
            start();
        }
        parts.add(centres.stream().map(Centre::asCluster).toList(), summary.clusters(), sampled, totalWeight);
    }

    @Override
    public void describe(Estimate.Builder estimate) {
        if (pool != null) {
            placeCentres(pool.centres());
        }
        super.describe(estimate);
    }

    @Override
    void settle() {
        if (pool != null) {
            placeCentres(pool.centres());
            summary.replaceWith(pool.clusters());
            pool = null;
            // The next refinement is due as after any other.
            lastCost = centres.stream().mapToDouble(Centre::squares).sum() + roundingCost();
            addedCost = 0;
            addedWeight = 0;
            addedSamples = 0;
        }
    }

    @Override
    public void write(StateWriter out) {
        super.write(out);
        out.writePart(summary);
        out.writeDouble(lastCost);
        out.writeDouble(summaryDecay);
        out.writeBoolean(sampled);
        out.writeLong(samples);
        out.writeDouble(totalWeight);
        out.writeDouble(addedCost);
        out.writeDouble(addedWeight);
        out.writeLong(addedSamples);
    }

    @Override
    public void read(StateReader in, int version) {
        super.read(in, version);
        in.readPart(summary);
        // Version 1 has the cost that was left until its next refinement, which is less and so brings that forward.
        lastCost = Math.max(0, in.readDouble());
        if (version > 1) {
            summaryDecay = in.readDouble();
            sampled = in.readBoolean();
            samples = in.readLong();
            totalWeight = in.readDouble();
            addedCost = in.readDouble();
            addedWeight = in.readDouble();
            addedSamples = in.readLong();
        }
    }
}
