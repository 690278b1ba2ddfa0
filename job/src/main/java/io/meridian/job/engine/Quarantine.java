package io.meridian.job.engine;

import io.meridian.geometry.Catalog;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.geometry.SavedModel;
import io.meridian.job.engine.KeyedModel.Stopped;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Moves models between running and stopped, and finds the last good state of one that fails. */
final class Quarantine {
    private final Learners learners;
    private final ModelStore<?> store;
    private final Outputs outputs;
    private final Log failures;
    private final Log changedDefinitions;
    private long size;
    private boolean holdsParts;

    Quarantine(Learners learners, ModelStore<?> store, Outputs outputs, Log log) {
        this.learners = learners;
        this.store = store;
        this.outputs = outputs;
        failures = new BoundedLog(log, "have failed");
        changedDefinitions = new BoundedLog(log, "fit no definition");
    }

    /** The number of stopped models, live or only stored. */
    long size() {
        return size;
    }

    /**
     * Fills a live model from what was stored. It stops if it had stopped, or cannot be restored or made.
     *
     * @param atStart whether this engine sees the stored model for the first time
     */
    void load(KeyedModel keyed, StoredModel stored, boolean atStart) {
        keyed.readFrom(stored);
        byte[] saved = stored.saved();
        Stop stop = stored.stop();
        if (stop != null && !(atStart && stop.isRetriedAtStart())) {
            stopWithStoredState(keyed, stop, saved);
            size += atStart ? 1 : 0;
            return;
        }
        Learner learner = learners.find(keyed.name());
        Throwable trace = null;
        try {
            stop = learner == null ? Stop.UNDEFINED : null;
            if (learner != null) {
                keyed.markRunning(restore(keyed, learner, saved));
            }
        } catch (Throwable e) {
            stop = saved.length == 0 ? Stop.failed(e).withoutState(0) : Stop.notRestored(e);
            trace = e;
        }
        if (stop != null) {
            stopWithStoredState(keyed, stop, saved);
            countAndLog(keyed, trace);
        }
        keyed.setUnsaved(!Objects.equals(stop, stored.stop()));
    }

    /** Stops a running model. It keeps the state that the failure left if that is sound, and else the last stored. */
    void stop(KeyedModel keyed, Throwable failure) {
        Stop stop = Stop.failed(failure);
        Model model = Objects.requireNonNull(keyed.model());
        Optional<Stopped> asLeft = attempt(model::save)
                .flatMap(saved -> estimateOf(saved, learners.find(keyed.name()))
                        .map(estimate -> stopped(keyed, stop, saved, estimate)));
        asLeft.ifPresentOrElse(keyed::markStopped, () -> rollBack(keyed, stop, model.held()));
        keyed.setUnsaved(true);
        countAndLog(keyed, failure);
    }

    private void rollBack(KeyedModel keyed, Stop stop, long held) {
        byte[] saved = store.stored(keyed.name()).saved();
        Optional<Estimate> sound =
                saved.length == 0 ? Optional.empty() : estimateOf(saved, learners.find(keyed.name()));
        // The rows that the stored state holds are not lost, even if they have been learnt since.
        long stillHeld = sound.flatMap(estimate -> estimate.find(Estimate.HELD)).orElse(0L);
        long lost = Math.max(0, keyed.unsavedSamples() + held - stillHeld);
        Stop told = sound.map(estimate -> stop.rolledBack(keyed.count(), estimate.count(), lost))
                .orElseGet(() -> stop.withoutState(lost));
        stopWithStoredState(keyed, told, saved);
        keyed.countRejects(lost);
    }

    /** A stopped model's kept state, as a model. It stays stopped until {@link #revive}. Throws what the model throws. */
    Model keptModel(KeyedModel keyed, Learner learner) {
        return restore(keyed, learner, keyed.stoppedState().saved());
    }

