package io.meridian.geometry.task.centre;

/** What a {@link FactorHistory} is told of one sample. A task keeps one, as scratch space. */
final class Arrival {
    /** The centre, before it learns the sample. */
    @SuppressWarnings("NullAway.Init") // History sets all the fields for each sample.
    Centre centre;

    @SuppressWarnings("NullAway.Init")
    PointSample sample;

    double weight;
    /** The weight of the earlier samples, after this one's decay. */
    double past;
    /** Whether there is a half-life. */
    boolean forgets;
    /** Whether the {@linkplain History#leader average leads}, and so the sample's distance is that from its fast iterate. */
    boolean led;
    /** The number of samples so far, or at most as many as a half-life remembers. */
    double count;
    /** {@link PolyakAverage#boost} of that count. */
    double boost;

    double total() {
        return past + weight;
    }

    double share() {
        return weight / (past + weight);
    }
}
