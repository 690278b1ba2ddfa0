package io.meridian.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.meridian.connectors.codec.SampleEncoder;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Names;
import io.meridian.connectors.record.Reject;
import io.meridian.connectors.record.Router;
import io.meridian.connectors.record.SampleSink;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Puts each batch on the samples topic as one record. Closing it throws if any record did not arrive. */
public final class Sender implements SampleSink, Closeable {
    /** Spread samples go to one partition for so many bytes, which makes the wait between two partitions cheap. */
    private static final int TURN_BYTES = 256 * 1024;

    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final AtomicLong acknowledged = new AtomicLong();
    private final KafkaSettings settings;
    private final String defaultModel;
    private final Consumer<Reject> rejects;
    private final Producer<byte[], byte[]> producer;
    private final SendId id;
    private Consumer<String> names = name -> {};
    private boolean usedDefault;
    private boolean routed;
    private Predicate<String> isSpread = model -> false;
    private int partitions;
    private int turn;
    private long bytesInTurn;

    public Sender(KafkaSettings settings, SendId id, String defaultModel, Consumer<Reject> rejects) throws IOException {
        this.id = id;
        this.settings = settings;
        this.defaultModel = defaultModel;
        this.rejects = rejects;
        Properties properties = settings.producerProperties();
        // Keeps the order across retries. Asked for by name, so that a conflicting property cannot turn it off.
        properties.putIfAbsent(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true");
        // Even so, a broker that refuses a producer's first request takes its second, and leaves a gap.
        properties.putIfAbsent(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1");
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

    /** Says that each batch comes under its model's full name, so that the job must feed it to no other. */
    public void setRouted(boolean routed) {
        this.routed = routed;
    }

    /** From now on the samples of these models take the topic's partitions in turn, whatever their key. */
    public void spread(Predicate<String> models) throws IOException {
        try {
            partitions = producer.partitionsFor(settings.topics().samples()).size();
        } catch (KafkaException e) {
            throw Clients.failure(settings, e);
        }
        isSpread = models;
    }

    public SendId id() {
        return id;
    }

    /** Whether any record is known not to have arrived. */
    public boolean hasFailed() {
        return failure.get() != null;
    }

    /** Whether any record named no model of its own. */
    public boolean usedDefault() {
        return usedDefault;
    }

    @Override
    public void accept(Batch batch) {
        send(batch.model(), SampleEncoder.encode(batch), Tally.of(batch, batch.count()));
    }

    @Override
    public void command(Command command) {
        if (isSpread.test(key(command.model()))) {
            throw new UncheckedIOException(
                    new IOException("--spread: the command " + command.verb().word()
                            + " would have no fixed place among the samples of other partitions; send this file without"
                            + " --spread, or the command with tell"));
        }
        send(command.model(), command.json().getBytes(UTF_8), Tally.of(command));
    }

    /** The key of a model's records. */
    public String key(String model) {
        return model.equals(Names.DEFAULT_MODEL) ? defaultModel : model;
    }

    private void send(String name, byte[] value, Tally tally) {
        String model = key(name);
        Integer partition = isSpread.test(model) ? partitionFor(value.length) : null;
        Exception failed = failure.get();
        if (failed != null) {
            throw new UncheckedIOException(Clients.failure(settings, failed));
        }
        usedDefault |= name.equals(Names.DEFAULT_MODEL) || (routed && name.contains(defaultModel));
        names.accept(model);
        var record = new ProducerRecord<>(settings.topics().samples(), partition, model.getBytes(UTF_8), value);
        record.headers().add(tally.header(id));
        if (routed) {
            record.headers().add(Router.ROUTED_HEADER, new byte[0]);
        }
        try {
            var unused = producer.send(record, (metadata, error) -> settle(tally.count(), error));
        } catch (KafkaException | IllegalStateException e) {
            // The second is from a producer that a failure or an interruption has closed.
            settle(tally.count(), e);
        }
    }

    /** A turn ends only when its records have arrived, so that what has arrived of a model is the start of its samples. */
    private int partitionFor(int bytes) {
        if (bytesInTurn >= TURN_BYTES) {
            flush();
            turn = (turn + 1) % partitions;
            bytesInTurn = 0;
        }
        bytesInTurn += bytes;
        return turn;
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

    /** For another thread: takes no more samples, gives those under way some time, and returns as {@link #flush}. */
    public long interrupt() {
        producer.close(Clients.PATIENCE);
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

    private void settle(long samples, @Nullable Exception error) {
        if (error == null) {
            acknowledged.addAndGet(samples);
        } else if (failure.compareAndSet(null, error) && !(error instanceof IllegalStateException)) {
            // The records behind a lost one must not arrive: a resumed send could not fill the gap in order.
            producer.close(Duration.ZERO);
        }
    }
}
