package io.meridian.job.engine;

import io.meridian.connectors.record.Command;
import io.meridian.job.engine.PartReport.Barrier;
import io.meridian.job.engine.PartReport.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each parallel model equal to what it was before its present {@link Parts} began, plus their latest snapshots. The
 * engine stores and publishes the result as it does any model. Nothing here is state: once every change has been merged,
 * that model is all that a checkpoint needs, since new parts begin after a restore.
 *
 * <p>A command is carried out on the merged model, when every shard has ended its part for it. What a shard reports after
 * its barrier waits until then. For one thread.
 */
public final class Merger {
    /** What is known of one model's parts since its last command. */
    private static final class Round {
        final Map<Integer, Snapshot> open = new TreeMap<>();
        final List<Snapshot> ended = new ArrayList<>();
        final Map<Integer, List<PartReport>> afterBarrier = new HashMap<>();
        final MergeBase base = new MergeBase();

        /** Commands from two partitions may reach the shards in different orders. That of shard 0 holds. */
        @Nullable
        Command command;

        /** The latest snapshot, if any has not been merged. */
        @Nullable
        Snapshot latest;

        long newSamples;
        long newRejects;
    }

    private final Map<String, Round> rounds = new HashMap<>();
    private final Engine<?> engine;
    private final Outputs outputs;
    private final Consumer<String> changes;

    /** {@code changes} hears of each model that has news to {@link #merge}. */
    public Merger(Engine<?> engine, Outputs outputs, Consumer<String> changes) {
        this.engine = engine;
        this.outputs = outputs;
        this.changes = changes;
    }

    /** Whether a part of the model goes on, whose next snapshot would bring its samples back after a drop. */
    public boolean hasParts(String model) {
        return rounds.containsKey(model);
    }

    public void accept(PartReport report) {
        if (report instanceof PartReport.Rejected rejected) {
            outputs.reject(rejected.reject());
            return;
        }
        Round round = rounds.computeIfAbsent(report.model(), model -> new Round());
        int shard = report instanceof Snapshot snapshot ? snapshot.shard() : ((Barrier) report).shard();
        List<PartReport> waiting = round.afterBarrier.get(shard);
        if (waiting != null) {
            waiting.add(report);
        } else if (report instanceof Snapshot snapshot) {
            take(round, snapshot);
        } else {
            align(round, (Barrier) report);
        }
    }

    /** Brings the model up to date with the snapshots that have arrived. */
    public void merge(String model) {
        Round round = rounds.get(model);
        if (round == null) {
            return;
        }
        if (round.latest != null) {
            engine.merge(
                    new News(round.latest.model(), round.newSamples, round.newRejects, round.latest.origin()),
                    (learner, current) -> round.base.plus(learner, current, round.ended, round.open.values()),
                    warningOf(round));
            round.ended.clear();
            round.latest = null;
            round.newSamples = 0;
            round.newRejects = 0;
        }
        if (round.open.isEmpty() && round.afterBarrier.isEmpty()) {
            rounds.remove(model);
        }
    }

    private void take(Round round, Snapshot snapshot) {
        Snapshot before = round.open.remove(snapshot.shard());
        long samples = snapshot.count() - (before == null ? 0 : before.count());
        long rejects = snapshot.rejected() - (before == null ? 0 : before.rejected());
        if (snapshot.isFinal()) {
            round.ended.add(snapshot);
        } else {
            round.open.put(snapshot.shard(), snapshot);
        }
        round.latest = snapshot;
        round.newSamples += samples;
        round.newRejects += rejects;
        // Ended parts must not pile up. This merge costs no more than twice what taking them in does anyway.
        if (round.ended.size() > round.open.size()) {
            merge(snapshot.model());
        } else {
            changes.accept(snapshot.model());
        }
    }

    private void align(Round round, Barrier barrier) {
        round.afterBarrier.put(barrier.shard(), new ArrayList<>());
        if (barrier.shard() == 0) {
            round.command = barrier.command();
        }
        if (round.afterBarrier.size() == barrier.shards()) {
            merge(barrier.model());
            rounds.remove(barrier.model());
            engine.obey(Objects.requireNonNull(round.command));
            round.afterBarrier.values().forEach(waiting -> waiting.forEach(this::accept));
        }
    }

    private static @Nullable String warningOf(Round round) {
        return round.open.values().stream()
                .map(Snapshot::warning)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
