package io.meridian.job.datastream;

import io.meridian.geometry.Catalog;
import io.meridian.geometry.option.BadOption;
import io.meridian.job.config.Glob;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.config.NameTemplate;
import io.meridian.job.config.StartFrom;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a definition from Java values, as the YAML file would give it. */
final class OptionValues {
    private OptionValues() {}

    static ModelDefinition define(Map<String, ?> values, String place) {
        Map<String, String> options = new LinkedHashMap<>();
        // Sorted, since the order of a Map.of differs from one JVM to the next.
        new TreeMap<>(values)
                .forEach((name, value) -> options.put(
                        name,
                        value instanceof CharSequence || value instanceof Path ? value.toString() : json(name, value)));
        String match = Objects.requireNonNullElse(options.remove("match"), "*");
        String name = options.remove("name");
        Catalog.load().learner(StartFrom.rest(options)).requireSize();
        return new ModelDefinition(
                new Glob(match), name == null ? null : NameTemplate.parse(name), options, null, place);
    }

    private static String json(String option, @Nullable Object value) {
        if (value instanceof Number || value instanceof Boolean) {
            return value.toString();
        }
        if (value instanceof CharSequence) {
            return '"' + value.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
        Object array = value instanceof List<?> list ? list.toArray() : value;
        if (array == null || !array.getClass().isArray()) {
            throw new BadOption(
                    option,
                    option + " cannot be " + value + "; give text, a number, a boolean or a list, as in the YAML file");
        }
        StringJoiner items = new StringJoiner(",", "[", "]");
        for (int i = 0; i < Array.getLength(array); i++) {
            items.add(json(option, Array.get(array, i)));
        }
        return items.toString();
    }
}
