package io.meridian.benchmarks.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import io.meridian.cli.files.Fit;
import io.meridian.connectors.codec.SampleDecoder;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Origin;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.job.app.JsonOutputs;
import io.meridian.job.config.ModelDefinition;
import io.meridian.job.engine.Learners;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Times one stream with {@code lateness} and without: from JSON messages through the engine, and in the library alone. */
public final class LatenessBenchmark {
    private static final int WIDTH = 8;
    private static final int ROWS = 50_000;
    private static final int ROUNDS = 15;
    private static final int PERIOD_MILLIS = 10;
    private static final int LATENESS_MILLIS = 5000;
    private static final ThreadMXBean THREAD = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private static final List<Map<String, String>> MODELS =
            List.of(Map.of("task", "mean", "manifold", "euclidean"), Map.of("task", "pca", "rank", "2"));

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Row(long arrival, Sample sample, byte[] json) {}

    /** For each row. */
    private record Cost(double nanoseconds, double bytes) {
        Cost least(Cost other) {
            return new Cost(Math.min(nanoseconds, other.nanoseconds), Math.min(bytes, other.bytes));
        }
    }

    private LatenessBenchmark() {}

    public static void run() {
        System.out.println("| Task | From | Rows delayed | Without, ns | With, ns | Ratio | More bytes a row |\n"
                + "|---|---|--:|--:|--:|--:|--:|");
        for (Map<String, String> model : MODELS) {
            for (int percent : new int[] {2, 100}) {
                List<Row> rows = rows(percent);
                compare(model, "JSON | " + percent + "%", options -> throughEngine(options, rows));
                compare(model, "Library | " + percent + "%", options -> inLibrary(options, rows));
            }
        }
    }

    private static void compare(Map<String, String> model, String name, Function<Map<String, String>, Runnable> run) {
        Map<String, String> ordered = new HashMap<>(model);
        ordered.put("lateness", LATENESS_MILLIS + "ms");
        Cost without = cost(run.apply(model));
        Cost with = cost(run.apply(ordered));
        for (int round = 1; round < ROUNDS; round++) {
            without = without.least(cost(run.apply(model)));
            with = with.least(cost(run.apply(ordered)));
        }
        System.out.printf(
                Locale.ROOT,
                "| `%s` | %s | %.0f | %.0f | %.2f | %.0f |%n",
                model.get("task"),
                name,
                without.nanoseconds,
                with.nanoseconds,
                with.nanoseconds / without.nanoseconds,
                with.bytes - without.bytes);
    }

    private static Cost cost(Runnable stream) {
        long bytes = THREAD.getCurrentThreadAllocatedBytes();
        long start = THREAD.getCurrentThreadCpuTime();
        stream.run();
        return new Cost(
                (double) (THREAD.getCurrentThreadCpuTime() - start) / ROWS,
                (double) (THREAD.getCurrentThreadAllocatedBytes() - bytes) / ROWS);
    }

    private static Runnable inLibrary(Map<String, String> options, List<Row> rows) {
        Model model = Catalog.load().learner(options).newModel();
        return () -> rows.forEach(row -> model.learn(row.sample));
    }

    private static Runnable throughEngine(Map<String, String> options, List<Row> rows) {
        JsonOutputs outputs = new JsonOutputs(
                InputOptions.NONE.columnNames(),
                (model, estimate) -> {},
                (model, score) -> {},
                (model, incident) -> {},
                reject -> {
                    throw new IllegalStateException(reject.reason());
                },
                dropped -> {});
        Fit fit = new Fit(new Learners(List.of(ModelDefinition.forAll(options))), outputs, 0, (message, cause) -> {});
        SampleDecoder decoder = new SampleDecoder(InputOptions.NONE);
        byte[] key = "pump-7".getBytes(UTF_8);
        return () -> rows.forEach(row -> decoder.decode(key, row.json, Origin.kafka("samples", 0, row.arrival), fit));
    }

    private static List<Row> rows(int percentDelayed) {
        Random random = new Random(1);
        return IntStream.range(0, ROWS)
                .mapToObj(i -> row(random, (long) i * PERIOD_MILLIS, random.nextInt(100) < percentDelayed))
                .sorted(Comparator.comparingLong(Row::arrival))
                .toList();
    }

    private static Row row(Random random, long time, boolean delayed) {
        double[] x = random.ints(WIDTH, 0, 1_000_000).mapToDouble(i -> i / 1e4).toArray();
        Sample sample = Sample.of(x);
        sample.time(time);
        String json = "{\"x\":" + Arrays.toString(x) + ",\"t\":" + time + "}";
        return new Row(time + (delayed ? random.nextInt(LATENESS_MILLIS) : 0), sample, json.getBytes(UTF_8));
    }
}
