package io.meridian.example.flink;

import io.meridian.job.datastream.Learning;
import io.meridian.job.datastream.Results;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Follows each robot's mean orientation, and reports the readings that lie far from it. */
public final class OrientationJob {
    private OrientationJob() {}

    public static void main(String[] arguments) throws Exception {
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
        environment.enableCheckpointing(5000);
        Results results = learn(Fleet.readings(environment));

        results.estimates().print("estimate");
        results.scores().filter(scored -> scored.score().isAlarm()).print("alarm");
        results.rejects().print("reject");
        environment.execute("orientation");
    }

    static Results learn(DataStream<Reading> readings) {
        return Learning.of("orientation", readings.keyBy(Reading::robot))
                .model(Map.of("task", "mean", "manifold", "so3", "as", "wxyz", "scores", true))
                .vector(Reading::quaternion)
                .time(Reading::millis)
                .build();
    }
}
