package io.meridian.job.flink;

import io.meridian.job.config.BadConfig;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.config.Starts;
import io.meridian.job.engine.Decoded;
import io.meridian.job.engine.EstimateParser;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.jspecify.annotations.Nullable;

/**
 * The part of a graph that learns, in Meridian's own job and in a user's alike. They differ in how records are read, and
 * in what the {@link Emitter} makes of the results.
 *
 * @param <T> the elements of the main output
 */
public record LearnStage<T>(
        List<ModelDefinition> definitions,
        Map<Integer, Starts> starts,
        EstimateParser parser,
        Emitter<T> emitter,
        TypeInformation<T> outputType,
        TimeSource timeSource) {

    /**
     * Keys the records by model and learns them.
     *
     * @param uid names the state in checkpoints
     * @param branches the output of one operator each, with no shuffle or union behind it
     * @param parallelism the number of subtasks that learn, if not the environment's
     */
    public SingleOutputStreamOperator<T> attach(
            String uid, List<DataStream<Decoded>> branches, @Nullable Integer parallelism) {
        // From the environment, which also has the cluster's options and those of flink run -D.
        ReadableConfig flink = branches.get(0).getExecutionEnvironment().getConfiguration();
        if (flink.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH) {
            throw batchModeRefused();
        }
        StateOptions options = StateOptions.of(flink.toMap());
        SingleOutputStreamOperator<T> learnt = PartsStage.attach(uid, branches, definitions, options, parallelism)
                .keyBy(Decoded::model, Types.STRING)
                .transform(
                        uid, outputType, new LearnOperator<>(definitions, starts, parser, emitter, options, timeSource))
                .uid(uid);
        return parallelism == null ? learnt : learnt.setParallelism(parallelism);
    }

    static BadConfig batchModeRefused() {
        return new BadConfig("flink: the BATCH mode scrambles the order of a model's samples;"
                + " set execution.runtime-mode to STREAMING, which takes bounded input too");
    }
}
