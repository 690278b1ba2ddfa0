package io.meridian.benchmarks.pipeline;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A job under a steady load: milliseconds from the send of a record to the arrival of the first estimate that counts it,
 * and the samples per CPU second of job and broker together.
 */
record Latency(double median, double p99, double worst, double perCpuSecond) {
    /** A sender that woke for each record would take a core from the job. */
    private static final long LEAST_SLEEP_NANOS = 250_000;

    /** The first half of the load warms the job up, and the second is measured. */
    static Latency measure(Load load, Contender contender, double samplesPerSecond) throws Exception {
        long[] due = new long[load.records()];
        long[] arrived = new long[load.records()];
        int half = load.records() / 2;
        ExecutorService clients = Executors.newFixedThreadPool(2, task -> new Thread(task, Testbed.CLIENT));
        try (Testbed testbed = new Testbed();
                RunningJob job = testbed.start(contender, load);
                Estimates estimates = job.estimates()) {
            // A job that started with a backlog might not have caught up by the second half.
            testbed.send(load, 0);
            job.await(1);
            long start = System.nanoTime();
            Arrays.setAll(due, i -> start + (long) (1e9 * i * load.samplesPerRecord() / samplesPerSecond));
            Future<?> sender = clients.submit(() -> send(testbed, load, due));
            Future<?> receiver = clients.submit(() -> receive(estimates, load, arrived));
            // The look at the threads pauses them all, so it comes before the records that are timed.
            job.await(half - half / 10);
            double cpu = Cpu.jobSeconds();
            double samples = (double) (load.records() - RecordCountReporter.records()) * load.samplesPerRecord();
            sender.get();
            receiver.get();
            double perCpuSecond = samples / (Cpu.jobSeconds() - cpu);
            double[] millis = IntStream.range(half, load.records())
                    .mapToDouble(i -> (arrived[i] - due[i]) / 1e6)
                    .sorted()
                    .toArray();
            int last = millis.length - 1;
            return new Latency(millis[last / 2], millis[(int) (0.99 * last)], millis[last], perCpuSecond);
        } finally {
            clients.shutdownNow();
        }
    }

    /** A record's time is when it was due, so that a pause which also holds the sender up is not hidden. */
    private static void send(Testbed testbed, Load load, long[] due) {
        for (int i = 1; i < due.length; i++) {
            while (System.nanoTime() < due[i]) {
                LockSupport.parkNanos(Math.max(LEAST_SLEEP_NANOS, due[i] - System.nanoTime()));
            }
            testbed.send(load, i);
        }
    }

    /** Returns only once every sample has been counted. */
    private static long[] receive(Estimates estimates, Load load, long[] arrived) throws IOException {
        Map<String, Integer> awaited = new HashMap<>();
        IntStream.range(0, load.models()).forEach(i -> awaited.put(load.model(i), i));
        for (int missing = arrived.length; missing > 0; ) {
            var records = estimates.next();
            long now = System.nanoTime();
            for (ConsumerRecord<String, byte[]> record : records) {
                long rounds = Estimates.count(record.value()) / load.samplesPerRecord();
                int i = Objects.requireNonNull(awaited.get(record.key()));
                for (; i / load.models() < rounds; i += load.models(), missing--) {
                    arrived[i] = now;
                }
                awaited.put(record.key(), i);
            }
        }
        return arrived;
    }
}
