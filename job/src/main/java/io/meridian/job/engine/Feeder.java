package io.meridian.job.engine;

import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;
import io.meridian.geometry.BadSample;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import io.meridian.geometry.Provenance;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes a batch's samples to a model, each judged alone. Scores, incidents and rejects are held until the model's call has
 * returned, so that an output's exception never passes through the model, to be caught there or mistaken for its own.
 */
final class Feeder implements Listener {
    /** What the model threw, and the index of the first sample that it did not take in. */
    record Failure(Throwable cause, int index) {}

    private final Sample sample = new Sample();
    private final List<Score> scores = new ArrayList<>();
    private final List<BadSample> rejects = new ArrayList<>();
    private final List<Reject> heldRejects = new ArrayList<>();
    private final List<Incident> incidents = new ArrayList<>();
    private final Outputs outputs;
    private final IncidentReporter reporter;
    private String name = "";
    private boolean onlyOffers;

    Feeder(Outputs outputs, IncidentReporter reporter) {
        this.reporter = reporter;
        this.outputs = outputs;
    }

    /** From now on the samples' own times release no held rows. */
    void onlyOffer() {
        onlyOffers = true;
    }

    /** Makes a call that releases a model's held rows. Returns what the model threw, if anything. */
    @Nullable
    Throwable release(KeyedModel keyed, Model model, Consumer<Listener> call) {
        name = keyed.name();
        Throwable failure = null;
        try {
            call.accept(this);
            reporter.followChannels(keyed, model.incident());
        } catch (Throwable e) {
            failure = e;
        }
        try {
            emit(keyed, model, reason -> new Reject(reason.kind(), reason.reason(), name, "", Origin.file("", 0)));
        } catch (Unencodable e) {
            failure = failure != null ? failure : e;
        }
        return failure;
    }

    /** Feeds the samples from one index up to another, or until the model fails. */
    @Nullable
    Failure feed(Batch samples, int from, int to, KeyedModel keyed, Model model) {
        name = samples.model();
        Failure failure = null;
        for (int i = from; i < to && failure == null; ) {
            int taken = 0;
            try {
                taken = to - i > 1 ? feedRun(samples, i, to - i, model) : 0;
                if (taken == 0) {
                    feedOne(samples, i, model);
                    taken = 1;
                }
            } catch (Throwable e) {
                failure = new Failure(e, i);
            }
            if (!scores.isEmpty() || !rejects.isEmpty() || !heldRejects.isEmpty() || !incidents.isEmpty()) {
                try {
                    int index = i;
                    emit(keyed, model, reason -> samples.reject(index, reason.kind(), reason.reason()));
                } catch (Unencodable e) {
                    failure = failure != null ? failure : new Failure(e, i + taken);
                }
            }
            i += taken;
        }
        if (failure == null) {
            reporter.followChannels(keyed, model.incident());
        }
        return failure;
    }

    @Override
    public void score(Score score) {
        scores.add(score);
    }

    @Override
    public void incident(Incident incident) {
        incidents.add(incident);
    }

    @Override
    public void reject(BadSample reason) {
        rejects.add(reason);
    }

    @Override
    public void reject(BadSample reason, Sample row) {
        Provenance from = row.provenance();
        Origin origin = new Origin(from.name(), from.partition(), from.position(), from.index());
        double[] values = Arrays.copyOfRange(row.values(), row.offset(), row.offset() + row.length());
        heldRejects.add(new Batch(name, 1, row.nesting(), values, Annotations.NONE, origin)
                .reject(0, reason.kind(), reason.reason()));
    }

    private int feedRun(Batch samples, int first, int count, Model model) {
        Annotations about = samples.annotations();
        int run = about.hasWeights() ? 0 : model.learnRun(view(samples, first), count);
        for (int i = first; about.hasTimes() && i < first + run; i++) {
            model.stamp(view(samples, i), about.time(i));
        }
        return run;
    }

    private void feedOne(Batch samples, int i, Model model) {
        view(samples, i);
        Annotations about = samples.annotations();
        if (about != Annotations.NONE) {
            sample.weight(about.weight(i));
            sample.time(about.time(i));
            sample.label(about.label(i));
            sample.target(about.target(i));
            sample.queryId(about.query(i));
            sample.keep(about.keep(i));
        }
        Origin origin = samples.origin();
        sample.provenance().set(origin.source(), origin.partition(), origin.positionAfter(i), origin.indexAfter(i));
        try {
            if (onlyOffers) {
                model.offer(sample, this);
            } else {
                model.learn(sample, this);
            }
        } catch (BadSample e) {
            reject(e);
        }
    }

    private Sample view(Batch samples, int i) {
        sample.set(samples.values(), i * samples.width(), samples.width(), samples.nesting());
        return sample;
    }

    private void emit(KeyedModel keyed, Model model, Function<BadSample, Reject> toReject) {
        try {
            for (Incident incident : incidents) {
                reporter.report(keyed, incident, model.width());
            }
            for (BadSample reason : rejects) {
                outputs.reject(toReject.apply(reason));
            }
            heldRejects.forEach(outputs::reject);
            for (Score score : scores) {
                outputs.score(name, model.width(), score);
            }
        } finally {
            rejects.clear();
            heldRejects.clear();
            scores.clear();
            incidents.clear();
        }
    }
}
