package io.meridian.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.cli.dashboard.Truth;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/** EEG of someone who looks at one of three flickering lights in each trial: a faint echo of it, under much noise. */
final class Headset implements Sensor {
    private static final int[] LIGHTS = {13, 17, 21};
    private static final String[] CHANNELS = {"o1", "oz", "o2"};
    private static final double RATE = 128;
    private static final int TRIAL = 256;
    private static final double ECHO = 0.4;
    private static final int ENOUGH_TRIALS = 20;

    private final String name;
    private final RandomGenerator random;
    private long rows;
    private int hertz;

    Headset(String name, RandomGenerator random) {
        this.name = name;
        this.random = random;
    }

    @Override
    public Map<String, Object> next() {
        Map<String, Object> message = new HashMap<>(Map.of("headset", name));
        if (rows % TRIAL == 0) {
            hertz = LIGHTS[random.nextInt(LIGHTS.length)];
            message.put("marker", hertz + "Hz");
        }
        double phase = 2 * Math.PI * hertz * rows++ / RATE;
        double common = random.nextGaussian();
        for (int i = 0; i < CHANNELS.length; i++) {
            message.put(CHANNELS[i], ECHO * Math.sin(phase + i) + common + random.nextGaussian());
        }
        return message;
    }

    @Override
    public Verdict judge(JsonNode estimate) {
        double accuracy = estimate.path("balanced_accuracy").asDouble();
        boolean good = estimate.path("tested").asLong() >= ENOUGH_TRIALS && accuracy > 0.75;
        return Verdict.ofShare(1.0 / LIGHTS.length, accuracy, good);
    }

    @Override
    public Truth.Known truthBehind(JsonNode estimate) {
        return new Truth.Known(null, null, "Each trial's label is the light that was really looked at.");
    }

    @Override
    public int rowsPerSample() {
        return TRIAL;
    }
}
