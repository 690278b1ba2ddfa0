package io.meridian.geometry.model;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.task.Task;
import org.jspecify.annotations.Nullable;

/** Picks the samples that a model's {@link InputCheck} inspects. */
final class Inspector {
    private final StreamModel model;
    private final InputCheck.Schedule schedule;
    private final InputCheck evidence;
    /** The samples to pass over before the next that is inspected. It follows from the model's count. */
    private int uninspected;

    Inspector(StreamModel model, InputCheck evidence) {
        this.model = model;
        this.evidence = evidence;
        schedule = model.definition().inspection();
        uninspected = schedule.gap(model.count());
    }

    InputCheck evidence() {
        return evidence;
    }

    /** Notes a sample that the model has taken in. */
    void note(Blueprint blueprint, Sample sample) {
        if (blueprint.takesRows()) {
            evidence.noteRows(sample, sample.offset(), 1);
        }
        if (uninspected-- == 0) {
            inspect(blueprint, sample, sample.label(), sample.weight() > 0, model.count());
        }
    }

    /** Notes so many samples that the model has learnt, from an offset in the view's array. The view is moved. */
    void noteRun(Blueprint blueprint, Numbers run, int start, int learnt) {
        if (blueprint.takesRows()) {
            evidence.noteRows(run, start, learnt);
        }
        int next = uninspected;
        while (next < learnt) {
            run.set(run.values(), start + next * run.length(), run.length(), run.nesting());
            inspect(blueprint, run, null, true, model.count() - learnt + next + 1);
            next += uninspected + 1;
        }
        uninspected = next - learnt;
    }

    /** Inspects the sample that brought the count to {@code taken}, if it was learnt, and picks the next. */
    private void inspect(Blueprint blueprint, Numbers sample, @Nullable String label, boolean hasWeight, long taken) {
        Task task = blueprint.task();
        String group = task.averagedAmong(label);
        if (group != null && hasWeight && !model.isFrozen()) {
            evidence.inspect(task.space().layout(), sample, group, schedule.decay(taken, blueprint.forgetting()));
        }
        uninspected = schedule.gap(taken);
    }

    /** Comes after the model has counted the part's samples. */
    void merge(Inspector part) {
        evidence.merge(part.evidence);
        uninspected = schedule.gap(model.count());
    }
}
