package io.meridian.job.datastream;

import io.meridian.geometry.annotation.PublicApi;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.OutputTag;

/**
 * The streams that a {@link Learning} gives. One that is never asked for is not produced. A result has the time stamp of the
 * element that brought it about, or else one just past the watermark, and the input's watermarks are passed on.
 */
@PublicApi
public final class Results {
    private final SingleOutputStreamOperator<ModelEstimate> learnt;
    private final ResultEmitter emitter;

    Results(SingleOutputStreamOperator<ModelEstimate> learnt, ResultEmitter emitter) {
        this.learnt = learnt;
        this.emitter = emitter;
    }

    /** A model's estimate as it changes, about ten times a second at most, and its last one when the input ends. */
    public DataStream<ModelEstimate> estimates() {
        emitter.wantEstimates();
        return learnt;
    }

    /** One for each sample of a model that has {@code scores: true}. */
    public DataStream<ModelScore> scores() {
        return side(ResultEmitter.SCORES);
    }

    /** Those of the task {@code health}, and of the options {@code incidents} and {@code silent-after}. */
    public DataStream<ModelIncident> incidents() {
        return side(ResultEmitter.INCIDENTS);
    }

    /** Whether or not this is read, estimates and metrics count the rejects. */
    public DataStream<ModelReject> rejects() {
        return side(ResultEmitter.REJECTS);
    }

    private <R> DataStream<R> side(OutputTag<R> tag) {
        emitter.want(tag);
        return learnt.getSideOutput(tag);
    }
}
