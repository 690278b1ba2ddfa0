package io.meridian.geometry.monitor.change;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.linalg.GammaDistribution;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Residuals;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All the charts of one model's blocks, and the periods in which their limits are renewed. */
final class BlockCharts implements Part {
    /** A period adds this share to the blocks so far, within the bounds below. */
    private static final int GROWTH = 8;

    private static final int SHORTEST_PERIOD = 4;
    private static final int LONGEST_PERIOD = 1024;
    /** While a chart is high a period goes on, up to this multiple, so that a slow fault cannot raise its own limit. */
    private static final int MOST_DELAY = 4;
    /** What the earlier periods keep of their weight. With it about the later half of the stream counts. */
    private static final double DECAY = 0.9;
    /** The first blocks give only rough scales, which are thrown away. */
    private static final int ROUGH_BLOCKS = 1 + SHORTEST_PERIOD;
    /** The blocks after which a model that is frozen in time has limits. */
    private static final int FEWEST_BLOCKS = ROUGH_BLOCKS + 2 * SHORTEST_PERIOD;
    /** The independent values that each fast limit must rest on, for a model to arm itself. */
    private static final int FEWEST_VALUES = 6;
    /** The limits of a frozen model stay as they are once they rest on so many blocks. */
    private static final int MATURE_BLOCKS = 256;
    /** Above this severity a chart is high. An alarm ends below it, at about half the limit's amplitude. */
    static final double HIGH = 0.25;

    private static final int BLAMED = 3;
    /** A channel is named if it has this share of the largest contribution. */
    private static final double LEAST_BLAME = 0.3;

    /** In normal deviations: what a channel's energy must reach to count as a further fault. */
    private static final double SUSPECT_QUANTILE = 4;

    private static final Key<Long> BLOCKS = Key.count("blocks");

    private final ChangeDetector.Settings settings;
    private final PlaceCharts place;
    private final SpreadCharts spread;
    private final ChartPair[] pairs;
    private final Bias bias;
    /** Those of the periods that have ended. */
    private long blocks;

    private int periodBlocks;
    private boolean knowsEnough;

    BlockCharts(ChangeDetector.Settings settings, Block block) {
        this.settings = settings;
        place = new PlaceCharts(settings.form());
        spread = new SpreadCharts(block.squares.length);
        bias = new Bias(block.sum.length);
        pairs = settings.form().signed()
                ? new ChartPair[] {spread.limits, place.along, place.across}
                : new ChartPair[] {spread.limits};
    }

    boolean hasLimits() {
        return blocks >= FEWEST_BLOCKS;
    }

    boolean knowsEnough(int fewestBlocks) {
        return knowsEnough && blocks >= fewestBlocks;
    }

    /** Charts a block, which is cut to this multiple of the fast limits. Returns whether its place was beyond that. */
    boolean add(Block block, double multiple, boolean frozen) {
        bias.correct(block, place.variances.precision, fastSeverity() > 1);
        spread.add(block, multiple, frozen || !settings.form().shrinks());
        return settings.form().signed() && place.add(block.sum, multiple);
    }

    /** Notes whether the model has learnt the latest block, and whether that has left an alarm. */
    void followModel(Block block, boolean learnt, boolean alarm) {
        if (settings.form().signed() && hasLimits()) {
            double samples = Math.min(
                    (double) (blocks + periodBlocks) * block.count,
                    settings.forgetting().memory());
            if (learnt) {
                bias.addLearnt(block, samples);
            }
            if (alarm) {
                bias.noteAlarm(samples);
            }
        }
    }

    double fastSeverity() {
        double most = 0;
        for (ChartPair pair : pairs) {
            most = Math.max(most, pair.fast.severity());
        }
        return most;
    }

    double slowSeverity() {
        double most = 0;
        for (ChartPair pair : pairs) {
            most = Math.max(most, pair.slow.severity());
        }
        return most;
    }

    /**
     * Counts the latest block as healthy.
     *
     * @param high whether it has left a chart of an armed model high
     * @param floor the variance that is rounding
     */
    void calibrate(Block block, boolean high, boolean frozen, double floor) {
        long due = blocks == 0 ? 1 : Math.max(SHORTEST_PERIOD, Math.min(blocks / GROWTH, LONGEST_PERIOD));
        if (++periodBlocks < (high ? MOST_DELAY * due : due)) {
            return;
        }
        if (frozen && blocks >= MATURE_BLOCKS) {
            dropPeriod(block);
        } else {
            endPeriod(block, floor);
        }
    }

