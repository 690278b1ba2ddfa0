package io.meridian.job.datastream;

import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ResultTypesTest {
    static Stream<Object> results() {
        Sample sample = Sample.of(new double[] {1});
        sample.time(5);
        sample.label("läuft");
        sample.keep("id");
        Estimate estimate = Estimate.of(Map.of(
                "n", 3L,
                "point", List.of(new double[] {1, Double.NaN}, new double[][] {{1}, {2}}),
                "more", Map.of("of", Arrays.asList(1, null, true, 0.5, "x".repeat(70_000)))));
        return Stream.of(
                new ModelEstimate("a", estimate, false),
                new ModelEstimate("a", Estimate.builder().build(), true),
                new ModelScore(
                        "a",
                        new Score.Builder().distance(2).tSquared(3).alarm(true).build(sample, 7, 1.5, true)),
                new ModelScore("a", new Score.Builder().build(new Sample(), 1)),
                new ModelIncident(
                        "a",
                        new Incident(
                                1,
                                Incident.State.OPEN,
                                9,
                                8,
                                new Incident.Finding(Incident.Kind.STUCK, 7, 6, List.of(2)))),
                new ModelReject(null, "bad-name", "why", "what"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("results")
    <T> void aResultComesBackFromACheckpointWhole(T result) throws Exception {
        TypeSerializer<T> serializer = serializer(result);
        DataOutputSerializer out = new DataOutputSerializer(64);
        TypeSerializerSnapshot.writeVersionedSnapshot(out, serializer.snapshotConfiguration());
        serializer.serialize(result, out);

        DataInputDeserializer in = new DataInputDeserializer(out.getCopyOfBuffer());
        TypeSerializerSnapshot<T> stored =
                TypeSerializerSnapshot.readVersionedSnapshot(in, getClass().getClassLoader());
        assertThat(serializer
                        .snapshotConfiguration()
                        .resolveSchemaCompatibility(stored)
                        .isCompatibleAsIs())
                .isTrue();
        T restored = stored.restoreSerializer().deserialize(in);
        assertThat(in.available()).isZero();
        assertThat(restored)
                .hasToString(result.toString())
                .usingRecursiveComparison()
                .withEqualsForType(Double::equals, Double.class)
                .isEqualTo(result);
    }

    @Test
    void aCopyOfAnEstimateHasItsOwnArrays() {
        double[][] point = {{1, 2}};
        ModelEstimate result = new ModelEstimate("a", Estimate.of(Map.of("point", point)), false);
        ModelEstimate copy = serializer(result).copy(result);
        point[0][0] = 9;
        assertThat((double[][]) copy.estimate().point()).isDeepEqualTo(new double[][] {{1, 2}});
    }

    private static <T> TypeSerializer<T> serializer(T result) {
        SerializerConfigImpl noKryo = new SerializerConfigImpl();
        noKryo.setGenericTypes(false);
        return TypeExtractor.getForObject(result).createSerializer(noKryo);
    }
}
