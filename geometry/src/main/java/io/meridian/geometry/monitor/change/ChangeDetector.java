package io.meridian.geometry.monitor.change;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Detector;
import io.meridian.geometry.task.Forgetting;
import io.meridian.geometry.task.Residuals;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a lasting change in the place or the spread of one model's residuals. It adds them up in a {@link Block}, and the
 * sample after a full block has that judged by the {@link BlockCharts}.
 */
public final class ChangeDetector implements Part, Residuals.Run {
    /** The samples of a block, and the fewest where each is a window or the baseline is short. */
    private static final int BLOCK = 16;

    private static final int SHORT_BLOCK = 2;
    /** The blocks that a baseline of {@code freeze-after} samples is to have, and that a model needs to arm itself. */
    private static final int BLOCKS_TO_ARM = 24;
    /** A fault's first block is learnt, and so must be a small part of what a half-life remembers. */
    private static final int BLOCKS_IN_MEMORY = 32;
    /**
     * A block is cut to this multiple of the fast limit. A chart holds 1/4, 9/16 and 49/64 of the square of one, two and
     * three such blocks. So an alarm takes two, or three where a row is in the windows of two.
     */
    private static final double CUT = 2.5;

    private static final double CUT_OF_OVERLAPPING = 1.6;
    /** The severity at which an alarm comes back, while its incident is still open. */
    private static final double RELAPSE = 0.6;
    /** A fault is strong if it holds a fast chart at this share of the cut. */
    private static final double STRONG = 0.8;
    /** It has ended once the fast charts have been below this severity for so many blocks. */
    private static final double EASED = 0.6;

    private static final int EASED_BLOCKS = 4;

    private static final Key<Long> LENGTH = Key.count("block_length");
    private static final Key<Double> RESOLUTION = Key.magnitude("resolution");

    /**
     * What the detectors of one definition share.
     *
     * @param rate of false incidents for each healthy sample
     * @param overlap the samples that share each row
     */
    public record Settings(
            Residuals form, Forgetting forgetting, double rate, boolean windowed, double overlap, long freezeAfter) {
        int blockLength() {
            boolean timed = forgetting.halfLife().isTime();
            double remembered = timed ? BLOCK : forgetting.memory() / BLOCKS_IN_MEMORY;
            double length = Math.min(
                    windowed || timed ? BLOCK / 4 : BLOCK, Math.min(remembered, (double) freezeAfter / BLOCKS_TO_ARM));
            return (int) Math.max(Math.max(length, SHORT_BLOCK), Math.ceil(overlap));
        }

        /** For one of the six charts at one block, from the tail φ(z)/z of the normal distribution. */
        double normalQuantile(int length) {
            double square = -2 * Math.log(Math.min(rate * length / 6, 0.02));
            return Math.sqrt(square - Math.log(2 * Math.PI * square));
        }

        double cut() {
            return overlap > 1 ? CUT_OF_OVERLAPPING : CUT;
        }
    }

    private final Settings settings;
    private final Mark fastStart = new Mark();
    private final Mark slowStart = new Mark();
    private int length;
    private Block block;
    private BlockCharts charts;

    /** The distance that is rounding, or NaN until it is known. */
    private double resolution = Double.NaN;

    private boolean armed;
    /** The count of samples when it armed. */
    private long armedCount;

    private boolean alarm;
    /** Whether the last block was so far off that the next is better not learnt. */
    private boolean suspect;
    /** The latest blocks in a row that were mostly outliers. */
    private int grossBlocks;
    /** The blocks since a strong fault eased, or −1 if the alarm is not for one. */
    private int easedBlocks = -1;

    public ChangeDetector(Settings settings) {
        this.settings = settings;
        length = settings.blockLength();
        block = new Block(settings.form);
        charts = new BlockCharts(settings, block);
    }

    public boolean isArmed() {
        return armed;
    }

    public long armedCount() {
        return armedCount;
    }

    public boolean lacksResolution() {
        return Double.isNaN(resolution);
    }

    public void setResolution(double distance) {
        resolution = distance;
    }

    /** The samples that the block has room for. At 0 it is time for {@link #endBlock}. */
    public int room() {
        return length - block.count;
    }

    /** Whether the next samples are normal unless they are outliers. */
    public boolean isQuiet() {
        return armed && !alarm && !suspect;
    }

    /** Adds a residual to a block that has room. */
    public Detector.Verdict add(double[] residual) {
        // Before there are limits, many outliers show that the scales are wrong.
        boolean outlier = block.add(residual) && (armed || block.outliers <= settings.overlap + 1);
        boolean doubtful = outlier || suspect || (armed && block.isExcessive(length));
        return alarm ? Detector.Verdict.ALARM : doubtful ? Detector.Verdict.OUTLIER : Detector.Verdict.NORMAL;
    }

    /** Equal distances may be those of a dead sensor, which is for the caller to see. */
    @Override
    public boolean admit(double[] sum, double[] squares, double[] distances, int count) {
        double square = 0;
        double previous = -1;
        for (int i = 0; i < count; i++) {
            if (distances[i] == previous) {
                return false;
            }
            previous = distances[i];
            square += previous * previous;
        }
        return block.addRun(sum, squares, square, count);
    }

