package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a model made of a sample, before it learnt it. It does not change. A number that cannot be known yet is NaN. */
@PublicApi
public final class Score {
    /** The positions, from 1, of the channels that are most to blame for the distance. */
    public static final Key<List<Integer>> CHANNELS = new Key<>("channels", Score::positions);

    /** The sample's place in a subspace, or under {@code features} in a tangent space. */
    public static final Key<double[]> COORDINATES = Key.vector("coordinates");

    /** Hotelling's T²: the squared length, in standard deviations, of the sample's part within a subspace. */
    public static final Key<Double> T_SQUARED = Key.number("t_squared");

    /** The T² above which a sample raises an alarm. An estimate has this field too. */
    public static final Key<Double> T_SQUARED_THRESHOLD = Key.magnitude("t_squared_threshold");

    /** For {@code classify}: the probability of each label, in the order of the estimate's {@code labels}. */
    public static final Key<Map<String, Double>> PROBABILITIES = new Key<>("probabilities", value -> {
        Map<String, Double> byLabel = new LinkedHashMap<>();
        ((Map<?, ?>) value).forEach((label, p) -> byLabel.put(label.toString(), ((Number) p).doubleValue()));
        return byLabel;
    });

    /** The fields that every score has. One of the task's own that has such a name takes its place. */
    private static final Set<String> COMMON = Set.of("n", "t", "distance", "threshold", "alarm", "label");

    /** Takes the fields of a score one by one, where a map for each score would cost too much. */
    public interface Visitor {
        /** Takes each field that the other methods do not. One that is not known is null. */
        void value(String name, @Nullable Object value);

        default void whole(String name, long value) {
            value(name, value);
        }

        default void number(String name, double value) {
            value(name, value);
        }
    }

    private final long count;
    private final long time;
    private final @Nullable String label;
    private final @Nullable String keep;
    private final double distance;
    private final double threshold;
    private final boolean alarm;
    private final boolean judged;
    private final @Nullable Detail details;

    private Score(Builder builder, Sample sample, long count, double threshold, boolean alarm) {
        this.count = count;
        time = sample.time();
        label = sample.label();
        keep = sample.keep();
        distance = builder.distance;
        this.threshold = threshold;
        this.alarm = alarm;
        judged = builder.alarm != null;
        details = builder.details;
    }

    /** The sample's number in its model's stream, from 1. */
    public long count() {
        return count;
    }

    /** The sample's time, or {@link Sample#NO_TIME}. */
    public long time() {
        return time;
    }

    public @Nullable String label() {
        return label;
    }

    /** The sample's {@link Sample#keep}: for a window its last row's, and for an epoch its marker's. It is not in {@link #asMap}. */
    public @Nullable String keep() {
        return keep;
    }

    /** How far the sample lies from the model. */
    public double distance() {
        return distance;
    }

    /** The distance above which a sample raises an alarm. */
    public double threshold() {
        return threshold;
    }

    /**
     * Whether the distance or T² is above its threshold, or the sample is a window that a dead sensor made singular. Under
     * {@code health}, it is the verdict on this row and those before it.
     */
    public boolean isAlarm() {
        return alarm;
    }

    /** The value of {@link #CHANNELS}, if the task names any. */
    public @Nullable List<Integer> channels() {
        return find(CHANNELS).orElse(null);
    }

    /** A field of the task's own, such as {@code predicted}. */
    public <T> Optional<T> find(Key<T> key) {
        Detail detail = Detail.find(details, key.name());
        return detail == null
                ? Optional.empty()
                : Optional.ofNullable(detail.value).map(key.parser());
    }

    /** A new map of the fields that its JSON has, in their order, with null for what is not known. */
    public Map<String, @Nullable Object> asMap() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        visitAll(fields::put);
        return fields;
    }

    /** Passes on the fields of {@link #asMap}, in their order. */
    public void visit(Visitor visitor) {
        for (Detail detail = details; detail != null; detail = detail.next) {
            if (COMMON.contains(detail.name)) {
                asMap().forEach(visitor::value);
                return;
            }
        }
        visitAll(visitor);
    }

    private void visitAll(Visitor visitor) {
        visitor.whole("n", count);
        if (time == Sample.NO_TIME) {
            visitor.value("t", null);
        } else {
            visitor.whole("t", time);
        }
        visitNumber(visitor, "distance", distance);
        visitNumber(visitor, "threshold", threshold);
        visitor.value("alarm", (!alarm && !judged && Double.isNaN(distance + threshold)) ? null : alarm);
        visitor.value("label", label);
        for (Detail detail = details; detail != null; detail = detail.next) {
            visitor.value(detail.name, detail.value);
        }
    }

    private static void visitNumber(Visitor visitor, String name, double value) {
        if (Double.isNaN(value)) {
            visitor.value(name, null);
        } else {
            visitor.number(name, value);
        }
    }

    private static List<Integer> positions(Object value) {
        List<?> elements = Numbers.elements(value);
        Integer[] positions = new Integer[elements.size()];
        Arrays.setAll(positions, i -> ((Number) elements.get(i)).intValue());
        return List.of(positions);
    }

    /** A field of the task's own, and those after it. There are so few that a list is quicker than a map. */
    private static final class Detail {
        final String name;

        @Nullable
        Object value;

        @Nullable
        Detail next;

        Detail(String name) {
            this.name = name;
        }

        static @Nullable Detail find(@Nullable Detail first, String name) {
            return first == null || first.name.equals(name) ? first : find(first.next, name);
        }

        Detail findOrAppend(String wanted) {
            if (name.equals(wanted)) {
                return this;
            }
            if (next == null) {
                next = new Detail(wanted);
            }
            return next.findOrAppend(wanted);
        }
    }

    /** Collects what a task knows of one sample. */
    public static final class Builder {
        private double distance = Double.NaN;
        private double tSquared = Double.NaN;
        private @Nullable Boolean alarm;
        private @Nullable Detail details;

        public double distance() {
            return distance;
        }

        public Builder distance(double distance) {
            this.distance = distance;
            return this;
        }

        /** Sets the verdict of a task that has its own detector, and so no threshold on the distance. Null while it has none. */
        public Builder alarm(@Nullable Boolean verdict) {
            alarm = verdict;
            return this;
        }

        /** Ends the score of such a task. The builder is not used again. */
        public Score build(Sample sample, long count) {
            return build(sample, count, Double.NaN, Boolean.TRUE.equals(alarm));
        }

        /** NaN unless the task has a subspace. */
        public double tSquared() {
            return tSquared;
        }

        /** Sets {@link #T_SQUARED}, which shows a fault that leaves the distance small. */
        public Builder tSquared(double tSquared) {
            this.tSquared = tSquared;
            return put(T_SQUARED, Double.isFinite(tSquared) ? tSquared : null);
        }

        /** Sets {@link #T_SQUARED_THRESHOLD}, if the task has given a T². */
        public Builder tSquaredThreshold(double threshold) {
            return Detail.find(details, T_SQUARED.name()) != null
                    ? put(T_SQUARED_THRESHOLD, Double.isNaN(threshold) ? null : threshold)
                    : this;
        }

        /** Sets a field of the task's own. An array must not change afterwards. */
        public <T> Builder put(Key<T> key, @Nullable T value) {
            if (details == null) {
                details = new Detail(key.name());
            }
            details.findOrAppend(key.name()).value = value;
            return this;
        }

        /** Adds the verdict. The builder is not used again. */
        public Score build(Sample sample, long count, double threshold, boolean alarm) {
            return new Score(this, sample, count, threshold, alarm);
        }
    }
}
