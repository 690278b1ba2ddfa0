package io.meridian.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.cli.dashboard.Truth;
import io.meridian.geometry.space.Scatter;

/** A sensor whose truth stands still, so that the error should fall. */
abstract class SteadySensor implements Sensor {
    final Scatter scatter;
    private double first = Double.NaN;

    SteadySensor(Scatter scatter) {
        this.scatter = scatter;
    }

    @Override
    public Verdict judge(JsonNode estimate) {
        double error = scatter.error(Points.of(estimate));
        first = Double.isNaN(first) ? error : first;
        return Verdict.ofError(first, error, error < first);
    }

    @Override
    public Truth.Known truthBehind(JsonNode estimate) {
        return new Truth.Known(scatter.truth(), scatter.error(Points.of(estimate)), null);
    }
}
