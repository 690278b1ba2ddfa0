package io.meridian.job.config;

import io.meridian.connectors.kafka.Delivery;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.Subscription;
import io.meridian.connectors.kafka.TopicRole;
import io.meridian.connectors.kafka.Topics;
import io.meridian.connectors.record.InputOptions;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.task.Setup;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a configuration of the values in its file. */
final class ConfigReader {
    private final Catalog catalog = Catalog.load();

    Config read(Yaml root) {
        Map<String, Yaml> blocks = Section.TOP.entries(root, catalog);
        Yaml models = blocks.get("models");
        if (models == null || models.items().isEmpty()) {
            throw root.error("no models; add for example 'models: [{task: mean, manifold: sphere, dim: 3}]'");
        }
        Config config = new Config(
                kafka(Section.KAFKA.entries(blocks.get("kafka"), catalog), delivery(blocks.get("delivery"))),
                foreignOptions(blocks.get("flink"), ";"),
                input(blocks.get("input")),
                models.items().stream().map(this::model).toList());
        new Definitions(config.models()).requireReachable();
        return config;
    }

    private Map<String, String> input(@Nullable Yaml block) {
        Map<String, String> input = new LinkedHashMap<>();
        Section.INPUT.entries(block, catalog).forEach((name, value) -> {
            input.put(name, value.filled().joined(","));
            try {
                InputOptions.of(input);
            } catch (IllegalArgumentException e) {
                throw value.error(String.valueOf(e.getMessage()));
            }
        });
        return input;
    }

    private KafkaSettings kafka(Map<String, Yaml> kafka, Delivery delivery) {
        Yaml servers = kafka.get("bootstrap-servers");
        Yaml group = kafka.get("group");
        Yaml partitions = kafka.get("partitions");
        Topics topics = topics(kafka.get("topics"));
        return new KafkaSettings(
                servers == null ? null : servers.filled().joined(","),
                group == null ? topics.estimates() : kafkaName(group),
                topics,
                partitions == null ? 1 : partitions(partitions),
                delivery,
                properties(kafka.get("properties")));
    }

    private static Map<String, String> properties(@Nullable Yaml block) {
        if (block == null) {
            return Map.of();
        }
        Map<String, String> properties = foreignOptions(block, ",");
        // The job finds its broker, and what it has learnt, by its own settings.
        if (properties.containsKey("bootstrap.servers")) {
            throw block.error("properties cannot hold bootstrap.servers; set kafka.bootstrap-servers instead");
        }
        if (properties.containsKey("group.id")) {
            throw block.error("properties cannot hold group.id; set kafka.group instead");
        }
        if (!properties.getOrDefault("auto.offset.reset", "none").equalsIgnoreCase("none")) {
            throw block.error(
                    "auto.offset.reset would skip samples or learn them twice; remove it, and pass a gap with --skip-gaps");
        }
        return properties;
    }

    private Topics topics(@Nullable Yaml block) {
        Map<String, Yaml> names = Section.TOPICS.entries(block, catalog);
        Topics topics = Topics.DEFAULT;
        for (TopicRole role : TopicRole.values()) {
            Yaml name = names.get(role.key());
            if (name != null) {
                topics = role == TopicRole.SAMPLES
                        ? topics.reading(subscription(name))
                        : topics.with(role, kafkaName(name));
            }
        }
        if (Set.copyOf(topics.all()).size() < topics.all().size()) {
            throw Objects.requireNonNull(block)
                    .error("two topics have the same name, given or by default; give each its own: " + topics.all());
        }
        return topics;
    }

    private static Subscription subscription(Yaml value) {
        try {
            return new Subscription(
                    value.filled().oneOrMore().stream().map(Yaml::text).toList());
        } catch (IllegalArgumentException e) {
            throw value.error(String.valueOf(e.getMessage()));
        }
    }

    private static NameTemplate template(Yaml value) {
        if (value.isMap()) {
            throw value.error("YAML takes the braces of name for a map; put it in quotes, as in \"{key}/health\"");
        }
        try {
            return NameTemplate.parse(value.filled().text());
        } catch (IllegalArgumentException e) {
            throw value.error(String.valueOf(e.getMessage()));
        }
    }

    private static String kafkaName(Yaml value) {
        if (!Subscription.isName(value.text())) {
            throw value.error(value.name() + " must be 1 to 249 letters, digits, dots, dashes or underscores");
        }
        return value.text();
    }

    private static int partitions(Yaml value) {
        if (!value.text().matches("[1-9]\\d{0,3}")) {
            throw value.error("partitions must be a whole number from 1 to 9999");
        }
        return Integer.parseInt(value.text());
    }

    private static Delivery delivery(@Nullable Yaml value) {
        if (value == null) {
            return Delivery.AT_LEAST_ONCE;
        }
        return switch (value.text()) {
            case "at-least-once" -> Delivery.AT_LEAST_ONCE;
            case "exactly-once" -> Delivery.EXACTLY_ONCE;
            default -> throw value.error("unknown delivery '" + value.text() + "'; use at-least-once or exactly-once");
        };
    }

    /** Options of Flink or Kafka. Nested maps become dotted names, as in Flink's own file. */
    private static Map<String, String> foreignOptions(@Nullable Yaml block, String listSeparator) {
        Map<String, String> options = new LinkedHashMap<>();
        if (block != null) {
            flatten(block, "", listSeparator, options, new HashSet<>());
        }
        return options;
    }

    private static void flatten(Yaml map, String prefix, String separator, Map<String, String> out, Set<Object> seen) {
        if (!seen.add(map.node())) {
            throw map.error("an alias repeats a block of options here; write them out");
        }
        map.entries().forEach((name, value) -> {
            if (value.isMap()) {
                flatten(value, prefix + name + ".", separator, out, seen);
            } else {
                out.put(prefix + name, value.joined(separator));
            }
        });
    }

    private ModelDefinition model(Yaml model) {
        Map<String, Yaml> entries = Section.MODEL.entries(model, catalog);
        Yaml match = entries.remove("match");
        Yaml template = entries.remove("name");
        Yaml columns = entries.remove("columns");
        Map<String, String> options = ModelOptions.texts(entries);
        try {
            catalog.learner(StartFrom.rest(options));
            options.computeIfPresent(
                    Setup.START_FROM.name(),
                    (name, file) ->
                            Path.of(model.file()).resolveSibling(file.strip()).toString());
        } catch (BadOption e) {
            throw entries.getOrDefault(e.option(), model).error(String.valueOf(e.getMessage()));
        } catch (InvalidPathException e) {
            throw model.error("start-from is no path (" + e.getReason() + "); name a file of estimates");
        }
        return new ModelDefinition(
                new Glob(match == null ? "*" : match.filled().text()),
                template == null ? null : template(template),
                options,
                columns == null ? null : columns.filled().joined(","),
                model.place());
    }
}
