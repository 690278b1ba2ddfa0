package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SortedSet;

/** The models of one definition among some {@link Peers}. */
@PublicApi
public interface PeerGroup {
    /**
     * A model's place among its peers.
     *
     * @param distance from the group's median
     * @param unlike that over the median of all the distances, or over their mean where the median is 0
     */
    @PublicApi
    record Place(String model, double distance, double unlike) {}

    /**
     * How far apart two models are.
     *
     * @param standardErrors the distance over √(a² + b²), for their standard errors; empty unless both have one
     */
    @PublicApi
    record Gap(double distance, OptionalDouble standardErrors) {}

    /** What they have in common, such as "mean on spd log-euclidean 8, band 8-12". */
    String definition();

    SortedSet<String> models();

    /** The count of those whose estimates do not name their metric, which was therefore assumed. */
    int withAssumedMetric();

    /** Every model, the most unlike first, and by name among equals. It takes a few passes over them. */
    List<Place> rank();

    /** Throws {@link IllegalArgumentException} unless both are among {@link #models}. */
    Gap between(String a, String b);
}
