package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/**
 * The latest estimates of many models, sorted into groups that can be compared. It comes from {@link Catalog#peers}, and
 * keeps only the points. It and its groups belong to one thread at a time.
 */
@PublicApi
public interface Peers {
    /** Replaces the model's estimate. One that cannot be compared makes the model {@link #leftOut}. */
    void put(String model, Estimate estimate);

    void remove(String model);

    /** One for each definition, the largest first. They follow later changes. */
    List<PeerGroup> groups();

    /** Empty if the model is unknown or left out. */
    Optional<PeerGroup> groupOf(String model);

    /** For each model that is in no group, the reason, such as "warming up". */
    SortedMap<String, String> leftOut();
}
