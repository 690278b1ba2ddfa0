package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.IncompatibleState;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.monitor.Incidents;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Task;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A model's counts and commands. What it learns is in its {@link Pipeline}, which the first good sample starts. */
final class StreamModel implements Model {
    private final Definition definition;
    private @Nullable Pipeline pipeline;
    /** It never repeats, not even after a reset, so that no late answer can pass for a fresh one. */
    private long queryId;

    /** Their ids never repeat either. */
    private final Incidents incidents = new Incidents();

    private Inspector inspector;
    private Intake intake;

    private int width;
    private long rejected;
    private long time = Sample.NO_TIME;
    private boolean frozen;

    StreamModel(Definition definition, long queryId) {
        this.definition = definition;
        this.queryId = queryId;
        inspector = new Inspector(this, new InputCheck());
        intake = new Intake(definition, this);
    }

    @Override
    public void learn(Sample sample, Listener listener) {
        intake.learn(sample, listener);
    }

    @Override
    public void offer(Sample sample, Listener listener) {
        intake.offer(sample, listener);
    }

    @Override
    public void advance(long reached, Listener listener) {
        intake.advance(reached, listener);
    }

    @Override
    public void release(Listener listener) {
        intake.release(listener);
        if (pipeline != null) {
            pipeline.release(listener);
        }
    }

    @Override
    public long waitMillis() {
        return intake.waitMillis();
    }

    /** Tells of a reject that has been counted. */
    void report(BadSample reason, Listener listener) {
        intake.report(reason, listener);
    }

    @Override
    public int width() {
        return width;
    }

    /** Takes a whole row, in its turn. */
    void takeRow(Sample sample, Listener listener) {
        try {
            RowCheck.require(sample, definition, queryId);
            Pipeline started = pipeline == null ? Pipeline.of(definition.forFirst(sample), this) : pipeline;
            started.take(sample, listener);
            width = sample.length();
            if (pipeline == null) {
                pipeline = started;
            }
            inspector.note(started.blueprint(), sample);
        } catch (BadSample | DecompositionFailed e) {
            rejected++;
            inspector.evidence().noteReject(BadSample.from(e));
            throw BadSample.from(e);
        }
        stamp(sample, sample.time());
    }

    @Override
    public int learnRun(Numbers run, int count) {
        if (pipeline == null || frozen || !intake.passes(run)) {
            return 0;
        }
        int start = run.offset();
        int learnt = pipeline.takeRun(run, count);
        queryId += learnt;
        inspector.noteRun(pipeline.blueprint(), run, start, learnt);
        return learnt;
    }

    @Override
    public void stamp(long sampleTime) {
        if (sampleTime != Sample.NO_TIME) {
            time = sampleTime;
        }
    }

    @Override
    public void stamp(Numbers sample, long sampleTime) {
        stamp(sampleTime);
        intake.checkOrder(sample, sampleTime);
    }

    /** That of the latest sample that had one, or {@link Sample#NO_TIME}. */
    long time() {
        return time;
    }

    @Override
    public long queryId() {
        return definition.issuesQueries() ? queryId : Sample.NO_QUERY;
    }

    void nextQuery() {
        queryId++;
    }

    @Override
    public void reset() {
        closeIncident(Listener.NONE);
        pipeline = null;
        intake = new Intake(definition, this);
        inspector = new Inspector(this, new InputCheck());
        rejected = 0;
        time = Sample.NO_TIME;
        frozen = false;
        nextQuery();
    }

    @Override
    public void freeze() {
        release(Listener.NONE);
        freezeAtOnce();
    }

    /** Held rows come after the sample at hand, and stay held. */
    void freezeAtOnce() {
        if (pipeline != null && !frozen) {
            pipeline.flush();
        }
        frozen = true;
    }

    @Override
    public void thaw() {
        release(Listener.NONE);
        frozen = false;
    }

    @Override
    public void recenter() {
        if (!definition.recentres()) {
            rejected++;
            throw new BadSample("bad-command", "recenter is for a model on spd that has sessions; set recenter: true");
        }
        release(Listener.NONE);
        if (pipeline != null) {
            pipeline.startSession();
        }
    }

    boolean isFrozen() {
        return frozen;
    }

    @Override
    public void set(Map<String, ? extends @Nullable Object> fields) {
        start(new Start(Estimate.of(fields), Double.POSITIVE_INFINITY, true));
    }

    @Override
    public void resume(Map<String, ? extends @Nullable Object> fields, double mostWeight) {
        Estimate estimate = Estimate.of(fields);
        long earlierRejects = estimate.rejected();
        long earlierTime = estimate.find(Estimate.TIME).orElse(Sample.NO_TIME);
        start(new Start(estimate, mostWeight, true));
        if (definition.recentres()) {
            // A needless new session costs little, and a missed one all that recenter gains.
            recenter();
        }
        rejected += earlierRejects;
        stamp(earlierTime);
    }

    @Override
    public void inherit(Map<String, ? extends @Nullable Object> fields, double mostWeight) {
        start(new Start(Estimate.of(fields), mostWeight, false));
    }

    private void start(Start start) {
        release(Listener.NONE);
        try {
            Pipeline started = start.pipelineFor(this, blueprint());
            closeIncident(Listener.NONE);
            pipeline = started;
        } catch (BadSample | DecompositionFailed e) {
            rejected++;
            throw BadSample.from(e);
        }
        inspector = new Inspector(this, new InputCheck());
        frozen |= start.estimate().status() == Estimate.Status.FROZEN || pipeline.hasReachedFreezeAfter();
        nextQuery();
    }

