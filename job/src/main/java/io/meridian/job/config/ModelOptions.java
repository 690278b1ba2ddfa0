package io.meridian.job.config;

import java.util.LinkedHashMap;
import java.util.Map;

/** One model's options, from their spelling in the configuration to the texts that the catalog takes. */
public final class ModelOptions {
    private ModelOptions() {}

    /**
     * Reads a map such as {@code {task: pca, dim: 8, rank: 2}}. The catalog judges its names and values.
     *
     * @throws BadConfig if it is no YAML map
     */
    public static Map<String, String> parse(String yaml) {
        return texts(Yaml.parse("options", yaml).entries());
    }

    static Map<String, String> texts(Map<String, Yaml> entries) {
        Map<String, String> options = new LinkedHashMap<>();
        entries.forEach((name, value) -> options.put(name, value.textOrJson()));
        return options;
    }
}
