package io.meridian.geometry.model;

import io.meridian.geometry.Sample;
import io.meridian.geometry.monitor.FirstSamples;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a baseline's first samples, so that it can learn them afresh if any turns out to be an outlier. */
final class Screening {
    private final Blueprint blueprint;
    private final StreamModel model;
    private final SampleCount count;
    /** Null once they have been judged, or if the model has more than them to go by. */
    private @Nullable FirstSamples first;

    Screening(Blueprint blueprint, StreamModel model, SampleCount count) {
        this.blueprint = blueprint;
        this.model = model;
        this.count = count;
        begin();
    }

    void begin() {
        first = blueprint.monitoring().screened() && !blueprint.task().hasDetector() ? new FirstSamples() : null;
    }

    void end() {
        first = null;
    }

    /**
     * Takes a sample that is yet to be counted.
     *
     * @return null, unless it was the last: then the samples to learn afresh, which are none if all were sound
     */
    @Nullable
    List<Sample> add(Sample sample, boolean dead) {
        FirstSamples kept = first;
        if (kept == null) {
            return null;
        }
        // A label makes a sample worth learning however far it lies, and an oracle's answer holds only for its query.
        if (model.isFrozen() || sample.label() != null || model.queryId() != Sample.NO_QUERY) {
            end();
        } else if (!dead) {
            if (sample.weight() > 0) {
                kept.add(sample);
            }
            if (kept.isFull() || count.used() + 1 >= blueprint.freezeAfter()) {
                end();
                return kept.withoutOutliers();
            }
        }
        return null;
    }

    void write(StateWriter out) {
        out.writeNullablePart(first);
    }

    void read(StateReader in) {
        FirstSamples kept = in.readNullablePart(FirstSamples::new);
        first = blueprint.monitoring().screened() ? kept : null;
    }
}
