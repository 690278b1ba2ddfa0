package io.meridian.geometry.monitor;

import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;

/**
 * The distance that a given share of the recent samples exceeded. Early distances are too large, so it counts only two
 * generations of samples, which grow with the stream and span about its later half. It keeps just their largest values,
 * which is exact and has no scale, and generations stop growing once each holds enough of those.
 */
final class Quantile implements Part {
    /** The alarms that a full generation is expected to hold. It sets the rate to within about 5%. */
    private static final int MOST_ALARMS = 200;

    private static final int SHORTEST = 8;

    /**
     * Sliding windows have a correlation time of their overlap, and the squares of their errors 2/3 of it. A distance lies
     * between. A short calm baseline shows far less than that, just when its threshold is too low.
     */
    private static final double TIME_PER_OVERLAP = 0.8;

    private final Largest current = new Largest();
    private final Largest both = new Largest();
    private final SeriesMoments currentMoments = new SeriesMoments();
    private final SeriesMoments moments = new SeriesMoments();
    private double last;
    private long samples;
    private long previousLength;
    private long length;

    void add(double distance, double rate) {
        double full = Math.min(Math.max(SHORTEST, 0.75 * (samples - length)), MOST_ALARMS / rate);
        int needed = (int) (2.75 * rate * full) + 3;
        // Cut off, so that a short fault does not count as a wide scatter.
        double cut = rank(rate) < 1 ? distance : Math.min(distance, 1.5 * empirical(rate));
        currentMoments.add(cut, cut - last);
        moments.add(cut, cut - last);
        last = cut;
        current.add(distance, needed);
        both.add(distance, needed);
        samples++;
        if (++length >= full) {
            both.takeOver(current);
            moments.takeOver(currentMoments);
            previousLength = length;
            length = 0;
        }
    }

    /** The place from the top that is exceeded at this rate: a new sample exceeds the r-th of N with chance r/(N + 1). */
    double rank(double rate) {
        return rate * (previousLength + length + 1);
    }

    /** All the samples so far, recent or not. */
    long samples() {
        return samples;
    }

    /** Of the recent samples. There must be one. */
    double largest() {
        return both.values[0];
    }

    /**
     * The distance that new samples will exceed at this rate, or NaN before any sample.
     *
     * <p>Correlated samples are worth only a few independent ones, and the model lies nearer to them than it will to new
     * ones. The margin for that has a standard error of the quantile, and a bias that matters for under ten independent
     * samples. Its factors hold the rate on simulated sliding windows and autoregressions of 1 to 20 dimensions.
     *
     * @param overlap the samples that share each row
     */
    double value(double rate, double overlap) {
        if (both.size == 0) {
            return Double.NaN;
        }
        double correlationTime = Math.max(moments.correlationTime(), TIME_PER_OVERLAP * overlap);
        double scarcity = Math.min(0.4, Math.max(0, correlationTime - 1) / (previousLength + length));
        // With too few samples for the rate, go on from their largest as a normal tail falls off there.
        double beyond = rank(rate) < 1 ? -0.4 * Math.log(rank(rate)) : 0;
        // The quantile itself will do once there are 1/rate independent samples.
        double error = 3.5 * Math.sqrt(Math.max(0, scarcity - rate));
        double bias = Math.max(0, scarcity * scarcity - rate * rate);
        double deviation = Math.sqrt(moments.variance());
        return empirical(rate) + (beyond + error) * deviation + bias * (10 * moments.mean() + 24 * deviation);
    }

    /** The quantile with no margin. There must be a sample. */
    double empirical(double rate) {
        double place = Math.max(0, Math.min(rank(rate), both.size) - 1);
        int above = (int) place;
        return both.values[above]
                + (place - above) * (both.values[Math.min(above + 1, both.size - 1)] - both.values[above]);
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        current.write(out);
        both.write(out);
        out.writeLong(samples);
        out.writeLong(previousLength);
        out.writeLong(length);
        currentMoments.write(out);
        moments.write(out);
        out.writeDouble(last);
    }

    @Override
    public void read(StateReader in, int version) {
        current.read(in);
        both.read(in);
        samples = in.readLong();
        previousLength = in.readLong();
        length = in.readLong();
        if (version >= 2) {
            currentMoments.read(in);
            moments.read(in);
            last = in.readDouble();
        }
    }

    /** The largest values seen, in falling order. */
    private static final class Largest {
        double[] values = {};
        int size;

        void add(double value, int most) {
            if (size < most) {
                reserve(++size);
            } else if (value <= values[size - 1]) {
                return;
            }
            int place = size - 1;
            for (; place > 0 && values[place - 1] < value; place--) {
                values[place] = values[place - 1];
            }
            values[place] = value;
        }

        private void reserve(int count) {
            if (values.length < count) {
                values = Arrays.copyOf(values, 2 * count);
            }
        }

        void takeOver(Largest other) {
            double[] spare = values;
            values = other.values;
            size = other.size;
            other.values = spare;
            other.size = 0;
        }

        void write(StateWriter out) {
            out.writeInt(size);
            out.writeDoubles(values, size);
        }

        void read(StateReader in) {
            size = in.readCount();
            values = in.readDoubles(new double[size]);
        }
    }
}
