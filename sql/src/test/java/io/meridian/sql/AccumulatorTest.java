package io.meridian.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.table.data.StringData;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class AccumulatorTest {
    private static final String PCA = "{task: pca, dim: 8, rank: 2}";
    private static final AccumulatorSerializer SERIALIZER = new AccumulatorSerializer();

    private final ModelAggregate.Workspace subtask = new ModelAggregate.Workspace(Definition::new);

    private Accumulator learn(Accumulator accumulator, String options, int rows, Random random) {
        for (int i = 0; i < rows; i++) {
            accumulator.learn(
                    StringData.fromString(options), Sample.of(random.doubles(8).toArray()), subtask);
        }
        return accumulator;
    }

    private Accumulator learnt(int seed) {
        return learn(SERIALIZER.createInstance(), PCA, 70 + seed, new Random(seed));
    }

    private static byte[] bytes(Accumulator accumulator) {
        return accumulator.save().bytes();
    }

    @Test
    void aSnapshotOnAnotherThreadStaysAsItWasWhileItsCopyLearns() {
        List<Accumulator> originals = new ArrayList<>();
        List<CompletableFuture<byte[]>> snapshots = new ArrayList<>();
        for (int seed = 0; seed < 50; seed++) {
            Accumulator original = learnt(seed);
            originals.add(original);
            snapshots.add(CompletableFuture.supplyAsync(() -> bytes(original)));
            Accumulator copy = learn(SERIALIZER.copy(original), PCA, 30, new Random(0));
            assertThat(copy.estimate(subtask).getLong(1)).isEqualTo(100 + seed);
        }
        for (int seed = 0; seed < 50; seed++) {
            assertThat(snapshots.get(seed).join()).isEqualTo(bytes(originals.get(seed)));
            assertThat(new Accumulator(originals.get(seed).save())
                            .estimate(subtask)
                            .getLong(1))
                    .isEqualTo(70 + seed);
        }
    }

    @Test
    void aPartIsUnchangedByWhatBecomesOfTheWhole() {
        String mean = "{task: mean, manifold: euclidean, dim: 8}";
        Accumulator part = learn(SERIALIZER.createInstance(), mean, 5, new Random(1));
        Accumulator whole = SERIALIZER.createInstance();

        Stream.of(part, SERIALIZER.createInstance(), part).forEach(each -> whole.merge(each, subtask));
        learn(whole, mean, 1, new Random(2));

        assertThat(whole.estimate(subtask).getLong(1)).isEqualTo(11);
        assertThat(part.estimate(subtask).getLong(1)).isEqualTo(5);
    }

    @Test
    void smallPartsGiveTheModelOfOneStreamAndLargeOnesAreMerged() throws IOException {
        Accumulator stream = learn(SERIALIZER.createInstance(), PCA, 300, new Random(1));
        Accumulator whole = Accumulator.part();
        Random random = new Random(1);
        for (int i = 0; i < 100; i++) {
            whole.merge(
                    InstantiationUtil.deserializeFromByteArray(
                            SERIALIZER,
                            InstantiationUtil.serializeToByteArray(
                                    SERIALIZER, learn(Accumulator.part(), PCA, 3, random))),
                    subtask);
        }
        assertThat(whole.estimate(subtask).getArray(5).toDoubleArray())
                .containsExactly(stream.estimate(subtask).getArray(5).toDoubleArray(), within(1e-9));

        Accumulator large = learn(Accumulator.part(), PCA, 40_000, random);
        assertThat(large.save().isLog()).isFalse();
        whole.merge(large, subtask);
        assertThat(whole.estimate(subtask).getLong(1)).isEqualTo(40_300);
    }

    /** Each part is stretched along its own line. */
    @Test
    void largePartsThatDifferMergeToTheMedianOfAllRows() {
        ModelAggregate.Workspace parts = new EstimateFunction().workspace();
        StringData median = StringData.fromString("{task: median, manifold: euclidean, dim: 2}");
        Random random = new Random(1);
        List<double[]> rows = new ArrayList<>();
        Accumulator whole = Accumulator.part();
        for (int p = 0; p < 3; p++) {
            Accumulator part = Accumulator.part();
            for (int i = 0; i < 25_000; i++) {
                double along = (p + 1) * random.nextGaussian();
                double[] row = {p + along * Math.cos(p), p * p + along * Math.sin(p) + 0.05 * random.nextGaussian()};
                rows.add(row);
                part.learn(median, Sample.of(row), parts);
            }
            whole.merge(part, parts);
        }
        assertThat(whole.estimate(parts).getArray(5).toDoubleArray()).containsExactly(weiszfeld(rows), within(0.002));
    }

    private static double[] weiszfeld(List<double[]> rows) {
        double[] m = {0, 0};
        for (int step = 0; step < 200; step++) {
            double[] sums = new double[3];
            for (double[] x : rows) {
                double weight = 1 / Math.hypot(x[0] - m[0], x[1] - m[1]);
                sums[0] += weight * x[0];
                sums[1] += weight * x[1];
                sums[2] += weight;
            }
            m = new double[] {sums[0] / sums[2], sums[1] / sums[2]};
        }
        return m;
    }

    @Test
    void aStoredModelTakesNewTuningButNoNewRank() {
        Accumulator tuned =
                learn(SERIALIZER.copy(learnt(0)), "{task: pca, dim: 8, rank: 2, half-life: 500}", 1, new Random(0));
        assertThat(tuned.estimate(subtask).getLong(1)).isEqualTo(71);

        assertThatThrownBy(() -> learn(SERIALIZER.copy(learnt(0)), "{task: pca, dim: 8, rank: 3}", 1, new Random(0)))
                .hasMessageContaining("give the query its earlier options");
    }

    @Test
    void refusesTheStateOfALaterRelease() throws IOException {
        byte[] stored = InstantiationUtil.serializeToByteArray(SERIALIZER, learnt(0));
        stored[0]++;

        assertThatThrownBy(() -> InstantiationUtil.deserializeFromByteArray(SERIALIZER, stored))
                .hasMessageContaining("has version 2, and this jar reads 1");
    }
}
