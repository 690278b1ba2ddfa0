package io.meridian.job.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.meridian.connectors.codec.JsonValues;
import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Origin;
import io.meridian.job.app.JsonOutputs;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.testing.WithFaultyPlugin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(WithFaultyPlugin.class)
class EngineTest {
    private InMemoryStore store;
    private final List<Throwable> traces = new ArrayList<>();
    private final RuntimeException fullDisk = new IllegalStateException("the disk is full");

    @ParameterizedTest
    @ValueSource(strings = {"estimate", "score", "reject"})
    void anOutputsFailureIsPassedOnAndStopsNoModel(String broken) {
        Engine<InMemoryStore.Entry> engine = engine(broken);
        assertThatThrownBy(() -> {
                    engine.learn(batch("m", null, 1, Double.NaN));
                    engine.publish(store.live("m"));
                })
                .isSameAs(fullDisk);
        assertThat(engine.stoppedModels()).isZero();
    }

    @Test
    void eachFailureIsLoggedOnceAndOnlyTheFirstHundred() {
        Engine<InMemoryStore.Entry> engine = engine("");
        for (int i = 0; i < 600; i++) {
            engine.learn(batch("m" + i / 2, "learn", 1));
        }
        assertThat(engine.stoppedModels()).isEqualTo(300);
        assertThat(traces)
                .hasSize(101)
                .filteredOn(Objects::nonNull)
                .hasSize(100)
                .doesNotHaveDuplicates();
    }

    private Engine<InMemoryStore.Entry> engine(String broken) {
        Outputs outputs = new JsonOutputs(
                InputOptions.NONE.columnNames(),
                (model, estimate) -> failIf(broken.equals("estimate")),
                (model, score) -> failIf(broken.equals("score")),
                (model, incident) -> {},
                reject -> failIf(broken.equals("reject")),
                model -> {});
        Learners learners = new Learners(List.of(ModelDefinition.forAll(Map.of("task", "faulty", "scores", "true"))));
        store = new InMemoryStore(outputs);
        return new Engine<>(learners, store, outputs, JsonValues::estimate, (message, trace) -> traces.add(trace));
    }

    private void failIf(boolean broken) {
        if (broken) {
            throw fullDisk;
        }
    }

    private static Batch batch(String model, String firstLabel, double... values) {
        String[] labels = new String[values.length];
        labels[0] = firstLabel;
        return new Batch(
                model,
                values.length,
                Batch.FLAT,
                values,
                new Annotations(null, null, null, labels),
                Origin.file("f", 1));
    }
}
