package io.meridian.job.datastream;

import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.option.BadOption;
import io.meridian.job.config.Definitions;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.config.StartFiles;
import io.meridian.job.engine.Decoded;
import io.meridian.job.flink.DecodedType;
import io.meridian.job.flink.LearnStage;
import io.meridian.job.flink.TimeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Learns one model for each key of a stream.
 *
 * <pre>{@code
 * Results results = Learning.of("tilt", readings.keyBy(Reading::device))
 *         .model(Map.of("task", "mean", "manifold", "sphere", "dim", 3))
 *         .vector(Reading::gravity)
 *         .time(Reading::millis)
 *         .build();
 * results.estimates().print();
 * }</pre>
 *
 * @param <T> the elements of the stream
 */
@PublicApi
public final class Learning<T> {
    private final String uid;
    private final KeyedStream<T, ?> input;
    private final Fields<T> fields;
    private final List<ModelDefinition> definitions = new ArrayList<>();
    private @Nullable Integer parallelism;
    private boolean readsTags;

    private Learning(String uid, KeyedStream<T, ?> input) {
        this.uid = uid;
        this.input = input;
        fields = new Fields<>(KeyNames.of(input));
    }

    /**
     * Starts a builder.
     *
     * @param uid names the models' state in checkpoints and savepoints. It must be unique in the job, and stay the same
     * @param input keyed by text, a number, a UUID, or a tuple, row or POJO of those. The key's text is the model's name
     */
    public static <T> Learning<T> of(String uid, KeyedStream<T, ?> input) {
        if (uid.isBlank()) {
            throw new IllegalArgumentException("the uid is empty; give the models' state a name, such as \"tilt\"");
        }
        return new Learning<>(uid, input);
    }

    /**
     * Adds a definition, like an item of {@code models} in the YAML file, with {@code match} and {@code name} too. A value is
     * text, a number, a boolean, or a list or array of those.
     *
     * @throws BadOption if an option is unknown, malformed or senseless, or the options leave a sample's size open
     */
    public Learning<T> model(Map<String, ?> options) {
        definitions.add(OptionValues.define(options, uid + ", model " + (definitions.size() + 1)));
        return this;
    }

    /** Each element is one sample: a point written as a list, or a raw row. A missing number is NaN. */
    public Learning<T> vector(Extractor<T, double[]> numbers) {
        return samples(Samples.vector(numbers));
    }

    /** {@link #vector}, for numbers in single precision, such as embeddings. */
    public Learning<T> floats(Extractor<T, float[]> numbers) {
        return samples(Samples.floats(numbers));
    }

    /** Each element is one sample: a matrix by rows, or a point of a product with one array for each factor. */
    public Learning<T> matrix(Extractor<T, double[][]> rows) {
        return samples(Samples.matrix(rows));
    }

    /** Each element holds several samples of one length, which is quicker. They share its time, weight and the like. */
    public Learning<T> vectors(Extractor<T, double[][]> samples) {
        return samples(Samples.vectors(samples));
    }

    /**
     * Each element is the reading of one tag, and the model makes rows of them by their {@link #time}.
     *
     * @param tags the row's tags, in order. A reading of any other tag is skipped
     */
    public Learning<T> reading(List<String> tags, Extractor<T, String> tag, Extractor<T, Number> value) {
        readsTags = true;
        return samples(Samples.reading(tags, tag, value));
    }

    /** The sample's time, in milliseconds since the epoch. Flink's own time stamps are not taken for it. */
    public Learning<T> time(Extractor<T, Long> millis) {
        fields.time = millis;
        return this;
    }

    /** The number of samples that this one counts as; 1 if null. */
    public Learning<T> weight(Extractor<T, Number> weight) {
        fields.weight = weight;
        return this;
    }

    /** The class for {@code classify}, the marker of an {@code epoch}, or any text for the score to repeat. */
    public Learning<T> label(Extractor<T, String> label) {
        fields.label = label;
        return this;
    }

    /** The value that a regression is to predict. */
    public Learning<T> target(Extractor<T, Number> y) {
        fields.target = y;
        return this;
    }

