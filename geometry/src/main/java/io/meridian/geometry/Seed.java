package io.meridian.geometry;

import io.meridian.geometry.space.Space;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a {@code set} command brings: a {@code point}, with any of the other fields of an estimate. */
public record Seed(Map<String, ? extends @Nullable Object> fields) {
    public static BadSample unusable(String why) {
        return new BadSample("bad-command", "the estimate cannot be set: " + why);
    }

    /** Refuses an estimate that names another task, manifold or layout than the model's. */
    void requireOf(String task, Space space) {
        requireSame("task", task, "send it to a model of its own task");
        requireSame("manifold", space.name(), "send it to a model on its own manifold");
        requireSame("as", space.layout().as(), "give the model the same as, or convert the point and leave as out");
    }

    private void requireSame(String field, String own, String remedy) {
        Object given = fields.get(field);
        if (given != null && !given.equals(own)) {
            throw unusable("its field '" + field + "' differs from this model's, which is " + own + "; " + remedy);
        }
    }

    public Object point() {
        Object point = fields.get("point");
        if (point == null) {
            throw unusable("it has no point; send one of a model that is past its warm-up");
        }
        return point;
    }

    /** The number of samples that the point counts as. */
    public double weight() {
        return Math.max(number("weight", number("n", 1)), 1e-300);
    }

    /** The number of samples that the model had taken in. */
    public long count() {
        return (long) Math.min(number("n", 0), 1e18);
    }

    /** A field that is a number from 0 up. */
    public double number(String name, double otherwise) {
        Object value = fields.get(name);
        if (value == null) {
            return otherwise;
        }
        if (value instanceof Number number && number.doubleValue() >= 0 && number.doubleValue() <= Numbers.LIMIT) {
            return number.doubleValue();
        }
        throw unusable("its " + name + " must be a number from 0 up");
    }

    /** Reads a field that is a vector, and returns whether there is one. */
    public boolean read(String name, double[] out) {
        Object value = fields.get(name);
        if (value != null) {
            try {
                Numbers.of(value).readVector(out);
            } catch (BadSample e) {
                throw unusable("in its " + name + ", " + e.reason());
            }
        }
        return value != null;
    }

    /** The elements of a field that is a list. */
    public List<?> list(String name) {
        return Numbers.elements(Objects.requireNonNullElse(fields.get(name), List.of()));
    }
}
