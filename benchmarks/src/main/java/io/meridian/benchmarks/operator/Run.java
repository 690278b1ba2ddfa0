package io.meridian.benchmarks.operator;

import io.meridian.benchmarks.pipeline.Cpu;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.JMException;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.FileUtils;

/** One job on a mini-cluster in this JVM, measured from the end of its lead-in to its last estimate. */
record Run(double perCpuSecond, double perSecond) {
    /** The share of the rows that goes by while a job starts. */
    private static final double LEAD_IN = 0.1;

    /** The job's default. */
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(5);

    /** Flink copies its functions, so they report through static fields. */
    private static final Map<String, Object> LAST_ESTIMATES = new ConcurrentHashMap<>();

    private static volatile Clocks start = new Clocks(0, 0);
    private static volatile Clocks end = new Clocks(0, 0);

    /** The CPU time leaves out the JIT compiler's. */
    private record Clocks(double cpu, double wall) {
        static Clocks now() throws JMException {
            return new Clocks(Cpu.seconds() - Cpu.compilerSeconds(), System.nanoTime() / 1e9);
        }
    }

    /** Throws unless every row was learnt. */
    static <E> Run of(Contender<E> contender, Rows rows, String backend, int parallelism) throws Exception {
        LAST_ESTIMATES.clear();
        long leadIn = (long) (LEAD_IN * rows.count);
        Path checkpoints = Files.createTempDirectory("meridian-benchmark-");
        try {
            StreamExecutionEnvironment environment =
                    StreamExecutionEnvironment.createLocalEnvironment(parallelism, options(backend, checkpoints));
            // Each subtask makes a range of the rows, and the first stands for all.
            long mark = leadIn / parallelism;
            DataStream<Long> numbers = environment
                    .fromSource(
                            new NumberSequenceSource(0, rows.count - 1),
                            WatermarkStrategy.<Long>noWatermarks()
                                    .withTimestampAssigner((row, none) -> rows.millis(row)),
                            "rows")
                    .filter(row -> {
                        if (row == mark) {
                            start = Clocks.now();
                        }
                        return true;
                    });
            contender.learn(numbers, rows).filter(new KeepLast<>(contender)).sinkTo(new DiscardingSink<>());
            environment.execute(contender.name());
        } finally {
            FileUtils.deleteDirectory(checkpoints.toFile());
        }
        requireAllLearnt(contender, rows);
        double measured = (double) (rows.count - leadIn);
        return new Run(measured / (end.cpu - start.cpu), measured / (end.wall - start.wall));
    }

    private static Configuration options(String backend, Path checkpoints) {
        return new Configuration()
                .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                .set(PipelineOptions.OBJECT_REUSE, true)
                .set(PipelineOptions.GENERIC_TYPES, false)
                .set(StateBackendOptions.STATE_BACKEND, backend)
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, CHECKPOINT_INTERVAL)
                .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
                .set(
                        CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                        checkpoints.toUri().toString());
    }

    @SuppressWarnings("unchecked") // Only this contender has written estimates.
    private static <E> void requireAllLearnt(Contender<E> contender, Rows rows) throws Exception {
        long learnt = 0;
        for (Object estimate : LAST_ESTIMATES.values()) {
            learnt += contender.count((E) estimate);
        }
        if (learnt != rows.count) {
            throw new IllegalStateException(contender.name() + " learnt " + learnt + " of " + rows.count + " rows");
        }
    }

    private static final class KeepLast<E> extends RichFilterFunction<E> {
        private final Contender<E> contender;

        KeepLast(Contender<E> contender) {
            this.contender = contender;
        }

        @Override
        public boolean filter(E estimate) {
            LAST_ESTIMATES.put(contender.model(estimate), estimate);
            return false;
        }

        @Override
        public void close() throws JMException {
            end = Clocks.now();
        }
    }
}
