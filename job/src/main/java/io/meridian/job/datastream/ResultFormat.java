package io.meridian.job.datastream;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.job.config.Values;
import io.meridian.job.engine.ReportedIncident;
import io.meridian.job.flink.SerializedType;
import io.meridian.job.operator.IncidentFormat;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;
import org.jspecify.annotations.Nullable;

/** The bytes of each kind of result. A user's state may hold them: a new layout takes a new {@link #VERSION}, and a reader. */
record ResultFormat<T>(Class<T> results, Writer<T> writer, Reader<T> reader) {
    static final int VERSION = 1;

    static final ResultFormat<ModelEstimate> ESTIMATE =
            new ResultFormat<>(ModelEstimate.class, ResultFormat::writeEstimate, ResultFormat::readEstimate);
    static final ResultFormat<ModelScore> SCORE =
            new ResultFormat<>(ModelScore.class, ResultFormat::writeScore, ResultFormat::readScore);
    static final ResultFormat<ModelIncident> INCIDENT =
            new ResultFormat<>(ModelIncident.class, ResultFormat::writeIncident, ResultFormat::readIncident);
    static final ResultFormat<ModelReject> REJECT =
            new ResultFormat<>(ModelReject.class, ResultFormat::writeReject, ResultFormat::readReject);

    interface Writer<T> {
        void write(T result, DataOutputView out) throws IOException;
    }

    interface Reader<T> {
        T read(DataInputView in) throws IOException;
    }

    static ResultFormat<?> named(String className) {
        return Stream.<ResultFormat<?>>of(ESTIMATE, SCORE, INCIDENT, REJECT)
                .filter(format -> format.results.getName().equals(className))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(className + " is no result of this release"));
    }

    TypeInformation<T> type() {
        return new SerializedType<>(results, new ResultSerializer<>(results));
    }

    private static void writeEstimate(ModelEstimate result, DataOutputView out) throws IOException {
        StringValue.writeString(result.model(), out);
        Values.writeFields(result.estimate(), out);
        out.writeBoolean(result.dropped());
    }

    private static ModelEstimate readEstimate(DataInputView in) throws IOException {
        return new ModelEstimate(StringValue.readString(in), Estimate.of(Values.readFields(in)), in.readBoolean());
    }

    private static void writeScore(ModelScore result, DataOutputView out) throws IOException {
        StringValue.writeString(result.model(), out);
        StringValue.writeString(result.score().keep(), out);
        Values.writeFields(result.score().asMap(), out);
    }

    private static ModelScore readScore(DataInputView in) throws IOException {
        String model = StringValue.readString(in);
        Sample sample = new Sample();
        sample.keep(StringValue.readString(in));
        Map<String, @Nullable Object> fields = Values.readFields(in);
        long count = (Long) Objects.requireNonNull(fields.remove("n"));
        sample.time(fields.remove("t") instanceof Long time ? time : Sample.NO_TIME);
        sample.label((String) fields.remove("label"));
        Boolean alarm = (Boolean) fields.remove("alarm");
        double threshold = orNaN(fields.remove("threshold"));
        Score.Builder score =
                new Score.Builder().distance(orNaN(fields.remove("distance"))).alarm(alarm);
        fields.forEach((name, value) -> score.put(new Key<Object>(name, same -> same), value));
        return new ModelScore(model, score.build(sample, count, threshold, Boolean.TRUE.equals(alarm)));
    }

    private static double orNaN(@Nullable Object number) {
        return number instanceof Double known ? known : Double.NaN;
    }

    private static void writeIncident(ModelIncident result, DataOutputView out) throws IOException {
        StringValue.writeString(result.model(), out);
        IncidentFormat.write(new ReportedIncident(result.incident(), 0), out);
    }

    private static ModelIncident readIncident(DataInputView in) throws IOException {
        return new ModelIncident(
                StringValue.readString(in),
                Objects.requireNonNull(IncidentFormat.read(in)).incident());
    }

    private static void writeReject(ModelReject result, DataOutputView out) throws IOException {
        StringValue.writeString(result.model(), out);
        StringValue.writeString(result.kind(), out);
        StringValue.writeString(result.reason(), out);
        StringValue.writeString(result.excerpt(), out);
    }

    private static ModelReject readReject(DataInputView in) throws IOException {
        return new ModelReject(
                StringValue.readString(in),
                StringValue.readString(in),
                StringValue.readString(in),
                StringValue.readString(in));
    }
}
