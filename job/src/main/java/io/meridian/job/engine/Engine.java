package io.meridian.job.engine;

import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;
import io.meridian.connectors.record.Text;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.IncompatibleState;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import io.meridian.geometry.option.BadSize;
import io.meridian.job.engine.IncidentReporter.Position;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes each record to its model, for the Flink operator and for {@code fit} alike. A model that throws is put in
 * {@link Quarantine}, and the others go on. An exception from the store or the outputs is passed on. For one thread.
 *
 * @param <M> the store's live models
 */
public final class Engine<M extends KeyedModel> {
    private final Learners learners;
    private final ModelStore<M> store;
    private final Outputs outputs;
    private final IncidentReporter reporter;
    private final Feeder feeder;
    private final Quarantine quarantine;
    private final Registry<M> registry;
    private final Commands commands;
    private final Log partitionWarnings;

    public Engine(Learners learners, ModelStore<M> store, Outputs outputs, EstimateParser parser, Log log) {
        this.learners = learners;
        this.store = store;
        this.outputs = outputs;
        reporter = new IncidentReporter(outputs);
        feeder = new Feeder(outputs, reporter);
        quarantine = new Quarantine(learners, store, outputs, log);
        registry = new Registry<>(learners, store, quarantine);
        commands = new Commands(learners, quarantine, parser);
        partitionWarnings = new BoundedLog(log, "get samples on several partitions");
    }

    /** While there are so many models, a record for a new name is a reject. Stored models are resumed regardless. */
    public void limitModels(long most) {
        registry.limit(most);
    }

    /** For input whose parts are read at different speeds: rows under {@code lateness} wait for {@link #advance}. */
    public void advanceOnRequest() {
        feeder.onlyOffer();
    }

    /** For an engine whose models are parts of others. */
    void adviseAsParts() {
        quarantine.adviseAsParts();
    }

    /** The number of models, live or only stored, with those that have stopped. */
    public long models() {
        return registry.size();
    }

    public long stoppedModels() {
        return quarantine.size();
    }

    public long openIncidents(Incident.Kind kind) {
        return reporter.open(kind);
    }

    /** Makes a stored model live. Before any record, call it once for each model that an earlier run stored. */
    public M resume(String name, StoredModel stored) {
        reporter.resume(stored.incidents());
        M keyed = registry.resume(name, stored);
        // Its definition may no longer ask for the incidents that are open.
        Position at = Position.ifOpen(keyed);
        reporter.follow(keyed, at);
        if (keyed.stopReason() == null && keyed.silentAfterMillis() == Model.NEVER_SILENT) {
            reporter.closeSilence(keyed, at);
        }
        if (!keyed.incidents().equals(stored.incidents())) {
            keyed.noteChange();
        }
        return keyed;
    }

    public @Nullable M learn(Batch batch) {
        return learn(batch, 0, batch.count());
    }

    /**
     * Learns the samples from one index up to another. Returns their model, if they have one.
     *
     * @throws BadSize if the stream is not live, and the options make no sense at the size of a model's first sample
     */
    public @Nullable M learn(Batch batch, int from, int to) {
        M keyed = registry.findOrCreate(batch.model());
        if (keyed == null) {
            rejectAll(batch, from, to, registry.kindOfRefusal(batch.model()), registry.whyRefused(batch.model()));
            return null;
        }
        notePartition(keyed, batch.origin());
        IncidentState incidents = keyed.incidents();
        if (incidents.silence() != null) {
            reporter.closeSilence(
                    keyed, new Position(keyed.count() + 1, batch.annotations().time(from)));
        }
        Model model = keyed.model();
        if (model == null) {
            rejectForStop(keyed, batch, from, to);
            changed(keyed, !keyed.incidents().equals(incidents));
            return keyed;
        }
        long query = model.queryId();
        long count = model.count();
        long rejected = model.rejected();
        Feeder.Failure failure = feeder.feed(batch, from, to, keyed, model);
        keyed.noteLearnt(Math.max(0, model.count() - count));
        keyed.setRowsTaken(keyed.rowsTaken() + Math.max(0, to - from - (model.rejected() - rejected)));
        if (failure != null) {
            if (failure.cause() instanceof BadSize usage && !learners.isLive()) {
                throw usage;
            }
            quarantine.stop(keyed, failure.cause());
            rejectForStop(keyed, batch, failure.index(), to);
        }
        changed(
                keyed,
                failure != null
                        || model.queryId() != query
                        || !keyed.incidents().equals(incidents));
        return keyed;
    }

    /** Opens an incident for a model that {@linkplain KeyedModel#canFallSilent can fall silent}, and has. */
    public void openSilence(M keyed) {
        reporter.openSilence(keyed, keyed.silentAfterMillis());
        changed(keyed, true);
    }

    /** See {@link Model#advance}. */
    public void advance(String name, long time) {
        learnHeld(name, (model, listener) -> model.advance(time, listener));
    }

    /** See {@link Model#release}. */
    public void release(String name) {
        learnHeld(name, Model::release);
    }

    private void learnHeld(String name, BiConsumer<Model, Listener> call) {
        M keyed = find(name);
        if (keyed == null) {
            return;
        }
        IncidentState incidents = keyed.incidents();
        if (learnHeld(keyed, call)) {
            changed(keyed, keyed.stopReason() != null || !keyed.incidents().equals(incidents));
        }
    }

    /** Returns whether the model may have changed. */
    private boolean learnHeld(M keyed, BiConsumer<Model, Listener> call) {
        Model model = keyed.model();
        if (model == null) {
            return false;
        }
        long count = model.count();
        long held = model.held();
        Throwable failure = feeder.release(keyed, model, listener -> call.accept(model, listener));
        keyed.noteLearnt(Math.max(0, model.count() - count));
        if (failure instanceof BadSize usage && !learners.isLive()) {
            throw usage;
        }
        if (failure != null) {
            // The row on which the model threw is neither held nor learnt.
            keyed.countRejects(model.held() < held && !(failure instanceof Unencodable) ? 1 : 0);
            quarantine.stop(keyed, failure);
        }
        return true;
    }

