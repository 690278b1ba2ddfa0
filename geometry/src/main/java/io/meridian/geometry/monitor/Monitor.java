package io.meridian.geometry.monitor;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Setup;
import java.util.List;
import java.util.function.DoubleSupplier;

/** Decides which of one model's samples raise an alarm and which are learnt, and calibrates its thresholds on them. */
public final class Monitor implements Part {
    public static final Option<Boolean> SCORES =
            Option.flag("scores", "Publish a score for each sample, with its alarm (default false).");
    private static final Option<Double> ALARM_RATE = Option.real(
            "alarm-rate",
            "SHARE",
            "a share from 1e-6 to 0.5",
            rate -> rate >= 1e-6 && rate <= 0.5,
            "The share of a settled model's own samples that raise an alarm (default 0.01).");
    private static final Option<Boolean> LEARN_ALARMS = Option.flag(
            "learn-alarms",
            "Learn from samples that raise an alarm (default true). With false, a lasting fault never becomes normal.");

    public static final List<Option<?>> OPTIONS = List.of(SCORES, ALARM_RATE, LEARN_ALARMS);

    public static final Key<Double> THRESHOLD = Key.magnitude("threshold");
    /** Whether the last sample raised an alarm. */
    public static final Key<Boolean> ALARM = Key.flag("alarm");

    private static final Key<double[]> VARIANCES = Key.vector("variances");

    /** The share of the alarms that goes to T², where there is one. Most faults show in the distance. */
    private static final double T_SQUARED_SHARE = 0.1;

    /** The outliers that may be left out in close succession. More of them are a change. */
    private static final int MOST_OUTLIERS = 5;

    /** In a screened baseline, the lead over the other samples that makes them a change. A share of a fifth has a chance of 4⁻¹⁶. */
    private static final int MOST_LEAD = 16;

    /** The samples that a spread must rest on to give a threshold. */
    private static final int FEWEST_FOR_BOUND = 20;

    /**
     * What the monitors of one definition share.
     *
     * @param active whether samples are scored at all, if only so that the estimate has a threshold
     * @param guarded whether the model is a baseline, which is to learn only healthy samples
     * @param screened whether it is a baseline that leaves out outliers for as long as they are a minority
     * @param windowed whether the samples are the covariances of windows or epochs
     * @param overlap the samples that share each row
     */
    public record Settings(
            boolean active,
            boolean scores,
            double rate,
            boolean learnAlarms,
            boolean guarded,
            boolean screened,
            boolean windowed,
            double overlap) {
        public static Settings of(
                Options options, boolean freezes, boolean learnsGroups, boolean windowed, double overlap) {
            boolean features = options.get(Setup.FEATURES).orElse(false);
            boolean scores = options.get(SCORES).orElse(features);
            if (features && !scores) {
                throw new BadOption(SCORES, "features are published in scores; leave scores out, or features");
            }
            boolean learnAlarms = options.get(LEARN_ALARMS).orElse(true);
            boolean guarded = freezes || !learnAlarms;
            return new Settings(
                    scores || guarded || options.has(ALARM_RATE),
                    scores,
                    options.get(ALARM_RATE).orElse(0.01),
                    learnAlarms,
                    guarded,
                    guarded && !learnsGroups,
                    windowed,
                    overlap);
        }
    }

    /**
     * What is to become of a sample. Neither a dead one nor an outlier teaches the thresholds anything.
     *
     * @param learnt whether the model is to learn it, unless frozen
     */
    public record Verdict(double threshold, boolean alarm, boolean dead, boolean outlier, boolean learnt) {}

    private final Settings settings;
    private final Threshold ofDistance;
    /** Of the root of T², which has the scale of a distance. */
    private final Threshold ofT;

    private final QuietBaseline quiet = new QuietBaseline();

    /** The samples of the estimate that the model was set to. */
    private long inherited;
    /** The samples since the last alarm. */
    private long calm;
    /** The outliers that were left out lately. Each other sample takes off half the alarm rate, or 1 in a screened baseline. */
    private double outliers;

