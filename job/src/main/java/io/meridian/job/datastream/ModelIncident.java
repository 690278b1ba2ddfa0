package io.meridian.job.datastream;

import io.meridian.geometry.Incident;
import io.meridian.geometry.annotation.PublicApi;
import io.meridian.job.config.Values;
import org.apache.flink.api.common.typeinfo.TypeInfo;

/** The opening or the closing of one of a model's incidents. */
@PublicApi
@TypeInfo(ResultTypeFactory.class)
public record ModelIncident(String model, Incident incident) {
    @Override
    public String toString() {
        return Values.show(model) + " " + Values.show(incident.asMap());
    }
}