    /** The {@code query_id} that an oracle's sample answers. */
    public Learning<T> queryId(Extractor<T, Long> id) {
        fields.queryId = id;
        return this;
    }

    /** Text for the sample's score to repeat as its {@code keep()}, such as the element's id. */
    public Learning<T> keep(Extractor<T, String> text) {
        fields.keep = text;
        return this;
    }

    /** An element for which this is not null is no sample, but a command to its model, in its place among the samples. */
    public Learning<T> command(Extractor<T, ModelCommand> command) {
        fields.command = command;
        return this;
    }

    /** The number of subtasks that learn, if not the environment's. */
    public Learning<T> parallelism(int subtasks) {
        parallelism = subtasks;
        return this;
    }

    /** Adds the operators to the job, and reads the files of {@code start-from}. */
    public Results build() {
        requireComplete();
        List<ModelDefinition> models = List.copyOf(definitions);
        ResultEmitter emitter = new ResultEmitter();
        SingleOutputStreamOperator<ModelEstimate> learnt = new LearnStage<>(
                        models,
                        StartFiles.read(
                                models, StartFiles.MOST_BYTES_IN_JOB, LoggerFactory.getLogger(Learning.class)::info),
                        ModelCommand::estimate,
                        emitter,
                        ResultFormat.ESTIMATE.type(),
                        TimeSource.PROCESSING_TIME)
                .attach(uid, read(new ElementReader<>(fields, models)), parallelism);
        return new Results(learnt, emitter);
    }

    private Learning<T> samples(Extractor<T, Samples> samples) {
        if (fields.samples != null) {
            throw mistake("the samples are given twice; call one of vector, floats, matrix, vectors and reading, once");
        }
        fields.samples = samples;
        return this;
    }

    private void requireComplete() {
        if (definitions.isEmpty()) {
            throw mistake("there is nothing to learn; call model");
        }
        if (fields.samples == null) {
            throw mistake("the elements' numbers are not known; call vector, floats, matrix, vectors or reading");
        }
        if (fields.time == null && (readsTags || definitions.stream().anyMatch(ModelDefinition::ordersByTime))) {
            throw mistake("lateness and readings of tags need the elements' times; call time");
        }
        if (readsTags && definitions.stream().anyMatch(ModelDefinition::isParallel)) {
            throw mistake("a row needs the readings of all its tags in one place; remove parallel, or give whole rows");
        }
        if (input.getExecutionEnvironment().getTransformations().stream().anyMatch(step -> uid.equals(step.getUid()))) {
            throw mistake("another operator of the job has this uid; give each its own");
        }
        new Definitions(definitions).requireReachable();
    }

    private IllegalStateException mistake(String why) {
        return new IllegalStateException(uid + ": " + why);
    }

    /**
     * Reads each element in the subtask that made it, and leaves the shuffle to the stage that learns. Only the numbers then
     * travel, whatever the user's type, and no rebalancing can reorder them.
     */
    private List<DataStream<Decoded>> read(ElementReader<T> reader) {
        List<DataStream<Decoded>> branches = new ArrayList<>();
        for (Transformation<T> producer : producers(input.getTransformation())) {
            DataStream<Decoded> branch = new DataStream<>(input.getExecutionEnvironment(), producer)
                    .forward()
                    .flatMap(reader, new DecodedType())
                    .name(uid + "-samples")
                    .uid(uid + "-samples-" + branches.size());
            branch.getTransformation().setParallelism(producer.getParallelism(), producer.isParallelismConfigured());
            branches.add(branch);
        }
        return branches;
    }

    @SuppressWarnings("unchecked") // A shuffle and a union keep the type.
    private static <T> List<Transformation<T>> producers(Transformation<T> stream) {
        return stream instanceof PartitionTransformation || stream instanceof UnionTransformation
                ? stream.getInputs().stream()
                        .flatMap(each -> producers((Transformation<T>) each).stream())
                        .toList()
                : List.of(stream);
    }
}
