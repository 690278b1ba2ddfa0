package io.meridian.job.datastream;

import io.meridian.connectors.record.Reject;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Score;
import io.meridian.job.config.Values;
import io.meridian.job.engine.Outputs;
import io.meridian.job.engine.ReportedIncident;
import io.meridian.job.engine.Unencodable;
import io.meridian.job.flink.Emitter;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Emits the typed results that the user has asked for by the time that Flink serializes the job. */
final class ResultEmitter implements Emitter<ModelEstimate> {
    static final OutputTag<ModelScore> SCORES = new OutputTag<>("scores", ResultFormat.SCORE.type());
    static final OutputTag<ModelIncident> INCIDENTS = new OutputTag<>("incidents", ResultFormat.INCIDENT.type());
    static final OutputTag<ModelReject> REJECTS = new OutputTag<>("rejects", ResultFormat.REJECT.type());

    private static final long serialVersionUID = 1;

    private final Set<OutputTag<?>> wanted = new HashSet<>();
    private boolean estimates;

    void wantEstimates() {
        estimates = true;
    }

    void want(OutputTag<?> tag) {
        wanted.add(tag);
    }

    @Override
    public boolean wantsEstimates() {
        return estimates;
    }

    @Override
    public Outputs open(Output<StreamRecord<ModelEstimate>> output, LongSupplier eventTime) {
        return new Typed(output, eventTime, wanted);
    }

    /** A value that the serializer would refuse stops its model here, before it can fail the job. */
    private record Typed(Output<StreamRecord<ModelEstimate>> output, LongSupplier eventTime, Set<OutputTag<?>> wanted)
            implements Outputs {
        @Override
        public void estimate(String model, Estimate estimate) {
            requireEncodable(estimate);
            output.collect(stamped(new ModelEstimate(model, plain(estimate), false)));
        }

        @Override
        public void dropped(String model) {
            output.collect(stamped(new ModelEstimate(model, Estimate.builder().build(), true)));
        }

        @Override
        public void score(String model, int width, Score score) {
            if (wanted.contains(SCORES)) {
                Unencodable.ifFails(() -> Values.toBytes(score.asMap()));
                output.collect(SCORES, stamped(new ModelScore(model, score)));
            }
        }

        @Override
        public void incident(String model, ReportedIncident reported) {
            if (wanted.contains(INCIDENTS)) {
                output.collect(INCIDENTS, stamped(new ModelIncident(model, reported.incident())));
            }
        }

        @Override
        public void reject(Reject reject) {
            if (wanted.contains(REJECTS)) {
                output.collect(
                        REJECTS,
                        stamped(new ModelReject(reject.model(), reject.kind(), reject.reason(), reject.excerpt())));
            }
        }

        @Override
        public void requireEncodable(Estimate estimate) {
            Unencodable.ifFails(() -> Values.toBytes(plain(estimate)));
        }

        private static Estimate plain(Estimate estimate) {
            return estimate.get(Estimate.INCIDENT.name()) instanceof ReportedIncident open
                    ? estimate.toBuilder()
                            .put(Estimate.INCIDENT, open.incident().asMap())
                            .build()
                    : estimate;
        }

        private <R> StreamRecord<R> stamped(R result) {
            return Emitter.stamped(result, eventTime);
        }
    }
}