    /**
     * Replaces a parallel model by what the merge makes of it. If there is no running model, or the merge throws and so
     * stops it, the news are rejected.
     *
     * @param stoppedPart the warning of a part that has stopped
     * @throws IncompatibleState if the stream is not live, and the parts have taken different sizes from their samples
     */
    void merge(News news, BiFunction<Learner, Model, Model> merge, @Nullable String stoppedPart) {
        String name = news.model();
        M keyed = registry.findOrCreate(name);
        if (keyed == null) {
            reject(news, registry.kindOfRefusal(name), registry.whyRefused(name));
            return;
        }
        // It may hold rows from before it was parallel.
        learnHeld(keyed, Model::release);
        Model model = keyed.model();
        if (model != null) {
            try {
                keyed.replace(merge.apply(Objects.requireNonNull(learners.find(name)), model), stoppedPart);
                keyed.noteLearnt(news.samples());
                keyed.setRowsTaken(keyed.rowsTaken() + news.samples());
            } catch (Throwable e) {
                if (e instanceof IncompatibleState usage && !learners.isLive()) {
                    throw usage;
                }
                quarantine.stop(keyed, e);
            }
        }
        if (keyed.model() == null) {
            KeyedModel.Stopped stopped = keyed.stoppedState();
            keyed.countRejects(news.samples() + news.rejects());
            reject(news, stopped.stop().kind().rejectKind(), stopped.advice());
        }
        changed(keyed, true);
    }

    private void reject(News news, String kind, String reason) {
        if (news.samples() > 0) {
            outputs.reject(news.reject(kind, reason));
        }
    }

    /** Carries out a command, or rejects it and returns false. */
    public boolean obey(Command command) {
        String name = command.model();
        if (command.verb() == Command.Verb.DROP) {
            drop(name);
            return true;
        }
        M keyed = registry.findOrCreate(name);
        if (keyed == null) {
            outputs.reject(command.reject(registry.kindOfRefusal(name), registry.whyRefused(name)));
            return false;
        }
        if (command.verb() == Command.Verb.RESET) {
            keyed.forgetPartitions();
        }
        // The rows that came before the command are learnt before it.
        learnHeld(keyed, Model::release);
        keyed.setRowsTaken(0);
        Position before = Position.ifOpen(keyed);
        Reject refusal = commands.carryOut(keyed, command);
        if (refusal != null) {
            outputs.reject(refusal);
        } else if (command.verb().endsIncidents()) {
            reporter.closeAll(keyed, before);
        }
        reporter.follow(keyed, before);
        changed(keyed, true);
        if (refusal == null) {
            // Going back to the stored state must not undo a command.
            store.save(keyed);
        }
        return refusal == null;
    }

    /** Passes on a reject of the decoder's, and counts it in its model. */
    public void reject(Reject reject) {
        outputs.reject(reject);
        M keyed = reject.model() == null ? null : registry.findOrCreate(reject.model());
        if (keyed != null) {
            keyed.countRejects(1);
            changed(keyed, false);
        }
    }

    /** Needs no definition, so that it also removes a model whose definition is gone. */
    public void drop(String name) {
        M keyed = find(name);
        if (keyed != null) {
            learnHeld(keyed, Model::release);
            reporter.closeAll(keyed, Position.ifOpen(keyed));
            registry.remove(keyed);
        }
        outputs.dropped(name);
    }

    /** Sends the model's estimate to the outputs, and returns it. This may stop the model, and so leave it unsaved. */
    public Estimate publish(M keyed) {
        Estimate estimate;
        try {
            estimate = keyed.estimate();
        } catch (Throwable e) {
            quarantine.stop(keyed, e);
            estimate = keyed.estimate();
        }
        try {
            outputs.estimate(keyed.name(), estimate);
        } catch (Unencodable e) {
            quarantine.stop(keyed, e);
            estimate = keyed.estimate();
            outputs.estimate(keyed.name(), estimate);
        }
        keyed.notePublished();
        return estimate;
    }

    /** What the store is to keep of the model. This may stop the model, and then its estimate is to be published. */
    public StoredModel save(M keyed, long now) {
        try {
            return keyed.save(now, outputs);
        } catch (Throwable e) {
            quarantine.stop(keyed, e);
            return keyed.save(now, outputs);
        }
    }

    /** Makes the model live, as its first record would. Null if it has no definition, or there is no room. */
    public @Nullable M findOrCreate(String name) {
        return registry.findOrCreate(name);
    }

    /** Makes the model live, if there is one. */
    public @Nullable M find(String name) {
        return registry.find(name);
    }

    private void rejectForStop(M keyed, Batch batch, int from, int to) {
        KeyedModel.Stopped stopped = keyed.stoppedState();
        keyed.countRejects(to - from);
        rejectAll(batch, from, to, stopped.stop().kind().rejectKind(), stopped.advice());
    }

    private void rejectAll(Batch batch, int from, int to, String kind, String reason) {
        for (int i = from; i < to; i++) {
            outputs.reject(batch.reject(i, kind, reason));
        }
    }

    private void notePartition(M keyed, Origin origin) {
        String warning = keyed.notePartition(origin, learners);
        if (warning != null) {
            partitionWarnings.warn("Model " + Text.quote(keyed.name()) + ": " + warning, null);
        }
    }

    private void changed(M keyed, boolean urgent) {
        keyed.noteChange();
        store.changed(keyed, urgent);
    }
}