    private boolean sharesRate;
    private boolean alarm;

    public Monitor(Settings settings) {
        this.settings = settings;
        ofDistance = new Threshold(settings);
        ofT = new Threshold(settings);
    }

    /** For a task with its own detector. */
    public static void refuseThresholds(Options options, String task) {
        options.refuse(ALARM_RATE, "does not apply to " + task + ", which has no threshold; set incident-rate");
        options.refuse(LEARN_ALARMS, "does not apply to " + task + ", which never learns a fault");
    }

    /** The distance above which the next sample raises an alarm, or NaN. */
    public double threshold(boolean frozen) {
        return ofDistance.value(distanceShare(), frozen);
    }

    private double distanceShare() {
        return sharesRate ? 1 - T_SQUARED_SHARE : 1;
    }

    private static double square(double tThreshold) {
        return Math.min(tThreshold * tThreshold, Numbers.LIMIT);
    }

    /**
     * Judges a sample, and completes its score. Changes no state.
     *
     * @param resolution the distance below which all is rounding
     * @param dead whether it has a row from a dead sensor
     */
    public Verdict verdict(
            Sample sample, Score.Builder score, DoubleSupplier resolution, boolean dead, boolean frozen) {
        double distance = score.distance();
        double threshold = threshold(frozen);
        double tThreshold = ofT.value(T_SQUARED_SHARE, frozen);
        score.tSquaredThreshold(square(tThreshold));
        boolean isAlarm =
                (distance > threshold && distance > resolution.getAsDouble()) || score.tSquared() > square(tThreshold);
        boolean outlier = outliers + 1 <= (settings.screened ? MOST_LEAD : MOST_OUTLIERS) * settings.overlap
                && ((ofDistance.isOutlier(distance) && distance > resolution.getAsDouble())
                        || (settings.screened && ofT.isOutlier(Math.sqrt(score.tSquared()))));
        // The first samples of a new class are far from all others.
        boolean unhealthy = dead || (outlier && sample.label() == null);
        boolean learnt = !(settings.guarded && unhealthy) && (settings.learnAlarms || !isAlarm);
        return new Verdict(threshold, isAlarm, dead, outlier, learnt);
    }

    /** Calibrates on a sample that has been judged. */
    public void add(Verdict verdict, Score.Builder score, Sample sample, boolean frozen) {
        alarm = verdict.alarm;
        double distance = score.distance();
        if (verdict.dead || !Double.isFinite(distance) || sample.weight() == 0) {
            return;
        }
        boolean held = alarm && (frozen || !settings.learnAlarms);
        if (verdict.outlier && (settings.screened || !held)) {
            outliers++;
            return;
        }
        outliers = Math.max(0, outliers - (!settings.screened ? settings.rate / 2 : held ? 0 : 1));
        calm = held ? 0 : calm + 1;
        boolean open = calibrate(ofDistance, distance, distanceShare(), held, frozen);
        if (Double.isFinite(score.tSquared())) {
            calibrate(ofT, Math.sqrt(score.tSquared()), T_SQUARED_SHARE, held, frozen);
            sharesRate |= open;
        }
        if (settings.learnAlarms) {
            return;
        }
        if (held && !frozen) {
            quiet.addAlarm(sample, distance, verdict.threshold, loudness(sample), baseline());
        } else if (spellHasEnded()) {
            quiet.endSpell();
            quiet.addNormal(sample, verdict.threshold, loudness(sample), ofDistance.samples() / settings.overlap);
        }
    }

    /** Returns whether the threshold still takes values. */
    private boolean calibrate(Threshold threshold, double value, double share, boolean held, boolean frozen) {
        if (!threshold.isOpen(frozen)) {
            return false;
        }
        if (held) {
            threshold.hold(value, share, frozen);
        } else {
            threshold.add(value);
            if (spellHasEnded()) {
                threshold.endSpell();
            }
        }
        return true;
    }

