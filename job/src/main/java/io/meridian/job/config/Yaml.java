package io.meridian.job.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** A value in a YAML file, with its name and line. Scalars stay text, so that {@code no} and {@code 1:30} survive. */
record Yaml(String file, int line, String name, Node node) {
    /** Aliases can make a value endless, or huge from a few lines. */
    private static final int MAX_DEPTH = 20;

    private static final int MAX_CHARACTERS = 16 << 20;

    static Yaml load(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            Node root = compose(new UnicodeReader(in));
            if (root == null) {
                throw new BadConfig(file + " is empty; it needs a list of models");
            }
            return new Yaml(file.toString(), 1, "the configuration", root);
        } catch (NoSuchFileException e) {
            throw new BadConfig(file + ": no such file; check the path");
        } catch (IOException | YAMLException e) {
            throw YamlErrors.explain(file.toString(), e);
        }
    }

    /** A text that is in no file, and that messages call by this name. */
    static Yaml parse(String name, String text) {
        try {
            Node root = compose(new StringReader(text));
            if (root == null) {
                throw new BadConfig(name + " is empty; write for example {manifold: sphere, dim: 3}");
            }
            return new Yaml(name, 1, name, root);
        } catch (YAMLException e) {
            throw YamlErrors.explain(name, e);
        }
    }

    private static @Nullable Node compose(Reader text) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        options.setCodePointLimit(MAX_CHARACTERS);
        return new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options).getSingleNode();
    }

    String place() {
        return file + ":" + line;
    }

    BadConfig error(String message) {
        return new BadConfig(place() + ": " + message);
    }

    String text() {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw error(name + " must be a single value");
    }

    /** This value, which must not be blank or an empty list. */
    Yaml filled() {
        if (joined("").isBlank()) {
            throw error(name + " has no value; give it one, or remove it");
        }
        return this;
    }

    /** The text, or the items of a list with a separator between them. */
    String joined(String separator) {
        return node instanceof SequenceNode ? items().stream().map(Yaml::text).collect(joining(separator)) : text();
    }

    /** The items of a list, or else this value alone. */
    List<Yaml> oneOrMore() {
        return node instanceof SequenceNode ? items() : List.of(this);
    }

    /** The text, or a list or map as JSON. YAML's other spellings of true and false become those. */
    String textOrJson() {
        if (node.getTag().equals(Tag.BOOL) && text().matches("True|TRUE|False|FALSE")) {
            return text().toLowerCase(Locale.ROOT);
        }
        return node instanceof ScalarNode
                ? text()
                : json(new StringBuilder(), 0).toString();
    }

    boolean isMap() {
        return node instanceof MappingNode;
    }

    List<Yaml> items() {
        if (!(node instanceof SequenceNode list)) {
            throw error(name + " must be a list, with a dash before each item");
        }
        return list.getValue().stream()
                .map(item -> at(item, "an item of " + name, item))
                .toList();
    }

    Map<String, Yaml> entries() {
        Map<String, Yaml> entries = new LinkedHashMap<>();
        if (node.getTag().equals(Tag.NULL)) {
            return entries;
        }
        if (!(node instanceof MappingNode map)) {
            throw error(name + " must be a map of 'name: value' pairs, with a space after each colon");
        }
        for (NodeTuple pair : map.getValue()) {
            String key = at(pair.getKeyNode(), "a name", pair.getKeyNode()).text();
            Yaml value = at(pair.getKeyNode(), key, pair.getValueNode());
            // In braces, what follows a comma in a password would pass for a name, and names are shown and logged.
            if (map.getFlowStyle() == FlowStyle.FLOW
                    && value.node.getTag().equals(Tag.NULL)
                    && value.text().isEmpty()) {
                throw value.error("a name in braces has no value; write 'name: value', and quote a value with a comma");
            }
            if (entries.put(key, value) != null) {
                throw value.error(key + " is given twice; remove one");
            }
        }
        return entries;
    }

    private Yaml at(Node start, String childName, Node child) {
        return new Yaml(file, start.getStartMark().getLine() + 1, childName, child);
    }

    private StringBuilder json(StringBuilder out, int depth) {
        if (depth > MAX_DEPTH || out.length() > MAX_CHARACTERS) {
            throw error("the value is nested too deeply or is too large");
        }
        if (node instanceof ScalarNode scalar) {
            return out.append(jsonScalar(scalar));
        }
        out.append(isMap() ? '{' : '[');
        String separator = "";
        for (Yaml child : isMap() ? entries().values() : items()) {
            child.json(out.append(separator).append(isMap() ? quoted(child.name) + ":" : ""), depth + 1);
            separator = ",";
        }
        return out.append(isMap() ? '}' : ']');
    }

    private static String jsonScalar(ScalarNode scalar) {
        try {
            // YAML also writes numbers as .5 and +1, which JSON does not.
            return new BigDecimal(scalar.getValue()).toString();
        } catch (NumberFormatException e) {
            return quoted(scalar.getValue());
        }
    }

    private static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
