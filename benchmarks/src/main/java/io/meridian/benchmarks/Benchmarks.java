package io.meridian.benchmarks;

import io.meridian.benchmarks.files.FilesBenchmark;
import io.meridian.benchmarks.files.LatenessBenchmark;
import io.meridian.benchmarks.files.MessagesBenchmark;
import io.meridian.benchmarks.operator.OperatorBenchmark;
import io.meridian.benchmarks.operator.ParallelBenchmark;
import io.meridian.benchmarks.paper.Paper;
import io.meridian.benchmarks.pipeline.JobTable;
import io.meridian.benchmarks.pipeline.PipelineBenchmark;
import io.meridian.benchmarks.scale.ScaleBenchmark;
import io.meridian.benchmarks.step.StepTable;
import java.util.List;
import java.util.regex.Pattern;

/** What {@code bin/benchmark} runs. */
public final class Benchmarks {
    private static final String USAGE = """
            Usage: bin/benchmark [REGEX | job [REGEX] | operator [REGEX] | paper | files | messages | lateness | parallel | scale]
                   bin/benchmark pipeline [json|binary|rocksdb|watched|wide|latency|steady|steady-wide]...

            Times one sample through the learner, for each model whose options match, beside a plain EJML version.
              bin/benchmark 'task=mean'
              bin/benchmark 'spd.*dim=32'

            With job, times those models through Kafka and Flink.
            With operator, times the ways into the engine from a Flink job, with no Kafka.
            With paper, checks the paper's claims and draws the figures of docs/methods.md.
            With files, times fit and send on each format.
            With messages, times the decoding of flat and nested JSON.
            With lateness, times a stream with that option and without.
            With parallel, times one large PCA in one piece and in parts, and what a snapshot and a merge cost.
            With scale, measures state size, checkpoints and recovery at 100,000 and 1,000,000 models.
            With pipeline, measures the job on a real broker, beside its baselines.""";

    private Benchmarks() {}

    public static void main(String[] arguments) throws Exception {
        List<String> words = List.of(arguments);
        if (words.indexOf("pipeline") == 0 && PipelineBenchmark.PARTS.containsAll(words.subList(1, words.size()))) {
            PipelineBenchmark.run(words.subList(1, words.size()));
        } else if (words.indexOf("job") == 0 && words.size() <= 2) {
            JobTable.print(Pattern.compile(words.size() == 1 ? "" : words.get(1)));
        } else if (words.indexOf("operator") == 0 && words.size() <= 2) {
            OperatorBenchmark.run(Pattern.compile(words.size() == 1 ? "" : words.get(1)));
        } else if (arguments.length > 1 || (arguments.length == 1 && arguments[0].startsWith("-"))) {
            System.err.println(USAGE);
        } else if (arguments.length == 1 && arguments[0].equals("paper")) {
            System.exit(Paper.reproduce());
        } else if (words.equals(List.of("files"))) {
            FilesBenchmark.run();
        } else if (words.equals(List.of("messages"))) {
            MessagesBenchmark.run();
        } else if (words.equals(List.of("lateness"))) {
            LatenessBenchmark.run();
        } else if (words.equals(List.of("parallel"))) {
            ParallelBenchmark.run();
        } else if (words.equals(List.of("scale"))) {
            ScaleBenchmark.run();
        } else {
            StepTable.print(Pattern.compile(arguments.length == 0 ? "" : arguments[0]));
        }
    }
}
