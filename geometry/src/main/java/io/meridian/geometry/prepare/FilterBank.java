package io.meridian.geometry.prepare;

import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import uk.me.berndporr.iirj.Biquad;
import uk.me.berndporr.iirj.Cascade;

/** Causal filters of second-order sections, whose outputs are stacked filter by filter. iirj designs them. */
final class FilterBank {
    static final Option<Double> RATE = Option.real(
            "rate", "HZ", "a positive number", rate -> rate > 0, "The rows per second, for band and notch.");

    private final int channels;
    private final boolean passesLevel;

    /** For each section, its coefficient on each stacked channel, so that one loop serves all the bands. */
    private final double[][] b0;

    private final double[][] b1;
    private final double[][] b2;
    private final double[][] a1;
    private final double[][] a2;
    private final double[] signal;
    private final Sample out = new Sample();

    /**
     * @param filters each is a series of designs, and all have as many sections
     * @param passesLevel whether the one filter's gain at 0 Hz is 1. Otherwise that of all is 0
     */
    FilterBank(List<List<Cascade>> filters, int channels, boolean passesLevel) {
        this.channels = channels;
        this.passesLevel = passesLevel;
        Shape.requireRoom(channels, filters.size());
        List<List<Biquad>> sections = filters.stream().map(FilterBank::sections).toList();
        signal = new double[channels * filters.size()];
        b0 = spread(sections, Biquad::getB0);
        b1 = spread(sections, Biquad::getB1);
        b2 = spread(sections, Biquad::getB2);
        a1 = spread(sections, Biquad::getA1);
        a2 = spread(sections, Biquad::getA2);
    }

    private static List<Biquad> sections(List<Cascade> series) {
        return series.stream()
                .flatMap(design -> IntStream.range(0, design.getNumBiquads()).mapToObj(design::getBiquad))
                .toList();
    }

    private double[][] spread(List<List<Biquad>> filters, ToDoubleFunction<Biquad> coefficient) {
        double[][] sections = new double[filters.get(0).size()][signal.length];
        for (int s = 0; s < sections.length; s++) {
            for (int i = 0; i < signal.length; i++) {
                Biquad section = filters.get(i / channels).get(s);
                sections[s][i] = coefficient.applyAsDouble(section) / section.getA0();
            }
        }
        return sections;
    }

    int width() {
        return signal.length;
    }

    Stage newStage(Consumer<Sample> next) {
        return new Filters(next);
    }

    private final class Filters implements Stage {
        private final Consumer<Sample> next;
        private final double[][] first = new double[b0.length][signal.length];
        private final double[][] second = new double[b0.length][signal.length];

        /** The first row. Taking it off is to start as if it had always held, so that an offset does not ring. */
        private final double[] level = new double[channels];

        private boolean running;

        Filters(Consumer<Sample> next) {
            this.next = next;
        }

        @Override
        public void accept(Sample row) {
            if (!running) {
                row.readVector(level);
                running = true;
            }
            for (int band = 0; band < signal.length; band += channels) {
                for (int i = 0; i < channels; i++) {
                    // The tiny offset keeps a filter that rings down out of the subnormal numbers, which are slow.
                    signal[band + i] = row.get(i) - level[i] + 1e-250;
                }
            }
            for (int s = 0; s < b0.length; s++) {
                section(b0[s], b1[s], b2[s], a1[s], a2[s], first[s], second[s]);
            }
            if (passesLevel) {
                Vectors.add(1, level, signal);
            }
            out.derive(row, signal);
            next.accept(out);
        }

        /** Direct form II, transposed. */
        private void section(
                double[] b0, double[] b1, double[] b2, double[] a1, double[] a2, double[] first, double[] second) {
            for (int i = 0; i < signal.length; i++) {
                double x = signal[i];
                double y = b0[i] * x + first[i];
                first[i] = b1[i] * x - a1[i] * y + second[i];
                second[i] = b2[i] * x - a2[i] * y;
                signal[i] = y;
            }
        }

        @Override
        public void restart() {
            delays().forEach(delay -> Arrays.fill(delay, 0));
            running = false;
        }

        private Stream<double[]> delays() {
            return Stream.concat(Stream.of(first), Stream.of(second));
        }

        @Override
        public void write(StateWriter out) {
            delays().forEach(out::writeDoubles);
            out.writeDoubles(level);
            out.writeBoolean(running);
        }

        @Override
        public void read(StateReader in, int version) {
            delays().forEach(in::readDoubles);
            in.readDoubles(level);
            running = in.readBoolean();
        }
    }
}
