package io.meridian.geometry.task.pca;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import org.jspecify.annotations.Nullable;

/**
 * A subspace that takes one {@link BlockStep} for each block of rows, which it gathers in panels. Spare components take up what
 * would otherwise leak into the last one reported.
 *
 * <p>A block ends once it holds a fixed share of all the energy or weight so far. That depends on the data alone, never on
 * when it arrives, and it makes blocks short under a half-life and after a burst.
 *
 * <p>The step works on squares. While the scales are too far apart for those, rows are merged by an SVD instead, which is slower.
 */
abstract class Blocks extends Subspace {
    /** Rows with so many times the usual residual outside the basis hold something new, which a first-order step would miss. */
    static final double NOVELTY = 3;

    /** Or p/2 rows, as a step costs what 4p rows do. */
    private static final int SHORTEST_BLOCK = 8;

    /** Of the energy so far. The scores lag by that much, and the error of a first-order step grows with it. */
    private static final double BLOCK_SHARE = 1.0 / 16;

    /** Ends a block whose rows are small beside earlier ones. */
    private static final double WEIGHT_SHARE = 2 * BLOCK_SHARE;

    /** The weight from which rows are held for a panel. Scores then lack at most 1/32 of the rows in their mean. */
    private static final int SETTLED = 32 * Panel.ROWS;

    /** A row with more of the scatter moves the basis so far that the signs cannot be followed within it. */
    private static final double LARGE_SHARE = 1.0 / 64;

    /** The ratio of all the energy to that of the smallest result, up to which squares leave half the digits. */
    private static final double WIDEST_RANGE = 1e8;

    final BlockPca pca;

    long blockRows;
    private double energyBefore;

    /** Whether the block has panels for its step. */
    private boolean hasPanels;

    /** That of the rows that wait. */
    private double waitingEnergy;

    /** Rows as they came, until they fill a {@link Panel}. Nothing else counts them yet. */
    private final Rows held;

    /** From the block's first turn on. */
    private @Nullable Turning turning;

    Blocks(BlockPca pca) {
        super(pca);
        this.pca = pca;
        held = new Rows(pca.d);
    }

    /** Adds centred rows with this energy to the block. */
    abstract void addToBlock(double[] z, int count, double rowEnergy);

    /** Those in the basis of the rows that were just added, as scratch space. */
    abstract double[] coordinatesOfAdded(double[] z, int count);

    /** The p×p scatter within the basis, with the block's, as scratch space. */
    abstract double[] scatterWithBlock();

    /** Takes the block into the scatter, and moves the basis. */
    abstract void takeStep();

    /** Whether the block is known to turn the basis far. */
    boolean hasNovelRows() {
        return false;
    }

    @Override
    final int startRows() {
        return Math.max(Panel.ROWS, 2 * task.p);
    }

    /** Whether whole rows of weight 1 are learnt by the panel. */
    private boolean takesPanels() {
        return started && centring.total >= SETTLED && !centring.hasGaps() && !task.forgetting.isOn();
    }

    @Override
    public final void learn(CentredRow row, double weight) {
        if (weight == 1 && row.gaps() == 0 && takesPanels() && row.square() < fading.pending * energy / 2) {
            held.add(row.sample());
            if (held.count() == Panel.ROWS) {
                if (learnPanel(held.data(), 0)) {
                    held.clear();
                }
                learnHeld();
            }
        } else if (held.count() > 0) {
            Numbers sample = row.sample();
            learnHeld();
            super.learn(centred(sample), weight);
        } else {
            super.learn(row, weight);
        }
    }

    /** A panel gives the same bits whether it lies in a run or was held. */
    @Override
    final int learnFrom(Numbers run, int left) {
        run.requireVector(task.d);
        if (left >= Panel.ROWS && held.count() == 0 && takesPanels() && learnPanel(run.values(), run.offset())) {
            run.set(run.values(), run.offset() + Panel.ROWS * task.d, task.d, run.nesting());
            return Panel.ROWS;
        }
        return super.learnFrom(run, left);
    }

    /** Learns a panel at once, unless it has a bad number, or a row that may end a block or cross two variances. */
    private boolean learnPanel(double[] values, int from) {
        Panel panel = pca.panel.of(values, from, this);
        double weightShare = Panel.ROWS / centring.total;
        if (!(panel.energy < Math.min(WEIGHT_SHARE * energy, Numbers.LIMIT)) || !axes.allows(panel.squaredShares)) {
            return false;
        }
        addWaiting();
        move(1 / centring.total);
        if (axes.mayCross(Math.sqrt(panel.squaredShares))) {
            turnAxes(0);
        }
        energyBefore = blockRows == 0 ? energy : energyBefore;
        blockRows += Panel.ROWS;
        fading.noteBurst(panel.energy / energy, panel.largestShare, weightShare);
        axes.count(Math.sqrt(panel.squaredShares));
        centring.add(Panel.ROWS, panel.mean);
        energy += panel.energy;
        rows += Panel.ROWS;
        addPanel(panel.z, Panel.ROWS, panel.energy);
        return true;
    }

