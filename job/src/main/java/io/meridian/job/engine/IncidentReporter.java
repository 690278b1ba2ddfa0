package io.meridian.job.engine;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbers each name's incidents, and sees that every one that opens also closes, whatever becomes of its model. */
final class IncidentReporter {
    /** Where a model's stream stands. */
    record Position(long count, long time) {
        private static final Position UNKNOWN = new Position(0, Sample.NO_TIME);

        static Position of(KeyedModel keyed) {
            return Quarantine.attempt(keyed::estimate)
                    .map(estimate -> new Position(
                            estimate.count(), estimate.find(Estimate.TIME).orElse(Sample.NO_TIME)))
                    .orElse(UNKNOWN);
        }

        /** The same, where it is needed only to close an incident. */
        static Position ifOpen(KeyedModel keyed) {
            return keyed.incidents().shown() == null ? UNKNOWN : of(keyed);
        }
    }

    private final Outputs outputs;
    /** Metrics read it from another thread. */
    private final Map<Incident.Kind, Long> openByKind = new ConcurrentHashMap<>();

    IncidentReporter(Outputs outputs) {
        this.outputs = outputs;
    }

    long open(Incident.Kind kind) {
        return openByKind.getOrDefault(kind, 0L);
    }

    /** Counts those that an earlier run left open. */
    void resume(IncidentState stored) {
        Stream.of(stored.fault(), stored.silence())
                .filter(Objects::nonNull)
                .forEach(open -> openByKind.merge(open.kind(), 1L, Long::sum));
    }

    /** Passes on what the model has reported, under the name's own id. */
    void report(KeyedModel keyed, Incident own, int width) {
        followChannels(keyed, own);
        closeFault(keyed, new Position(own.count(), own.time()));
        if (own.state() == Incident.State.OPEN) {
            IncidentState before = keyed.incidents();
            long id = before.lastId() + 1;
            var fault =
                    new ReportedIncident(new Incident(id, own.state(), own.count(), own.time(), own.finding()), width);
            send(keyed, fault, new IncidentState(id, fault, before.silence()));
        }
    }

    /** Has the open fault name the channels that the model has come to blame for it. That takes no record. */
    void followChannels(KeyedModel keyed, @Nullable Incident own) {
        IncidentState before = keyed.incidents();
        ReportedIncident fault = before.fault();
        if (own == null || fault == null) {
            return;
        }
        Incident.Finding reported = fault.incident().finding();
        List<Integer> channels = own.finding().channels();
        // A model that went back to stored state may know less, or be in an earlier incident.
        if (own.finding().sinceCount() == reported.sinceCount()
                && channels.size() > reported.channels().size()) {
            var revised = new ReportedIncident(fault.incident().withChannels(channels), fault.width());
            keyed.setIncidents(new IncidentState(before.lastId(), revised, before.silence()));
        }
    }

    /** Follows a running model that has changed with nobody listening, as by a command or a return to stored state. */
    void follow(KeyedModel keyed, Position at) {
        Model model = keyed.model();
        Incident own = model == null ? null : model.incident();
        if (model != null && own == null) {
            closeFault(keyed, at);
        } else if (model != null && own != null && keyed.incidents().fault() == null) {
            report(keyed, own, model.width());
        }
    }

    /** A silence begins with the last sample, and is decided so many milliseconds later. */
    void openSilence(KeyedModel keyed, long millis) {
        Position last = Position.of(keyed);
        IncidentState before = keyed.incidents();
        long id = before.lastId() + 1;
        long time = last.time == Sample.NO_TIME ? last.time : last.time + millis;
        var finding = new Incident.Finding(Incident.Kind.SILENT, last.count, last.time, List.of());
        var silence = new ReportedIncident(new Incident(id, Incident.State.OPEN, last.count, time, finding), 0);
        send(keyed, silence, new IncidentState(id, before.fault(), silence));
    }

    void closeSilence(KeyedModel keyed, Position at) {
        IncidentState before = keyed.incidents();
        ReportedIncident silence = before.silence();
        if (silence != null) {
            send(keyed, silence.closed(at.count, at.time), new IncidentState(before.lastId(), before.fault(), null));
        }
    }

    void closeAll(KeyedModel keyed, Position at) {
        closeSilence(keyed, at);
        closeFault(keyed, at);
    }

    private void closeFault(KeyedModel keyed, Position at) {
        IncidentState before = keyed.incidents();
        ReportedIncident fault = before.fault();
        if (fault != null) {
            send(keyed, fault.closed(at.count, at.time), new IncidentState(before.lastId(), null, before.silence()));
        }
    }

    private void send(KeyedModel keyed, ReportedIncident incident, IncidentState after) {
        keyed.setIncidents(after);
        openByKind.merge(incident.kind(), incident.isOpen() ? 1L : -1L, Long::sum);
        outputs.incident(keyed.name(), incident);
    }
}
