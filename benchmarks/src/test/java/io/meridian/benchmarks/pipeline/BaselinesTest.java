package io.meridian.benchmarks.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BaselinesTest {
    @Test
    void theTextbookJobFindsTheMeanOfPointsOnAGreatCircle() throws Exception {
        List<byte[]> points = Stream.of(0.1, 0.9, 0.2)
                .map(angle -> ("{\"x\":[" + Math.cos(angle) + ",0," + Math.sin(angle) + "]}").getBytes(UTF_8))
                .toList();
        Load load = new Load(1, 3, 1, 3, points);
        try (Testbed testbed = new Testbed()) {
            testbed.fill(load);
            JsonNode point =
                    run(testbed, Contender.textbook(), load).iterator().next().required("point");
            assertThat(new ObjectMapper().treeToValue(point, double[].class))
                    .containsExactly(new double[] {Math.cos(0.4), 0, Math.sin(0.4)}, within(1e-12));
        }
    }

    @Test
    void thePassThroughJobCountsSamplesAndNotRecords() throws Exception {
        Load load = Load.binary(3, 5, 2, 4);
        try (Testbed testbed = new Testbed()) {
            testbed.fill(load);
            assertThat(run(testbed, Contender.passThrough(load), load))
                    .extracting(estimate -> Estimates.count(estimate))
                    .containsExactly(20L, 20L, 20L);
        }
    }

    private static List<JsonNode> run(Testbed testbed, Contender contender, Load load) throws Exception {
        try (RunningJob job = testbed.start(contender, load);
                Estimates estimates = job.estimates()) {
            job.await(load.records());
            return List.copyOf(estimates.verify(load).values());
        }
    }
}
