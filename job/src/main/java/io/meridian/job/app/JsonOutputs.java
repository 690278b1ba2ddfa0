package io.meridian.job.app;

import io.meridian.connectors.codec.JsonWriter;
import io.meridian.connectors.record.Reject;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Score;
import io.meridian.job.engine.Outputs;
import io.meridian.job.engine.ReportedIncident;
import io.meridian.job.engine.Unencodable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Encodes estimates, scores and incidents as JSON, and passes each on with its model's name. {@code fit} shares it, so it loads
 * neither Flink nor Kafka. For one thread.
 */
public final class JsonOutputs implements Outputs {
    private static final String CHANNEL_NAMES = "channel_names";
    private static final Set<Class<?>> PLAIN =
            Set.of(String.class, Boolean.class, Integer.class, Long.class, Double.class, double[].class);

    private final Function<String, List<String>> columns;
    private final BiConsumer<String, byte[]> estimates;
    private final BiConsumer<String, byte[]> scores;
    private final BiConsumer<String, byte[]> incidents;
    private final Consumer<Reject> rejects;
    private final Consumer<String> tombstones;
    private final JsonWriter json = new JsonWriter();
    private final ScoreFields scoreFields = new ScoreFields();

    /**
     * @param columns from a model to the names of its columns, which scores and incidents give their channels
     * @param tombstones takes the names of dropped models
     */
    public JsonOutputs(
            Function<String, List<String>> columns,
            BiConsumer<String, byte[]> estimates,
            BiConsumer<String, byte[]> scores,
            BiConsumer<String, byte[]> incidents,
            Consumer<Reject> rejects,
            Consumer<String> tombstones) {
        this.columns = columns;
        this.estimates = estimates;
        this.scores = scores;
        this.incidents = incidents;
        this.rejects = rejects;
        this.tombstones = tombstones;
    }

    @Override
    public void estimate(String model, Estimate estimate) {
        estimates.accept(
                model,
                encode(
                        model,
                        estimate.get(Estimate.INCIDENT.name()) instanceof ReportedIncident open
                                ? estimate.toBuilder()
                                        .put(Estimate.INCIDENT, fields(model, open))
                                        .build()
                                : estimate));
    }

    @Override
    public void score(String model, int width, Score score) {
        scores.accept(model, Unencodable.ifFails(() -> encode(model, width, score)));
    }

    @Override
    public void incident(String model, ReportedIncident incident) {
        incidents.accept(
                model, json.begin(model).fields(fields(model, incident)).finish());
    }

    @Override
    public void reject(Reject reject) {
        rejects.accept(reject);
    }

    @Override
    public void dropped(String model) {
        tombstones.accept(model);
    }

    @Override
    public void requireEncodable(Estimate estimate) {
        // Checkpoints ask this of many models, and a look at the types costs far less than the digits.
        if (!Unencodable.ifFails(() -> isPlain(estimate))) {
            encode("", estimate);
        }
    }

    private static boolean isPlain(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.values().stream().allMatch(JsonOutputs::isPlain);
        }
        if (value instanceof List<?> list) {
            return list.stream().allMatch(JsonOutputs::isPlain);
        }
        if (value instanceof Object[] rows) {
            return isPlain(Arrays.asList(rows));
        }
        return value == null || PLAIN.contains(value.getClass());
    }

    private byte[] encode(String model, Estimate estimate) {
        return Unencodable.ifFails(() -> json.begin(model).fields(estimate).finish());
    }

    private byte[] encode(String model, int width, Score score) {
        json.begin(model);
        score.visit(scoreFields);
        String keep = score.keep();
        if (keep != null) {
            json.verbatim("keep", keep);
        }
        List<Integer> channels = score.channels();
        List<String> names = channels == null ? null : names(model, width, channels);
        if (names != null) {
            json.field(CHANNEL_NAMES, names);
        }
        return json.finish();
    }

    private Map<String, @Nullable Object> fields(String model, ReportedIncident reported) {
        Map<String, @Nullable Object> fields = reported.incident().asMap();
        List<Integer> channels = reported.incident().finding().channels();
        List<String> names = channels.isEmpty() ? List.of() : names(model, reported.width(), channels);
        if (names != null) {
            fields.put(CHANNEL_NAMES, names);
        }
        return fields;
    }

    private @Nullable List<String> names(String model, int width, List<Integer> channels) {
        List<String> names = columns.apply(model);
        // A range stands for several columns, and then the list no longer lines up with the channels.
        if (width == 0 || names.size() != width) {
            return null;
        }
        List<String> chosen = new ArrayList<>(channels.size());
        for (int channel : channels) {
            chosen.add(names.get((channel - 1) % width));
        }
        return chosen;
    }

    private final class ScoreFields implements Score.Visitor {
        @Override
        public void whole(String name, long value) {
            json.field(name, value);
        }

        @Override
        public void number(String name, double value) {
            json.field(name, value);
        }

        @Override
        public void value(String name, @Nullable Object value) {
            json.field(name, value);
        }
    }
}
