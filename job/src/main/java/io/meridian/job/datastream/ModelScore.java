package io.meridian.job.datastream;

import io.meridian.geometry.Score;
import io.meridian.geometry.annotation.PublicApi;
import io.meridian.job.config.Values;
import org.apache.flink.api.common.typeinfo.TypeInfo;

/** What a model made of a sample, before it learnt it. */
@PublicApi
@TypeInfo(ResultTypeFactory.class)
public record ModelScore(String model, Score score) {
    @Override
    public String toString() {
        return Values.show(model) + " " + Values.show(score.asMap());
    }
}
