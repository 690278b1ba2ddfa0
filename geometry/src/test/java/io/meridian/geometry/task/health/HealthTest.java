package io.meridian.geometry.task.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Score;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A machine with one mode: one incident for each fault, with its start and its sensor, and none else. */
class HealthTest {
    private static final int FROM = 2500;
    private static final int TO = 2900;

    private final Random random = new Random(5);

    enum Fault {
        SHIFT,
        HUGE_SHIFT,
        SMALL_SHIFT,
        NOISE,
        DECORRELATED,
        STUCK,
        DEAD,
        INTERMITTENT
    }

    /** Six channels that share two causes. Each has a noise of 0.25, and a deviation of about 1. */
    private List<double[]> rows(int count) {
        return Stream.generate(() -> {
                    double a = random.nextGaussian();
                    double b = random.nextGaussian();
                    return IntStream.range(0, 6)
                            .mapToDouble(j -> a * Math.cos(j) + b * Math.sin(j) + 0.25 * random.nextGaussian())
                            .toArray();
                })
                .limit(count)
                .toList();
    }

    private List<double[]> with(Fault fault, int channel) {
        List<double[]> rows = rows(3800);
        for (int i = FROM; i < TO; i++) {
            double x = rows.get(i)[channel];
            rows.get(i)[channel] = switch (fault) {
                case SHIFT -> x + 1.5;
                case HUGE_SHIFT -> x + 50;
                case SMALL_SHIFT -> x + 0.45;
                case NOISE -> x + random.nextGaussian();
                case DECORRELATED -> random.nextGaussian();
                case STUCK -> rows.get(FROM - 1)[channel];
                case DEAD -> Double.NaN;
                case INTERMITTENT -> i / 25 % 2 == 0 ? x + 4 : x;
            };
        }
        return rows;
    }

    private static void assertOneIncident(Watched watched, int channel, int mostDelay) {
        assertThat(watched.incidents)
                .extracting(Incident::state)
                .containsExactly(Incident.State.OPEN, Incident.State.CLOSED);
        assertThat(watched.incidents).extracting(Incident::id).containsExactly(1L, 1L);
        Incident open = watched.incidents.get(0);
        assertThat(open.count()).isBetween(FROM + 1L, FROM + (long) mostDelay);
        assertThat(open.finding().sinceCount()).isBetween(FROM - 10L, FROM + mostDelay / 2L);
        assertThat(open.finding().channels()).containsExactly(channel + 1);
        assertThat(watched.incidents.get(1).count()).isBetween((long) TO, TO + 250L);
    }

    @ParameterizedTest
    @EnumSource
    void eachFaultIsOneIncident(Fault fault) {
        for (String options : List.of("freeze-after=2000", "")) {
            int channel = random.nextInt(6);
            Watched watched = new Watched(options).feed(with(fault, channel));
            assertOneIncident(watched, channel, fault == Fault.SMALL_SHIFT ? 150 : fault == Fault.DEAD ? 70 : 50);
            boolean stuck = fault == Fault.STUCK || fault == Fault.DEAD;
            assertThat(watched.incidents.get(0).finding().kind())
                    .isEqualTo(stuck ? Incident.Kind.STUCK : Incident.Kind.CHANGE);
        }
    }

    @Test
    void unitsOffsetsGapsAndCodesChangeNothing() {
        List<double[]> rows = with(Fault.SHIFT, 1);
        for (double[] row : rows) {
            Arrays.setAll(row, j -> Math.pow(1000, j - 3) * (row[j] + 1e4));
            row[random.nextInt(6)] *= random.nextInt(3) == 0 ? Double.NaN : 1;
            row[random.nextInt(6)] *= random.nextInt(100) == 0 ? -9999 : 1;
        }
        assertOneIncident(new Watched("freeze-after=2000").feed(rows), 1, 50);
    }

    @Test
    void aFaultThatKeepsComingBackStopsFlapping() {
        List<double[]> rows = rows(6000);
        IntStream.range(2000, 5000).filter(i -> i % 200 < 40).forEach(i -> rows.get(i)[1] += 3);
        assertThat(new Watched("").feed(rows).opened()).hasSizeBetween(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "freeze-after=1200"})
    void aSensorThatIsConnectedLaterIsNoFault(String options) {
        List<double[]> rows = with(Fault.SHIFT, 1);
        rows.forEach(row -> row[4] += 100);
        rows.subList(0, 1500).forEach(row -> row[4] = Double.NaN);
        assertOneIncident(new Watched(options).feed(rows), 1, 50);
    }

    @Test
    void twoFaultySensorsAreBothNamed() {
        List<double[]> rows = with(Fault.SHIFT, 4);
        rows.subList(FROM, TO).forEach(row -> row[0] += 1.5 * Math.signum(random.nextGaussian()));
        assertThat(new Watched("").feed(rows).opened().get(0).finding().channels())
                .containsExactlyInAnyOrder(1, 5);
    }

