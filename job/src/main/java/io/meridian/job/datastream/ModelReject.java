package io.meridian.job.datastream;

import io.meridian.geometry.annotation.PublicApi;
import io.meridian.job.config.Values;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * A sample or a command that was set aside.
 *
 * @param model null if the key named none
 * @param kind a short fixed word, such as {@code no-sample}, by which rejects are counted
 * @param reason the cause and the remedy
 * @param excerpt the start of the element's text, or of the sample's numbers
 */
@PublicApi
@TypeInfo(ResultTypeFactory.class)
public record ModelReject(@Nullable String model, String kind, String reason, String excerpt) {
    @Override
    public String toString() {
        return Values.show(model + " " + kind + ": " + reason + " (" + excerpt + ")");
    }
}
