package io.meridian.benchmarks.pipeline;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.meridian.connectors.kafka.KafkaSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads a job's estimates topic from its start. */
final class Estimates implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Consumer<String, byte[]> consumer;

    Estimates(KafkaSettings kafka) {
        consumer =
                new KafkaConsumer<>(kafka.consumerProperties(), new StringDeserializer(), new ByteArrayDeserializer());
        consumer.assign(List.of(new TopicPartition(kafka.topics().estimates(), 0)));
        consumer.seekToBeginning(consumer.assignment());
    }

    /** The next estimates. It is for those that must come: it throws if none does. */
    Iterable<ConsumerRecord<String, byte[]>> next() {
        var records = consumer.poll(PATIENCE);
        if (records.isEmpty()) {
            throw new IllegalStateException(
                    "the estimates have stopped, and not every model's count equals what was sent");
        }
        return records;
    }

    /** The last estimate of each model, once each has counted exactly the samples of the load. Throws otherwise. */
    Map<String, JsonNode> verify(Load load) {
        Map<String, byte[]> unread = new HashMap<>();
        Map<String, JsonNode> latest = new HashMap<>();
        while (latest.values().stream()
                        .filter(estimate -> count(estimate) == load.samplesPerModel())
                        .count()
                < load.models()) {
            do {
                next().forEach(record -> unread.put(record.key(), record.value()));
            } while (consumer.currentLag(consumer.assignment().iterator().next())
                            .orElse(0)
                    > 0);
            unread.forEach((model, value) -> latest.put(model, parse(value)));
            unread.clear();
        }
        return latest;
    }

    static long count(JsonNode estimate) {
        return estimate.required("n").asLong();
    }

    /** Reads no further than the count, so that the reader takes little of the job's cores. */
    static long count(byte[] estimate) throws IOException {
        try (JsonParser json = JSON.createParser(estimate)) {
            while (json.nextValue() != null) {
                if ("n".equals(json.currentName())) {
                    return json.getLongValue();
                }
            }
        }
        throw new IllegalStateException("an estimate has no count");
    }

    private static JsonNode parse(byte[] estimate) {
        try {
            return JSON.readTree(estimate);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
