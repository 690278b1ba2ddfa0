package io.meridian.job.datastream;

import io.meridian.geometry.annotation.PublicApi;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Reads one thing from an element of the user's stream. If it throws, the element becomes a reject and the job goes on.
 *
 * @param <T> the elements
 * @param <V> what is read
 */
@PublicApi
@FunctionalInterface
public interface Extractor<T, V> extends Serializable {
    /** Null if the element has none. An array is not kept, and may be used again for the next element. */
    @Nullable
    V from(T element) throws Exception;
}
