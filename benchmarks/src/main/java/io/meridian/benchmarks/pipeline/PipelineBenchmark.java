package io.meridian.benchmarks.pipeline;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.meridian.benchmarks.pipeline.Throughput.Entry;
import io.meridian.benchmarks.pipeline.Throughput.Span;
import io.meridian.benchmarks.step.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** {@code bin/benchmark pipeline}: prints each run, and last all the figures as one JSON object. */
public final class PipelineBenchmark {
    public static final List<String> PARTS =
            List.of("json", "binary", "rocksdb", "watched", "wide", "latency", "steady", "steady-wide");

    private static final int MODELS = 1000;
    private static final Map<String, String> SPHERE = Map.of("task", "mean", "manifold", "sphere", "dim", "16");
    private static final Map<String, String> PCA = Map.of("task", "pca", "dim", "64", "rank", "8");
    private static final Workload SPD = Workload.parse("task=mean; manifold=spd; dim=8");
    private static final Workload WATCHED = Workload.parse("task=mean; manifold=spd; dim=8; incidents=true");
    private static final Workload WIDE = Workload.parse("task=pca; dim=250; rank=10");

    /** Samples a second at which each model's come further apart than its estimates may. */
    private static final int LOW_RATE = 4000;

    private static final int STEADY_SECONDS = 24;

    private final Map<String, Number> figures = new LinkedHashMap<>();

    private PipelineBenchmark() {}

    /** Runs the given ones of {@link #PARTS}, or all if none is given. */
    public static void run(List<String> parts) throws Exception {
        System.out.printf(
                "%d partitions, parallelism %d, %d cores, Java %s%n",
                Testbed.PARTITIONS,
                RunningJob.PARALLELISM,
                Runtime.getRuntime().availableProcessors(),
                Runtime.version());
        PipelineBenchmark benchmark = new PipelineBenchmark();
        for (String part : parts.isEmpty() ? PARTS : parts) {
            switch (part) {
                case "json" -> benchmark.json();
                case "binary" -> benchmark.binary();
                case "rocksdb" -> benchmark.rocksDb();
                case "watched" -> benchmark.watched();
                case "wide" -> benchmark.wide();
                case "latency" -> benchmark.latency();
                case "steady" -> benchmark.steady("steady", "json", Contender.meridian(SPHERE), jsonLoad());
                case "steady-wide" ->
                    benchmark.steady("steady_wide", "wide", Contender.meridian(WIDE.definition()), wideLoad());
                default -> throw new IllegalArgumentException(part + " is not one of " + PARTS);
            }
        }
        System.out.println(new ObjectMapper().writeValueAsString(benchmark.figures));
    }

    private static Load jsonLoad() {
        return Load.json(MODELS, 2000, 16);
    }

    private static Load wideLoad() {
        return Load.of(WIDE, 100, 250, 32);
    }

    private void json() throws Exception {
        System.out.println("Sphere mean, d = 16, 1,000 models, one JSON sample per record");
        compare("json", "textbook", race(Span.RUNNING, jsonLoad(), Contender.meridian(SPHERE), Contender.textbook()));
    }

    private void binary() throws Exception {
        System.out.println("Sphere mean, d = 16, 1,000 models, 64 binary samples per record");
        Load load = Load.binary(MODELS, 250, 16, 64);
        compare(
                "binary",
                "passthrough",
                race(Span.RUNNING, load, Contender.meridian(SPHERE), Contender.passThrough(load)));
    }

    private void rocksDb() throws Exception {
        System.out.println("PCA, d = 64, rank 8, 1,000 models, one binary sample per record");
        Load load = Load.binary(MODELS, 1500, 64, 1);
        compare("rocksdb", "heap", race(Span.RUNNING, load, Contender.meridian(PCA), Contender.meridianOnHeap(PCA)));
    }

    private void watched() throws Exception {
        System.out.println("SPD mean, n = 8, 1,000 new models, 2,048 samples each, 32 per record");
        Contender watched = Contender.meridian(WATCHED.definition()).named("with incidents");
        Contender plain = Contender.meridian(SPD.definition()).named("without");
        compare("watched", "plain", race(Span.WHOLE, Load.of(SPD, MODELS, 64, 32), watched, plain));
    }

    private void wide() throws Exception {
        System.out.println("PCA, d = 250, rank 10, 100 new models, 8,000 rows each, 32 per record");
        Load load = wideLoad();
        List<Throughput> both =
                race(Span.WHOLE, load, Contender.meridian(WIDE.definition()), Contender.passThrough(load));
        figures.put("wide_vs_passthrough", ratio(both));
        note("wide", both.get(0));
        note("wide_passthrough", both.get(1));
    }

    private void latency() throws Exception {
        System.out.println("Sphere mean, d = 16, 1,000 models, a JSON sample for each every 250 ms");
        offer("", Contender.meridian(SPHERE), jsonLoad(), LOW_RATE);
    }

    /** At half the rate by the clock at which the job cleared its backlog, in the part of the given name. */
    private void steady(String name, String part, Contender job, Load load) throws Exception {
        System.out.println("The models and records of " + part + ", sent at half the top rate");
        Number top = figures.get(part + "_per_s");
        if (top == null) {
            top = Throughput.race(Span.RUNNING, new Entry(job, load)).get(0).perSecond();
        }
        double rate = top.doubleValue() / 2;
        figures.put(name + "_per_s", Math.round(rate));
        figures.put(
                name + "_per_cpu_s",
                Math.round(offer(name + "_", job, load, rate).perCpuSecond()));
    }

    private Latency offer(String prefix, Contender job, Load load, double samplesPerSecond) throws Exception {
        int rounds = (int) Math.ceil(STEADY_SECONDS * samplesPerSecond / (load.models() * load.samplesPerRecord()));
        Latency latency = Latency.measure(load.withRounds(rounds), job, samplesPerSecond);
        System.out.printf(
                Locale.ROOT,
                "  %,.0f samples per second, %.2f CPU microseconds each: median %.1f ms, 99th percentile %.1f ms, worst %.1f ms%n",
                samplesPerSecond,
                1e6 / latency.perCpuSecond(),
                latency.median(),
                latency.p99(),
                latency.worst());
        figures.put(prefix + "p50_ms", rounded(latency.median()));
        figures.put(prefix + "p99_ms", rounded(latency.p99()));
        return latency;
    }

    private static List<Throughput> race(Span span, Load load, Contender subject, Contender baseline) throws Exception {
        return Throughput.race(span, new Entry(subject, load), new Entry(baseline, load));
    }

    private static double ratio(List<Throughput> both) {
        return rounded(both.get(0).perCpuSecond() / both.get(1).perCpuSecond());
    }

    private void compare(String subject, String baseline, List<Throughput> both) {
        figures.put(subject + "_vs_" + baseline, ratio(both));
        note(subject, both.get(0));
        note(baseline, both.get(1));
    }

    private void note(String job, Throughput rate) {
        figures.put(job + "_per_cpu_s", Math.round(rate.perCpuSecond()));
        figures.put(job + "_per_s", Math.round(rate.perSecond()));
    }

    private static double rounded(double value) {
        return Math.round(100 * value) / 100.0;
    }
}
