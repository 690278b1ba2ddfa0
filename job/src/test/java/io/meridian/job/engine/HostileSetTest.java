package io.meridian.job.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.meridian.connectors.codec.JsonEncoder;
import io.meridian.connectors.codec.JsonValues;
import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Origin;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.job.app.JsonOutputs;
import io.meridian.job.config.ModelDefinition;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad {@code set} is a reject: it must not stop its model, at once or later. */
class HostileSetTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Origin ORIGIN = Origin.kafka("samples", 0, 0);
    private static final int COUNT = 40;
    private static final List<String> ODD_VALUES = List.of(
            "null 0 -1 1e100 1e308 1e-320 \"a\" true {} [] [[]] [null] [0,0] [0,0,0] [-1,1e100] [1e100,1e100,1e100] [1e-300,1e-300,1e-300] [\"a\",\"a\"] [{},[1]] [[0,0],[0,0]] [[0],[0],[0]] [[1,2,3],null]"
                    .split(" "));

    private final SplittableRandom random = new SplittableRandom(1);
    private final Outputs outputs = new JsonOutputs(
            InputOptions.NONE.columnNames(),
            (name, estimate) -> {},
            (name, score) -> {},
            (name, incident) -> {},
            reject -> {},
            name -> {});

    @ParameterizedTest
    @CsvSource({
        "3, task=mean manifold=sphere as=direction dim=3 scores=true",
        "3, task=median manifold=euclidean dim=3 standardize=5",
        "2, task=mean manifold=spd dim=2 window=4 scores=true",
        "3, task=pca dim=3 rank=1 scores=true",
        "3, task=pca dim=3 rank=2 standardize=5",
        "3, task=kmeans manifold=euclidean dim=3 clusters=2",
        "3, task=classify manifold=torus dim=3 scores=true",
        "3, task=regression dim=3",
        "3, task=psd-regression dim=3 rank=1",
        "3, task=oracle manifold=sphere dim=3"
    })
    void aModelGoesOnAfterASetWithAnyFieldSpoilt(int width, String definition) throws IOException {
        Map<String, String> options = new HashMap<>();
        for (String option : List.of(definition.split(" "))) {
            options.put(option.substring(0, option.indexOf('=')), option.substring(option.indexOf('=') + 1));
        }
        Learner learner = Catalog.load().learner(options);
        InMemoryStore store = new InMemoryStore(outputs);
        Engine<InMemoryStore.Entry> engine = new Engine<>(
                new Learners(List.of(ModelDefinition.forAll(options))), store, outputs, JsonValues::estimate, Log.NONE);
        engine.learn(samples(width));
        Model model = store.live("m").model();
        ObjectNode sound = (ObjectNode) JSON.readTree(estimate(model));
        assertThat(sound.get("status").asText()).isEqualTo("learning");

        for (var field : sound.properties()) {
            for (String odd : ODD_VALUES) {
                String spoilt =
                        sound.deepCopy().set(field.getKey(), JSON.readTree(odd)).toString();
                engine.obey(new Command("m", Command.Verb.SET, spoilt, ORIGIN));
                engine.learn(samples(width));
                assertThat(store.live("m").stopReason()).as(spoilt).isNull();
                assertThat(estimate(learner.restore(model.save()))).as(spoilt).isEqualTo(estimate(model));
            }
        }
    }

    private static String estimate(Model model) throws IOException {
        return JSON.readTree(JsonEncoder.estimate("m", model.estimate())).toString();
    }

    private Batch samples(int width) {
        String[] labels = random.ints(COUNT, 0, 2).mapToObj(String::valueOf).toArray(String[]::new);
        Annotations about = new Annotations(null, null, random.doubles(COUNT).toArray(), labels);
        return new Batch(
                "m", COUNT, Batch.FLAT, random.doubles((long) COUNT * width).toArray(), about, ORIGIN);
    }
}
