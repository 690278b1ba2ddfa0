package io.meridian.job.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.Test;

class EvokedResponsesTest {
    private final Random random = new Random(1);

    /** Trials of 20 rows under strong hum, whose response is a bump that is up or down by turns. */
    private void send(Bench bench, int from, int to) throws Exception {
        for (int i = from; i < to; i++) {
            int sign = i / 20 % 2 == 0 ? 1 : -1;
            double hum = 50 * Math.sin(2 * Math.PI * 50.1 * i / 250);
            double bump = 3 * sign * Math.exp(-Math.pow((i % 20 - 8) / 3.0, 2));
            bench.tell(
                    "m",
                    "{\"x\": [%s, %s], \"label\": \"%d\"}"
                            .formatted(
                                    hum + bump + random.nextGaussian(),
                                    hum + random.nextGaussian(),
                                    i % 20 == 0 ? sign : 0));
        }
    }

    @Test
    void theNotchAndTheResponsesGoOnAfterASavepointInMidEpoch() throws Exception {
        Map<String, String> options =
                new HashMap<>(Map.of("task", "classify", "manifold", "spd", "dim", "2", "scores", "true"));
        options.putAll(Map.of("notch", "50", "rate", "250", "epoch", "0:20", "covariance", "erp"));
        OperatorSubtaskState state;
        try (Bench bench = new Bench(options, null)) {
            send(bench, 0, 1210);
            state = bench.savepoint();
        }
        try (Bench bench = new Bench(options, state)) {
            send(bench, 1210, 1400);
            assertThat(bench.scores())
                    .hasSize(10)
                    .allMatch(score -> score.get("predicted").equals(score.get("label")));
        }
    }
}
