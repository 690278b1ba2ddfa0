package io.meridian.job.engine;

import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;

/**
 * What a model's parts have taken in since it was last merged.
 *
 * @param origin of the latest record
 */
record News(String model, long samples, long rejects, Origin origin) {
    /** One reject for all the samples, since a snapshot cannot be taken apart. */
    Reject reject(String kind, String reason) {
        String count = samples == 1 ? "1 sample" : samples + " samples";
        return new Reject(kind, count + ", up to this record, could not be merged: " + reason, model, "", origin);
    }
}
