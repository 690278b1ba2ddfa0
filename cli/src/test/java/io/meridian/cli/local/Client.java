package io.meridian.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.meridian.connectors.kafka.KafkaSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A user's own producer and consumer. */
public record Client(KafkaSettings kafka) {
    static final ObjectMapper JSON = new ObjectMapper();

    /** Each pair is a key and a value. */
    public void send(List<Map.Entry<String, String>> records) throws Exception {
        try (var producer =
                new KafkaProducer<>(kafka.producerProperties(), new StringSerializer(), new StringSerializer())) {
            List<Future<?>> sent = new ArrayList<>();
            for (Map.Entry<String, String> record : records) {
                sent.add(producer.send(
                        new ProducerRecord<>(kafka.topics().samples(), record.getKey(), record.getValue())));
            }
            for (Future<?> each : sent) {
                each.get();
            }
        }
    }

    public JsonNode estimate(String model, int count) throws IOException {
        List<JsonNode> read = readUntil(
                kafka.topics().estimates(),
                e -> e.get("model").asText().equals(model) && e.get("n").asInt() >= count);
        return read.get(read.size() - 1);
    }

    /** The topic from its start to the first record that passes the test. */
    List<JsonNode> readUntil(String topic, Predicate<JsonNode> last) throws IOException {
        try (var consumer =
                new KafkaConsumer<>(kafka.consumerProperties(), new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            consumer.seekToBeginning(consumer.assignment());
            List<JsonNode> read = new ArrayList<>();
            Instant deadline = Instant.now().plusSeconds(90);
            while (true) {
                assertThat(Instant.now()).as("waiting on " + topic).isBefore(deadline);
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
                    if (record.value() == null) {
                        // A tombstone.
                        continue;
                    }
                    read.add(JSON.readTree(record.value()));
                    if (last.test(read.get(read.size() - 1))) {
                        return read;
                    }
                }
            }
        }
    }
}
