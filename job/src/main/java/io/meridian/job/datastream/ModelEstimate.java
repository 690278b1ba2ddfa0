package io.meridian.job.datastream;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.annotation.PublicApi;
import io.meridian.job.config.Values;
import org.apache.flink.api.common.typeinfo.TypeInfo;

/**
 * What a model has learnt so far. It replaces the model's earlier estimates.
 *
 * @param dropped the model is gone, by a command or for idleness, and the estimate is an empty one
 */
@PublicApi
@TypeInfo(ResultTypeFactory.class)
public record ModelEstimate(String model, Estimate estimate, boolean dropped) {
    @Override
    public String toString() {
        return Values.show(model) + " " + (dropped ? "dropped" : Values.show(estimate));
    }
}
