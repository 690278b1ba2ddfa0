package io.meridian.cli.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.cli.client.Clients;
import io.meridian.connectors.kafka.KafkaSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Answers the page's questions from the topics, one at a time. Each answer becomes JSON as it is. */
final class DashboardApi implements AutoCloseable {
    /** A larger estimate is shown without its lists. */
    private static final int LARGEST_DRAWN = 2 << 20;

    /** How far back a topic is searched for one model's records. */
    private static final int LOOK_BACK = 100_000;

    private static final int LOOK_BACK_BYTES = 32 << 20;
    private static final int PAST_ESTIMATES = 150;
    private static final int SCORES = 600;

    /** After a longer pause the topics may be other ones, or have lost tombstones to compaction. */
    private static final Duration FRESH = Duration.ofMinutes(2);

    /** It is loading while more of the topics is to be read. Offsets and cursors hold only within one reading. */
    record Overview(
            String source, UUID reading, boolean loading, ModelIndex.Page models, List<RejectCounts.Count> rejects) {}

    record Estimate(long offset, JsonNode fields, Truth.@Nullable Known truth) {}

    /** The estimate is null if it has not changed, or there is none. */
    record Detail(boolean exists, @Nullable Estimate estimate, List<RejectCounts.Count> rejects) {}

    record Score(
            long n, @Nullable Double distance, @Nullable Double threshold, boolean alarm) {}

    /** The cursor goes into the next request. */
    record Scores(List<Score> scores, Map<Integer, Long> cursor) {}

    private final KafkaSettings kafka;
    private final Truth truth;
    private @Nullable Reading reading;

    /** All that has been read over one connection. */
    private final class Reading {
        final UUID id = UUID.randomUUID();
        final TopicReader topics = new TopicReader(kafka);
        final ModelIndex index = new ModelIndex();
        final RejectCounts rejects = new RejectCounts();
        final Map<Integer, Long> estimatesCursor = new HashMap<>();
        final Map<Integer, Long> rejectsCursor = new HashMap<>();
        Instant asked = Instant.now();
    }

    DashboardApi(KafkaSettings kafka, Truth truth) {
        this.kafka = kafka;
        this.truth = truth;
    }

    Overview overview(String search) throws IOException {
        return ask(read -> {
            Map<TopicPartition, Long> ends = read.topics.ends(kafka.topics().estimates());
            if (ends.isEmpty()) {
                throw Clients.noTopic(kafka, kafka.topics().estimates());
            }
            if (ends.entrySet().stream()
                    .anyMatch(end -> end.getValue()
                            < read.estimatesCursor.getOrDefault(end.getKey().partition(), 0L))) {
                throw new IOException(kafka + " has a new estimates topic; reading it afresh");
            }
            boolean done = read.topics.read(read.estimatesCursor, ends, Long.MAX_VALUE, read.index::note);
            done &= read.topics.read(
                    read.rejectsCursor, read.topics.ends(kafka.topics().rejects()), LOOK_BACK, read.rejects::note);
            return new Overview(kafka.toString(), read.id, !done, read.index.search(search), read.rejects.ofAll());
        });
    }

    /** A model's latest estimate, unless it is the one at the offset that the page has seen. */
    Detail detail(String model, long seen) throws IOException {
        return ask(read -> {
            ModelIndex.Entry entry = read.index.find(model);
            Estimate latest = entry == null || entry.offset() == seen
                    ? null
                    : read.topics
                            .at(entry.partition(), entry.offset())
                            .filter(message -> message.key().equals(model))
                            .map(this::estimate)
                            .orElse(null);
            return new Detail(entry != null, latest, read.rejects.of(model));
        });
    }

    /** Some of a model's earlier estimates, as far as they are still near the end of the topic. */
    List<Estimate> past(String model) throws IOException {
        return ask(read -> {
            ModelIndex.Entry entry = read.index.find(model);
            if (entry == null || entry.bytes() > LARGEST_DRAWN / 4) {
                return List.of();
            }
            int bytes = Math.max(1, entry.bytes());
            EstimateHistory past = new EstimateHistory(Math.min(PAST_ESTIMATES, LARGEST_DRAWN / 2 / bytes), 2 * bytes);
            Map<TopicPartition, Long> end = Map.of(entry.partition(), entry.offset() + 1);
            read.topics.read(new HashMap<>(), end, Math.min(LOOK_BACK, LOOK_BACK_BYTES / bytes), message -> {
                if (message.key().equals(model)) {
                    past.add(message);
                }
            });
            return past.estimates().stream().map(this::estimate).toList();
        });
    }

    /** A model's latest scores after the cursor. */
    Scores scores(String model, Map<Integer, Long> after) throws IOException {
        return ask(read -> {
            Map<Integer, Long> cursor = new HashMap<>(after);
            Deque<Score> latest = new ArrayDeque<>();
            read.topics.read(cursor, read.topics.ends(kafka.topics().scores()), LOOK_BACK, message -> {
                byte[] value = message.value();
                if (message.key().equals(model) && value != null) {
                    latest.add(score(Records.scalars(value)));
                }
                if (latest.size() > SCORES) {
                    latest.remove();
                }
            });
            return new Scores(List.copyOf(latest), cursor);
        });
    }

    private Estimate estimate(TopicReader.Message message) {
        byte[] value = Objects.requireNonNullElse(message.value(), new byte[0]);
        JsonNode fields = value.length > LARGEST_DRAWN ? Records.scalars(value) : Records.whole(value);
        return new Estimate(message.offset(), fields, truth.behind(fields));
    }

    private static Score score(JsonNode score) {
        return new Score(
                score.path("n").asLong(),
                number(score.path("distance")),
                number(score.path("threshold")),
                score.path("alarm").asBoolean());
    }

    private static @Nullable Double number(JsonNode value) {
        return value.isNumber() ? value.asDouble() : null;
    }

    private interface Question<T> {
        T answer(Reading read) throws IOException;
    }

    /** After a failure all is read again, as the broker that comes back may hold other topics. */
    private synchronized <T> T ask(Question<T> question) throws IOException {
        if (reading != null && reading.asked.plus(FRESH).isBefore(Instant.now())) {
            close();
        }
        try {
            reading = reading == null ? new Reading() : reading;
            reading.asked = Instant.now();
            return question.answer(reading);
        } catch (KafkaException | IOException e) {
            close();
            throw e instanceof IOException known ? known : Clients.failure(kafka, e);
        }
    }

    @Override
    public synchronized void close() {
        if (reading != null) {
            reading.topics.close();
            reading = null;
        }
    }
}
