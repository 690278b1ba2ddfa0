package io.meridian.sql;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import java.util.function.Function;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.jspecify.annotations.Nullable;

/**
 * One group's model. It is live between rows, and is bytes from when Flink has copied or stored it until its next use.
 *
 * <p>Flink saves heap state on another thread, while the subtask goes on with other models, which share the learner's
 * scratch space. So every use of a live model holds the lock of its {@link Definition}. The accumulator that is being
 * saved does not change: Flink hands the subtask a copy of it.
 */
public final class Accumulator {
    /** A part travels as one record, which must fit the buffer of a window operator. */
    private static final int MOST_LOGGED_BYTES = 1 << 20;

    /**
     * The stored form. It never changes.
     *
     * @param bytes those of a {@link SampleLog}, or else of a model
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    record Saved(
            String options,
            boolean isLog,
            byte[] bytes,
            @Nullable BadSample lastReject) {}

    /** Null if it is empty or a log, or if the live model has moved on. */
    private @Nullable Saved saved;

    private @Nullable Live live;

    /** The rows of a new {@link #part}, until it has a model, and their options. */
    private @Nullable SampleLog log;

    private String logOptions = "";

    Accumulator(@Nullable Saved saved) {
        this.saved = saved;
    }

    /**
     * One that is likely to be merged soon: in two phases, Flink makes a part of each key's rows at every checkpoint. A small
     * part only logs its rows, and the whole learns them, which is both quicker and more exact than merging.
     */
    static Accumulator part() {
        Accumulator part = new Accumulator(null);
        part.log = new SampleLog();
        return part;
    }

    /** Null if it is empty. */
    @Nullable
    Saved save() {
        if (live == null) {
            return log == null || log.count() == 0 ? saved : new Saved(logOptions, true, log.bytes(), null);
        }
        synchronized (live.definition) {
            if (saved == null) {
                saved = new Saved(live.options.toString(), false, live.model.save(), live.lastReject);
            }
            return saved;
        }
    }

    void learn(StringData options, Sample sample, Function<String, Definition> definitions) {
        if (log != null && log.sizeInBytes() < MOST_LOGGED_BYTES) {
            if (log.add(sample).count() == 1) {
                logOptions = options.toString();
            }
            return;
        }
        Live current = toChange(options, definitions);
        synchronized (current.definition) {
            current.learn(sample);
        }
    }

    /** Counts a row that made no sample. */
    void reject(StringData options, BadSample reason, Function<String, Definition> definitions) {
        toChange(options, definitions).countRejects(1, reason);
    }

    void merge(Accumulator other, Function<String, Definition> definitions) {
        Saved stored = other.live == null ? other.save() : null;
        if (stored != null && stored.isLog) {
            Live whole = toChange(StringData.fromString(stored.options), definitions);
            synchronized (whole.definition) {
                SampleLog.replay(stored.bytes, whole::learn);
            }
        } else if (live == null && save() == null) {
            saved = other.save();
            log = null;
        } else {
            mergeModel(other.toRead(definitions), definitions);
        }
    }

    private void mergeModel(@Nullable Live part, Function<String, Definition> definitions) {
        if (part == null) {
            return;
        }
        Live whole = toChange(part.options, definitions);
        synchronized (whole.definition) {
            synchronized (part.definition) {
                whole.merge(part);
            }
        }
    }

    /** Null if it is empty. */
    @Nullable
    RowData estimate(Function<String, Definition> definitions) {
        Live current = toRead(definitions);
        if (current == null) {
            return null;
        }
        synchronized (current.definition) {
            if (current.estimate == null) {
                // Rows that wait under lateness count too, but more may come: a copy learns them.
                Live complete = current.model.waitMillis() == Model.NOT_WAITING
                        ? current
                        : new Live(current.options.toString(), save(), definitions).released();
                current.estimate = Results.estimate(complete.model.estimate(), complete.lastReject);
            }
            return current.estimate;
        }
    }

    private @Nullable Live toRead(Function<String, Definition> definitions) {
        Saved stored = live == null ? save() : null;
        if (stored != null) {
            live = new Live(stored.options, stored, definitions);
            log = null;
        }
        return live;
    }

    /** The options differ from the stored ones where the query has been changed since a savepoint. */
    private Live toChange(StringData options, Function<String, Definition> definitions) {
        if (live == null || !live.options.equals(options)) {
            live = new Live(options.toString(), save(), definitions);
        }
        saved = null;
        log = null;
        live.estimate = null;
        return live;
    }

    private static final class Live implements Listener {
        private final StringData options;
        private final Definition definition;
        private final Model model;
        private @Nullable BadSample lastReject;

        /** Flink asks twice for each row of a GROUP BY: to retract the last estimate, and for the next. */
        private @Nullable RowData estimate;

        Live(String options, @Nullable Saved saved, Function<String, Definition> definitions) {
            this.options = StringData.fromString(options);
            definition = definitions.apply(options);
            lastReject = saved == null ? null : saved.lastReject;
            synchronized (definition) {
                model = saved == null || saved.isLog
                        ? definition.learner().newModel()
                        : definition.restore(saved.bytes);
                if (saved != null && saved.isLog) {
                    SampleLog.replay(saved.bytes, this::learn);
                }
            }
        }

        void learn(Sample sample) {
            try {
                model.learn(sample, this);
            } catch (BadSample e) {
                reject(e);
            }
        }

        @Override
        public void reject(BadSample reason) {
            lastReject = reason;
        }

        void countRejects(long count, BadSample reason) {
            for (long i = 0; i < count; i++) {
                model.countReject();
            }
            reject(reason);
        }

        void merge(Live part) {
            try {
                model.merge(part.model);
                lastReject = part.lastReject == null ? lastReject : part.lastReject;
            } catch (BadSample e) {
                countRejects(part.model.count() + part.model.rejected(), e);
            }
        }

        Live released() {
            model.release(this);
            return this;
        }
    }
}
