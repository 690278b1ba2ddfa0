package io.meridian.job.engine;

import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.job.engine.PartReport.Snapshot;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A parallel model without its open parts, to which their snapshots are added afresh in each merge. */
final class MergeBase {
    private @Nullable Model base;

    /**
     * Takes in the ended parts for good, and returns a new model that has the open ones too.
     *
     * @param current the model as it stands, which is the base at the first call. It is not changed
     */
    Model plus(Learner learner, Model current, Collection<Snapshot> ended, Collection<Snapshot> open) {
        if (base == null) {
            base = learner.restore(current.save());
        }
        addTo(base, learner, ended);
        Model merged = learner.restore(base.save());
        addTo(merged, learner, open);
        return merged;
    }

    private static void addTo(Model whole, Learner learner, Collection<Snapshot> parts) {
        for (Snapshot snapshot : parts) {
            Model part = snapshot.saved().length == 0 ? learner.newModel() : learner.restore(snapshot.saved());
            for (long missing = snapshot.rejected() - part.rejected(); missing > 0; missing--) {
                part.countReject();
            }
            // Parts know nothing of a freeze. They began after it, and a frozen model takes only their counts.
            whole.merge(part);
        }
    }
}
