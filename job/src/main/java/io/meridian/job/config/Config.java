package io.meridian.job.config;

import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.TopicRole;
import io.meridian.connectors.kafka.Topics;
import io.meridian.connectors.record.InputOptions;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.option.BadOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A checked configuration file.
 *
 * @param flink Flink's own options, as they are
 * @param input the options of {@link InputOptions}, each as the text of its flag
 * @param models in order: the first that matches a model's name defines it
 * @param gapPass 0, or what names the one start that may skip gaps in the samples. No file can set it.
 * @param starts null until {@link #withStarts} has read them, which a client such as {@code send} has no need of
 */
public record Config(
        KafkaSettings kafka,
        Map<String, String> flink,
        Map<String, String> input,
        List<ModelDefinition> models,
        long gapPass,
        @Nullable Map<Integer, Starts> starts) {

    public Config(
            KafkaSettings kafka, Map<String, String> flink, Map<String, String> input, List<ModelDefinition> models) {
        this(kafka, flink, input, models, 0, null);
    }

    /** Reads and checks a file, or throws {@link BadConfig}. */
    public static Config load(Path file) {
        return new ConfigReader().read(Yaml.load(file));
    }

    /**
     * What the job must know before it starts: each size, so that a bad first record cannot fix a wrong one, and that the
     * names of the columns do not contradict their layout.
     */
    public void checkForJob() {
        try {
            ModelDefinition.inputOptions(input, models, false);
        } catch (IllegalArgumentException e) {
            throw new BadConfig("input: " + e.getMessage());
        }
        Catalog catalog = Catalog.load();
        for (ModelDefinition model : models) {
            try {
                model.learner(catalog).requireSize();
            } catch (BadOption e) {
                throw new BadConfig(model.place() + ": " + e.getMessage());
            }
            ColumnCheck.check(
                    model, InputOptions.split(model.columns() == null ? input.get("columns") : model.columns()));
        }
    }

    public Config withBootstrapServers(String servers) {
        return new Config(kafka.withBootstrapServers(servers), flink, input, models, gapPass, starts);
    }

    /** The same, with the topic of incidents in use if a model can have any. */
    public Config withTopicsInUse() {
        Catalog catalog = Catalog.load();
        if (models.stream().noneMatch(model -> model.learner(catalog).hasIncidents())) {
            return this;
        }
        Topics topics = kafka.topics().with(TopicRole.INCIDENTS, kafka.topics().incidents());
        return new Config(kafka.withTopics(topics), flink, input, models, gapPass, starts);
    }

    /** The same, with the files of {@code start-from} read for a job, unless they have been. */
    public Config withStarts(Consumer<String> notices) {
        return starts != null
                ? this
                : new Config(
                        kafka,
                        flink,
                        input,
                        models,
                        gapPass,
                        StartFiles.read(models, StartFiles.MOST_BYTES_IN_JOB, notices));
    }

    /** For a start with {@code --skip-gaps}. */
    public Config skippingGaps() {
        return new Config(
                kafka, flink, input, models, ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE), starts);
    }
}
