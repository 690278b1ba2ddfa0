package io.meridian.cli.demo;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.meridian.connectors.kafka.KafkaSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The sensors of a scenario as an ordinary Kafka client: JSON samples out, JSON results in. */
public final class Fleet implements AutoCloseable {
    private final ObjectMapper json = new ObjectMapper();
    private final Map<String, Sensor> sensors;
    private final Scoreboard scoreboard;
    private final KafkaSettings kafka;
    private final Producer<String, String> producer;
    private final Consumer<String, String> consumer;
    private long sent;

    public Fleet(Scenario scenario, KafkaSettings kafka) throws IOException {
        sensors = scenario.sensors(1);
        scoreboard = new Scoreboard(scenario.goal, sensors);
        this.kafka = kafka;
        producer = new KafkaProducer<>(kafka.producerProperties(), new StringSerializer(), new StringSerializer());
        consumer = new KafkaConsumer<>(kafka.consumerProperties(), new StringDeserializer(), new StringDeserializer());
        String estimates = kafka.topics().estimates();
        List<String> topics =
                scenario.goal == Goal.DETECT ? List.of(estimates, kafka.topics().incidents()) : List.of(estimates);
        consumer.assign(
                topics.stream().map(topic -> new TopicPartition(topic, 0)).toList());
        consumer.seekToBeginning(consumer.assignment());
    }

    public KafkaSettings kafka() {
        return kafka;
    }

    public String firstModel() {
        return sensors.keySet().iterator().next();
    }

    public Scoreboard scoreboard() {
        return scoreboard;
    }

    /** Sends until each sensor has sent so many rows in all. */
    @SuppressWarnings("FutureReturnValueIgnored") // A lost sample shows as a model that never catches up.
    public void sendUpTo(long count) throws IOException {
        for (; sent < count; sent++) {
            for (Map.Entry<String, Sensor> sensor : sensors.entrySet()) {
                String sample = json.writeValueAsString(next(sensor.getValue()));
                producer.send(new ProducerRecord<>(kafka.topics().samples(), sensor.getKey(), sample));
            }
        }
    }

    private static Map<String, Object> next(Sensor sensor) {
        synchronized (sensor) {
            return sensor.next();
        }
    }

    /** Waits a moment for results, and judges those that come. */
    public void receive() throws IOException {
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(20))) {
            if (record.value() != null) {
                scoreboard.note(json.readTree(record.value()));
            }
        }
    }

    public boolean caughtUp() {
        // Incidents have their own topic, and so may be read after the estimate that followed them.
        return scoreboard.allReached(sent)
                && consumer.endOffsets(consumer.assignment()).entrySet().stream()
                        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        consumer.close();
    }
}
