package io.meridian.geometry.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.monitor.change.Calibration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The incidents of tasks that have no detector of their own. A row's time is a thousand times its number. */
class ChangeDetectorTest {
    private static final Catalog CATALOG = Catalog.load();
    private static final String MEAN = "task=mean manifold=euclidean";
    private static final int ROWS = 6000;
    private static final int START = 4000;
    private static final int END = 4800;

    private static final class Watched implements Listener {
        final List<Incident> incidents = new ArrayList<>();
        final Learner learner;
        Model model;

        Watched(String options) {
            Map<String, String> texts = new HashMap<>(Map.of("incidents", "true"));
            for (String option : options.split(" ", -1)) {
                texts.put(option.split("=", -1)[0], option.split("=", -1)[1]);
            }
            learner = CATALOG.learner(texts);
            model = learner.newModel();
        }

        @Override
        public void incident(Incident incident) {
            incidents.add(incident);
        }

        Watched learn(double[][] rows) {
            return learn(rows, 0, rows.length, sample -> {});
        }

        Watched learn(double[][] rows, int from, int to, Consumer<Sample> annotate) {
            for (int i = from; i < to; i++) {
                Sample sample = Sample.of(rows[i]);
                sample.time(1000L * (i + 1));
                annotate.accept(sample);
                model.learn(sample, this);
            }
            return this;
        }

        /** The finding of the one incident, which opens within so many rows of the fault and closes after it. */
        Incident.Finding onlyFinding(int delay) {
            assertThat(incidents)
                    .extracting(Incident::state)
                    .containsExactly(Incident.State.OPEN, Incident.State.CLOSED);
            assertThat(incidents.get(0).time() / 1000).isBetween(START + 1L, (long) START + delay);
            assertThat(incidents.get(1).time() / 1000).isGreaterThan(END);
            return incidents.get(0).finding();
        }
    }

