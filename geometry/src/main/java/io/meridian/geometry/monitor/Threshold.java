package io.meridian.geometry.monitor;

import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The alarm threshold of one statistic: its own quantile once there is one, and until then what it was given. */
final class Threshold implements Part {
    /** The alarms that the recent samples must be expected to hold, for their quantile to serve. */
    private static final double FEWEST_ALARMS = 0.8;

    /** With so many to expect, its own quantile holds the rate to within a third, and replaces any that was given. */
    private static final double ALARMS_TO_REPLACE = 10;

    /** An outlier is so many times the largest recent value, of at least so many that do not overlap. */
    private static final double OUTLIER_FACTOR = 4;

    private static final int FEWEST_FOR_OUTLIER = 8;

    /** The factor by which a spell of alarms that is not learnt can raise the threshold. */
    private static final double MOST_RISE = 1.1;

    private final Monitor.Settings settings;
    private final Quantile quantile = new Quantile();

    /** The first values of a spell of alarms that is not being learnt. They count once it has passed. */
    private final List<Double> spell = new ArrayList<>();

    private double given = Double.NaN;
    /** The samples that what was given rests on. A quantile of fewer would be the worse one. */
    private double givenSamples;
    /** Whether what was given is only an upper bound, which even a frozen model is to improve on. */
    private boolean isBound;
    /** Whether the quantile has ever had enough samples. Their number falls whenever it drops a generation. */
    private boolean calibrated;
    /** Whether the model was frozen with no threshold, or only a bound, and so takes one from its next samples. */
    private boolean catchingUp;

    Threshold(Monitor.Settings settings) {
        this.settings = settings;
    }

    /**
     * NaN while there is none. A learning model waits until it has seen enough for the rate; a frozen one never will, and
     * takes what it has.
     *
     * @param share this statistic's share of the alarms
     */
    double value(double share, boolean frozen) {
        return isCalibrated() || (frozen && !catchingUp && Double.isNaN(given))
                ? quantile.value(share * settings.rate(), settings.overlap())
                : given;
    }

    private boolean isCalibrated() {
        return calibrated
                || (quantile.rank(settings.rate()) >= FEWEST_ALARMS
                        && quantile.samples() >= Math.min(givenSamples, ALARMS_TO_REPLACE / settings.rate()));
    }

    /** Whether a frozen model has no threshold, and has not begun to take one. */
    boolean isMissing() {
        return !catchingUp && Double.isNaN(given) && quantile.samples() == 0;
    }

    void give(double threshold, double samples) {
        givenSamples = samples;
        given = threshold;
    }

    void boundIfMissing(double bound) {
        if (isMissing()) {
            given = bound;
            isBound = true;
        }
    }

    long samples() {
        return quantile.samples();
    }

    /** Whether a value is several times the largest recent one, of enough to tell. */
    boolean isOutlier(double value) {
        return quantile.samples() >= FEWEST_FOR_OUTLIER - 1 + settings.overlap()
                && value > OUTLIER_FACTOR * quantile.largest();
    }

    /** Whether the next value is to be added or held. */
    boolean isOpen(boolean frozen) {
        catchingUp = frozen && !isCalibrated() && (catchingUp || isBound || isMissing());
        return !frozen || catchingUp;
    }

    void add(double value) {
        calibrated = isCalibrated();
        quantile.add(value, settings.rate());
    }

    /**
     * Leaving all alarms out would lower the threshold again and again, and taking all in would let a fault raise it. So a
     * spell of alarms counts only after it has ended, and can raise the threshold by a tenth at most.
     */
    void hold(double value, double share, boolean frozen) {
        if (spell.size() < 2 * quantile.rank(settings.rate())) {
            double threshold = value(share, frozen);
            // The margin will be added again.
            double margin = isCalibrated() ? threshold - quantile.empirical(share * settings.rate()) : 0;
            double most = MOST_RISE * threshold - margin;
            spell.add(value > most ? most : value);
        }
    }

    void endSpell() {
        if (!spell.isEmpty()) {
            spell.forEach(this::add);
            spell.clear();
        }
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(quantile);
        out.writeDouble(given);
        out.writeInt(spell.size());
        spell.forEach(out::writeDouble);
        out.writeDouble(givenSamples);
        out.writeBoolean(isBound);
        out.writeBoolean(calibrated);
        out.writeBoolean(catchingUp);
    }

    @Override
    public void read(StateReader in, int version) {
        readValues(in);
        givenSamples = in.readDouble();
        isBound = in.readBoolean();
        calibrated = in.readBoolean();
        readCatchingUp(in);
    }

    /** This and the next are apart, as a monitor of version 1 stored its own fields between them. */
    void readValues(StateReader in) {
        in.readPart(quantile);
        given = in.readDouble();
        Arrays.stream(in.readDoubles(new double[in.readCount()])).forEach(spell::add);
    }

    void readCatchingUp(StateReader in) {
        catchingUp = in.readBoolean();
    }
}
