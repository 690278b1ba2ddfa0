package io.meridian.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Catalog;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The Java of docs/plugins.md and docs/merging.md. */
class LibraryTest {
    @Test
    void theMeanOfTwoAxesLiesBetweenThem() {
        Learner learner = Catalog.load().learner(Map.of("task", "mean", "manifold", "sphere"));
        Model model = learner.newModel();
        model.learn(Sample.of(new double[] {1, 0, 0}));
        byte[] saved = model.save();

        Model resumed = learner.restore(saved);
        resumed.learn(Sample.of(new double[] {0, 1, 0}));
        double[] point = (double[]) resumed.estimate().get("point"); // [0.707, 0.707, 0]

        assertThat(point).containsExactly(new double[] {Math.sqrt(0.5), Math.sqrt(0.5), 0}, within(1e-12));
    }

    @Test
    void partsOnTheirOwnThreadsAreMerged() {
        List<List<double[]>> chunks = List.of(List.of(new double[] {1, 0, 0}), List.of(new double[] {0, 1, 0}));

        Catalog catalog = Catalog.load();
        Map<String, String> options = Map.of("task", "mean", "manifold", "sphere", "parallel", "true");
        List<Model> parts = chunks.parallelStream() // each a List<double[]>
                .map(chunk -> {
                    Model part = catalog.learner(options).newModel();
                    chunk.forEach(point -> part.learn(Sample.of(point)));
                    return part;
                })
                .toList();

        Model whole = catalog.learner(options).newModel();
        parts.forEach(whole::merge);

        assertThat((double[]) whole.estimate().get("point"))
                .containsExactly(new double[] {Math.sqrt(0.5), Math.sqrt(0.5), 0}, within(1e-12));
    }

    @Test
    void theManualShowsOnlyCodeThatIsRun() throws IOException {
        String sources = Files.readString(Path.of("src/main/java/io/meridian/example/Expectile.java"))
                + Files.readString(Path.of("src/test/java/io/meridian/example/LibraryTest.java"));
        String manual =
                Files.readString(Path.of("../../docs/plugins.md")) + Files.readString(Path.of("../../docs/merging.md"));
        assertThat(manual.split("```"))
                .filteredOn(block -> block.startsWith("java\n"))
                .hasSize(3)
                .allSatisfy(block -> assertThat(sources).containsIgnoringWhitespaces(block.substring("java".length())));
    }
}
