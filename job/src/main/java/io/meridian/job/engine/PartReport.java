package io.meridian.job.engine;

import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;
import org.jspecify.annotations.Nullable;

/** What the {@link Parts} of one shard tell the {@link Merger}. A shard's reports keep their order. Immutable. */
public sealed interface PartReport {
    String model();

    /**
     * All that a part has learnt since it began. It replaces the part's earlier snapshots.
     *
     * @param saved what {@code Model.save} gave, or empty if the part stopped without a good state
     * @param rejected the part's rejects, which go on after it has stopped
     * @param isFinal whether the part has ended, so that the shard's next snapshot is of a new one
     * @param warning why the part has stopped, with the remedy
     * @param origin of its latest record
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    record Snapshot(
            String model,
            int shard,
            byte[] saved,
            long count,
            long rejected,
            boolean isFinal,
            @Nullable String warning,
            Origin origin)
            implements PartReport {}

    /** The place of a command among a shard's samples. Every shard gets one, whether it has a part of the model or not. */
    record Barrier(Command command, int shard, int shards) implements PartReport {
        @Override
        public String model() {
            return command.model();
        }
    }

    /** A reject to be published. The part's snapshots count it. */
    record Rejected(String model, Reject reject) implements PartReport {}
}