    /** The amplitude of a window's rows, up to a factor. NaN for other samples. */
    private double loudness(Sample sample) {
        if (!settings.windowed) {
            return Double.NaN;
        }
        double sum = 0;
        for (int i = 0; i < sample.length(); i++) {
            sum += Math.abs(sample.get(i));
        }
        return Math.sqrt(sum);
    }

    private boolean spellHasEnded() {
        return calm * settings.rate >= 0.1;
    }

    private double baseline() {
        return (double) inherited + ofDistance.samples();
    }

    /** Notes the alarm of a sample that teaches nothing, such as a window that a dead sensor has left without a distance. */
    public void noteAlarm(boolean raised) {
        alarm = raised;
    }

    /** Whether all that the model knows came from a dead sensor or a quiet machine, so that it should start again. */
    public boolean hasUnsoundBaseline(boolean afterDeadStart) {
        return (afterDeadStart && settings.guarded) || (!settings.learnAlarms && quiet.isEvident(baseline()));
    }

    /** Whether a frozen model has nothing to judge this score by. */
    public boolean lacksThreshold(Score.Builder score) {
        return (Double.isFinite(score.distance()) && ofDistance.isMissing())
                || (Double.isFinite(score.tSquared()) && ofT.isMissing());
    }

    /**
     * Gives each missing threshold a bound that normal samples of any shape exceed at less than the rate. That for T² is
     * Laurent and Massart's for χ².
     */
    public void deriveThresholds(Estimate estimate) {
        double spread = estimate.find(Estimate.SPREAD).orElse(0.0);
        if (spread > 0 && estimate.count() >= FEWEST_FOR_BOUND) {
            ofDistance.boundIfMissing(Math.min(spread * Math.sqrt(2 * Math.log(2 / settings.rate)), Numbers.LIMIT));
            double x = -Math.log(T_SQUARED_SHARE * settings.rate);
            estimate.find(VARIANCES)
                    .map(variances -> variances.length)
                    .ifPresent(rank -> ofT.boundIfMissing(Math.sqrt(rank + 2 * Math.sqrt(rank * x) + 2 * x)));
        }
    }

    public void describe(boolean frozen, Estimate.Builder estimate) {
        double threshold = threshold(frozen);
        double tThreshold = ofT.value(T_SQUARED_SHARE, frozen);
        if (!Double.isNaN(threshold)) {
            estimate.put(THRESHOLD, threshold);
        }
        if (!Double.isNaN(tThreshold)) {
            estimate.put(Score.T_SQUARED_THRESHOLD, square(tThreshold));
        }
        if (alarm || !Double.isNaN(threshold)) {
            estimate.put(ALARM, alarm);
        }
    }

    public void set(Estimate estimate, double mostWeight) {
        inherited = Math.max(1, estimate.count());
        double samples = Math.min((double) inherited, mostWeight);
        estimate.find(THRESHOLD).ifPresent(threshold -> ofDistance.give(threshold, samples));
        estimate.find(Score.T_SQUARED_THRESHOLD).map(Math::sqrt).ifPresent(threshold -> ofT.give(threshold, samples));
        deriveThresholds(estimate);
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(ofDistance);
        out.writePart(ofT);
        out.writePart(quiet);
        out.writeLong(inherited);
        out.writeLong(calm);
        out.writeDouble(outliers);
        out.writeBoolean(sharesRate);
        out.writeBoolean(alarm);
    }

    @Override
    public void read(StateReader in, int version) {
        if (version == 1) {
            ofDistance.readValues(in);
            calm = in.readLong();
            alarm = in.readBoolean();
            ofDistance.readCatchingUp(in);
            return;
        }
        in.readPart(ofDistance);
        in.readPart(ofT);
        in.readPart(quiet);
        inherited = in.readLong();
        calm = in.readLong();
        outliers = in.readDouble();
        sharesRate = in.readBoolean();
        alarm = in.readBoolean();
    }
}
