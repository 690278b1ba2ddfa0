package io.meridian.job.flink;

import io.meridian.job.engine.ModelStore;
import io.meridian.job.engine.StoredModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.streaming.api.operators.KeyContext;
import org.jspecify.annotations.Nullable;

/**
 * A write-back cache over the keyed state: a model is serialized once per checkpoint or eviction, not once per sample.
 * Every access to the state sets the key first, because the model at hand is often not the current record's.
 */
final class ModelCache implements ModelStore<CachedModel> {
    private final Map<String, CachedModel> byRecency = new LinkedHashMap<>(16, 0.75f, true);
    private final ValueState<StoredModel> state;
    private final KeyContext keys;
    private final Expiry expiry;
    private final Publisher publisher;
    private final long capacity;
    private final Function<CachedModel, StoredModel> saver;
    private long bytes;

    ModelCache(
            ValueState<StoredModel> state,
            KeyContext keys,
            Expiry expiry,
            Publisher publisher,
            long capacity,
            Function<CachedModel, StoredModel> saver) {
        this.state = state;
        this.keys = keys;
        this.expiry = expiry;
        this.publisher = publisher;
        this.capacity = capacity;
        this.saver = saver;
    }

    @Override
    public @Nullable CachedModel live(String name) {
        return byRecency.get(name);
    }

    @Override
    public StoredModel stored(String name) {
        keys.setCurrentKey(name);
        try {
            return Objects.requireNonNullElse(state.value(), StoredModel.NONE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public CachedModel add(String name, StoredModel stored) {
        CachedModel model = new CachedModel(name);
        weigh(model, stored);
        byRecency.put(name, model);
        if (!stored.isModel()) {
            expiry.watch(name, expiry.now());
        }
        return model;
    }

    /** Others may be evicted; the one used last never is. */
    @Override
    public void changed(CachedModel model, boolean urgent) {
        publisher.changed(model);
        if (urgent) {
            publisher.flush(model);
        }
        // A model grows with its first rows, and saving measures it: do so whenever their number has doubled.
        long reached = Long.highestOneBit(model.rowsTaken());
        boolean doubled = reached > model.rowsReached;
        model.rowsReached = reached;
        // One more row hardly changes a model that has just been loaded with several.
        if (model.bytes == StoredModel.OVERHEAD_BYTES || (doubled && (reached > 1 || model.count() <= 1))) {
            save(model);
        }
        shrink();
    }

    @Override
    public void remove(CachedModel model, StoredModel marker) {
        unload(model);
        write(model.name(), marker);
    }

    /** What is stored under the name, with any change that was only in the cache. */
    StoredModel writeBack(String name) {
        CachedModel model = byRecency.get(name);
        if (model != null) {
            save(model);
        }
        return stored(name);
    }

    void writeBackAll() {
        byRecency.values().forEach(this::save);
    }

    /** Evicts the least recently used models, until the rest fit. */
    void shrink() {
        while (bytes > capacity && byRecency.size() > 1) {
            CachedModel oldest = byRecency.values().iterator().next();
            // Either step may stop the model, which must then be both published and saved.
            publisher.flush(oldest);
            save(oldest);
            publisher.flush(oldest);
            unload(oldest);
        }
    }

    private void unload(CachedModel model) {
        publisher.forget(model);
        byRecency.remove(model.name());
        bytes -= model.bytes;
    }

    @Override
    public void save(CachedModel model) {
        if (model.isUnsaved()) {
            boolean wasRunning = model.stopReason() == null;
            StoredModel stored = saver.apply(model);
            write(model.name(), stored);
            weigh(model, stored);
            if (wasRunning && stored.stop() != null) {
                publisher.publishSoon(model);
            }
        }
    }

    private void write(String name, StoredModel stored) {
        keys.setCurrentKey(name);
        try {
            if (stored.isEmpty()) {
                state.clear();
            } else {
                state.update(stored);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void weigh(CachedModel model, StoredModel stored) {
        bytes -= model.bytes;
        model.bytes = stored.heapBytes();
        bytes += model.bytes;
    }
}