    @Override
    public void merge(Model other) {
        if (other == this || !(other instanceof StreamModel part)) {
            throw new IncompatibleState("a model can take in only another model that a learner has made, and not"
                    + " itself, whose samples would count twice");
        }
        definition.merging().requireWith(part.definition.merging());
        intake.requireMergeable();
        part.intake.requireMergeable();
        if (part.pipeline != null) {
            takeIn(part.pipeline);
        }
        inspector.merge(part.inspector);
        width = width == 0 ? part.width : width;
        rejected += part.rejected;
        time = Math.max(time, part.time);
    }

    private void takeIn(Pipeline part) {
        Blueprint blueprint = definition.merging().blueprintFor(part.blueprint(), blueprint());
        try {
            if (frozen) {
                pipeline = pipeline == null ? Pipeline.of(blueprint, this) : pipeline;
                pipeline.countOnly(part);
            } else if (pipeline == null) {
                pipeline = part.copy(blueprint, this);
            } else {
                pipeline.merge(part.copy(blueprint, this));
            }
        } catch (DecompositionFailed e) {
            throw BadSample.from(e);
        }
    }

    private @Nullable Blueprint blueprint() {
        return pipeline == null ? null : pipeline.blueprint();
    }

    Definition definition() {
        return definition;
    }

    Incidents incidents() {
        return incidents;
    }

    @Override
    public @Nullable Incident incident() {
        return incidents.open();
    }

    @Override
    public void closeIncident(Listener listener) {
        incidents.close(count(), time, listener);
    }

    @Override
    public void accept(Listener listener) {
        if (pipeline != null && !pipeline.blueprint().hasIncidents()) {
            rejected++;
            throw new BadSample(
                    "bad-command",
                    "accept is for a model that is watched for changes; set incidents: true, or reset it");
        }
        release(listener);
        closeIncident(listener);
        if (pipeline != null) {
            pipeline.acceptAsNormal();
        }
        frozen = false;
        nextQuery();
    }

    @Override
    public long silentAfterMillis() {
        return definition.silentAfter();
    }

    @Override
    public void countReject() {
        rejected++;
    }

    @Override
    public long rejected() {
        return rejected;
    }

    @Override
    public long count() {
        return pipeline == null ? 0 : pipeline.count();
    }

    @Override
    public long held() {
        return intake.held();
    }

    @Override
    public Estimate estimate() {
        Estimate.Builder estimate = Estimate.builder()
                .put(Estimate.TASK, definition.taskName())
                .put(Estimate.MANIFOLD, definition.manifoldName())
                .put(Estimate.COUNT, count())
                .put(Estimate.REJECTED, rejected)
                .put(Estimate.TIME, time == Sample.NO_TIME ? null : time);
        Blueprint sized = definition.sized();
        if (pipeline != null) {
            pipeline.withStart().describe(estimate);
        } else if (sized != null) {
            // A start such as init is an estimate already, and an oracle has its first query.
            Pipeline.of(sized, this).withStart().describe(estimate);
        }
        Incident open = incidents.open();
        if (open != null) {
            estimate.put(Estimate.INCIDENT, open.asMap());
        }
        inspector.evidence().describe(count(), estimate);
        intake.describe(estimate);
        if (estimate.has(Estimate.QUERY)) {
            estimate.put(Estimate.QUERY_ID, queryId);
        }
        Estimate.Status running = estimate.has(Estimate.POINT) ? Estimate.Status.LEARNING : Estimate.Status.WARMING_UP;
        return estimate.status(frozen ? Estimate.Status.FROZEN : running).build();
    }

    @Override
    public byte[] save() {
        StateWriter out = new StateWriter();
        ModelHeader.Body body = pipeline == null ? null : pipeline.header();
        new ModelHeader(ModelHeader.FORMAT, definition.storedOptions(), rejected, queryId, time, frozen, body)
                .write(out);
        if (pipeline != null) {
            out.writePart(pipeline);
        }
        out.writePart(inspector.evidence());
        out.writePart(intake);
        out.writePart(incidents);
        return out.bytes();
    }

    static StreamModel read(Definition definition, StateReader in) {
        ModelHeader header = ModelHeader.read(in);
        StreamModel model = new StreamModel(definition, header.queryId());
        model.rejected = header.rejected();
        model.time = header.time();
        model.frozen = header.frozen();
        ModelHeader.Body body = header.body();
        if (body != null) {
            Blueprint blueprint = definition.forStored(body.shape());
            Task storedBy = definition.readerOf(body.signature(), blueprint);
            model.pipeline = in.readPart(Pipeline.toRestore(blueprint, model, storedBy, body.samples()));
        }
        model.inspector = new Inspector(model, in.hasBareParts() ? new InputCheck() : in.readPart(new InputCheck()));
        if (header.format() > 1) {
            in.readPart(model.intake);
            in.readPart(model.incidents);
        }
        if (model.pipeline == null || !model.pipeline.blueprint().hasIncidents()) {
            // Under its new definition, no detector would ever close it.
            model.closeIncident(Listener.NONE);
        }
        in.requireEnd();
        return model;
    }
}
