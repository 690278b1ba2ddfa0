package io.meridian.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Entry;
import io.meridian.geometry.option.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The files that are generated from the catalog. {@code -Dreference.write} brings them up to date. */
class ReferenceTest {
    private static final Catalog CATALOG = Catalog.load();

    @Test
    void theOptionReferenceIsTheCatalog() throws IOException {
        String page = """
                # Options

                A model's options have the same names in the [configuration](configuration.md) and as flags of `fit`. This page is
                generated from the catalog; `meridian list` prints the same, with plug-ins.

                | Option | Meaning | For |
                |---|---|---|
                %s
                ## Tasks

                %s
                ## Manifolds

                %s
                ## Methods

                %s""".formatted(
                        CATALOG.options().stream()
                                .map(option -> row(
                                        "`" + option.name() + " " + option.label() + "`", option.help(), users(option)))
                                .collect(Collectors.joining()),
                        table("task", CATALOG.tasks()),
                        table("manifold", CATALOG.manifolds()),
                        table("method", CATALOG.methods()));
        assertGenerated("docs/options.md", page);
    }

    @Test
    void theSchemaOfOptionsIsTheCatalog() throws IOException {
        ObjectMapper json = new ObjectMapper();
        ObjectNode schema = json.createObjectNode()
                .put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("title", "Model options")
                .put("description", "The built-in options of a model, generated from the catalog.");
        ObjectNode properties = schema.putObject("properties");
        for (Option<?> option : CATALOG.options()) {
            ObjectNode property = properties.putObject(option.name()).put("description", option.help());
            switch (option.label()) {
                case "N" -> property.put("type", "number");
                case "BOOL" -> property.put("type", "boolean");
                default -> {}
            }
        }
        Map.of("task", CATALOG.tasks(), "manifold", CATALOG.manifolds(), "method", CATALOG.methods())
                // Not as an enum: products and plug-ins add to them.
                .forEach((name, entries) -> properties
                        .withObjectProperty(name)
                        .put("type", "string")
                        .set(
                                "examples",
                                json.valueToTree(
                                        entries.stream().map(Entry::name).toList())));
        var printer = new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                .withObjectIndenter(new DefaultIndenter("  ", "\n"));
        assertGenerated("schemas/options.schema.json", json.writer(printer).writeValueAsString(schema) + "\n");
    }

    @Test
    void theReadmeListsEachPageOnce() throws IOException {
        List<String> listed = Pattern.compile("(?m)^\\| \\[.*]\\(docs/(.*)\\) \\|")
                .matcher(Files.readString(Path.of("../README.md")))
                .results()
                .map(row -> row.group(1))
                .toList();
        try (Stream<Path> files = Files.list(Path.of("../docs"))) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(file -> file.getFileName().toString()))
                    .containsExactlyInAnyOrderElementsOf(listed);
        }
    }

    private static String users(Option<?> option) {
        List<String> tasks = namesWith(option, CATALOG.tasks());
        List<String> manifolds = namesWith(option, CATALOG.manifolds());
        if (tasks.size() == CATALOG.tasks().size() || (tasks.isEmpty() && manifolds.isEmpty())) {
            return "every task";
        }
        return String.join(", ", tasks)
                + (tasks.isEmpty() || manifolds.isEmpty() ? "" : "; ")
                + (manifolds.isEmpty() ? "" : "on " + String.join(", ", manifolds));
    }

    private static List<String> namesWith(Option<?> option, List<? extends Entry> entries) {
        return entries.stream()
                .filter(entry -> entry.options().contains(option))
                .map(Entry::name)
                .toList();
    }

    private static String table(String option, List<? extends Entry> entries) {
        return row("`" + option + "`", "What it is") + "|---|---|\n"
                + entries.stream()
                        .map(entry -> row("`" + entry.name() + "`", entry.summary()))
                        .collect(Collectors.joining());
    }

    private static String row(String... cells) {
        return Stream.of(cells)
                .map(cell -> cell.replaceAll("[|*<]", "\\\\$0"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static void assertGenerated(String name, String text) throws IOException {
        Path file = Path.of("..", name);
        if (System.getProperty("reference.write") != null) {
            Files.writeString(file, text);
        }
        assertThat(Files.readString(file))
                .as("%s is out of date; run the tests with -Dreference.write", name)
                .isEqualTo(text);
    }
}
