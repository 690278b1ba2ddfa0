package io.meridian.geometry.monitor;

import io.meridian.geometry.Incident;
import io.meridian.geometry.Listener;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Detector;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a {@link Detector}'s verdicts on single samples into one model's incidents: one opening and one closing for each fault. */
public final class Incidents implements Part {
    public static final Option<Boolean> OPTION = Option.flag(
            "incidents",
            "Watch the model for lasting changes, and report each as an incident (default false; health always does).");

    public static final Option<Long> SILENT_AFTER = new Option<>(
            "silent-after",
            "TIME",
            "In the job, open an incident when a model has had no sample for so long: as 30s, 10min or 2h.",
            Incidents::silenceMillis);

    /** The job tells a silence from an outage once a second. */
    private static final long SHORTEST_SILENCE_MILLIS = 1000;

    private static final Duration LONGEST_SILENCE = Duration.ofDays(3650);

    /** The alarms in a row that open an incident. */
    private static final int ALARMS_TO_OPEN = 3;
    /** The normal samples in a row that close it: more after a long fault, or one that has come back before. */
    private static final int FEWEST_TO_CLOSE = 60;

    private static final int MOST_TO_CLOSE = 1000;
    /** A fault that comes so many samples or more after the last is another. */
    private static final int SOON = 300;

    /** The alarms of an open incident from one look for further faults to the next. */
    private static final int REVIEW_INTERVAL = 8;

    private final Suspects suspects = new Suspects();
    private long lastId;
    private @Nullable Incident open;

    private int alarms;
    private long normals;
    /** The alarms of the open incident, and the longest run of normal samples between two of them. */
    private long length;

    private long longestPause;
    /** The number of the last sample that was an alarm within an incident, or 0. */
    private long lastAlarm;

    private static long silenceMillis(String text) {
        double millis = Option.milliseconds(text);
        if (millis < SHORTEST_SILENCE_MILLIS || millis > LONGEST_SILENCE.toMillis()) {
            throw new IllegalArgumentException("expected a time from 1s to ten years, such as 30s, 10min or 2h");
        }
        return Math.round(millis);
    }

    /** The incident that is open, with the channels that have been blamed so far. */
    public @Nullable Incident open() {
        return open;
    }

    /** Takes the detector's verdict on a sample. */
    public void add(Detector.Verdict verdict, Detector<?> detector, Detector.Context sample, Listener listener) {
        boolean wasOpen = open != null;
        if (count(verdict, sample, listener)) {
            open(detector.finding(), sample.count(), sample.time(), listener);
        } else if (wasOpen && open == null) {
            detector.endIncident();
        } else if (verdict == Detector.Verdict.ALARM && open != null && isDueForReview()) {
            review(detector.suspects(open.finding().channels()));
        }
    }

    /** Whether the alarm that was just counted calls for a {@link #review}. */
    public boolean isDueForReview() {
        return open != null && length % REVIEW_INTERVAL == 0;
    }

    /** Hears which channels show a fault now. Those that keep doing so join the open incident's. */
    public void review(List<Integer> channels) {
        Incident incident = Objects.requireNonNull(open);
        List<Integer> blamed = incident.finding().channels();
        List<Integer> further = suspects.add(
                channels.stream().filter(channel -> !blamed.contains(channel)).toList());
        open = incident.withChannels(
                Stream.concat(blamed.stream(), further.stream()).toList());
    }

    /** Counts a verdict, which may close the open incident. Returns whether one is to be {@linkplain #open opened}. */
    public boolean count(Detector.Verdict verdict, Detector.Context sample, Listener listener) {
        if (verdict == Detector.Verdict.ALARM) {
            longestPause = Math.max(longestPause, normals);
            normals = 0;
            length++;
            lastAlarm = open == null ? lastAlarm : sample.count();
            return open == null && ++alarms >= ALARMS_TO_OPEN;
        } else if (verdict == Detector.Verdict.NORMAL) {
            alarms = 0;
            normals++;
            if (open != null && normals >= normalsToClose()) {
                close(sample.count(), sample.time(), listener);
            }
        }
        return false;
    }

    private long normalsToClose() {
        return Math.max(FEWEST_TO_CLOSE, Math.min(MOST_TO_CLOSE, Math.max(length / 4, 3 * longestPause)));
    }

    /** Opens one, when none is open. */
    public void open(Incident.Finding finding, long count, long time, Listener listener) {
        open = new Incident(++lastId, Incident.State.OPEN, count, time, finding);
        alarms = 0;
        length = normals = 0;
        suspects.clear();
        // A fault that is soon back will pause for as long again.
        long pause = count - lastAlarm;
        longestPause = lastAlarm > 0 && pause > 0 && pause < SOON ? pause : 0;
        lastAlarm = count;
        listener.incident(open);
    }

    /** Closes the open one, if any. */
    public void close(long count, long time, Listener listener) {
        Incident closing = open;
        open = null;
        alarms = 0;
        if (closing != null) {
            listener.incident(new Incident(closing.id(), Incident.State.CLOSED, count, time, closing.finding()));
        }
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(lastId);
        out.writeInt(alarms);
        out.writeLong(normals);
        out.writeLong(length);
        out.writeLong(longestPause);
        out.writeLong(lastAlarm);
        out.writePart(suspects);
        out.writeBoolean(open != null);
        if (open != null) {
            out.writeLong(open.count());
            out.writeLong(open.time());
            out.writeString(open.finding().kind().name());
            out.writeLong(open.finding().sinceCount());
            out.writeLong(open.finding().since());
            out.writeInt(open.finding().channels().size());
            open.finding().channels().forEach(out::writeInt);
        }
    }

    @Override
    public void read(StateReader in, int version) {
        lastId = in.readLong();
        alarms = in.readInt();
        normals = in.readLong();
        length = in.readLong();
        longestPause = in.readLong();
        lastAlarm = in.readLong();
        in.readPart(suspects);
        if (in.readBoolean()) {
            open = new Incident(lastId, Incident.State.OPEN, in.readLong(), in.readLong(), readFinding(in));
        }
    }

    private static Incident.Finding readFinding(StateReader in) {
        return new Incident.Finding(
                Incident.Kind.valueOf(in.readString()),
                in.readLong(),
                in.readLong(),
                IntStream.range(0, in.readCount()).mapToObj(i -> in.readInt()).toList());
    }
}
