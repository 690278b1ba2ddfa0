package io.meridian.job.config;

import io.meridian.geometry.Catalog;
import io.meridian.geometry.option.BadOption;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;

/** Has each model's layout judge the names of the columns that it reads, and throws {@link BadConfig} if it objects. */
public final class ColumnCheck implements BiConsumer<String, List<String>> {
    private final Definitions definitions;
    /** A reader asks whenever the model changes, which may be at each row. */
    private final IdentityHashMap<ModelDefinition, List<String>> passed = new IdentityHashMap<>();

    public ColumnCheck(List<ModelDefinition> definitions) {
        this.definitions = new Definitions(definitions);
    }

    @Override
    public void accept(String model, List<String> names) {
        ModelDefinition definition = definitions.find(model);
        if (definition != null && !names.isEmpty() && !names.equals(passed.get(definition))) {
            check(definition, names);
            passed.put(definition, names);
        }
    }

    static void check(ModelDefinition definition, List<String> names) {
        try {
            definition.learner(Catalog.load()).checkNames(names);
        } catch (BadOption e) {
            throw new BadConfig(definition.place() + ": " + e.getMessage());
        }
    }
}
