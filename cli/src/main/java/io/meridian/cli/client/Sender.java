package io.meridian.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.meridian.connectors.codec.SampleEncoder;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Names;
import io.meridian.connectors.record.Reject;
import io.meridian.connectors.record.SampleSink;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Puts each batch on the samples topic as one record. Closing it throws if any record did not arrive. */
public final class Sender implements SampleSink, Closeable {
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final AtomicLong acknowledged = new AtomicLong();
    private final KafkaSettings settings;
    private final String defaultModel;
    private final Consumer<Reject> rejects;
    private final Producer<byte[], byte[]> producer;
    private Consumer<String> names = name -> {};
    private boolean usedDefault;

    public Sender(KafkaSettings settings, String defaultModel, Consumer<Reject> rejects) throws IOException {
        this.settings = settings;
        this.defaultModel = defaultModel;
        this.rejects = rejects;
        Clients.partitions(settings, settings.topics().samples());
        Properties properties = settings.producerProperties();
        // Keeps the order across retries. Asked for by name, so that a conflicting property cannot turn it off.
        properties.putIfAbsent(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true");
        try {
            producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
        } catch (KafkaException e) {
            throw Clients.failure(settings, e);
        }
    }

    /** Shows the listener the model's name of each record that is sent from now on. */
    public void onName(Consumer<String> listener) {
        names = listener;
    }

    /** Whether any record named no model of its own. */
    public boolean usedDefault() {
        return usedDefault;
    }

    @Override
    public void accept(Batch batch) {
        send(batch.model(), SampleEncoder.encode(batch), batch.count());
    }

    @Override
    public void command(Command command) {
        send(command.model(), command.json().getBytes(UTF_8), 1);
    }

    private void send(String name, byte[] value, int count) {
        Exception failed = failure.get();
        if (failed != null) {
            throw new UncheckedIOException(Clients.failure(settings, failed));
        }
        boolean unnamed = name.equals(Names.DEFAULT_MODEL);
        usedDefault |= unnamed;
        String model = unnamed ? defaultModel : name;
        names.accept(model);
        var record = new ProducerRecord<>(settings.topics().samples(), model.getBytes(UTF_8), value);
        try {
            var unused = producer.send(record, (metadata, error) -> settle(count, error));
        } catch (KafkaException e) {
            settle(count, e);
        }
    }

    @Override
    public void reject(Reject reject) {
        rejects.accept(reject);
    }

    /** Waits for the broker, and returns the number of samples that it has taken so far. */
    public long flush() {
        if (failure.get() == null) {
            producer.flush();
        }
        return acknowledged.get();
    }

    @Override
    public void close() throws IOException {
        flush();
        producer.close(Duration.ZERO);
        Exception failed = failure.get();
        if (failed != null) {
            throw Clients.failure(settings, failed);
        }
    }

    private void settle(int samples, @Nullable Exception error) {
        if (error == null) {
            acknowledged.addAndGet(samples);
        } else {
            failure.compareAndSet(null, error);
        }
    }
}
