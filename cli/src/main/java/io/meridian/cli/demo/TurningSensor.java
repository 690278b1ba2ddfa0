package io.meridian.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.cli.dashboard.Truth;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.space.Space;
import java.util.Map;

/** A sensor whose truth turns at a steady speed. The estimate should stay close behind, however far it turns. */
abstract class TurningSensor implements Sensor {
    private static final double CLOSE = 0.2;

    private final Space space;
    private final double radiansPerRow;
    private long rows;

    TurningSensor(Space space, double radiansPerRow) {
        this.space = space;
        this.radiansPerRow = radiansPerRow;
    }

    /** The true point after a turn by this angle, as an estimate would show it. */
    abstract Object truth(double angle);

    abstract Map<String, Object> measure(double angle);

    @Override
    public Map<String, Object> next() {
        return measure(radiansPerRow * ++rows);
    }

    @Override
    public Verdict judge(JsonNode estimate) {
        double error = error(estimate);
        return Verdict.ofError(angle(estimate), error, error < CLOSE && angle(estimate) > 2 * CLOSE);
    }

    @Override
    public Truth.Known truthBehind(JsonNode estimate) {
        return new Truth.Known(truth(angle(estimate)), error(estimate), null);
    }

    private double angle(JsonNode estimate) {
        return radiansPerRow * estimate.get("n").asLong();
    }

    private double error(JsonNode estimate) {
        double[] tangent = new double[space.manifold().tangentSize()];
        return space.geodesic("an error").log(locate(truth(angle(estimate))), locate(Points.of(estimate)), tangent);
    }

    private double[] locate(Object point) {
        double[] location = new double[space.manifold().size()];
        space.layout().readEstimate(Numbers.of(point), location);
        return location;
    }
}
