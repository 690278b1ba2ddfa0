package io.meridian.job.engine;

import io.meridian.connectors.record.Origin;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The live form of a {@link StoredModel}. It is either running, and has a {@link Model}, or stopped. */
public class KeyedModel {
    /**
     * What stands in for a stopped model, none of whose code runs again until a command revives it.
     *
     * @param saved its last good state, or empty if it had none
     * @param estimate the estimate of that state, as far as it can be had
     * @param advice the cause and the remedy, as the user reads them
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Stopped(Stop stop, byte[] saved, Estimate estimate, String advice) {}

    private final String name;
    private @Nullable Model model;
    private @Nullable Stopped stopped;
    private int partition = Origin.NONE;

    /** Not stored: samples on two topics show themselves again after a restore. */
    private @Nullable String topic;

    private @Nullable String warning;

    /** That a part has stopped. Not stored, as new parts begin after a restore. */
    private @Nullable String partWarning;

    private long nextQueryId;

    /** The count of rejects while there is no model to keep it. */
    private long rejected;

    private IncidentState incidents = IncidentState.NONE;
    private long heardAt = StoredModel.UNTIMED;

    private boolean unsaved;

    /** The samples that going back to the stored state would lose. */
    private long unsavedSamples;

    private long rowsTaken;

    /** Whether the model has not changed since its estimate was published. */
    private boolean estimateWorks;

    public KeyedModel(String name) {
        this.name = name;
    }

    public final String name() {
        return name;
    }

    /** Why it has stopped, or null if it runs. */
    public final @Nullable Stop stopReason() {
        return stopped == null ? null : stopped.stop;
    }

    /** The number of samples taken in. */
    public final long count() {
        return model != null ? model.count() : stoppedState().estimate.count();
    }

    /** See {@link Model#waitMillis}. */
    public final long waitMillis() {
        return model == null ? Model.NOT_WAITING : model.waitMillis();
    }

    /** See {@link Model#silentAfterMillis}. */
    public final long silentAfterMillis() {
        return model == null ? Model.NEVER_SILENT : model.silentAfterMillis();
    }

    /** Whether it runs under {@code silent-after}, and is not silent already. */
    public final boolean canFallSilent() {
        return silentAfterMillis() != Model.NEVER_SILENT && incidents.silence() == null;
    }

    /** See {@link StoredModel#heardAt}. */
    public final long heardAt() {
        return heardAt;
    }

    public final void setHeardAt(long time) {
        unsaved |= time != heardAt;
        heardAt = time;
    }

    final IncidentState incidents() {
        return incidents;
    }

    final void setIncidents(IncidentState state) {
        incidents = state;
    }

    /** The samples or raw rows that it has accepted since it was loaded or got a command. Its memory grows with them. */
    public final long rowsTaken() {
        return rowsTaken;
    }

    final void setRowsTaken(long rows) {
        rowsTaken = rows;
    }

    /** Whether it has changed since {@link Engine#save}. */
    public final boolean isUnsaved() {
        return unsaved;
    }

    final void setUnsaved(boolean unsaved) {
        this.unsaved = unsaved;
    }

    final void noteChange() {
        unsaved = true;
        estimateWorks = false;
    }

    final void notePublished() {
        estimateWorks = true;
    }

    final void noteLearnt(long samples) {
        unsavedSamples += samples;
    }

    final long unsavedSamples() {
        return unsavedSamples;
    }

    /** Null if it has stopped. */
    final @Nullable Model model() {
        return model;
    }

    final Stopped stoppedState() {
        return Objects.requireNonNull(stopped);
    }

    final void markRunning(Model running) {
        model = running;
        stopped = null;
        rejected = 0;
        unsavedSamples = 0;
    }

    /** Its estimate is to say that a part has stopped, until the next merge. */
    public final void setPartWarning(@Nullable String stoppedPart) {
        partWarning = stoppedPart;
    }

    /** Puts the result of a merge in the place of the running model. */
    final void replace(Model merged, @Nullable String stoppedPart) {
        model = merged;
        partWarning = stoppedPart;
        forgetPartitions();
    }

    final void markStopped(Stopped remains) {
        rejected = Math.max(rejected(), remains.estimate.rejected());
        nextQueryId = nextQueryId();
        model = null;
        stopped = remains;
        partWarning = null;
    }

    final long rejected() {
        return model != null ? model.rejected() : rejected;
    }

    final void countRejects(long count) {
        if (model == null) {
            rejected += count;
        }
        for (long i = 0; model != null && i < count; i++) {
            model.countReject();
        }
    }

    /** No query of this name has had this id or a later one. */
    final long nextQueryId() {
        long open = model == null ? Sample.NO_QUERY : model.queryId();
        return open == Sample.NO_QUERY ? nextQueryId : Math.max(nextQueryId, open + 1);
    }

    final void reserveQueryIds(long next) {
        nextQueryId = Math.max(nextQueryId, next);
    }

    /** Notes where samples came from. Returns a warning the first time that a second partition leaves their order open. */
    final @Nullable String notePartition(Origin origin, Learners learners) {
        int earlier = partition;
        String earlierTopic = topic == null ? origin.source() : topic;
        partition = origin.partition();
        topic = origin.source();
        boolean sameTopic = earlierTopic.equals(topic);
        if (earlier == Origin.NONE
                || (earlier == partition && sameTopic)
                || warning != null
                || learners.takesAnyPartition(name)) {
            return null;
        }
        String places = sameTopic
                ? "partitions %d and %d".formatted(earlier, partition)
                : "the topics %s and %s".formatted(earlierTopic, topic);
        warning = "samples arrive on " + places + ", so their order is not defined;"
                + " set lateness, or key them by model on one topic, with the same partitioner in every producer";
        return warning;
    }

    final void forgetPartitions() {
        partition = Origin.NONE;
        warning = null;
    }

    /** Runs the model's code, unless it has stopped. */
    final Estimate estimate() {
        Estimate estimate = model != null
                ? model.estimate()
                : stoppedState().estimate.toBuilder()
                        .status(Estimate.Status.STOPPED)
                        .put(Estimate.REJECTED, rejected)
                        .warn(stoppedState().advice)
                        .build();
        if (incidents.shown() != null || estimate.get(Estimate.INCIDENT.name()) != null) {
            estimate = estimate.toBuilder()
                    .put(Estimate.INCIDENT, incidents.shown())
                    .build();
        }
        String shown = partWarning != null ? partWarning : warning;
        return shown == null ? estimate : estimate.toBuilder().warn(shown).build();
    }

    /**
     * Runs the model's code, unless it has stopped. Throws rather than give state whose estimate the outputs could not
     * publish, since that would take the place of the last good state.
     */
    final StoredModel save(long now, Outputs outputs) {
        if (model != null && !estimateWorks) {
            outputs.requireEncodable(model.estimate());
        }
        byte[] saved = model != null ? model.save() : stoppedState().saved;
        unsaved = false;
        unsavedSamples = 0;
        return new StoredModel(
                saved, partition, now, warning, nextQueryId(), stopReason(), rejected, incidents, heardAt);
    }

    /** Takes over all but the model's own state and its stop, which are for the {@link Quarantine} to judge. */
    final void readFrom(StoredModel stored) {
        partition = stored.partition();
        warning = stored.warning();
        nextQueryId = stored.nextQueryId();
        rejected = stored.rejected();
        incidents = stored.incidents();
        heardAt = stored.heardAt();
    }
}
