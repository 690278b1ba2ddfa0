package io.meridian.geometry;

import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.prepare.Stage;
import io.meridian.geometry.state.Archive;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Task;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One model's way from a row to a step: prepare, score, learn. */
final class Pipeline {
    private final Plan plan;
    private final Model model;
    private final Estimator estimator;
    private final List<Stage> stages;
    private @Nullable Monitor monitor;
    private Listener listener = Listener.NONE;

    /** The samples that have reached the task. */
    private long samples;

    private boolean wasDue;

    Pipeline(Plan plan, Model model) {
        this.plan = plan;
        this.model = model;
        estimator = plan.task().newEstimator();
        stages = plan.preparation() == null ? List.of() : plan.preparation().newStages(this::takePrepared);
        monitor = plan.monitoring().active() ? new Monitor(plan.monitoring()) : null;
    }

    Plan plan() {
        return plan;
    }

    /** Throws for a row that this pipeline would not take. */
    void validate(Sample row) {
        if (plan.preparation() == null) {
            estimator.read(row);
        } else {
            plan.preparation().validate(row, plan.task().takesGaps());
        }
    }

    void take(Sample row, Listener outputs) {
        validate(row);
        if (plan.preparation() == null) {
            learn(row, outputs);
        } else {
            listener = outputs;
            stages.get(0).accept(row);
        }
    }

    /** Stops short of the sample that is to freeze the model. */
    int takeRun(Numbers run, int count) {
        if (plan.preparation() != null || monitor != null) {
            return 0;
        }
        long room = wasDue ? count : Math.max(0, plan.freezeAfter() - samples - 1);
        int learnt = estimator.learnRun(run, (int) Math.min(count, room));
        samples += learnt;
        return learnt;
    }

    /** The end of the preparation. Its rows were good and have been taken, so a failure here must not undo them. */
    private void takePrepared(Sample sample) {
        try {
            estimator.read(sample);
            learn(sample, listener);
        } catch (BadSample e) {
            model.countReject();
            listener.reject(
                    new BadSample(e.kind(), "in the sample prepared from the rows up to this one, " + e.reason()));
        }
    }

    private void learn(Sample sample, Listener outputs) {
        if (monitor == null) {
            step(sample);
        } else {
            monitor.take(estimator, sample, samples + 1, model.frozen(), () -> step(sample), outputs);
        }
        samples++;
        freezeWhenDue();
    }

    private void step(Sample sample) {
        if (!model.frozen() && sample.weight() > 0) {
            estimator.learn(sample.weight());
            model.nextQuery();
        }
    }

    /** Only once, so that a thaw holds. */
    private void freezeWhenDue() {
        if (samples >= plan.freezeAfter() && !wasDue) {
            wasDue = true;
            settle();
            model.freeze();
        }
    }

    void settle() {
        estimator.settle();
    }

    long count() {
        long count = samples;
        for (int i = 0; i < stages.size(); i++) {
            count += stages.get(i).held();
        }
        return count;
    }

    void describe(Map<String, @Nullable Object> estimate) {
        estimate.put("manifold", plan.task().space().name());
        estimate.put("as", plan.task().space().layout().as());
        estimator.describe(estimate);
        stages.forEach(stage -> stage.describe(estimate));
        if (monitor != null) {
            monitor.describe(model.frozen(), estimate);
        }
    }

    void set(Seed seed) {
        estimator.set(seed);
        stages.forEach(stage -> stage.set(seed));
        if (monitor != null) {
            monitor.set(seed);
        }
        samples = seed.count();
        freezeWhenDue();
    }

    /** Where another task than the plan's stored the state, only the estimator's part needs converting. */
    void persist(Archive archive, Task storedBy) {
        samples = archive.keep(samples);
        wasDue = archive.keep(wasDue);
        if (storedBy == plan.task()) {
            estimator.persist(archive);
        } else {
            Estimator former = storedBy.newEstimator();
            former.persist(archive);
            estimator.continueFrom(former, samples);
        }
        stages.forEach(stage -> stage.persist(archive));
        // Scores may have been turned on or off since the state was stored.
        Monitor stored = archive.keep(monitor, () -> new Monitor(plan.monitoring()), Monitor::persist);
        monitor = monitor == null || stored == null ? monitor : stored;
    }
}
