package io.meridian.cli.client;

import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.job.config.Glob;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads what a topic holds of the models that match a glob. */
public final class Watcher implements AutoCloseable {
    /** The value is JSON, or null if the model was removed from the topic. A reject may name no model, and then has "". */
    public record Update(String model, @Nullable String value) {}

    /** The broker has stopped answering. It may come back. */
    public static final class Silence extends IOException {
        private Silence(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private static final Duration POLL = Duration.ofSeconds(1);

    private final KafkaSettings settings;
    private final Glob models;
    private final List<TopicPartition> partitions;
    private final Consumer<String, String> consumer;

    public Watcher(KafkaSettings settings, String topic, Glob models) throws IOException {
        this.settings = settings;
        this.models = models;
        partitions = Clients.partitions(settings, topic);
        consumer = Clients.consumer(settings);
        consumer.assign(partitions);
    }

    /** Reads to the present end of the topic, and returns the last update of each model, by name. */
    public List<Update> latest() throws IOException {
        Map<String, Update> latest = new TreeMap<>();
        catchUp(update -> latest.put(update.model(), update));
        return List.copyOf(latest.values());
    }

    /** Reads to the present end of the topic. */
    public void catchUp(java.util.function.Consumer<Update> updates) throws IOException {
        try {
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                next().forEach(updates);
            }
        } catch (KafkaException e) {
            throw Clients.failure(settings, e);
        }
    }

    /** What arrives within a moment, which may be nothing. */
    public List<Update> next() throws IOException {
        List<Update> updates = new ArrayList<>();
        try {
            ConsumerRecords<String, String> records = consumer.poll(POLL);
            if (records.isEmpty()) {
                // A poll cannot tell a quiet topic from a broker that has gone.
                consumer.endOffsets(partitions, Clients.PATIENCE);
            }
            for (ConsumerRecord<String, String> record : records) {
                String model = Objects.requireNonNullElse(record.key(), "");
                if (models.matches(model)) {
                    updates.add(new Update(model, record.value()));
                }
            }
        } catch (TimeoutException e) {
            throw new Silence(Clients.failure(settings, e));
        } catch (KafkaException e) {
            throw Clients.failure(settings, e);
        }
        return updates;
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
