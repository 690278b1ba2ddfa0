package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.option.BadSize;

/** The distance on one manifold, from {@link Catalog#distance}. It owns scratch space, and belongs to one thread at a time. */
@PublicApi
public interface Distance {
    /**
     * The distance that scores and {@code spread} are measured in.
     *
     * @param a a sample or an estimate's point, nested or flat by rows. Where the options give no size, it gives that
     *     of a sample
     * @throws BadSample if either is not a point of the manifold, or their sizes differ
     * @throws BadSize if the options make no sense at the size of the first
     */
    double between(Numbers a, Numbers b);
}