    private void endPeriod(Block block, double floor) {
        boolean rough = blocks < ROUGH_BLOCKS;
        double decay = blocks == 0 ? 0 : DECAY;
        blocks += periodBlocks;
        int length = block.count;
        if (rough) {
            for (ChartPair pair : pairs) {
                pair.dropPeriod();
            }
        } else {
            renewLimits(block.sum.length, length, decay);
        }
        double gain = block.variances.endPeriod((double) periodBlocks * length, floor, decay);
        spread.recentre(periodBlocks, rough ? 1 : gain, rough ? 0 : decay);
        place.rescale(periodBlocks, floor * length, decay);
        if (rough) {
            place.forget();
        }
        periodBlocks = 0;
    }

    private void renewLimits(int size, int length, double decay) {
        double baseline = Math.min((double) blocks, 2 * settings.forgetting().memory() / length);
        double quantile = settings.normalQuantile(length);
        knowsEnough = hasLimits();
        for (ChartPair pair : pairs) {
            pair.endPeriod(quantile, pair == place.across ? Math.max(1, size - 1) : 1, baseline, decay);
            knowsEnough &= pair.fast.independentValues() >= FEWEST_VALUES;
        }
    }

    /** Has the slow charts start again from 0. */
    void clearSlow() {
        place.clearSlow();
        spread.clearSlow();
    }

    /** Forgets the blocks of the period at hand. */
    void dropPeriod(Block block) {
        for (ChartPair pair : pairs) {
            pair.dropPeriod();
        }
        block.variances.dropPeriod();
        spread.dropPeriod();
        place.dropPeriod();
        periodBlocks = 0;
    }

    /** Whether the place has changed more than the spread. A shift adds to the energy too, so a tie goes to the place. */
    private boolean hasMoved() {
        return settings.form().signed()
                && Math.max(place.along.severity(), place.across.severity()) > spread.limits.severity() / 2;
    }

    /** The positions, from 1, of the channels that are most to blame. */
    List<Integer> blame(Block block, int length, Function<double[], double @Nullable []> byChannel) {
        Residuals form = settings.form();
        double[] own = hasMoved() ? byChannel.apply(place.rawShift()) : null;
        double[] all = own != null ? own : hasMoved() ? place.contributions() : spread.contributions(block, length);
        int channels = own != null ? own.length : all.length < form.channels() ? 0 : form.channels();
        double least = LEAST_BLAME * Vectors.maxAbs(all);
        return IntStream.range(0, channels)
                .filter(j -> all[j] > least)
                .boxed()
                .sorted(Comparator.comparingDouble(j -> -all[j]))
                .limit(BLAMED)
                .map(j -> j + 1)
                .toList();
    }

    /** Whether each number of a residual is one channel's own, so that a fault in another cannot show in it. */
    boolean separatesChannels() {
        return settings.form().signed()
                && settings.form().channels() == settings.form().size()
                && !settings.form().hasOneUnit();
    }

    /** The positions of the channels whose recent energy is beyond what one healthy block would show, given their memory. */
    List<Integer> channelsInExcess(Block block, int length) {
        return IntStream.range(0, settings.form().channels())
                .filter(j -> {
                    double correlationTime = block.variances.precision[j] / place.variances.precision[j] / length;
                    double relativeVariance = 2 * Math.max(1, Math.min(correlationTime, length)) / length;
                    return spread.energy(block, length, j)
                            > GammaDistribution.quantile(relativeVariance, SUSPECT_QUANTILE);
                })
                .mapToObj(j -> j + 1)
                .toList();
    }

    /** A manifold's frame can depend on the path that the model took, so a direction is given only among channels. */
    void describe(Block block, int length, Estimate.Builder calibration) {
        Residuals form = settings.form();
        calibration.put(BLOCKS, blocks);
        spread.describe(block, calibration);
        if (form.signed() && (form.channels() > 0 || form.size() == 1)) {
            place.describe(calibration);
            bias.describe(calibration);
        } else if (form.signed()) {
            place.describeWithoutDirection(calibration, bias.square(place.variances.precision, length));
        }
    }

    /** The limits are worked out anew, so they hold this model's own rate. */
    void set(Estimate calibration, Block block, int length) {
        blocks = Math.max(FEWEST_BLOCKS, Calibration.require(calibration, BLOCKS));
        double weight = spread.set(calibration, block, length);
        if (settings.form().signed()) {
            place.set(calibration, weight);
            bias.set(calibration);
        }
        renewLimits(block.sum.length, length, 1);
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(place);
        out.writePart(spread);
        out.writePart(bias);
        out.writeLong(blocks);
        out.writeInt(periodBlocks);
        out.writeBoolean(knowsEnough);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(place);
        in.readPart(spread);
        in.readPart(bias);
        blocks = in.readLong();
        periodBlocks = in.readInt();
        knowsEnough = in.readBoolean();
    }
}