    /** Judges a full block, whose last sample has this number and time. */
    public void endBlock(long count, long time, boolean frozen, boolean incidentIsOpen) {
        grossBlocks = 2 * block.outliers > length ? grossBlocks + 1 : 0;
        if (!armed && grossBlocks > 1) {
            // The stream so far is no guide to what it has become.
            block = new Block(settings.form);
            charts = new BlockCharts(settings, block);
            resolution = Double.NaN;
            grossBlocks = 0;
            return;
        }
        armedCount = armed ? armedCount : count;
        armed |= frozen
                ? charts.hasLimits()
                : settings.freezeAfter == Long.MAX_VALUE && charts.knowsEnough(BLOCKS_TO_ARM);
        boolean learnt = !(frozen || alarm || suspect || incidentIsOpen);
        suspect = charts.add(block, armed ? settings.cut() : Double.POSITIVE_INFINITY, frozen);
        double fast = charts.fastSeverity();
        boolean eased = (alarm || incidentIsOpen) && hasEased(fast);
        double slow = charts.slowSeverity();
        double severity = Math.max(fast, slow);
        boolean gross = grossBlocks > (settings.overlap > 1 ? 2 : 1);
        alarm = armed && (gross || (!eased && severity > (alarm ? BlockCharts.HIGH : incidentIsOpen ? RELAPSE : 1)));
        charts.followModel(block, learnt, alarm);
        if (eased) {
            charts.clearSlow();
        } else if (!alarm && !incidentIsOpen) {
            easedBlocks = -1;
        }
        if (fast < BlockCharts.HIGH && grossBlocks == 0) {
            fastStart.set(count, time);
        }
        if (slow < BlockCharts.HIGH / 2) {
            slowStart.set(count, time);
        }
        if (alarm || incidentIsOpen) {
            charts.dropPeriod(block);
        } else {
            charts.calibrate(block, armed && severity > BlockCharts.HIGH, frozen, resolution * resolution);
        }
        block.clear();
    }

    /** Whether a strong fault is over. The slow charts would show it for long, and for ever what it has done to the model's spread. */
    private boolean hasEased(double fast) {
        if (fast > STRONG * settings.cut()) {
            easedBlocks = 0;
        } else if (easedBlocks >= 0) {
            easedBlocks = fast < EASED ? Math.min(easedBlocks + 1, EASED_BLOCKS) : 0;
        }
        return easedBlocks == EASED_BLOCKS;
    }

    /** What the alarm shows. The function is the estimator's own blame for a shift, if it has one. */
    public Incident.Finding finding(Function<double[], double @Nullable []> contributions) {
        Mark start = grossBlocks > 0 || charts.fastSeverity() > 1 ? fastStart : slowStart;
        return start.finding(Incident.Kind.CHANGE, charts.blame(block, length, contributions));
    }

    /** The channels that show a fault now. Where a fault spills into others, only the worst channel of a strong one is sure. */
    public List<Integer> suspects(Function<double[], double @Nullable []> contributions) {
        if (charts.separatesChannels()) {
            return charts.channelsInExcess(block, length);
        }
        return charts.fastSeverity() > STRONG * settings.cut()
                ? charts.blame(block, length, contributions).stream().limit(1).toList()
                : List.of();
    }

    public boolean hasLimits() {
        return charts.hasLimits() && !lacksResolution();
    }

    /** Once it {@linkplain #hasLimits has limits}. */
    public void describe(Estimate.Builder calibration) {
        calibration.put(LENGTH, (long) length).put(RESOLUTION, Math.min(resolution, Numbers.LIMIT));
        charts.describe(block, length, calibration);
    }

    /** Has a new detector go on from an estimate and its calibration. A frozen model will learn no more, and so is armed. */
    public void set(Estimate estimate, Estimate calibration) {
        long given = Calibration.require(calibration, LENGTH);
        if (given < SHORT_BLOCK || given > Math.max(BLOCK, length)) {
            throw Calibration.damaged("has a block_length of " + given + ", which this model cannot have");
        }
        length = (int) given;
        resolution = Calibration.require(calibration, RESOLUTION);
        charts.set(calibration, block, length);
        armed = estimate.find(Estimate.ARMED).orElse(false) || estimate.status() == Estimate.Status.FROZEN;
        armedCount =
                Math.min(estimate.count(), estimate.find(Estimate.ARMED_COUNT).orElse(estimate.count()));
        // The estimate's time may be that of another device.
        fastStart.set(estimate.count(), Sample.NO_TIME);
        slowStart.set(estimate.count(), Sample.NO_TIME);
    }

    @Override
    public void write(StateWriter out) {
        Stream.of(fastStart, slowStart, block, charts).forEach(out::writePart);
        IntStream.of(length, grossBlocks, easedBlocks).forEach(out::writeInt);
        Stream.of(armed, alarm, suspect).forEach(out::writeBoolean);
        out.writeDouble(resolution);
        out.writeLong(armedCount);
    }

    /** The limits hold for blocks of the stored length, whatever the options now say. */
    @Override
    public void read(StateReader in, int version) {
        Stream.of(fastStart, slowStart, block, charts).forEach(in::readPart);
        length = in.readInt();
        grossBlocks = in.readInt();
        easedBlocks = in.readInt();
        armed = in.readBoolean();
        alarm = in.readBoolean();
        suspect = in.readBoolean();
        resolution = in.readDouble();
        armedCount = in.readLong();
    }
}
