package io.meridian.geometry.prepare;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Sample;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One covariance for each marker: a row whose label is neither empty nor 0. Epochs may overlap. */
final class Epochs implements Stage {
    /** The rows from {@code start} to {@code end} − 1, counted from the marker's as 0. */
    record Span(int start, int end) {
        int length() {
            return end - start;
        }

        @Override
        public String toString() {
            return start + ":" + end;
        }
    }

    static final Option<Span> EPOCH = new Option<>(
            "epoch",
            "A:B",
            "One covariance from rows A to B-1 after each marker: a row whose label is neither empty nor 0.",
            Epochs::span);

    static final Key<List<String>> LABELS = Key.texts("labels");

    /** Fewer are often of one class by chance. */
    private static final int EPOCHS_TO_WARN = 10;

    private static final Pattern NO_MARKER = Pattern.compile("\\s*([-+]?0*\\.?0+|0+\\.)?\\s*");

    /** A marker whose epoch is not yet complete. */
    private static final class Marker implements Part {
        /** Its row, without the numbers. */
        final HeldRow row;
        /** The count of rows that completes its epoch. */
        long due;

        Marker(HeldRow row, long due) {
            this.row = row;
            this.due = due;
        }

        @Override
        public void write(StateWriter out) {
            out.writePart(row);
            out.writeLong(due);
        }

        @Override
        public void read(StateReader in, int version) {
            in.readPart(row);
            due = in.readLong();
        }
    }

    private final Covariance covariance;
    private final Span span;
    private final Consumer<Sample> next;
    private final Ring ring;
    private final ArrayDeque<Marker> markers = new ArrayDeque<>();

    private Oas oas = Oas.CHANNEL_TARGETS;

    Epochs(Covariance covariance, Span span, Consumer<Sample> next) {
        this.covariance = covariance;
        this.span = span;
        this.next = next;
        ring = new Ring(covariance.width, span.length());
    }

    private static Span span(String text) {
        String expected = "A:B in rows, with A < B and B from 1 to a million, such as 256:768";
        String[] ends = text.split(":", 2);
        double start = Option.number(ends[0], expected, a -> ends.length == 2 && a % 1 == 0 && a >= -1e6);
        return new Span((int) start, (int)
                Option.number(ends[1], expected, b -> b % 1 == 0 && b > start && b >= 1 && b <= 1e6));
    }

    private static boolean marks(@Nullable String label) {
        return label != null && !label.equals("0") && !NO_MARKER.matcher(label).matches();
    }

    @Override
    public void accept(Sample row) {
        // A marker too soon after the start lacks the rows before it.
        if (marks(row.label()) && ring.count() + span.start >= 0) {
            markers.add(new Marker(new HeldRow(row, 0), ring.count() + span.end));
        }
        ring.add(row);
        if (!markers.isEmpty() && markers.getFirst().due == ring.count()) {
            next.accept(covariance.of(ring, markers.remove().row.sample(), oas));
        }
    }

    @Override
    public void restart() {
        ring.clear();
        markers.clear();
    }

    /** The task has described itself by now, and one that learns classes has named them. */
    @Override
    public void describe(Estimate.Builder estimate) {
        Estimate learnt = estimate.build();
        if (learnt.count() >= EPOCHS_TO_WARN
                && learnt.find(LABELS).orElse(List.of()).size() == 1) {
            estimate.warn("all epochs so far are of one class; a label of 0 is no marker, so if 0 is a class,"
                    + " number the classes from 1 or name them, and keep 0 for the rows without a marker");
        }
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        oas.write(out);
        out.writePart(ring);
        out.writeParts(markers);
    }

    @Override
    public void read(StateReader in, int version) {
        oas = Oas.read(in, version);
        in.readPart(ring);
        markers.addAll(in.readParts(() -> new Marker(new HeldRow(0), 0)));
    }
}
