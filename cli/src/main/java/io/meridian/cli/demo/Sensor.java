package io.meridian.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.cli.dashboard.Truth;
import java.util.Map;

/** A simulated device. It knows the truth, and so can judge what its model makes of it. Threads take turns by its lock. */
interface Sensor {
    /** The fields of the next JSON message. */
    Map<String, Object> next();

    /** Takes in the model's next estimate or incident. */
    Verdict judge(JsonNode record);

    /** What was really so when the model gave this estimate. */
    Truth.Known truthBehind(JsonNode estimate);

    default int rowsPerSample() {
        return 1;
    }
}
