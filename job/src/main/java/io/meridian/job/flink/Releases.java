package io.meridian.job.flink;

import io.meridian.connectors.record.Batch;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.job.engine.Engine;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * Decides when models learn the rows that they hold. One partition may be read far ahead of another, so a row's time
 * counts only once a watermark shows that all that Kafka got before that row has arrived too. A model is silent only in
 * {@link RunningTime}. None of this is state, since a restore loads every model.
 */
final class Releases {
    /** In a replay, watermarks come much more often than a silent model needs a look. */
    private static final long SILENT_STEP_MILLIS = 500;

    /** A producer batches each partition by itself, so rows that it sent in order reach Kafka up to so far apart. */
    private static final long BATCHING_MILLIS = 1000;

    private static final long NOT_YET = Long.MAX_VALUE;

    private static final class Waiting {
        final String model;
        long waitMillis;

        /** The watermark that covers all its records. */
        long sentAt = Long.MIN_VALUE;

        /** The running time at which that watermark was seen. */
        long silentSince = NOT_YET;

        /** The latest time of its rows since {@link #due} was set. */
        long newest = Sample.NO_TIME;

        /** With the watermark {@link #due}, the model's time is {@link #pending}. */
        long due;

        long pending = Sample.NO_TIME;

        Waiting(String model) {
            this.model = model;
        }
    }

    private final Map<String, Waiting> byName = new HashMap<>();
    private final PriorityQueue<Waiting> byDue = new PriorityQueue<>(Comparator.comparingLong(each -> each.due));
    private final Engine<CachedModel> engine;
    private final RunningTime clock;
    private long watermark = Long.MIN_VALUE;
    private long eventTime = Long.MAX_VALUE;

    Releases(Engine<CachedModel> engine, RunningTime clock) {
        this.engine = engine;
        this.clock = clock;
    }

    /** Notes a model that has been restored or revived, if it holds rows. */
    void watch(CachedModel model) {
        if (model.waitMillis() != Model.NOT_WAITING) {
            waiting(model);
        }
    }

    /** Notes the samples that a model has got, with Kafka's time stamp of their record, if it holds rows. */
    void watch(CachedModel model, Batch batch, long stamp) {
        if (model.waitMillis() == Model.NOT_WAITING) {
            return;
        }
        Waiting waiting = waiting(model);
        long wall = clock.wallClock();
        // A stamp in the future, or behind the watermark of a live stream, is from a clock that cannot be trusted.
        boolean trusted = stamp > watermark || clock.isReplay(watermark);
        waiting.sentAt = Math.max(waiting.sentAt, (trusted ? Math.min(stamp, wall) : wall) + BATCHING_MILLIS);
        waiting.silentSince = NOT_YET;
        for (int i = 0; i < batch.count(); i++) {
            waiting.newest = Math.max(waiting.newest, batch.annotations().time(i));
        }
    }

    /** A command has released the model's rows, and their times say nothing of those that follow a reset. */
    void forgetTimes(String model) {
        Waiting waiting = byName.get(model);
        if (waiting != null) {
            waiting.newest = Sample.NO_TIME;
            waiting.pending = Sample.NO_TIME;
        }
    }

    private Waiting waiting(CachedModel model) {
        Waiting waiting = byName.get(model.name());
        if (waiting == null) {
            waiting = new Waiting(model.name());
            byName.put(model.name(), waiting);
            enqueue(waiting, Long.MIN_VALUE);
        }
        waiting.waitMillis = model.waitMillis();
        return waiting;
    }

    /** A user's watermark: rows of later times may have overtaken others, so their times do not count yet. */
    void limitTo(long eventWatermark) {
        eventTime = eventWatermark;
    }

    void advance(long reached) {
        watermark = reached;
        while (!byDue.isEmpty() && byDue.element().due <= reached) {
            Waiting waiting = byDue.remove();
            if (waiting.silentSince == NOT_YET && reached >= waiting.sentAt) {
                waiting.silentSince = clock.confirmed();
            }
            if (reached == Long.MAX_VALUE || clock.confirmed() - waiting.silentSince >= waiting.waitMillis) {
                byName.remove(waiting.model);
                engine.release(waiting.model);
                continue;
            }
            if (waiting.pending != Sample.NO_TIME) {
                engine.advance(waiting.model, Math.min(waiting.pending, eventTime));
            }
            if (waiting.pending > eventTime) {
                waiting.newest = Math.max(waiting.newest, waiting.pending);
            }
            boolean isSilent = waiting.newest == Sample.NO_TIME;
            enqueue(waiting, isSilent ? reached + SILENT_STEP_MILLIS : Math.max(waiting.sentAt, reached + 1));
        }
    }

    private void enqueue(Waiting waiting, long due) {
        waiting.pending = waiting.newest;
        waiting.newest = Sample.NO_TIME;
        waiting.due = due;
        byDue.add(waiting);
    }
}
