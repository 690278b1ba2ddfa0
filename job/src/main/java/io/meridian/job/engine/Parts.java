package io.meridian.job.engine;

import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Score;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Learns one shard's part of each parallel model. A part begins empty, and ends with a final snapshot: at a command, when
 * it is idle, or to make room. All that must last is the {@link Merger}'s. For one thread.
 */
public final class Parts {
    /**
     * The merger keeps a whole model on its heap for each part that goes on after a snapshot, however small the part is.
     * Beyond so many parts, each therefore ends with its snapshot.
     */
    private static final int MOST_LASTING = 64;

    private static final class Part extends KeyedModel {
        private StoredModel stored = StoredModel.NONE;
        private Origin origin = Origin.file("", 0);
        private long countAtSave;
        private boolean unreported;
        private boolean active;

        private Part(String name) {
            super(name);
        }
    }

    private final Map<String, Part> byRecency = new LinkedHashMap<>(16, 0.75f, true);
    private final Engine<Part> engine;
    private final int shard;
    private final LongSupplier capacity;
    private final Consumer<PartReport> out;
    private final Consumer<String> changes;
    private long bytes;

    /**
     * @param capacity the bytes of heap that the parts may take
     * @param changes hears, once, of a model that has news to {@link #report}
     */
    public Parts(
            int shard,
            Learners learners,
            LongSupplier capacity,
            Consumer<PartReport> out,
            Consumer<String> changes,
            Log log) {
        this.shard = shard;
        this.capacity = capacity;
        this.out = out;
        this.changes = changes;
        engine = new Engine<>(learners, new Store(), new RejectsOnly(out), set -> Map.of(), log);
        engine.adviseAsParts();
    }

    public long size() {
        return engine.models();
    }

    public long stopped() {
        return engine.stoppedModels();
    }

    public void learn(Batch batch) {
        Objects.requireNonNull(engine.learn(batch)).origin = batch.origin();
    }

    /** Passes on a reject of the decoder's, and counts it in its model's part. */
    public void reject(Reject reject) {
        engine.reject(reject);
    }

    /** Ends the model's part, so that no snapshot holds samples from both sides of a command. */
    public void pass(PartReport.Barrier barrier) {
        end(barrier.model());
        out.accept(barrier);
    }

    /** Ends the model's part, if it has one. */
    public void end(String model) {
        Part part = byRecency.get(model);
        if (part != null) {
            end(part);
        }
    }

    public void endAll() {
        List.copyOf(byRecency.values()).forEach(this::end);
    }

    /** Sends a snapshot of the model's part, if that has changed since the last. */
    public void report(String model) {
        Part part = byRecency.get(model);
        if (part == null || !part.unreported) {
            return;
        }
        if (byRecency.size() > MOST_LASTING) {
            end(part);
        } else {
            report(part, false);
        }
    }

    /** Ends the parts that have had no record since the last call. */
    public void endIdle() {
        for (Part part : List.copyOf(byRecency.values())) {
            if (!part.active) {
                end(part);
            }
            part.active = false;
        }
    }

    private void end(Part part) {
        report(part, true);
        engine.drop(part.name());
    }

    private void report(Part part, boolean isFinal) {
        save(part);
        part.unreported = false;
        Stop stop = part.stopReason();
        out.accept(new PartReport.Snapshot(
                part.name(),
                shard,
                part.stored.saved(),
                part.count(),
                part.rejected(),
                isFinal,
                stop == null ? null : part.stoppedState().advice(),
                part.origin));
    }

    /** A part that fails goes back to this state at worst, and so never behind what it has reported. */
    private void save(Part part) {
        if (part.isUnsaved()) {
            bytes -= part.stored.heapBytes();
            part.stored = engine.save(part, 0);
            part.countAtSave = part.count();
            bytes += part.stored.heapBytes();
        }
    }

    private final class Store implements ModelStore<Part> {
        @Override
        public @Nullable Part live(String name) {
            return byRecency.get(name);
        }

        @Override
        public StoredModel stored(String name) {
            Part part = byRecency.get(name);
            return part == null ? StoredModel.NONE : part.stored;
        }

        @Override
        public Part add(String name, StoredModel stored) {
            Part part = new Part(name);
            byRecency.put(name, part);
            bytes += part.stored.heapBytes();
            return part;
        }

        @Override
        public void changed(Part part, boolean urgent) {
            part.active = true;
            if (!part.unreported) {
                part.unreported = true;
                changes.accept(part.name());
            }
            // A part grows with its first samples, and saving measures it.
            if (part.count() > 2 * part.countAtSave) {
                save(part);
            }
            while (bytes > capacity.getAsLong() && byRecency.size() > 1) {
                end(byRecency.values().iterator().next());
            }
        }

        @Override
        public void save(Part part) {
            Parts.this.save(part);
        }

        @Override
        public void remove(Part part, StoredModel marker) {
            byRecency.remove(part.name());
            bytes -= part.stored.heapBytes();
        }
    }

    /** A parallel model has neither scores nor incidents, and its estimates are the merger's. */
    private record RejectsOnly(Consumer<PartReport> out) implements Outputs {
        @Override
        public void reject(Reject reject) {
            out.accept(new PartReport.Rejected(Objects.requireNonNull(reject.model()), reject));
        }

        @Override
        public void estimate(String model, Estimate estimate) {}

        @Override
        public void score(String model, int width, Score score) {}

        @Override
        public void incident(String model, ReportedIncident incident) {}

        @Override
        public void dropped(String model) {}

        @Override
        public void requireEncodable(Estimate estimate) {}
    }
}
