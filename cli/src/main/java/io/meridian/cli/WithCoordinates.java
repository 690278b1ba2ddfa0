package io.meridian.cli;

import io.meridian.connectors.record.Reject;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Score;
import io.meridian.job.engine.Outputs;
import io.meridian.job.engine.ReportedIncident;

/**
 * Outputs that also write each score's coordinates.
 *
 * @param passesScores whether the others want the scores too, whose digits cost more than the learning
 */
record WithCoordinates(Outputs others, CoordinatesFile file, boolean passesScores) implements Outputs {
    @Override
    public void score(String model, int width, Score score) {
        if (passesScores) {
            others.score(model, width, score);
        }
        file.write(model, score.find(Score.COORDINATES).orElse(null));
    }

    @Override
    public void estimate(String model, Estimate estimate) {
        others.estimate(model, estimate);
    }

    @Override
    public void incident(String model, ReportedIncident incident) {
        others.incident(model, incident);
    }

    @Override
    public void reject(Reject reject) {
        others.reject(reject);
    }

    @Override
    public void dropped(String model) {
        others.dropped(model);
    }

    @Override
    public void requireEncodable(Estimate estimate) {
        others.requireEncodable(estimate);
    }
}