    /** Unit noise with this correlation between neighbouring rows. */
    private static double[][] noise(long seed, int count, int width, double memory) {
        Random random = new Random(seed);
        double[][] rows = new double[count][width];
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < width; j++) {
                double fresh = random.nextGaussian();
                rows[i][j] = i == 0 ? fresh : memory * rows[i - 1][j] + Math.sqrt(1 - memory * memory) * fresh;
            }
        }
        return rows;
    }

    private static double[][] withFault(double[][] rows, Consumer<double[]> fault) {
        Arrays.stream(rows, START, END).forEach(fault);
        return rows;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                MEAN,
                MEAN + " freeze-after=1000 scores=true",
                "task=median manifold=euclidean",
                "task=pca rank=1",
                "task=robust-pca rank=1"
            })
    void findsOneDeviationInTheSmallestUnitUnderSharedNoise(String options) {
        double[][] rows = noise(1, ROWS, 6, 0);
        double[][] shared = noise(2, ROWS, 1, 0);
        withFault(rows, row -> row[0] += 1 / 0.3);
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < 6; j++) {
                rows[i][j] = (0.3 * rows[i][j] + 0.95 * shared[i][0]) * (j == 0 ? 1e-3 : 1);
            }
        }
        Incident.Finding finding = new Watched(options).learn(rows).onlyFinding(60);
        assertThat(finding.kind()).isEqualTo(Incident.Kind.CHANGE);
        assertThat(finding.channels()).containsExactly(1);
        assertThat(finding.sinceCount()).isBetween(START - 20L, START + 20L);
        assertThat(finding.since()).isEqualTo(1000 * finding.sinceCount());
    }

    @ParameterizedTest
    @CsvSource({
        MEAN + ", 3, 0",
        MEAN + " half-life=100, 1, 5",
        MEAN + ", 1, 1e9",
        "task=kmeans clusters=2 manifold=euclidean, 1, 4",
        "task=mean manifold=spd dim=4 window=16 hop=4, 3, 0"
    })
    void blamesTheChannelThatChanges(String options, double gain, double shift) {
        double[][] rows = withFault(noise(3, ROWS, 4, 0), row -> row[2] = gain * row[2] + shift);
        assertThat(new Watched(options).learn(rows).onlyFinding(100).channels())
                .first()
                .isEqualTo(3);
    }

    @Test
    void keepsItsRateWhereTheRankSplitsEqualComponents() {
        Random random = new Random(21);
        int records = 0;
        for (int stream = 0; stream < 20; stream++) {
            double[][] rows = new double[10_000][8];
            for (double[] row : rows) {
                double u = random.nextGaussian();
                double v = random.nextGaussian();
                Arrays.setAll(
                        row,
                        j -> u * Math.cos(j * Math.PI / 4)
                                + v * Math.sin(j * Math.PI / 4)
                                + 0.05 * random.nextGaussian());
            }
            records += new Watched("task=pca rank=1").learn(rows).incidents.size();
        }
        // Two incidents are allowed on average, and each has two records.
        assertThat(records).isLessThanOrEqualTo(10);
    }

    @Test
    void watchesARegressionsResidual() {
        double[][] rows = noise(4, ROWS, 3, 0);
        Random random = new Random(5);
        Watched watched = new Watched("task=regression").learn(rows, 0, ROWS, sample -> {
            boolean faulty = sample.time() > 1000L * START && sample.time() <= 1000L * END;
            sample.target(5 * sample.get(0) + random.nextGaussian() + (faulty ? 1 : 0));
        });
        assertThat(watched.onlyFinding(100).channels()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.9, 0.98})
    void keepsItsRateOnStreamsWithMemoryAndHeavyTails(double memory) {
        long opened = 0;
        for (int seed = 0; seed < 10; seed++) {
            double[][] rows = noise(seed, 10_000, 4, memory);
            Random random = new Random(-seed);
            for (double[] row : rows) {
                // Student's t with 4 degrees of freedom.
                double factor = Math.sqrt(-2 / Math.log(random.nextDouble() * random.nextDouble()));
                Arrays.setAll(row, j -> row[j] * factor);
            }
            Watched watched = new Watched(MEAN).learn(rows);
            assertThat(watched.model.estimate().find(Estimate.ARMED)).contains(true);
            opened += watched.incidents.stream()
                    .filter(incident -> incident.state() == Incident.State.OPEN)
                    .count();
        }
        // The rate allows 1 on average, and a Poisson count of that mean exceeds 3 with a chance of 2%.
        assertThat(opened).isLessThanOrEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {MEAN, "task=pca rank=2", "task=mean manifold=spd dim=4 window=32 hop=4"})
    void takesOneGrossOutlierForNoIncident(String options) {
        for (int at : new int[] {3, 100, START}) {
            double[][] rows = noise(6, ROWS, 4, 0);
            rows[at][1] = 1e9;
            assertThat(new Watched(options).learn(rows).incidents)
                    .as("at row %d", at)
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {MEAN, MEAN + " scores=true", "task=mean manifold=spd dim=4 window=16 hop=8"})
    void callsADeadSensorStuck(String options) {
        double[][] rows = noise(7, ROWS, 4, 0);
        Arrays.fill(rows, START, END, rows[START - 1]);
        Incident.Finding finding = new Watched(options).learn(rows).onlyFinding(60);
        assertThat(finding.kind()).isEqualTo(Incident.Kind.STUCK);
        assertThat(finding.since() / 1000).isBetween(START - 1L, START + 16L);
    }

    @Test
    void learnsNothingWhileAnIncidentIsOpenAndAllOnceItIsAccepted() {
        double[][] rows = noise(8, ROWS, 2, 0);
        Arrays.stream(rows, START, ROWS).forEach(row -> row[0] += 2);
        Watched watched = new Watched(MEAN).learn(rows, 0, START + 100, sample -> {});
        Object before = watched.model.estimate().requirePoint();
        watched.learn(rows, START + 100, END, sample -> {});
        assertThat(watched.model.estimate().point()).isEqualTo(before);

        watched.model.accept(watched);
        assertThat(watched.model.estimate().find(Estimate.ARMED)).contains(false);
        Estimate after = watched.learn(rows, END, ROWS, sample -> {}).model.estimate();
        assertThat(Numbers.of(after.requirePoint()).get(0)).isBetween(1.9, 2.1);
        assertThat(after.find(Estimate.ARMED)).contains(true);
        assertThat(watched.incidents).hasSize(2);
    }

    @Test
    void armsAtFreezeAfterAndNoSooner() {
        double[][] rows = noise(9, ROWS, 3, 0);
        for (int healthy : new int[] {60, 2000}) {
            Watched watched = new Watched(MEAN + " freeze-after=" + healthy).learn(rows, 0, healthy - 1, sample -> {});
            assertThat(watched.model.estimate().find(Estimate.ARMED)).contains(false);
            watched.learn(rows, healthy - 1, healthy + 17, sample -> {});
            assertThat(watched.model.estimate().find(Estimate.ARMED)).contains(true);
        }
    }

    @ParameterizedTest
    @CsvSource({
        MEAN + ", 60, 10",
        MEAN + ", 60, 40",
        "task=median manifold=euclidean, 60, 20",
        "task=pca rank=2, 30, 30"
    })
    void aStrongFaultInManyChannelsIsOneIncident(String options, int width, double shift) {
        for (int start = 1201; start < 1216; start += 8) {
            double[][] rows = noise(start, 2500, width, 0);
            Arrays.stream(rows).forEach(row -> Arrays.setAll(row, j -> (j == 1 || j == 2 ? 5 - j : 1) * row[j]));
            Arrays.stream(rows, start, start + 200).forEach(row -> row[0] += shift);
            assertThat(new Watched(options).learn(rows).incidents)
                    .extracting(Incident::state)
                    .containsExactly(Incident.State.OPEN, Incident.State.CLOSED);
        }
    }

    @ParameterizedTest
    @CsvSource({MEAN + ", 20, 3", MEAN + ", 3, 0", "task=pca rank=1, 3, 8"})
    void namesAFurtherFaultAtItsClosing(String options, double first, double second) {
        double[][] rows = withFault(noise(14, ROWS, 5, 0), row -> row[1] += first);
        Arrays.stream(rows).forEach(row -> row[0] *= 5);
        Arrays.stream(rows, START + 300, START + 600).forEach(row -> row[3] += second);
        List<Integer> all = second > 0 ? List.of(2, 4) : List.of(2);
        Watched watched = new Watched(options).learn(rows, 0, START + 600, sample -> {});
        assertThat(watched.model.estimate().get("incident"))
                .asInstanceOf(InstanceOfAssertFactories.MAP)
                .containsEntry("channels", all);
        watched.learn(rows, START + 600, ROWS, sample -> {});
        assertThat(watched.onlyFinding(60).channels()).containsExactly(2);
        assertThat(watched.incidents.get(1).finding().channels()).isEqualTo(all);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                MEAN,
                MEAN + " freeze-after=2000",
                "task=pca rank=1",
                "task=kmeans clusters=2 manifold=euclidean",
                "task=mean manifold=spd dim=4 window=16 hop=8"
            })
    void findsAFaultFromTheFirstRowAfterASet(String options) {
        Estimate healthy =
                new Watched(options).learn(noise(10, 2000, 4, 0)).model.estimate();
        Watched watched = new Watched(options);
        watched.model.set(healthy);
        assertThat(watched.model.estimate().find(Estimate.ARMED)).contains(true);
        double[][] rows = noise(11, 200, 4, 0);
        Arrays.stream(rows).forEach(row -> row[1] *= 5);
        assertThat(watched.learn(rows).incidents).singleElement().satisfies(incident -> {
            assertThat(incident.finding().channels()).first().isEqualTo(2);
            assertThat(incident.finding().sinceCount()).isBetween(healthy.count(), healthy.count() + 16);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {MEAN, "task=pca rank=1", "task=mean manifold=spd dim=4 window=16 hop=8"})
    void keepsItsRateAfterASetUnderMemoryAndSharedNoise(String options) {
        int records = 0;
        for (int seed = 0; seed < 20; seed++) {
            double[][] rows = noise(seed, 5000, 4, 0.7);
            Arrays.stream(rows).forEach(row -> Arrays.setAll(row, j -> row[j] + 2 * row[3]));
            Watched watched = new Watched(options);
            watched.model.set(new Watched(options)
                    .learn(rows, 0, 3000, sample -> {})
                    .model
                    .estimate());
            assertThat(watched.model.estimate().find(Estimate.ARMED)).contains(true);
            records += watched.learn(rows, 3000, 5000, sample -> {}).incidents.size();
        }
        // The rate allows 0.4 on average, and a Poisson count of that mean exceeds 2 with a chance of 1%.
        assertThat(records).isLessThanOrEqualTo(2 * 2);
    }

    @Test
    void aSetKnowsHowOftenTheStreamRepeatsItself() {
        double[][] rows = noise(15, 40_000, 2, 0);
        Random random = new Random(16);
        for (int i = 1; i < rows.length; i++) {
            rows[i] = random.nextInt(16) == 0 ? rows[i] : rows[i - 1];
        }
        Estimate healthy = new Watched(MEAN).learn(rows).model.estimate();
        Watched watched = new Watched(MEAN);
        watched.model.set(healthy);
        // One run in twelve is as long as this.
        Arrays.fill(rows, 0, 40, new double[2]);
        assertThat(watched.learn(rows, 0, 41, sample -> {}).incidents).isEmpty();
        assertThat(watched.model.estimate().find(Estimate.ARMED)).contains(true);
    }

    @Test
    void refusesADamagedCalibrationAndDoesWithoutOne() {
        Estimate healthy = new Watched(MEAN).learn(noise(10, 2000, 3, 0)).model.estimate();
        Estimate calibration = healthy.find(Calibration.FIELD).orElseThrow();
        Map<String, @Nullable Object> fields = new HashMap<>(healthy);
        Model model = new Watched(MEAN + " dim=3").model;
        for (String name : calibration.keySet()) {
            for (Object wrong : List.of("text", -1, new double[] {1})) {
                Map<String, @Nullable Object> damaged = new HashMap<>(calibration);
                damaged.put(name, wrong);
                fields.put("calibration", damaged);
                assertThatThrownBy(() -> model.set(fields), name).isInstanceOf(BadSample.class);
            }
        }
        fields.remove("calibration");
        model.set(fields);
        assertThat(model.estimate().find(Estimate.ARMED)).contains(false);
    }

    /** On this stream, a direction from only the blocks after the incident would take a fast chart past its limit. */
    @Test
    void theFirstPeriodAfterAnIncidentOpensNoOther() {
        Random random = new Random(2);
        double[][] rows = new double[2200][200];
        for (int i = 0; i < rows.length; i++) {
            rows[i][0] = 1;
            for (int j = 1; j < 200; j++) {
                rows[i][j] =
                        0.01 * (random.nextGaussian() / Math.sqrt(200) + (j == 1 && i >= 1403 && i < 1603 ? 2.5 : 0));
            }
            Vectors.normalize(rows[i]);
        }
        assertThat(new Watched("task=mean manifold=sphere half-life=1e9").learn(rows).incidents)
                .hasSize(2);
    }

    @Test
    void saysWhenItArmed() {
        double[][] rows = noise(9, 2000, 3, 0);
        Watched watched = new Watched(MEAN);
        int unarmed = 0;
        while (!watched.learn(rows, unarmed, unarmed + 1, sample -> {})
                .model
                .estimate()
                .find(Estimate.ARMED)
                .orElseThrow()) {
            assertThat(watched.model.estimate().find(Estimate.ARMED_COUNT)).isEmpty();
            unarmed++;
        }
        watched.learn(rows, unarmed + 1, rows.length, sample -> {});
        assertThat(watched.model.estimate().find(Estimate.ARMED_COUNT)).contains((long) unarmed);
    }

    @ParameterizedTest
    @ValueSource(strings = {MEAN, "task=pca rank=1", "task=mean manifold=spd dim=4 window=16 hop=8"})
    void goesOnTheSameAfterARestore(String options) {
        double[][] rows = withFault(noise(12, ROWS, 4, 0.5), row -> row[1] *= 4);
        Watched whole = new Watched(options).learn(rows);
        Watched broken = new Watched(options);
        for (int from = 0; from < ROWS; from += 25) {
            broken.learn(rows, from, from + 25, sample -> {});
            broken.model = broken.learner.restore(broken.model.save());
        }
        assertThat(broken.incidents).isNotEmpty().isEqualTo(whole.incidents);
        assertThat(broken.model.save()).isEqualTo(whole.model.save());
    }

    @ParameterizedTest
    @ValueSource(strings = {"euclidean", "sphere"})
    void givesTheSameIncidentsInRuns(String manifold) {
        int count = 12_000;
        double[][] rows = noise(13, count, 4, 0);
        for (int i = 0; i < count; i++) {
            double[] row = rows[i];
            row[0] += 10;
            row[1] += i >= 6000 && i < 7000 ? 1 : 0;
            double length = manifold.equals("sphere")
                    ? Math.sqrt(Arrays.stream(row).map(x -> x * x).sum())
                    : 1;
            Arrays.setAll(row, j -> row[j] / length);
        }
        Arrays.fill(rows, 10_000, 10_200, rows[9999]);
        double[] flat = Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray();
        Watched inRuns = new Watched("task=mean manifold=" + manifold);
        Numbers view = new Numbers();
        int together = 0;
        for (int i = 0; i < count; ) {
            view.set(flat, 4 * i, 4, Numbers.FLAT);
            int learnt = inRuns.model.learnRun(view, count - i);
            if (learnt == 0) {
                inRuns.learn(rows, i, i + 1, sample -> {});
            }
            together += learnt;
            i += Math.max(1, learnt);
            inRuns.model.stamp(1000L * i);
        }
        assertThat(together).isGreaterThan(count / 3);
        assertThat(inRuns.incidents)
                .hasSize(4)
                .isEqualTo(new Watched("task=mean manifold=" + manifold).learn(rows).incidents);
    }
}
