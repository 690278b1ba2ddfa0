package io.meridian.benchmarks.pipeline;

import io.meridian.benchmarks.step.Workload;
import io.meridian.connectors.codec.SampleEncoder;
import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Origin;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What is sent: the values in a cycle, to each model in turn.
 *
 * @param rounds records per model
 * @param samplesPerModel the count n that each model must reach
 */
record Load(int models, int rounds, int samplesPerRecord, long samplesPerModel, List<byte[]> values) {
    /** A prime, so that each model meets different values in each round. */
    private static final int DISTINCT_VALUES = 4093;

    static Load json(int models, int rounds, int dim) {
        return directions(models, rounds, dim, 1, SampleEncoder::json);
    }

    static Load binary(int models, int rounds, int dim, int samplesPerRecord) {
        return directions(models, rounds, dim, samplesPerRecord, SampleEncoder::encode);
    }

    /** A workload's samples, in records as {@code send} writes them. */
    static Load of(Workload workload, int models, int rounds, int samplesPerRecord) {
        List<Object> points = workload.points(DISTINCT_VALUES);
        List<Sample> samples = IntStream.range(0, rounds * samplesPerRecord)
                .mapToObj(i -> workload.sample(points.get(i % DISTINCT_VALUES), i))
                .toList();
        Model model = workload.newModel();
        samples.forEach(model::learn);
        // Every model gets the same records, as the count of windows depends on where the markers fall.
        List<byte[]> values = IntStream.range(0, rounds)
                .mapToObj(i ->
                        SampleEncoder.encode(batch(samples.subList(i * samplesPerRecord, (i + 1) * samplesPerRecord))))
                .flatMap(value -> Collections.nCopies(models, value).stream())
                .toList();
        return new Load(models, rounds, samplesPerRecord, model.count(), values);
    }

    int records() {
        return models * rounds;
    }

    /** The same records, for longer or shorter. Each of their samples must count. */
    Load withRounds(int others) {
        return new Load(models, others, samplesPerRecord, (long) others * samplesPerRecord, values);
    }

    byte[] value(int record) {
        return values.get(record % values.size());
    }

    String model(int record) {
        return "model-" + record % models;
    }

    private static Batch batch(List<Sample> samples) {
        boolean labelled = samples.stream().anyMatch(sample -> sample.label() != null);
        Annotations about = new Annotations(
                null,
                null,
                samples.stream().mapToDouble(Sample::target).toArray(),
                labelled ? samples.stream().map(Sample::label).toArray(String[]::new) : null);
        double[] values = samples.stream()
                .map(Sample::values)
                .flatMapToDouble(Arrays::stream)
                .toArray();
        return new Batch("", samples.size(), samples.get(0).nesting(), values, about, Origin.file("", 0));
    }

    private static Load directions(int models, int rounds, int dim, int count, Function<Batch, byte[]> encoding) {
        Random random = new Random(1);
        List<byte[]> values = Stream.generate(() -> Stream.generate(() -> Directions.next(random, dim))
                        .limit(count)
                        .flatMapToDouble(Arrays::stream)
                        .toArray())
                .limit(DISTINCT_VALUES)
                .map(all -> encoding.apply(new Batch("", count, Batch.FLAT, all, Annotations.NONE, Origin.file("", 0))))
                .toList();
        return new Load(models, rounds, count, (long) rounds * count, values);
    }
}
