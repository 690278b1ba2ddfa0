package io.meridian.benchmarks.pipeline;

import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.job.app.Topology;
import io.meridian.job.config.Config;
import io.meridian.job.config.ModelDefinition;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A job to be measured.
 *
 * @param model the options of its models
 * @param flink what it sets beyond the defaults
 */
record Contender(
        String name,
        Map<String, String> model,
        Map<String, String> flink,
        Function<Config, Configuration> options,
        BiConsumer<StreamExecutionEnvironment, Config> topology) {

    static Contender meridian(Map<String, String> model) {
        return new Contender("Meridian", model, Map.of(), Topology::options, Topology::define);
    }

    Contender named(String other) {
        return new Contender(other, model, flink, options, topology);
    }

    static Contender meridianOnHeap(Map<String, String> model) {
        return new Contender(
                "Meridian on the heap",
                model,
                Map.of("state.backend.type", "hashmap"),
                Topology::options,
                Topology::define);
    }

    static Contender textbook() {
        return new Contender("textbook job", Map.of(), Map.of(), config -> TextbookJob.options(), TextbookJob::define);
    }

    static Contender passThrough(Load load) {
        return new Contender(
                "pass-through job",
                Map.of(),
                Map.of(),
                Topology::options,
                (environment, config) -> PassThroughJob.define(environment, config, load.samplesPerModel()));
    }

    Config config(KafkaSettings kafka) {
        return new Config(kafka, flink, Map.of(), List.of(ModelDefinition.forAll(model)));
    }
}