    /** The same, or a new model where the kept state cannot be restored. */
    Model keptOrNewModel(KeyedModel keyed, Learner learner) {
        return attempt(() -> keptModel(keyed, learner)).orElseGet(() -> restore(keyed, learner, new byte[0]));
    }

    void revive(KeyedModel keyed, Model revived) {
        removeFromCount(keyed);
        keyed.markRunning(revived);
    }

    /** For a model that is dropped or revived. */
    void removeFromCount(KeyedModel keyed) {
        size -= keyed.stopReason() == null ? 0 : 1;
    }

    void adviseAsParts() {
        holdsParts = true;
    }

    String advice(KeyedModel keyed, Stop stop) {
        return holdsParts
                ? Advice.ofPart(stop, keyed.name(), learners.isLive())
                : Advice.of(stop, keyed.name(), learners.isLive());
    }

    private Stopped stopped(KeyedModel keyed, Stop stop, byte[] saved, Estimate estimate) {
        return new Stopped(stop, saved, estimate, advice(keyed, stop));
    }

    private void countAndLog(KeyedModel keyed, @Nullable Throwable trace) {
        size++;
        Stopped stopped = keyed.stoppedState();
        switch (stopped.stop().kind()) {
            case FAILED, STATE_LOST, NOT_RESTORED -> failures.warn(stopped.advice(), trace);
            case INCOMPATIBLE, UNDEFINED -> changedDefinitions.warn(stopped.advice(), null);
        }
    }

    /** The model of this state, or a new one if it is empty, with the counts that have moved on since. */
    private Model restore(KeyedModel keyed, Learner learner, byte[] saved) {
        long nextQueryId = keyed.nextQueryId();
        Model model =
                saved.length == 0 ? learners.newModel(keyed.name(), learner, nextQueryId) : learner.restore(saved);
        if (model.queryId() != Sample.NO_QUERY && model.queryId() + 1 < nextQueryId) {
            // The state is older than the last query, and would ask again under ids that have been used.
            Estimate estimate = model.estimate();
            model = learner.newModel(nextQueryId);
            if (estimate.point() != null) {
                model.set(estimate);
            }
        }
        for (long missing = keyed.rejected() - model.rejected(); missing > 0; missing--) {
            model.countReject();
        }
        return model;
    }

    /** Stops a model with state that was stored, and shows as much of that state's estimate as can be had. */
    private void stopWithStoredState(KeyedModel keyed, Stop stop, byte[] saved) {
        Optional<SavedModel> header = saved.length == 0 ? Optional.empty() : attempt(() -> Catalog.inspect(saved));
        Estimate estimate = header.flatMap(known -> estimateOf(saved, learners.find(keyed.name()))
                        .or(() -> attempt(() -> learners.forSavedOptions(known.options()))
                                .flatMap(learner -> estimateOf(saved, learner))))
                .or(() -> header.map(SavedModel::summary))
                .orElseGet(() -> learners.emptyEstimate(keyed.name()));
        keyed.markStopped(stopped(keyed, stop, saved, estimate));
        // The first release stored the query id only inside the model's own state.
        header.filter(known -> learners.mayIssueQueries(known.summary()))
                .ifPresent(known -> keyed.reserveQueryIds(known.nextQueryId()));
    }

    /** Empty unless the state can be restored, and gives an estimate that can be published. */
    private Optional<Estimate> estimateOf(byte[] saved, @Nullable Learner learner) {
        return learner == null
                ? Optional.empty()
                : attempt(() -> {
                    Estimate estimate = learner.restore(saved).estimate();
                    outputs.requireEncodable(estimate);
                    return estimate;
                });
    }

    /** Runs a model's code where a failure is not to be reported, as after an earlier one. */
    static <T> Optional<T> attempt(Supplier<@Nullable T> action) {
        try {
            return Optional.ofNullable(action.get());
        } catch (Throwable e) {
            Stop.rethrowIfFatal(e);
            return Optional.empty();
        }
    }
}
