package io.meridian.cli.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** What a simulation knows, to be shown beside the estimates. */
public interface Truth {
    Truth UNKNOWN = estimate -> null;

    /**
     * The truth behind one estimate.
     *
     * @param point the true point at the time of the estimate, in its layout
     * @param error the estimate's geodesic distance from that
     * @param remark for a truth that is no point
     */
    record Known(
            @Nullable Object point,
            @Nullable Double error,
            @Nullable String remark) {}

    /** Any thread may ask. */
    @Nullable
    Known behind(JsonNode estimate);
}
