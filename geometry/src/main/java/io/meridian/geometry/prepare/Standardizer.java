package io.meridian.geometry.prepare;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Centres and scales each channel by the first rows, which it holds back until it has them all. */
public final class Standardizer implements Stage {
    public static final Key<double[]> CENTRE = Key.vector("centre");
    public static final Key<double[]> SCALE = Key.vector("scale");

    /** The values that a channel which began with gaps needs, at most, to be measured. */
    private static final int LATE_VALUES = 100;

    private final int rows;
    private final boolean rowsAreSamples;
    private final List<Stage> later;
    private final Sink sink;
    private final List<HeldRow> held = new ArrayList<>();
    /** The first values of each channel that had only gaps in the first rows. It stays a gap until it has enough. */
    private final Map<Integer, List<Double>> unmeasured = new TreeMap<>();

    private final double[] centre;
    private final double[] scale;
    private final double[] scaled;
    private final Sample out = new Sample();
    private final ScaleCheck check;
    private boolean ready;
    /** The row that a sensor which is dead from the start repeats. The scale holds only until another comes. */
    private double @Nullable [] deadRow;

    /** The later stages are in their order, and there is at least one. */
    Standardizer(int channels, int rows, boolean rowsAreSamples, List<Stage> later, Sink sink) {
        this.rows = rows;
        this.rowsAreSamples = rowsAreSamples;
        this.later = later;
        this.sink = sink;
        centre = new double[channels];
        scale = new double[channels];
        scaled = new double[channels];
        check = new ScaleCheck(channels, rows);
    }

    @Override
    public void accept(Sample row) {
        if (deadRow != null && !has(row, deadRow)) {
            deadRow = null;
            if (!sink.isFrozen()) {
                ready = false;
                unmeasured.clear();
                later.forEach(Stage::restart);
                sink.startAgain();
            }
        }
        if (!ready) {
            held.add(new HeldRow(row, row.length()));
            if (held.size() >= rows) {
                release();
            }
            return;
        }
        scale(row);
        if (!unmeasured.isEmpty() && !sink.isFrozen() && deadRow == null) {
            measureLate(row);
        }
        // What a frozen model sees may be a fault.
        if (!sink.isFrozen()) {
            check.add(scaled, centre, scale);
        }
        pass(row, row.weight());
    }

    private static boolean has(Sample row, double[] values) {
        return Arrays.equals(row.values(), row.offset(), row.offset() + row.length(), values, 0, values.length);
    }

    /** If nearly all the held rows are a dead start, the few others are the first of those that give the scale. */
    private void release() {
        List<Sample> all = held.stream().map(HeldRow::sample).toList();
        held.clear();
        double[] first = all.get(0).values();
        int equal = (int) all.stream().takeWhile(row -> has(row, first)).count();
        boolean dead = equal == all.size() || equal >= Math.max(16, 0.75 * all.size());
        List<Sample> measured = dead ? all.subList(0, equal) : all;
        List<ChannelScale> scales = IntStream.range(0, centre.length)
                .mapToObj(channel -> measure(channel, measured))
                .toList();
        ready = true;
        deadRow = dead ? first : null;
        for (Sample row : measured) {
            scale(row);
            // In scaled units a code is as large as it is wrong, and would take over the model.
            boolean outlier = IntStream.range(0, centre.length)
                    .anyMatch(i -> scales.get(i).isOutlier(row.get(i)));
            pass(row, outlier ? 0 : row.weight());
        }
        all.subList(measured.size(), all.size()).forEach(this);
    }

    private ChannelScale measure(int channel, List<Sample> first) {
        List<Sample> present =
                first.stream().filter(row -> !Double.isNaN(row.get(channel))).toList();
        if (present.size() < Math.min(5, first.size() / 2.0)) {
            unmeasured.put(channel, new ArrayList<>());
        }
        List<Sample> counted = present.stream().filter(row -> row.weight() > 0).toList();
        ChannelScale found = new ChannelScale(
                counted.stream().mapToDouble(row -> row.get(channel)).toArray(),
                counted.stream().mapToDouble(Sample::weight).toArray());
        fix(channel, found, present.stream().mapToDouble(row -> row.get(channel)));
        return found;
    }

    private void measureLate(Sample row) {
        unmeasured.entrySet().removeIf(entry -> {
            List<Double> seen = entry.getValue();
            if (row.weight() > 0 && !Double.isNaN(row.get(entry.getKey()))) {
                seen.add(row.get(entry.getKey()));
            }
            if (seen.size() < Math.min(rows, LATE_VALUES)) {
                return false;
            }
            double[] values = seen.stream().mapToDouble(Double::doubleValue).toArray();
            double[] weights = DoubleStream.of(values).map(value -> 1).toArray();
            fix(entry.getKey(), new ChannelScale(values, weights), DoubleStream.of(values));
            return true;
        });
    }

    /** A channel that did not vary keeps its unit. None of its values can come out beyond the limit. */
    private void fix(int channel, ChannelScale found, DoubleStream values) {
        double least = 2 * values.map(Math::abs).reduce(1, Math::max) / Numbers.LIMIT;
        centre[channel] = found.centre;
        scale[channel] = found.deviation > least ? found.deviation : Math.max(1, least);
    }

    private void scale(Sample row) {
        for (int i = 0; i < scaled.length; i++) {
            scaled[i] = (row.get(i) - centre[i]) / scale[i];
            if (Math.abs(scaled[i]) > Numbers.LIMIT) {
                throw BadSample.of(
                        "too-large",
                        "number %d is over %s deviations from its channel's mean; leave the row out",
                        i + 1,
                        Numbers.LIMIT);
            }
        }
        if (!unmeasured.isEmpty()) {
            unmeasured.keySet().forEach(channel -> scaled[channel] = Double.NaN);
        }
    }

    private void pass(Sample row, double weight) {
        out.derive(row, scaled);
        out.weight(weight);
        later.get(0).accept(out);
    }

    @Override
    public int held() {
        return rowsAreSamples ? held.size() : 0;
    }

    @Override
    public void describe(Estimate.Builder estimate) {
        if (ready) {
            estimate.put(CENTRE, centre.clone()).put(SCALE, scale.clone());
            check.describe(estimate);
        }
    }

    @Override
    public void set(Estimate estimate) {
        ready = estimate.read(CENTRE, centre) && estimate.read(SCALE, scale);
        if (!ready || !DoubleStream.of(scale).allMatch(s -> s > 0)) {
            throw BadSample.badEstimate(
                    "under standardize a point has no units without its centre and a positive scale; send a whole estimate");
        }
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        out.writeBoolean(ready);
        out.writeDoubles(centre);
        out.writeDoubles(scale);
        out.writeParts(held);
        out.writePart(check);
        out.writeNullableDoubles(deadRow);
        out.writeInt(unmeasured.size());
        unmeasured.forEach((channel, seen) -> {
            out.writeInt(channel);
            out.writeInt(seen.size());
            seen.forEach(out::writeDouble);
        });
    }

    @Override
    public void read(StateReader in, int version) {
        ready = in.readBoolean();
        in.readDoubles(centre);
        in.readDoubles(scale);
        held.addAll(in.readParts(() -> new HeldRow(centre.length)));
        if (version >= 2) {
            in.readPart(check);
            deadRow = in.readNullableDoubles(centre.length);
            for (int left = in.readCount(); left > 0; left--) {
                List<Double> seen = unmeasured.computeIfAbsent(in.readInt(), channel -> new ArrayList<>());
                DoubleStream.of(in.readDoubles(new double[in.readCount()])).forEach(seen::add);
            }
        }
    }
}
