package io.meridian.example.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.meridian.geometry.Estimate;
import io.meridian.job.datastream.ModelEstimate;
import io.meridian.job.datastream.ModelReject;
import io.meridian.job.datastream.ModelScore;
import io.meridian.job.datastream.Results;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.Test;

class OrientationJobTest {
    @Test
    void findsEachRobotsHeadingTheKnockAndTheGlitch() throws Exception {
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.createLocalEnvironment(
                2, new Configuration().set(PipelineOptions.GENERIC_TYPES, false));
        Results results = OrientationJob.learn(Fleet.readings(environment));
        CompletableFuture<Void> started = new CompletableFuture<>();
        var estimates = collect(results.estimates(), started);
        var alarms = collect(results.scores().filter(scored -> scored.score().isAlarm()), started);
        var rejects = collect(results.rejects(), started);
        environment.executeAsync();
        started.complete(null);

        Map<String, Estimate> last = new HashMap<>();
        for (ModelEstimate each : estimates.join()) {
            last.put(each.model(), each.estimate());
        }
        assertThat(last).hasSize(Fleet.ROBOTS);
        // The wobble is symmetric, so the mean is the heading. Its three angles have an error of σ/√n each.
        double standardError = Fleet.WOBBLE * Math.sqrt(3.0 / Fleet.READINGS);
        for (int robot = 0; robot < Fleet.ROBOTS; robot++) {
            Estimate estimate = last.get("robot-" + robot);
            double[] q = (double[]) estimate.point();
            double half = Math.toRadians(30.0 * robot) / 2;
            double error = 2 * Math.acos(Math.abs(q[0] * Math.cos(half) + q[3] * Math.sin(half)));
            assertThat(error).isLessThan(2.5 * standardError);
            assertThat(estimate.count() + estimate.rejected()).isEqualTo(Fleet.READINGS);
        }
        assertThat(last.get("robot-1").find(Estimate.SPREAD).orElseThrow())
                .isCloseTo(Math.sqrt(3) * Fleet.WOBBLE, within(0.003));

        List<ModelScore> far = alarms.join().stream()
                .filter(each -> each.score().distance() > 1)
                .toList();
        assertThat(far).singleElement().satisfies(knock -> {
            assertThat(knock.model()).isEqualTo("robot-0");
            assertThat(knock.score().time())
                    .isEqualTo(Fleet.reading(0, Fleet.KNOCK).millis());
            assertThat(knock.score().distance()).isCloseTo(Math.PI / 2, within(4 * Fleet.WOBBLE));
        });
        assertThat(rejects.join()).extracting(ModelReject::model).containsExactly("robot-0");
    }

    @Test
    void theManualQuotesThisExample() throws Exception {
        String source = Files.readString(Path.of("src/main/java/io/meridian/example/flink/OrientationJob.java"));
        String section = Files.readString(Path.of("../../docs/flink.md")).split("\n## ", 2)[0];
        List<MatchResult> snippets = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(section)
                .results()
                .toList();
        assertThat(snippets)
                .hasSize(2)
                .allSatisfy(snippet -> assertThat(source).containsIgnoringWhitespaces(snippet.group(1)));
    }

    /** Each stream has a thread of its own, since the job ends only when all have been read. */
    private static <T> CompletableFuture<List<T>> collect(DataStream<T> stream, CompletableFuture<Void> started) {
        Iterator<T> elements = stream.collectAsync();
        return started.thenApplyAsync(
                ready -> CollectionUtil.iteratorToList(elements), task -> new Thread(task).start());
    }
}
