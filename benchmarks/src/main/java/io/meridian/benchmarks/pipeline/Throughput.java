package io.meridian.benchmarks.pipeline;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Samples per CPU second of job and broker together, and per second on the clock. */
record Throughput(double perCpuSecond, double perSecond) {
    private static final int RUNS = 3;

    /** The share of the topic that goes by while a job starts. */
    private static final double LEAD_IN = 0.1;

    /** What is timed. A checkpoint ends it, so that even the shortest run pays for one. */
    enum Span {
        /** From the end of the lead-in to the last record. */
        RUNNING,
        /** From the first record to the last estimate of each model. */
        WHOLE
    }

    /** A job and the topic that it reads. */
    record Entry(Contender contender, Load load) {}

    /** Runs the jobs in turn: once for the JIT compiler, then for the median of each. */
    static List<Throughput> race(Span span, Entry... entries) throws Exception {
        Throughput[][] runs = new Throughput[entries.length][1 + RUNS];
        try (Testbed testbed = new Testbed()) {
            for (Entry entry : entries) {
                testbed.fill(entry.load());
            }
            for (int run = 0; run <= RUNS; run++) {
                for (int i = 0; i < entries.length; i++) {
                    runs[i][run] = measure(testbed, entries[i].load(), entries[i].contender(), span);
                    runs[i][run].print(run == 0 ? "warm-up" : "run " + run, entries[i].contender());
                }
            }
        }
        return Arrays.stream(runs).map(Throughput::median).toList();
    }

    static Throughput measure(Testbed testbed, Load load, Contender contender, Span span) throws Exception {
        try (RunningJob job = testbed.start(contender, load)) {
            job.await(span == Span.WHOLE ? 1 : (long) (LEAD_IN * load.records()));
            double cpu = Cpu.jobSeconds();
            long start = System.nanoTime();
            double samples = (double) (load.records() - RecordCountReporter.records()) * load.samplesPerRecord();
            job.await(load.records());
            job.checkpoint();
            double seconds = (System.nanoTime() - start) / 1e9;
            double atCheckpoint = Cpu.jobSeconds();
            try (Estimates estimates = job.estimates()) {
                estimates.verify(load);
            }
            double cpuSeconds = (span == Span.WHOLE ? Cpu.jobSeconds() : atCheckpoint) - cpu;
            return new Throughput(samples / cpuSeconds, samples / seconds);
        }
    }

    private static Throughput median(Throughput[] runs) {
        return Arrays.stream(runs)
                .skip(1)
                .sorted(Comparator.comparingDouble(Throughput::perCpuSecond))
                .toList()
                .get(RUNS / 2);
    }

    private void print(String run, Contender contender) {
        System.out.printf(
                Locale.ROOT,
                "  %-8s %-20s %,11.0f samples per CPU second %,11.0f per second%n",
                run,
                contender.name(),
                perCpuSecond,
                perSecond);
    }
}
