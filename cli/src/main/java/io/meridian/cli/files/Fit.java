package io.meridian.cli.files;

import io.meridian.connectors.codec.JsonValues;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Reject;
import io.meridian.connectors.record.SampleSink;
import io.meridian.connectors.record.Text;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Labels;
import io.meridian.job.engine.BoundedLog;
import io.meridian.job.engine.Engine;
import io.meridian.job.engine.InMemoryStore;
import io.meridian.job.engine.KeyedModel;
import io.meridian.job.engine.Learners;
import io.meridian.job.engine.Log;
import io.meridian.job.engine.Merger;
import io.meridian.job.engine.Outputs;
import io.meridian.job.engine.PartReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the job's engine on models in memory, and publishes by the count of samples rather than by the clock. */
public final class Fit implements SampleSink {
    /**
     * Of the models that still run: how many have no point yet, the counts of samples at which those armed that could open an
     * incident, and which could not yet; and lines on the accuracy of those that classify.
     */
    public record Ending(
            long warming, LongSummaryStatistics armed, List<KeyedModel> unarmed, List<String> accuracies) {}

    private static final int MOST_WARNINGS = 10;

    private final InMemoryStore store;
    private final Engine<InMemoryStore.Entry> engine;
    private final Merger merger;
    private final long every;
    private final Log warnings;
    private final Log partFailures;
    /** The warning of each model that lacks samples, as one of its parts has stopped. */
    private final Map<String, String> stoppedParts = new HashMap<>();

    private boolean commanded;

    /** A model's estimate is published after {@code every} so many of its samples; 0 for never. */
    public Fit(Learners learners, Outputs outputs, long every, Log log) {
        store = new InMemoryStore(outputs);
        engine = new Engine<>(learners, store, outputs, JsonValues::estimate, log);
        merger = new Merger(engine, outputs, model -> {});
        this.every = every;
        warnings = new BoundedLog(log, MOST_WARNINGS, "have a warning");
        partFailures = new BoundedLog(log, MOST_WARNINGS, "have a part that failed");
    }

    @Override
    public void accept(Batch batch) {
        if (every == 0) {
            learnInParts(batch);
            return;
        }
        InMemoryStore.Entry model = store.live(batch.model());
        for (int i = 0; i < batch.count(); i++) {
            long before = model == null ? 0 : model.count();
            engine.learn(batch, i, i + 1);
            model = model == null ? store.live(batch.model()) : model;
            if (model != null && model.count() / every > before / every) {
                engine.publish(model);
            }
        }
    }

    /** The store can save a model only between two calls, so none of them more than doubles the model's count. */
    private void learnInParts(Batch batch) {
        KeyedModel model = batch.count() == 1 ? null : store.live(batch.model());
        long before = model == null ? 0 : model.count();
        for (int from = 0; from < batch.count(); ) {
            int to = from + (int) Math.min(batch.count() - from, Math.max(1, before + from));
            engine.learn(batch, from, to);
            from = to;
        }
    }

    @Override
    public void command(Command command) {
        boolean obeyed = engine.obey(command);
        commanded |= obeyed;
        if (obeyed && command.verb().endsIncidents()) {
            // What the parts had learnt is gone, and so is what they lacked.
            stoppedParts.remove(command.model());
        }
    }

    @Override
    public void reject(Reject reject) {
        engine.reject(reject);
    }

    /** Gives a parallel model its place in the output, before any of its parts has ended. */
    void introduce(String model) {
        engine.findOrCreate(model);
    }

    /** Takes what a {@link FilePart} reports. Its snapshots are final, and so are merged at once. */
    void merge(PartReport report) {
        merger.accept(report);
        if (report instanceof PartReport.Snapshot snapshot && snapshot.warning() != null) {
            stoppedParts.putIfAbsent(report.model(), snapshot.warning());
        }
    }

    void warnOfPart(String message, @Nullable Throwable trace) {
        partFailures.warn(message, trace);
    }

    /** At the end of the input, no row has any other to wait for. */
    public void finish() {
        store.models().forEach(model -> engine.release(model.name()));
    }

    public boolean hasModels() {
        return engine.models() > 0;
    }

    public boolean hasLearnt() {
        return commanded || store.models().stream().anyMatch(model -> model.count() > 0 && model.rowsTaken() > 0);
    }

    /** The names of the models that have stopped, or have lost a part. */
    public List<String> stopped() {
        return store.models().stream()
                .filter(this::hasStopped)
                .map(KeyedModel::name)
                .toList();
    }

    private boolean hasStopped(KeyedModel model) {
        return model.stopReason() != null || stoppedParts.containsKey(model.name());
    }

    /** In the order in which the models first appeared, and logs their warnings. */
    public Ending publishAll() {
        long warming = 0;
        LongSummaryStatistics armed = new LongSummaryStatistics();
        List<KeyedModel> unarmed = new ArrayList<>();
        AccuracySummary accuracies = new AccuracySummary();
        for (InMemoryStore.Entry model : store.models()) {
            model.setPartWarning(stoppedParts.get(model.name()));
            Estimate estimate = engine.publish(model);
            // A stop was logged when it happened.
            if (hasStopped(model)) {
                continue;
            }
            estimate.find(Estimate.WARNING).ifPresent(warning -> warn(model, warning));
            accuracies.add(model.name(), estimate);
            Optional<Boolean> isArmed = estimate.find(Estimate.ARMED);
            if (isArmed.isEmpty()) {
                warming += estimate.point() == null ? 1 : 0;
            } else if (isArmed.get()) {
                // A plug-in's detector need not say.
                armed.accept(estimate.find(Estimate.ARMED_COUNT).orElse(0L));
            } else {
                unarmed.add(model);
            }
        }
        warnOfRespeltName();
        return new Ending(warming, armed, unarmed, accuracies.lines());
    }

    /** Names are never respelt as labels are, since that would part stored models from their samples. */
    private void warnOfRespeltName() {
        for (KeyedModel model : store.models()) {
            String plain = Labels.canonical(model.name());
            if (!plain.equals(model.name()) && store.live(plain) != null) {
                warn(
                        model,
                        "it is another model than " + Text.quote(plain)
                                + "; if both are one, write its key in one way");
                return;
            }
        }
    }

    private void warn(KeyedModel model, String warning) {
        warnings.warn("Model " + Text.quote(model.name()) + ": " + warning, null);
    }
}
