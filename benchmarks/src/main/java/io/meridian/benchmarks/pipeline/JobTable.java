package io.meridian.benchmarks.pipeline;

import io.meridian.benchmarks.step.Workload;
import java.util.Locale;
import java.util.regex.Pattern;

/** {@code bin/benchmark job}: the models of the step benchmark, each once through a real broker and the job. */
public final class JobTable {
    private static final int MODELS = 100;
    private static final int ROUNDS = 250;
    private static final int SAMPLES_PER_RECORD = 32;

    private JobTable() {}

    public static void print(Pattern pattern) throws Exception {
        System.out.println("| Model | Rows per CPU second |\n|---|--:|");
        boolean warm = false;
        for (String name : Workload.names()) {
            // An oracle waits for each answer, so its rate is that of the round trip.
            if (pattern.matcher(name).find() && !name.contains("task=oracle")) {
                Workload workload = Workload.parse(name);
                Load load = Load.of(workload, MODELS, ROUNDS, SAMPLES_PER_RECORD);
                Contender job = Contender.meridian(workload.definition());
                try (Testbed testbed = new Testbed()) {
                    testbed.fill(load);
                    for (int i = warm ? 1 : 3; i > 0; i--) {
                        Throughput.measure(testbed, load, job, Throughput.Span.WHOLE);
                    }
                    warm = true;
                    System.out.printf(
                            Locale.ROOT,
                            "| %s | %,.0f |%n",
                            name,
                            Throughput.measure(testbed, load, job, Throughput.Span.WHOLE)
                                    .perCpuSecond());
                }
            }
        }
    }
}
