package io.meridian.connectors.record;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What the samples of a batch carry beside their numbers. Each array has an entry per sample, or is absent. */
public final class Annotations {
    public static final long NO_TIME = Long.MIN_VALUE;
    public static final long NO_QUERY = -1;
    public static final Annotations NONE = new Annotations(null, null, null, null);

    private final long @Nullable [] times;
    private final double @Nullable [] weights;
    private final double @Nullable [] targets;
    private final @Nullable String @Nullable [] labels;
    private final long @Nullable [] queries;
    private final @Nullable String @Nullable [] keeps;

    public Annotations(
            long @Nullable [] times,
            double @Nullable [] weights,
            double @Nullable [] targets,
            @Nullable String @Nullable [] labels) {
        this(times, weights, targets, labels, null, null);
    }

    public Annotations(
            long @Nullable [] times,
            double @Nullable [] weights,
            double @Nullable [] targets,
            @Nullable String @Nullable [] labels,
            long @Nullable [] queries,
            @Nullable String @Nullable [] keeps) {
        this.keeps = keeps;
        this.queries = queries;
        this.times = times;
        this.weights = weights;
        this.targets = targets;
        this.labels = labels;
    }

    public boolean hasTimes() {
        return times != null;
    }

    public boolean hasWeights() {
        return weights != null;
    }

    public boolean hasTargets() {
        return targets != null;
    }

    public boolean hasLabels() {
        return labels != null;
    }

    public boolean hasQueries() {
        return queries != null;
    }

    public boolean hasKeeps() {
        return keeps != null;
    }

    /** The fields of the option {@code keep}, as the text of a JSON object. */
    public @Nullable String keep(int i) {
        return keeps == null ? null : keeps[i];
    }

    /** The {@code query_id} that an oracle's sample answers, or {@link #NO_QUERY}. */
    public long query(int i) {
        return queries == null ? NO_QUERY : queries[i];
    }

    /** Epoch milliseconds, or {@link #NO_TIME}. */
    public long time(int i) {
        return times == null ? NO_TIME : times[i];
    }

    public double weight(int i) {
        return weights == null ? 1 : weights[i];
    }

    /** The {@code y} of a regression, or NaN. */
    public double target(int i) {
        return targets == null ? Double.NaN : targets[i];
    }

    public @Nullable String label(int i) {
        return labels == null ? null : labels[i];
    }

    void write(DataOutput out) throws IOException {
        out.writeByte((hasTimes() ? 1 : 0)
                | (hasWeights() ? 2 : 0)
                | (hasTargets() ? 4 : 0)
                | (hasLabels() ? 8 : 0)
                | (hasQueries() ? 16 : 0)
                | (hasKeeps() ? 32 : 0));
        writeLongs(out, times);
        if (weights != null) {
            WireFormat.writeDoubles(out, weights);
        }
        if (targets != null) {
            WireFormat.writeDoubles(out, targets);
        }
        writeTexts(out, labels);
        writeLongs(out, queries);
        writeTexts(out, keeps);
    }

    private static void writeTexts(DataOutput out, @Nullable String @Nullable [] texts) throws IOException {
        for (int i = 0; texts != null && i < texts.length; i++) {
            WireFormat.writeText(out, texts[i]);
        }
    }

    private static void writeLongs(DataOutput out, long @Nullable [] values) throws IOException {
        for (int i = 0; values != null && i < values.length; i++) {
            out.writeLong(values[i]);
        }
    }

    static Annotations read(DataInput in, int count) throws IOException {
        int present = in.readByte();
        if (present == 0) {
            return NONE;
        }
        return new Annotations(
                (present & 1) == 0 ? null : readLongs(in, count),
                (present & 2) == 0 ? null : WireFormat.readDoubles(in, count),
                (present & 4) == 0 ? null : WireFormat.readDoubles(in, count),
                (present & 8) == 0 ? null : readTexts(in, count),
                (present & 16) == 0 ? null : readLongs(in, count),
                (present & 32) == 0 ? null : readTexts(in, count));
    }

    private static long[] readLongs(DataInput in, int count) throws IOException {
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
            values[i] = in.readLong();
        }
        return values;
    }

    private static @Nullable String[] readTexts(DataInput in, int count) throws IOException {
        @Nullable String[] texts = new String[count];
        for (int i = 0; i < count; i++) {
            texts[i] = WireFormat.readText(in);
        }
        return texts;
    }
}
