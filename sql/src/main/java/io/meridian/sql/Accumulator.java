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
    /** The stored form. It never changes. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    record Saved(String options, byte[] model, @Nullable BadSample lastReject) {}

    /** Null if it is empty, or if the live model has moved on. */
    private @Nullable Saved saved;

    private @Nullable Live live;

    Accumulator(@Nullable Saved saved) {
        this.saved = saved;
    }

    /** Null if it is empty. */
    @Nullable
    Saved save() {
        if (live == null) {
            return saved;
        }
        synchronized (live.definition) {
            if (saved == null) {
                saved = new Saved(live.options.toString(), live.model.save(), live.lastReject);
            }
            return saved;
        }
    }

    void learn(StringData options, Sample sample, Function<String, Definition> definitions) {
        Live current = toChange(options, definitions);
        synchronized (current.definition) {
            try {
                current.model.learn(sample, current);
            } catch (BadSample e) {
                current.reject(e);
            }
        }
    }

    /** Counts a row that made no sample. */
    void reject(StringData options, BadSample reason, Function<String, Definition> definitions) {
        toChange(options, definitions).countRejects(1, reason);
    }

    void merge(Accumulator other, Function<String, Definition> definitions) {
        Live part = other.toRead(definitions);
        if (part == null) {
            return;
        }
        if (live == null && saved == null) {
            saved = other.save();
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
        if (live == null && saved != null) {
            live = new Live(saved.options, saved, definitions);
        }
        return live;
    }

    /** The options differ from the stored ones where the query has been changed since a savepoint. */
    private Live toChange(StringData options, Function<String, Definition> definitions) {
        if (live == null || !live.options.equals(options)) {
            live = new Live(options.toString(), save(), definitions);
        }
        saved = null;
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
            synchronized (definition) {
                model = saved == null ? definition.learner().newModel() : definition.restore(saved.model);
            }
            lastReject = saved == null ? null : saved.lastReject;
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
