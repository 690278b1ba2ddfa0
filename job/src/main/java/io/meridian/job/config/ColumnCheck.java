package io.meridian.job.config;

import io.meridian.connectors.record.Text;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.option.BadOption;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Judges the names of the columns that each model reads. Throws {@link BadConfig} if its layout objects, or if a later file
 * has them in another order.
 */
public final class ColumnCheck implements BiConsumer<String, List<String>> {
    private final Definitions definitions;
    /** A reader asks whenever the model changes, which may be at each row. */
    private final IdentityHashMap<ModelDefinition, List<String>> passed = new IdentityHashMap<>();

    private final Map<String, List<String>> firstNames = new HashMap<>();

    public ColumnCheck(List<ModelDefinition> definitions) {
        this.definitions = new Definitions(definitions);
    }

    @Override
    public void accept(String model, List<String> names) {
        ModelDefinition definition = definitions.find(model);
        if (definition == null || names.isEmpty()) {
            return;
        }
        if (!names.equals(passed.get(definition))) {
            check(definition, names);
            passed.put(definition, names);
        }
        List<String> first = firstNames.putIfAbsent(model, names);
        if (first != null && !first.equals(names) && sorted(first).equals(sorted(names))) {
            throw new BadConfig(
                    "the model %s has the columns %s in one file and %s in another, which would mix them up; list them by name with --columns"
                            .formatted(
                                    Text.quote(model),
                                    Text.quote(String.join(",", first)),
                                    Text.quote(String.join(",", names))));
        }
    }

    private static List<String> sorted(List<String> names) {
        return names.stream().sorted().toList();
    }

    static void check(ModelDefinition definition, List<String> names) {
        try {
            definition.learner(Catalog.load()).checkNames(names);
        } catch (BadOption e) {
            throw new BadConfig(definition.place() + ": " + e.getMessage());
        }
    }
}
