package io.meridian.job.engine;

import io.meridian.connectors.record.Origin;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored under a model's name. It never changes, so an asynchronous snapshot may hold it while learning goes
 * on.
 *
 * @param saved what {@code Model.save} gave; empty for a marker, and for a model that stopped before it had a good state
 * @param partition where its last sample came from
 * @param changedAt when it was stored, by the store's clock
 * @param warning that its samples come from several partitions
 * @param nextQueryId no query of this name has had this id or a later one; 0 if none was asked
 * @param rejected the count of a stopped model's rejects, which goes on while {@code saved} stays as it is
 * @param heardAt when its silence began, by the store's clock, or {@link #UNTIMED}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record StoredModel(
        byte[] saved,
        int partition,
        long changedAt,
        @Nullable String warning,
        long nextQueryId,
        @Nullable Stop stop,
        long rejected,
        IncidentState incidents,
        long heardAt) {
    /** The model has no {@code silent-after}, or is silent already. */
    public static final long UNTIMED = Long.MIN_VALUE;

    /** The objects around a live model's numbers. */
    public static final int OVERHEAD_BYTES = 1024;

    public static final StoredModel NONE = marker(0, 0);

    /** What a dropped model leaves behind, so that the ids of its queries and incidents never repeat. */
    static StoredModel marker(long nextQueryId, long lastIncidentId) {
        return new StoredModel(
                new byte[0],
                Origin.NONE,
                0,
                null,
                nextQueryId,
                null,
                0,
                new IncidentState(lastIncidentId, null, null),
                UNTIMED);
    }

    /** An estimate of the heap that the model takes while it is live, with this copy of it. */
    public long heapBytes() {
        return OVERHEAD_BYTES + 2L * saved.length;
    }

    public boolean isModel() {
        return saved.length > 0 || stop != null;
    }

    /** Whether it is neither a model nor a marker. */
    public boolean isEmpty() {
        return !isModel() && nextQueryId == 0 && incidents.lastId() == 0;
    }
}