    private void learnHeld() {
        int count = held.count();
        Numbers row = pca.heldRow;
        row.set(held.data(), 0, task.d, Numbers.FLAT);
        held.clear();
        for (int i = 0; i < count; i++, row.next()) {
            learn(centred(row), 1, 1);
        }
    }

    @Override
    public final void flush() {
        learnHeld();
        super.flush();
    }

    @Override
    final void move(double[] z, double weight, double past) {
        move(1 - past);
    }

    /** The row before may have filled the block; ending it here lets {@link #energy} cover exactly its rows. */
    private void move(double weightShare) {
        if (blockRows >= Math.max(SHORTEST_BLOCK, task.p / 2)
                && (energy - energyBefore > BLOCK_SHARE * energyBefore || blockRows * weightShare > WEIGHT_SHARE)) {
            settle();
        }
    }

    @Override
    final void track(CentredRow row, double gain) {
        if (blockRows++ == 0) {
            energyBefore = energy;
        }
        waiting.add(Math.sqrt(gain), row.z());
        waitingEnergy += gain * row.square();
        if (waiting.count() == Panel.ROWS) {
            addWaiting();
        }
    }

    private void addWaiting() {
        addPanel(waiting.data(), waiting.count(), waitingEnergy);
        waiting.clear();
        waitingEnergy = 0;
    }

    private void addPanel(double[] z, int count, double rowEnergy) {
        if (rowEnergy > 0 && isTooWide(rowEnergy)) {
            endStep();
            Rows more = new Rows(task.d);
            more.addAll(z, count);
            record(more);
            takeIn(more);
        } else if (rowEnergy > 0) {
            addToBlock(z, count, rowEnergy);
            hasPanels = true;
            if (turning != null) {
                turning.add(coordinatesOfAdded(z, count), count, pca.alongAxes);
            }
        }
    }

    /** The least energy that the estimate reports: the residual's, or else the last component's. */
    final double smallest() {
        return task.k < task.d ? scatter.beyond(task.k) : scatter.values[task.k - 1];
    }

    /** Whether, with so much more energy, the scales are too far apart for squares. */
    final boolean isTooWide(double more) {
        return energy + more > WIDEST_RANGE * smallest();
    }

    /** Whether the basis has so far held all the rows. */
    final boolean isLossless() {
        return scatter.outside <= 1e-6 * scatter.beyond(task.k);
    }

    @Override
    final void endBlock() {
        addWaiting();
        endStep();
        blockRows = 0;
    }

    private void endStep() {
        if (hasPanels) {
            takeStep();
            hasPanels = false;
            turning = null;
        }
    }

    @Override
    final void followBasis(double[] formerComponents) {
        super.followBasis(formerComponents);
        pca.step.basisMoved();
    }

    /** A short step hardly changes the scatter within the basis, so the axes can turn without one. */
    @Override
    final void turnAxes(double share) {
        boolean mayDecompose = task.decomposesAt(rows);
        if (mayDecompose || !isTooWide(waitingEnergy)) {
            addWaiting();
            if (mayDecompose && (!hasPanels || hasNovelRows() || share > LARGE_SHARE)) {
                settle();
            } else if (hasPanels) {
                turning = turning == null ? new Turning(scatter, scatterWithBlock(), pca.interim.vectors) : turning;
                axes.turnTo(turning.turn(task.k, pca.interim));
            }
        }
    }

    @Override
    void forget(double factor) {
        super.forget(factor);
        waitingEnergy *= factor;
        energyBefore *= factor;
        if (turning != null) {
            turning.scale(factor);
        }
    }

    /** Writes the block's sums. */
    abstract void writeBlock(StateWriter out);

    abstract void readBlock(StateReader in);

    /** Takes over a block of version 1: the moment UZᵀZ of its panels, and their energy outside the basis. */
    abstract void readFirstVersion(double[] moment, double missed);

    @Override
    public final void write(StateWriter out) {
        super.write(out);
        out.writeDouble(energyBefore);
        out.writeLong(blockRows);
        out.writeBoolean(hasPanels);
        out.writeDouble(waitingEnergy);
        out.writePart(held);
        out.writeNullablePart(turning);
        writeBlock(out);
    }

    @Override
    public final void read(StateReader in, int version) {
        super.read(in, version);
        double[] moment = version > 1 ? null : in.readDoubles(new double[task.p * task.d]);
        energyBefore = in.readDouble();
        blockRows = in.readLong();
        if (moment == null) {
            hasPanels = in.readBoolean();
            waitingEnergy = in.readDouble();
            in.readPart(held);
            turning = in.readNullablePart(() -> new Turning(task.p));
            readBlock(in);
        } else {
            hasPanels = started && blockRows > waiting.count();
            waitingEnergy = started ? waiting.energy() : 0;
            completeFirstVersion(blockRows > 0 ? energyBefore : energy);
            double inPanels = hasPanels ? energy - energyBefore - waitingEnergy : 0;
            readFirstVersion(moment, Math.max(0, inPanels - Vectors.dot(moment, basis.point())));
        }
    }
}
