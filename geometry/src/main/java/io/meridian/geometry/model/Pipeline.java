package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.prepare.Preparation;
import io.meridian.geometry.prepare.RateCheck;
import io.meridian.geometry.prepare.Sink;
import io.meridian.geometry.prepare.Stage;
import io.meridian.geometry.space.Layout;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one model's rows through the stages of its preparation to its {@link Trainer}. */
final class Pipeline implements Part, Sink {
    private static final String SINGULAR = "singular";

    private final Blueprint blueprint;
    private final StreamModel model;
    private final List<Stage> stages;
    private final Trainer trainer;
    private final @Nullable RateCheck rateCheck;
    /** The task whose state {@link #read} will find. It is not the blueprint's if the step rule has changed. */
    private final Task storedBy;
    /** Where the results of the row at hand go, while it passes through the stages. */
    private Listener listener = Listener.NONE;

    /** Whether the estimator lacks the weight of {@code init}, as a part of a parallel model does until it is set. */
    private boolean lacksStart;

    private Pipeline(Blueprint blueprint, StreamModel model, Task storedBy, long samples) {
        this.blueprint = blueprint;
        this.model = model;
        this.storedBy = storedBy;
        lacksStart = model.definition().defersStart();
        trainer = new Trainer(blueprint, model, samples);
        Preparation preparation = blueprint.preparation();
        rateCheck = preparation == null ? null : preparation.newRateCheck();
        stages = preparation == null ? List.of() : preparation.newStages(this);
    }

    static Pipeline of(Blueprint blueprint, StreamModel model) {
        return toRestore(blueprint, model, blueprint.task(), 0);
    }

    /** A pipeline that is to {@link #read} the state of so many samples. */
    static Pipeline toRestore(Blueprint blueprint, StreamModel model, Task storedBy, long samples) {
        return new Pipeline(blueprint, model, storedBy, samples);
    }

    Blueprint blueprint() {
        return blueprint;
    }

    void take(Sample row, Listener outputs) {
        if (stages.isEmpty()) {
            trainer.take(row, outputs);
        } else {
            blueprint.validate(row);
            listener = outputs;
            stages.get(0).accept(row);
        }
    }

    void release(Listener outputs) {
        listener = outputs;
        stages.forEach(Stage::flush);
    }

    int takeRun(Numbers run, int count) {
        return stages.isEmpty() ? trainer.takeRun(run, count) : 0;
    }

    @Override
    public void noteRow(Sample row) {
        trainer.noteRow(row);
        if (rateCheck != null) {
            rateCheck.add(row.time());
        }
    }

    /** The end of the preparation. Its rows were good and have been taken, so a failure here must not undo them. */
    @Override
    public void accept(Sample sample) {
        try {
            // A filter rings on and a second moment has an offset, so the matrix alone does not show this.
            if (trainer.hasConstantWindow()) {
                throw new BadSample(SINGULAR, "nothing varied, as all its rows are the same; check the sensor");
            }
            trainer.take(sample, listener);
        } catch (BadSample | DecompositionFailed e) {
            BadSample bad = BadSample.from(e);
            model.countReject();
            model.report(
                    new BadSample(bad.kind(), "in the sample prepared from the rows up to this one, " + bad.reason()),
                    listener);
            if (bad.kind().equals(SINGULAR) && blueprint.windowRows() > 0) {
                trainer.takeSingularWindow(sample, listener);
            }
        }
    }

    @Override
    public boolean isFrozen() {
        return model.isFrozen();
    }

    @Override
    public void startAgain() {
        trainer.startAgain();
        trainer.forgetSessions();
    }

    /** No filter or window is to reach from one session into the next. */
    void startSession() {
        stages.forEach(Stage::restart);
        trainer.startSession();
    }

    void acceptAsNormal() {
        trainer.acceptAsNormal();
    }

    void flush() {
        trainer.flush();
    }

    /** The samples that have reached the task, and those that a stage holds back. */
    long count() {
        long count = trainer.count().samples();
        for (int i = 0; i < stages.size(); i++) {
            count += stages.get(i).held();
        }
        return count;
    }

    /** The same state, for another model or blueprint. */
    Pipeline copy(Blueprint under, StreamModel owner) {
        StateWriter out = new StateWriter();
        out.writePart(this);
        return new StateReader(out.bytes())
                .readPart(toRestore(under, owner, under.task(), trainer.count().samples()));
    }

    /** Takes in a {@link #copy} under the same blueprint. A model that merges has no stages. */
    void merge(Pipeline part) {
        trainer.merge(part.trainer);
        lacksStart &= part.lacksStart;
    }

    void countOnly(Pipeline part) {
        trainer.count().merge(part.trainer.count());
    }

    /** This one, or a copy to which the start has been added. */
    Pipeline withStart() {
        if (!lacksStart || !model.definition().defersStart()) {
            return this;
        }
        Pipeline whole = of(model.definition().withStart(blueprint), model);
        if (count() > 0) {
            whole.merge(copy(whole.blueprint, model));
        }
        return whole;
    }

    void describe(Estimate.Builder estimate) {
        Space space = blueprint.task().space();
        String layout = space.layout().as();
        estimate.put(Estimate.MANIFOLD, space.name());
        estimate.put(Estimate.LAYOUT, layout.equals(Layout.DEFAULT) ? null : layout);
        if (!space.layout().metric().equals(Layout.DEFAULT)) {
            estimate.put(Estimate.METRIC, space.layout().metric());
        }
        blueprint.band().ifPresent(band -> estimate.put(Estimate.BAND, band));
        trainer.describeEstimator(estimate);
        stages.forEach(stage -> stage.describe(estimate));
        if (rateCheck != null) {
            rateCheck.describe(estimate);
        }
        trainer.describeAlarms(estimate);
    }

    /** Fills a new pipeline. The model still has its old one, and so is left to freeze itself. */
    void set(Start start) {
        trainer.set(start);
        lacksStart = false;
        stages.forEach(stage -> stage.set(start.weighed()));
    }

    boolean hasReachedFreezeAfter() {
        return trainer.count().hasReachedFreezeAfter();
    }

    ModelHeader.Body header() {
        return new ModelHeader.Body(
                blueprint.shape(), blueprint.signature(), trainer.count().samples());
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public void write(StateWriter out) {
        trainer.writeEstimator(out);
        stages.forEach(out::writePart);
        trainer.writeAlarms(out);
        if (rateCheck != null) {
            out.writePart(rateCheck);
        }
        out.writeBoolean(lacksStart);
    }

    @Override
    public void read(StateReader in, int version) {
        trainer.readEstimator(in, storedBy);
        stages.forEach(in::readPart);
        trainer.readAlarms(in, version);
        if (rateCheck != null && version >= 2) {
            in.readPart(rateCheck);
        }
        lacksStart = version >= 2 && in.readBoolean();
    }
}
