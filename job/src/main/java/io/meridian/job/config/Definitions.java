package io.meridian.job.config;

import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Names;
import io.meridian.connectors.record.Router;
import io.meridian.connectors.record.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The search through the definitions, in both directions: from a record's key to its models, and from a model's name to
 * its definition. The second needs nothing but the name, so it also serves a command and a restore.
 */
public record Definitions(List<ModelDefinition> all) implements Router {
    public static final int NONE = -1;

    /** Whether any definition has a {@code name}. If none has, each record feeds just the model that its key names. */
    public boolean hasNames() {
        return all.stream().anyMatch(definition -> definition.name() != null);
    }

    /** The place of a model's definition, or {@link #NONE}. A name that was made of a key goes before a key itself. */
    public int indexOf(String model) {
        int named = indexOfNamed(model);
        for (int i = 0; named == NONE && i < all.size(); i++) {
            NameTemplate name = all.get(i).name();
            if ((name == null || name.keepsKey()) && all.get(i).match().matches(model)) {
                return i;
            }
        }
        return named;
    }

    public @Nullable ModelDefinition find(String model) {
        int index = indexOf(model);
        return index == NONE ? null : all.get(index);
    }

    /** A key that fits no definition stands for itself, so that its reject names it. */
    @Override
    public List<String> modelsOfKey(String key) throws BadRecord {
        List<String> models = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            ModelDefinition definition = all.get(i);
            if (definition.match().matches(key)) {
                String model = definition.modelOf(key);
                if (!models.contains(model)) {
                    models.add(requireOwn(Names.model(model), i, key));
                }
                if (definition.name() == null) {
                    break;
                }
            }
        }
        return models.isEmpty() ? List.of(key) : models;
    }

    @Override
    public List<String> modelsOfName(String name) throws BadRecord {
        return indexOfNamed(name) == NONE ? modelsOfKey(name) : List.of(name);
    }

    /** The globs to suggest for an unknown name. If it is a key, as in a command, they are those of its models. */
    public List<String> patterns(String unknown) {
        return all.stream()
                .map(each -> each.match().matches(unknown)
                        ? each.modelOf(each.match().pattern())
                        : each.match().pattern())
                .distinct()
                .toList();
    }

    /** Throws {@link BadConfig} if the definitions above one take every key that it matches. */
    public void requireReachable() {
        for (int i = 1; i < all.size(); i++) {
            ModelDefinition definition = all.get(i);
            List<Glob> above = all.subList(0, i).stream()
                    .filter(earlier ->
                            earlier.name() == null || earlier.modelOf("*").equals(definition.modelOf("*")))
                    .map(ModelDefinition::match)
                    .toList();
            if (definition.match().isCoveredBy(above)) {
                throw new BadConfig(definition.place()
                        + ": no name can reach this definition, since those above it take all that fits "
                        + Text.quote(definition.match().pattern())
                        + "; move it up, remove it, or give each a name of its own, such as name: \"{key}/health\"");
            }
        }
    }

    /** Two sources must never be learnt as one. */
    private String requireOwn(String model, int index, String key) throws BadRecord {
        int owner = indexOf(model);
        if (owner != index) {
            throw new BadRecord(
                    "bad-name",
                    "the key %s would feed the model %s, which %s makes of another key; change that name, or the key"
                            .formatted(
                                    Text.quote(key),
                                    Text.quote(model),
                                    all.get(owner).place()));
        }
        return model;
    }

    private int indexOfNamed(String model) {
        for (int i = 0; i < all.size(); i++) {
            NameTemplate name = all.get(i).name();
            String key = name == null || name.keepsKey() ? null : name.keyOf(model);
            if (key != null && all.get(i).match().matches(key)) {
                int end = endOfSearch(key);
                if (end == NONE || end > i) {
                    return i;
                }
            }
        }
        return NONE;
    }

    /** The first definition without a {@code name} that matches. */
    private int endOfSearch(String key) {
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).name() == null && all.get(i).match().matches(key)) {
                return i;
            }
        }
        return NONE;
    }
}
