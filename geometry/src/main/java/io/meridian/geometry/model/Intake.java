package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.IncompatibleState;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.prepare.OrderCheck;
import io.meridian.geometry.prepare.Readings;
import io.meridian.geometry.prepare.ReorderBuffer;
import io.meridian.geometry.prepare.TagRows;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Turns what arrives for one model into whole rows in the order of their times: it holds late ones, and joins single readings. */
final class Intake implements Part {
    private final Definition definition;
    private final StreamModel model;

    /** Null until a row comes under {@code lateness}. */
    private @Nullable ReorderBuffer buffer;
    /** Null until a row with a time comes without it. */
    private @Nullable OrderCheck orderCheck;

    /** Null until a reading of a single tag comes. */
    private @Nullable Readings readings;

    /** The held row that is being learnt. */
    private @Nullable Sample releasing;

    Intake(Definition definition, StreamModel model) {
        this.definition = definition;
        this.model = model;
    }

    void learn(Sample sample, Listener listener) {
        offer(sample, listener);
        if (buffer != null) {
            releaseUpTo(horizon(sample.time()), listener);
        }
    }

    void offer(Sample sample, Listener listener) {
        if (definition.lateness() == 0) {
            if (buffer != null) {
                // It was stored under a definition with lateness.
                releaseUpTo(Long.MAX_VALUE, listener);
                buffer = null;
            }
            take(sample, listener);
            return;
        }
        if (buffer == null) {
            buffer = new ReorderBuffer();
            orderCheck = null;
        }
        try {
            buffer.add(sample);
        } catch (BadSample e) {
            model.countReject();
            throw e;
        }
        releaseUpTo(Long.MIN_VALUE, listener);
    }

    void advance(long reached, Listener listener) {
        if (buffer != null) {
            buffer.trim();
            releaseUpTo(horizon(reached), listener);
        }
    }

    void release(Listener listener) {
        if (buffer != null) {
            releaseUpTo(Long.MAX_VALUE, listener);
            buffer.trim();
        }
        if (readings != null) {
            readings.release(listener);
        }
    }

    long waitMillis() {
        long forRow = readings == null ? Model.NOT_WAITING : readings.waitMillis();
        if (held() == 0) {
            return forRow;
        }
        return Math.max(definition.lateness(), readings == null ? 0 : readings.patience());
    }

    private long horizon(long reached) {
        return Math.max(reached, Long.MIN_VALUE + definition.lateness()) - definition.lateness();
    }

    private void releaseUpTo(long horizon, Listener listener) {
        for (Sample row; (row = poll(horizon, listener)) != null; ) {
            releasing = row;
            try {
                take(row, listener);
            } catch (BadSample e) {
                report(e, listener);
            } finally {
                releasing = null;
            }
        }
    }

    private @Nullable Sample poll(long horizon, Listener listener) {
        ReorderBuffer rows = buffer;
        if (rows != null && definition.forgetsByTime()) {
            for (Sample stray : rows.pollStrays(horizon, definition.jumpMillis())) {
                model.countReject();
                listener.reject(
                        new BadSample(
                                "bad-time",
                                "it is stamped many half-lives ahead of the rows that came after it; check the source's clock"),
                        stray);
            }
        }
        return rows == null ? null : rows.poll(horizon);
    }

    /** Tells of a reject that has been counted, with the row that led to it if that is not the caller's. */
    void report(BadSample reason, Listener listener) {
        if (releasing == null) {
            listener.reject(reason);
        } else {
            listener.reject(reason, releasing);
        }
    }

    /** Learns a sample whose turn has come. */
    private void take(Sample sample, Listener listener) {
        if (TagRows.isReading(sample)) {
            takeReading(sample, listener);
        } else if (definition.ticks() == null) {
            model.takeRow(sample, listener);
        } else {
            model.countReject();
            throw new BadSample("no-tag", "every makes rows of single readings; set tag and value, or leave every out");
        }
    }

    private void takeReading(Sample reading, Listener listener) {
        if (definition.isParallel()) {
            model.countReject();
            throw new BadSample("wrong-size", String.valueOf(tagsRefusal().getMessage()));
        }
        if (readings == null) {
            readings = newReadings();
        }
        try {
            RowCheck.requireWeight(reading.weight());
            readings.accept(reading, listener);
        } catch (BadSample e) {
            model.countReject();
            throw e;
        }
    }

    private static BadOption tagsRefusal() {
        return Merging.refusal(
                "tag", "a model of single readings", "a row needs the readings of all its tags", "send whole rows");
    }

    /** Rows that are incomplete, or were held under an earlier definition, would be lost. */
    void requireMergeable() {
        if (readings != null && !definition.isParallel()) {
            throw tagsRefusal();
        }
        if (waitMillis() != Model.NOT_WAITING) {
            throw new IncompatibleState("a part still holds rows from its earlier options; release them first");
        }
    }

    private Readings newReadings() {
        return new Readings(definition.ticks(), new TagRows.Output() {
            @Override
            public void row(Sample row, Listener listener) {
                try {
                    model.takeRow(row, listener);
                } catch (BadSample e) {
                    String where = "in the row that the tags form at " + Instant.ofEpochMilli(row.time()) + ", ";
                    report(new BadSample(e.kind(), where + e.reason()), listener);
                }
            }

            @Override
            public void reject(BadSample reason, Sample reading, Listener listener) {
                model.countReject();
                listener.reject(reason, reading);
            }
        });
    }

    /** Whether these samples are rows that need not wait. */
    boolean passes(Numbers run) {
        return buffer == null && definition.lateness() == 0 && !TagRows.isReading(run) && definition.ticks() == null;
    }

    /** Notes a row that was learnt as it came. A parallel model has no order. */
    void checkOrder(Numbers sample, long sampleTime) {
        if (sampleTime != Sample.NO_TIME && buffer == null && !definition.issuesQueries() && !definition.isParallel()) {
            if (orderCheck == null) {
                orderCheck = new OrderCheck();
            }
            orderCheck.add(sample, sampleTime);
        }
    }

    long held() {
        return buffer == null ? 0 : buffer.held();
    }

    void describe(Estimate.Builder estimate) {
        if (readings != null) {
            readings.describe(estimate);
        }
        if (buffer != null) {
            buffer.describe(estimate);
        }
        if (orderCheck != null) {
            orderCheck.describe(estimate);
        }
    }

    @Override
    public void write(StateWriter out) {
        out.writeNullablePart(buffer);
        out.writeNullablePart(orderCheck);
        out.writeNullablePart(readings);
    }

    @Override
    public void read(StateReader in, int version) {
        buffer = in.readNullablePart(ReorderBuffer::new);
        orderCheck = in.readNullablePart(OrderCheck::new);
        readings = in.readNullablePart(this::newReadings);
    }
}
