package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.option.Option;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a model has learnt. It does not change, and its arrays are the caller's to keep. Read it by its methods and by
 * {@link Key}s, or as the map of the fields that its JSON has, in their order.
 */
@PublicApi
public final class Estimate extends AbstractMap<String, @Nullable Object> {
    public static final Key<String> TASK = Key.text("task");
    public static final Key<String> MANIFOLD = Key.text("manifold");
    /** The layout of the point, unless it is the manifold's default one. */
    public static final Key<String> LAYOUT = Key.text("as");
    /** The metric, on a manifold that has several. Release 0.1.0 did not write it. */
    public static final Key<String> METRIC = Key.text("metric");
    /** The bands that the rows were filtered to, if any. Release 0.1.0 did not write it. */
    public static final Key<String> BAND = Key.text("band");

    public static final Key<Long> COUNT = Key.count("n");
    public static final Key<Long> REJECTED = Key.count("rejected");
    /** The rows that wait under {@code lateness}; absent if there are none. */
    public static final Key<Long> HELD = Key.count("held");
    /** The time of the last sample that had one, in milliseconds since the epoch. */
    public static final Key<Long> TIME = new Key<>("t", Key.number("t").parser().andThen(Double::longValue));

    public static final Key<Object> POINT = Key.point("point");
    /** The root mean square distance of the samples. */
    public static final Key<Double> SPREAD = Key.magnitude("spread");
    /** The root mean square distance to expect between the point and the truth; absent until that can be known. */
    public static final Key<Double> STANDARD_ERROR = Key.magnitude("standard_error");
    /** The total weight of the samples. */
    public static final Key<Double> WEIGHT = Key.magnitude("weight");
    /** That of each centre, if the point is a list of them. */
    public static final Key<double[]> WEIGHTS = Key.vector("weights");

    /** For {@code classify}: the share of the tested samples that were predicted right. Absent before the first test. */
    public static final Key<Double> ACCURACY = Key.magnitude("accuracy");
    /** The mean of the classes' own accuracies. */
    public static final Key<Double> BALANCED_ACCURACY = Key.magnitude("balanced_accuracy");
    /** The balanced accuracy of guessing. */
    public static final Key<Double> CHANCE = Key.magnitude("chance");
    /** The number of samples behind the accuracy. */
    public static final Key<Long> TESTED = Key.count("tested");
    /** The size of the last step. */
    public static final Key<Double> STEP = Key.number("step");
    /** The point at which an oracle is to evaluate its field next. */
    public static final Key<Object> QUERY = Key.point("query");

    public static final Key<Long> QUERY_ID = Key.count("query_id");
    /** Whether a model that is watched for incidents knows enough to open one. */
    public static final Key<Boolean> ARMED = Key.flag("armed");
    /** The count of samples when it armed. It took those for healthy. */
    public static final Key<Long> ARMED_COUNT = Key.count("armed_n");
    /** The open incident, as {@link Incident#asMap} gives it. */
    public static final Key<Object> INCIDENT = new Key<>("incident", value -> value);
    /** Something to put right, with the remedy. */
    public static final Key<String> WARNING = Key.text("warning");

    private static final Key<String> STATUS = Key.text("status");

    /** The map spells it in lower case, with a hyphen. */
    public enum Status {
        /** There is no point yet. */
        WARMING_UP,
        LEARNING,
        /** Samples are counted and scored, but not learnt. */
        FROZEN,
        /** The model has failed, or no longer fits its definition, and its samples are rejected. */
        STOPPED,
        /** No model's own status: a notice, without a point, in the place of an estimate that its topic would refuse. */
        TOO_LARGE
    }

    private final Map<String, @Nullable Object> fields;

    private Estimate(Map<String, ? extends @Nullable Object> fields) {
        this.fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
    }

    /** The estimate with these fields, such as parsed JSON. Each is checked when it is read by its key. */
    public static Estimate of(Map<String, ? extends @Nullable Object> fields) {
        return new Estimate(fields);
    }

    /** Starts from the estimate of a model that has seen nothing. */
    public static Builder builder() {
        return new Builder(Map.of())
                .put(TASK, null)
                .put(MANIFOLD, null)
                .put(LAYOUT, null)
                .status(Status.WARMING_UP)
                .put(COUNT, 0L)
                .put(REJECTED, 0L)
                .put(TIME, null)
                .put(POINT, null);
    }

    public Builder toBuilder() {
        return new Builder(fields);
    }

    /**
     * The value of a field, unless it is absent or null.
     *
     * @throws BadSample if it is not of the key's type, which can happen only to an estimate from outside
     */
    public <T> Optional<T> find(Key<T> key) {
        return Optional.ofNullable(fields.get(key.name())).map(key.parser());
    }

    /** Copies a vector, which must be as long as the array, and returns whether there is one. */
    public boolean read(Key<double[]> key, double[] out) {
        Optional<double[]> vector = find(key);
        try {
            vector.ifPresent(values -> Numbers.of(values).readVector(out));
        } catch (BadSample e) {
            throw BadSample.badEstimate("in its " + key.name() + ", " + e.reason());
        }
        return vector.isPresent();
    }

    public Status status() {
        for (Status status : Status.values()) {
            if (Option.spell(status).equals(fields.get(STATUS.name()))) {
                return status;
            }
        }
        return point() == null ? Status.WARMING_UP : Status.LEARNING;
    }

    /** The number of samples taken in. */
    public long count() {
        return find(COUNT).orElse(0L);
    }

    /** The number of samples and commands set aside. */
    public long rejected() {
        return find(REJECTED).orElse(0L);
    }

    /** The number of samples that the point counts as: their weight, else their count, else 1. It is positive. */
    public double weight() {
        return Math.max(
                find(WEIGHT).or(() -> find(COUNT).map(Long::doubleValue)).orElse(1.0), 1e-300);
    }

    /** The value of {@link #POINT}, in the layout and units of the samples, or null while the model warms up. */
    public @Nullable Object point() {
        return fields.get(POINT.name());
    }

    /** The point, for a model that is to go on from it. Throws {@link BadSample} if there is none. */
    public Object requirePoint() {
        return find(POINT)
                .orElseThrow(
                        () -> BadSample.badEstimate("it has no point; send one of a model that is past its warm-up"));
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
        return fields.get(name);
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        return fields.entrySet();
    }

    /** Collects the fields that the parts of a model contribute. */
    public static final class Builder {
        private final Map<String, @Nullable Object> fields;

        private Builder(Map<String, @Nullable Object> fields) {
            this.fields = new LinkedHashMap<>(fields);
        }

        /** Sets a field. An array must not change afterwards. */
        public <T> Builder put(Key<T> key, @Nullable T value) {
            fields.put(key.name(), value);
            return this;
        }

        public boolean has(Key<?> key) {
            return fields.get(key.name()) != null;
        }

        public Builder status(Status status) {
            return put(STATUS, Option.spell(status));
        }

        /** Adds a sentence to {@link #WARNING}. */
        public Builder warn(String warning) {
            return put(WARNING, has(WARNING) ? fields.get(WARNING.name()) + ". Also, " + warning : warning);
        }

        public Estimate build() {
            fields.remove(LAYOUT.name(), null);
            return new Estimate(fields);
        }
    }
}