    @Test
    void aHealthyRowsDistanceIsItsMahalanobisDistance() {
        List<Score> scores =
                new Watched("freeze-after=4000").feed(rows(8000)).scores.subList(4000, 8000);
        // The mean of χ² with six degrees of freedom.
        assertThat(scores.stream()
                        .mapToDouble(score -> score.distance() * score.distance())
                        .average()
                        .orElseThrow())
                .isCloseTo(6, within(0.25));
        assertThat(scores).filteredOn(Score::isAlarm).hasSizeLessThan(10);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.8, 0.97, 1})
    void streamsWithMemoryStayQuiet(double memory) {
        int opened = 0;
        for (int stream = 0; stream < 20; stream++) {
            double[] x = new double[3];
            List<double[]> rows = Stream.generate(() -> {
                        Arrays.setAll(x, j -> memory * x[j] + random.nextGaussian());
                        return x.clone();
                    })
                    .limit(10_000)
                    .toList();
            opened += new Watched(stream % 2 == 0 ? "" : "freeze-after=2000")
                    .feed(rows)
                    .opened()
                    .size();
        }
        // The rate of 1e-5 gives 1.7. They come in clusters, as one stream's limits are all low or all high.
        assertThat(opened).isLessThanOrEqualTo(5);
    }

    @Test
    void itArmsItselfFollowsSlowChangeAndDoesNotGrow() {
        List<double[]> rows = rows(40_000);
        IntStream.range(0, rows.size()).forEach(i -> rows.get(i)[2] += i * 1e-4);
        Watched watched = new Watched("").feed(rows.subList(0, 900));
        assertThat(watched.isArmed()).isFalse();
        assertThat(watched.feed(rows.subList(900, 8000)).isArmed()).isTrue();
        int size = watched.model.save().length;
        assertThat(watched.feed(rows.subList(8000, 40_000)).incidents).isEmpty();
        assertThat(watched.model.save().length).isLessThan(size * 5 / 4);
    }

    @ParameterizedTest
    @CsvSource({"'', 2", "'', 40", "freeze-after=1500, 2", "freeze-after=1500, 40"})
    void aFaultIsNotLearntUntilItIsAccepted(String options, double shift) {
        Supplier<List<double[]>> shifted = () -> {
            List<double[]> rows = rows(6000);
            rows.forEach(row -> row[3] += shift);
            return rows;
        };
        Watched watched = new Watched(options).feed(rows(2000)).feed(shifted.get());
        assertThat(watched.incidents).hasSize(1);
        assertThat(watched.model.estimate().find(Estimate.INCIDENT))
                .contains(watched.incidents.get(0).asMap());

        watched.model.accept(watched);
        assertThat(watched.isArmed()).isFalse();
        assertThat(watched.feed(shifted.get()).incidents).hasSize(2);
        assertThat(watched.isArmed()).isTrue();

        List<double[]> next = shifted.get();
        next.forEach(row -> row[0] += 2);
        assertThat(watched.feed(next).opened()).extracting(Incident::id).containsExactly(1L, 2L);
        assertThat(watched.opened().get(1).finding().channels()).containsExactly(1);
    }

    @Test
    void aRestoreChangesNothing() {
        List<double[]> rows = with(Fault.NOISE, 2);
        rows.forEach(row -> row[random.nextInt(6)] *= random.nextInt(9) == 0 ? Double.NaN : 1);
        Watched restored = new Watched("");
        for (int from = 0; from < rows.size(); from += 5) {
            restored.feed(rows.subList(from, from + 5)).restore();
        }
        assertThat(restored.incidents).isNotEmpty().isEqualTo(new Watched("").feed(rows).incidents);
    }

    @Test
    void aModelThatIsSetToAnEstimateWatchesFromItsFirstRow() {
        Estimate healthy =
                new Watched("freeze-after=2000").feed(rows(2000)).model.estimate();
        Watched watched = new Watched("dim=6");
        watched.model.set(healthy);
        watched.feed(with(Fault.SHIFT, 5).subList(2000, 3800));
        assertOneIncident(watched, 5, 50);
    }

    @Test
    void theLimitsOfASetOutlastItsFirstRows() {
        List<double[]> rows = rows(2000);
        // A burst that is rare, but that training has seen.
        rows.subList(1800, 1810).forEach(row -> row[1] += 1);
        Estimate healthy = new Watched("freeze-after=2000").feed(rows).model.estimate();
        Watched watched = new Watched("dim=6");
        watched.model.set(healthy.toBuilder().status(Estimate.Status.LEARNING).build());
        List<double[]> later = new ArrayList<>(rows(5000));
        later.addAll(rows.subList(1700, 1900));
        assertThat(watched.feed(later).incidents).isEmpty();
        assertThat(watched.model.estimate().find(Estimate.ARMED_COUNT)).contains(2000L);
    }

    @Test
    void saysWhenItArmed() {
        Watched watched = new Watched("").feed(rows(999));
        assertThat(watched.model.estimate().find(Estimate.ARMED_COUNT)).isEmpty();
        assertThat(watched.feed(rows(500)).model.estimate().find(Estimate.ARMED_COUNT))
                .contains(1000L);
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void aFurtherFaultIsNamedAtTheClosingAndNoOtherChannel(Fault first) {
        List<double[]> rows = with(first, 1);
        assertThat(new Watched("").feed(rows).incidents.get(1).finding().channels())
                .containsExactly(2);
        rows.subList(FROM + 150, TO).forEach(row -> row[4] += 1.5);
        Watched watched = new Watched("").feed(rows);
        assertOneIncident(watched, 1, 150);
        assertThat(watched.incidents.get(1).finding().channels()).containsExactly(2, 5);
    }

    @Test
    void tooManyChannelsAndAThresholdsOptionsAreRefused() {
        assertThatThrownBy(() -> new Watched("dim=129")).hasMessageContaining("up to 128 channels");
        assertThatThrownBy(() -> new Watched("dim=3; alarm-rate=0.1")).hasMessageContaining("incident-rate");
    }
}
