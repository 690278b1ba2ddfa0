package io.meridian.cli.dashboard;

import java.util.List;

/** Some of one model's estimates since it was last dropped or reset, or went back to a checkpoint. */
final class Past {
    private final int most;
    private final int largest;
    private Sampling<TopicReader.Message> kept;
    private long count;

    /** Keeps at most so many, each of at most so many bytes. */
    Past(int most, int largest) {
        this.most = most;
        this.largest = largest;
        kept = new Sampling<>(most);
    }

    void add(TopicReader.Message estimate) {
        byte[] value = estimate.value();
        long n = value == null ? -1 : Records.scalars(value).path("n").asLong(count);
        if (n < count) {
            kept = new Sampling<>(most);
        }
        count = n;
        if (value != null && value.length <= largest) {
            kept.add(estimate);
        }
    }

    List<TopicReader.Message> estimates() {
        return kept.items();
    }
}
