package io.meridian.benchmarks.operator;

import io.meridian.geometry.Catalog;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One large model in one piece and in parts, on all cores, and the costs that limit the number of parts. */
public final class ParallelBenchmark {
    private static final Map<String, String> PCA = Map.of("task", "pca", "dim", "768", "rank", "32");
    private static final int ROWS_PER_CORE = 500_000;
    private static final int ROWS_OF_A_PART = 20_000;
    private static final int ROWS_TO_TIME = 4096;
    private static final int REPEATS = 21;

    private ParallelBenchmark() {}

    public static void run() throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        Rows rows = new Rows("pca of 768x32", PCA, 1, (long) ROWS_PER_CORE * cores);
        System.out.println(rows.title + ", " + cores + " partitions and subtasks");
        OperatorBenchmark.race(
                List.of(new JobsOperator("in one piece", cores, false), new JobsOperator("parallel", cores, true)),
                rows,
                "rocksdb",
                cores);
        printCosts(rows);
    }

    /** Each as the job does it: a part's estimate is checked before it is saved, and a snapshot is restored to be merged. */
    private static void printCosts(Rows rows) {
        Learner learner = Catalog.load().learner(PCA);
        Model whole = learn(learner.newModel(), rows, 0, ROWS_OF_A_PART);
        Model part = learn(learner.newModel(), rows, ROWS_OF_A_PART, ROWS_OF_A_PART);
        byte[] snapshot = part.save();
        double toSave = medianMillis(() -> {
            part.estimate();
            part.save();
        });
        double toLearn = medianMillis(() -> learn(whole, rows, 0, ROWS_TO_TIME)) / ROWS_TO_TIME;
        double toMerge = medianMillis(() -> whole.merge(learner.restore(snapshot)));
        System.out.printf(
                Locale.ROOT,
                "  a row takes %.1f us to learn; a snapshot has %,d bytes, and takes %.1f ms to make and %.1f ms to merge%n",
                1000 * toLearn,
                snapshot.length,
                toSave,
                toMerge);
    }

    private static Model learn(Model model, Rows rows, int first, int count) {
        for (int row = first; row < first + count; row++) {
            model.learn(Sample.of(rows.values(row)));
        }
        return model;
    }

    private static double medianMillis(Runnable action) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        double[] millis = new double[REPEATS];
        for (int i = 0; i < REPEATS; i++) {
            long start = threads.getCurrentThreadCpuTime();
            action.run();
            millis[i] = (threads.getCurrentThreadCpuTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        return millis[REPEATS / 2];
    }
}
