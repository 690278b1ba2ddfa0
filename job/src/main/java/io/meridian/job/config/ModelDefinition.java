package io.meridian.job.config;

import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.TagLists;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Learner;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the models whose names match a glob learn.
 *
 * @param name makes the name of the model from a key that matches; without it, the key is the name
 * @param options model options, each as the text of its flag
 * @param columns the columns of a delimited file that these models read, if not those of the {@code input} block
 * @param place the file and line of the definition, for messages
 */
public record ModelDefinition(
        Glob match,
        @Nullable NameTemplate name,
        Map<String, String> options,
        @Nullable String columns,
        String place) implements Serializable {

    public ModelDefinition(Glob match, Map<String, String> options, @Nullable String columns, String place) {
        this(match, null, options, columns, place);
    }

    /** One definition for every model, as the flags of {@code fit} give. */
    public static ModelDefinition forAll(Map<String, String> options) {
        return new ModelDefinition(new Glob("*"), Map.copyOf(options), null, "the command line");
    }

    /** These input options, with the definitions' own columns and names. */
    public static InputOptions inputOptions(
            Map<String, String> values, List<ModelDefinition> definitions, boolean binding) {
        TagLists.check(
                values,
                definitions.stream()
                        .map(ModelDefinition::columns)
                        .filter(Objects::nonNull)
                        .toList());
        if (values.containsKey("tag") && definitions.stream().anyMatch(ModelDefinition::isParallel)) {
            throw new IllegalArgumentException("tag and parallel exclude each other, as a row needs the readings of all"
                    + " its tags; remove parallel, or send whole rows");
        }
        Definitions search = new Definitions(definitions);
        boolean any = definitions.stream().anyMatch(definition -> definition.columns != null);
        return new InputOptions(values, any ? model -> ownColumns(search, model) : null, binding)
                .routedBy(search.hasNames() ? search : null);
    }

    private static @Nullable String ownColumns(Definitions definitions, String model) {
        ModelDefinition definition = definitions.find(model);
        return definition == null ? null : definition.columns;
    }

    /** The name of the model that it makes for a key that matches. */
    String modelOf(String key) {
        return name == null ? key : name.apply(key);
    }

    /** The same, but reading the columns of the {@code input} block. */
    public ModelDefinition withoutColumns() {
        return new ModelDefinition(match, name, options, null, place);
    }

    /** The same, with one more option. */
    public ModelDefinition with(String option, String value) {
        Map<String, String> more = new LinkedHashMap<>(options);
        more.put(option, value);
        return new ModelDefinition(match, name, more, columns, place);
    }

    /** Throws {@link io.meridian.geometry.option.BadOption} for options that are wrong. */
    public Learner learner(Catalog catalog) {
        return catalog.learner(StartFrom.rest(options));
    }

    /** Whether its models are watched for changes. A learner could say so only once it knows the size of its rows. */
    public boolean isWatched() {
        return "health".equals(options.get("task"))
                || Boolean.parseBoolean(options.getOrDefault("incidents", "").strip());
    }

    /** Whether its models are learnt in parts. */
    public boolean isParallel() {
        return Boolean.parseBoolean(options.getOrDefault("parallel", "").strip());
    }

    /** Whether its models put their rows in the order of their times. */
    public boolean ordersByTime() {
        return options.containsKey("lateness");
    }
}
