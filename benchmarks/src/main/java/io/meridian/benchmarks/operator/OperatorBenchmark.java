package io.meridian.benchmarks.operator;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Rows per CPU second of each way into the engine, beside the way that Meridian's own job feeds it. */
public final class OperatorBenchmark {
    private static final int RUNS = 3;

    /** Few enough that each soon passes its first samples, whose higher cost would hide that of the operator. */
    private static final int MODELS = 100;

    private static final List<String> BACKENDS = List.of("hashmap", "rocksdb");

    /** The first is the yardstick. */
    private static final List<Contender<?>> CONTENDERS =
            List.of(new JobsOperator(), new PublicOperator(), SqlAggregate.WINDOW, SqlAggregate.WINDOW_IN_ORDER);

    /** A GROUP BY gives an estimate for each row, and so runs on so many times fewer rows and models. */
    private static final int GROUP_BY_DIVISOR = 20;

    private OperatorBenchmark() {}

    /** Runs the races whose heading the pattern finds. */
    public static void run(Pattern wanted) throws Exception {
        List<Rows> loads = List.of(
                new Rows("mean of 3", Map.of("task", "mean", "manifold", "sphere", "dim", "3"), MODELS, 3_000_000),
                new Rows("pca of 64x8", Map.of("task", "pca", "dim", "64", "rank", "8"), MODELS, 1_000_000));
        for (Rows rows : loads) {
            for (String backend : BACKENDS) {
                String heading = rows.title + ", " + backend;
                if (wanted.matcher(heading).find()) {
                    System.out.println(heading);
                    race(CONTENDERS, rows, backend, 1);
                }
                if (wanted.matcher(heading + ", GROUP BY").find()) {
                    System.out.println(heading + ", GROUP BY");
                    Rows fewer = new Rows(
                            rows.title, rows.options, MODELS / GROUP_BY_DIVISOR, rows.count / GROUP_BY_DIVISOR);
                    race(List.of(new PublicOperator(), SqlAggregate.GROUP_BY), fewer, backend, 1);
                }
            }
        }
    }

    /** Runs the contenders in turn: once for the JIT compiler, then for the median of each. */
    static void race(List<Contender<?>> contenders, Rows rows, String backend, int parallelism) throws Exception {
        Run[][] runs = new Run[contenders.size()][1 + RUNS];
        for (int run = 0; run <= RUNS; run++) {
            for (int i = 0; i < runs.length; i++) {
                runs[i][run] = Run.of(contenders.get(i), rows, backend, parallelism);
            }
        }
        for (int i = 0; i < runs.length; i++) {
            Run median = median(runs[i]);
            System.out.printf(
                    Locale.ROOT,
                    "  %-20s %,11.0f rows per CPU second (%.2f) %,11.0f per second (%.2f)%n",
                    contenders.get(i).name(),
                    median.perCpuSecond(),
                    median.perCpuSecond() / median(runs[0]).perCpuSecond(),
                    median.perSecond(),
                    median.perSecond() / median(runs[0]).perSecond());
        }
    }

    private static Run median(Run[] runs) {
        return Arrays.stream(runs)
                .skip(1)
                .sorted(Comparator.comparingDouble(Run::perCpuSecond))
                .toList()
                .get(RUNS / 2);
    }
}
