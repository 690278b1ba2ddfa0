package io.meridian.job.engine;

import org.jspecify.annotations.Nullable;

/** Finds, creates and counts the engine's models, and says why a name gets none. */
final class Registry<M extends KeyedModel> {
    private static final String TOO_MANY = "too-many-models";

    private final Learners learners;
    private final ModelStore<M> store;
    private final Quarantine quarantine;
    private long size;
    private long limit = Long.MAX_VALUE;

    Registry(Learners learners, ModelStore<M> store, Quarantine quarantine) {
        this.learners = learners;
        this.store = store;
        this.quarantine = quarantine;
    }

    void limit(long most) {
        limit = most;
    }

    long size() {
        return size;
    }

    /** Makes live a model that an earlier run stored. */
    M resume(String name, StoredModel stored) {
        size++;
        return load(name, stored, true);
    }

    /** Leaves only the marker that keeps its ids from repeating. */
    void remove(M keyed) {
        size--;
        quarantine.removeFromCount(keyed);
        store.remove(
                keyed, StoredModel.marker(keyed.nextQueryId(), keyed.incidents().lastId()));
    }

    /** Makes the model live, if there is one. */
    @Nullable
    M find(String name) {
        return store.live(name) != null || store.stored(name).isModel() ? findOrCreate(name) : null;
    }

    /** Null if there is no model of this name, and no definition or no room for one. */
    @Nullable
    M findOrCreate(String name) {
        M keyed = store.live(name);
        if (keyed != null) {
            return keyed;
        }
        StoredModel stored = store.stored(name);
        if (!stored.isModel()) {
            if (learners.find(name) == null || size >= limit) {
                return null;
            }
            size++;
        }
        return load(name, stored, false);
    }

    String kindOfRefusal(String name) {
        return learners.find(name) == null ? Learners.UNKNOWN : TOO_MANY;
    }

    String whyRefused(String name) {
        return learners.find(name) == null
                ? learners.whyUnknown(name)
                : "the subtask has reached its limit of " + limit
                        + " models, and takes no new name; check that the key"
                        + " names a source and not a message, then drop models or raise meridian.max-models";
    }

    private M load(String name, StoredModel stored, boolean atStart) {
        M keyed = store.add(name, stored);
        quarantine.load(keyed, stored, atStart);
        return keyed;
    }
}
