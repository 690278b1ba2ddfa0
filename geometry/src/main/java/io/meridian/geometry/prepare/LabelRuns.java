package io.meridian.geometry.prepare;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import org.jspecify.annotations.Nullable;

/** How long the runs of one label are: the mean, over the labelled samples, of the length of the run that each is in. */
final class LabelRuns implements Part {
    private static final Key<Double> LENGTH = Key.magnitude("label_run");

    private @Nullable String last;
    private long run;
    private long count;
    private double meanLength = 1;

    void add(@Nullable String label) {
        if (label != null && !label.isEmpty()) {
            run = label.equals(last) ? run + 1 : 1;
            last = label;
            // The first r odd numbers add up to r².
            meanLength += (2 * run - 1 - meanLength) / ++count;
        }
    }

    double meanLength() {
        return meanLength;
    }

    void describe(Estimate.Builder estimate) {
        if (count > 0) {
            estimate.put(LENGTH, meanLength);
        }
    }

    void set(Estimate estimate) {
        estimate.find(LENGTH).ifPresent(length -> {
            meanLength = length;
            count = Math.max(1, estimate.count());
        });
    }

    @Override
    public void write(StateWriter out) {
        out.writeNullableString(last);
        out.writeLong(run);
        out.writeLong(count);
        out.writeDouble(meanLength);
    }

    @Override
    public void read(StateReader in, int version) {
        last = in.readNullableString();
        run = in.readLong();
        count = in.readLong();
        meanLength = in.readDouble();
    }
}
