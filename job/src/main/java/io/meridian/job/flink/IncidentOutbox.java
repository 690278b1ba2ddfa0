package io.meridian.job.flink;

import io.meridian.geometry.Incident;
import io.meridian.job.engine.Outputs;
import io.meridian.job.engine.ReportedIncident;
import io.meridian.job.operator.IncidentFormat;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.api.operators.KeyContext;

/**
 * Holds the opening of a silence until a checkpoint has it, and its model's later incidents behind it. A replay finds
 * the same faults in the samples, but no silence between them: had the record gone out at once, a failure would leave it
 * open for ever, and give its id to the next incident.
 */
final class IncidentOutbox {
    private static final long NO_CHECKPOINT = Long.MIN_VALUE;

    /** It may go out once a checkpoint with this id or a later one is complete. */
    private record Held(ReportedIncident incident, long checkpoint) {}

    private final Map<String, Deque<Held>> byModel = new LinkedHashMap<>();
    private final ValueState<byte[]> state;
    private final KeyContext keys;
    private final Outputs outputs;
    private final boolean checkpointed;
    private long nextCheckpoint;

    /** A job without checkpoints has none to wait for. */
    IncidentOutbox(ValueState<byte[]> state, KeyContext keys, Outputs outputs, boolean checkpointed) {
        this.checkpointed = checkpointed;
        this.state = state;
        this.keys = keys;
        this.outputs = outputs;
    }

    static ValueStateDescriptor<byte[]> descriptor() {
        return new ValueStateDescriptor<>("held-incidents", BytePrimitiveArraySerializer.INSTANCE);
    }

    void add(String model, ReportedIncident incident) {
        boolean opensSilence = checkpointed && incident.isOpen() && incident.kind() == Incident.Kind.SILENT;
        if (opensSilence || byModel.containsKey(model)) {
            hold(model, incident, opensSilence ? nextCheckpoint : NO_CHECKPOINT);
        } else {
            outputs.incident(model, incident);
        }
    }

    /** Takes over what the restored checkpoint holds for a model. The next {@link #release} sends it. */
    void resume(String model, byte[] stored) throws IOException {
        DataInputDeserializer in = new DataInputDeserializer(stored);
        while (in.available() > 0) {
            hold(model, Objects.requireNonNull(IncidentFormat.read(in)), NO_CHECKPOINT);
        }
    }

    void save(long checkpoint) throws IOException {
        nextCheckpoint = checkpoint + 1;
        for (Map.Entry<String, Deque<Held>> model : byModel.entrySet()) {
            DataOutputSerializer out = new DataOutputSerializer(128);
            for (Held held : model.getValue()) {
                IncidentFormat.write(held.incident, out);
            }
            keys.setCurrentKey(model.getKey());
            state.update(out.getCopyOfBuffer());
        }
    }

    /** Sends all that waited for this checkpoint or an earlier one. */
    void release(long completed) {
        byModel.forEach((model, held) -> {
            while (!held.isEmpty() && held.getFirst().checkpoint <= completed) {
                outputs.incident(model, held.removeFirst().incident);
            }
            keys.setCurrentKey(model);
            state.clear();
        });
        byModel.values().removeIf(Deque::isEmpty);
    }

    private void hold(String model, ReportedIncident incident, long checkpoint) {
        byModel.computeIfAbsent(model, name -> new ArrayDeque<>(2)).add(new Held(incident, checkpoint));
    }
}
