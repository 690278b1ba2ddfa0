package io.meridian.job.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Random;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.Test;

/** What the job says of how good its models are, across a savepoint. */
class EstimateQualityTest {
    private final Random random = new Random(2);

    /** Standard normal rows of 4 numbers, of which every second has the label 1, and is shifted by so much. */
    private void send(Bench bench, int count, double shift) throws Exception {
        for (int i = 0; i < count; i++) {
            double[] x = {
                random.nextGaussian() + shift * (i % 2),
                random.nextGaussian(),
                random.nextGaussian(),
                random.nextGaussian()
            };
            bench.tell("m", Bench.JSON.writeValueAsString(Map.of("x", x, "label", "" + i % 2)));
        }
    }

    @Test
    void theStandardErrorGoesOn() throws Exception {
        Map<String, String> options = Map.of("task", "mean", "manifold", "euclidean", "dim", "4");
        OperatorSubtaskState state;
        try (Bench bench = new Bench(options, null)) {
            send(bench, 390, 0);
            state = bench.savepoint();
        }
        try (Bench bench = new Bench(options, state)) {
            send(bench, 10, 0);
            assertThat(bench.last("m").path("standard_error").asDouble())
                    .isCloseTo(Math.sqrt(4 / 400.0), withinPercentage(33));
        }
    }

    /** Classes 2 deviations apart allow an accuracy of Φ(1) = 0.84. Then the shift turns round. */
    @Test
    void theProbabilitiesStayAndTheAccuracyFollowsAFrozenModel() throws Exception {
        Map<String, String> options = Map.of("task", "classify", "manifold", "euclidean", "dim", "4", "scores", "true");
        OperatorSubtaskState state;
        try (Bench bench = new Bench(options, null)) {
            send(bench, 1000, 2);
            assertThat(bench.last("m").path("accuracy").asDouble()).isCloseTo(0.84, within(0.04));
            bench.tell("m", "{\"command\": \"freeze\"}");
            send(bench, 200, -2);
            state = bench.savepoint();
        }
        try (Bench bench = new Bench(options, state)) {
            bench.tell("m", "{\"x\": [2, 1, 1, 1]}");
            assertThat(bench.scores().get(0).at("/probabilities/1").asDouble())
                    .isCloseTo(1 / (1 + Math.exp(-2)), within(0.08));
            send(bench, 200, -2);
            JsonNode estimate = bench.last("m");
            assertThat(estimate.path("tested").asInt()).isEqualTo(400);
            assertThat(estimate.path("accuracy").asDouble()).isCloseTo(0.84 / 2, within(0.05));
        }
    }
}
