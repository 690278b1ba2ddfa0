package io.meridian.geometry.monitor.change;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Key;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.List;

/** Tells when dead samples, which are repeated rows or singular windows, have lasted longer than chance explains. */
public final class StuckDetector implements Part {
    /** Over the longest stretch that came to nothing. */
    private static final double MARGIN = 3;

    private static final Key<Long> LONGEST = Key.count("longest_dead_stretch");

    private final Mark start = new Mark();
    private long stretch;
    private long longest;
    private boolean stuck;

    /** Notes the sample that a stretch may have begun with. */
    public void markStart(long count, long time) {
        start.set(count, time);
    }

    /** The dead samples that the stream ends with. */
    public long stretch() {
        return stretch;
    }

    /** Counts a dead sample. It takes more than so many, and an armed model, to be stuck. */
    public void addDead(double fewest, boolean armed) {
        stretch++;
        stuck = armed && stretch > Math.max(fewest, MARGIN * longest);
    }

    /** A stretch before the model was armed may have been a sensor that was not yet connected, and sets no standard. */
    public void addLive(boolean armed) {
        if (stretch > 0) {
            longest = stuck || !armed ? longest : Math.max(longest, stretch);
            stretch = 0;
            stuck = false;
        }
    }

    public boolean isStuck() {
        return stuck;
    }

    public Incident.Finding finding() {
        return start.finding(Incident.Kind.STUCK, List.of());
    }

    public void describe(Estimate.Builder calibration) {
        calibration.put(LONGEST, longest);
    }

    public void set(Estimate calibration) {
        longest = Calibration.require(calibration, LONGEST);
    }

    @Override
    public void write(StateWriter out) {
        out.writePart(start);
        out.writeLong(stretch);
        out.writeLong(longest);
        out.writeBoolean(stuck);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readPart(start);
        stretch = in.readLong();
        longest = in.readLong();
        stuck = in.readBoolean();
    }
}
