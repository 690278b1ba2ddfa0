package io.meridian.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.cli.client.EstimateTable;
import io.meridian.cli.client.Watcher;
import io.meridian.cli.client.Watcher.Update;
import io.meridian.cli.local.EmbeddedBroker;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.TopicAdmin;
import io.meridian.connectors.kafka.TopicRole;
import io.meridian.job.config.Config;
import io.meridian.job.config.Glob;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(90)
class SendAndWatchTest {
    @TempDir
    static Path folder;

    private static EmbeddedBroker broker;
    private static KafkaSettings kafka;

    @BeforeAll
    static void startBroker() throws IOException {
        broker = EmbeddedBroker.start(folder.resolve("kafka"), 0);
        kafka = KafkaSettings.DEFAULT.withBootstrapServers(broker.bootstrapServers());
        try (TopicAdmin admin = new TopicAdmin(kafka)) {
            admin.createMissing();
        }
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Test
    void samplesArriveKeyedAndInOrderAtAnyRate() throws IOException {
        StringBuilder rows = new StringBuilder("id,x,class\n");
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            String row = "é" + i / 700 % 2 + "," + (i + 0.5) + "," + (i < 1400 ? "" : "rest");
            rows.append(row).append('\n');
            expected.add(row);
        }
        Path file = Files.writeString(folder.resolve("a.csv"), rows + "p,oops,\n");
        for (String rate : List.of("", " --rate 20000")) {
            Call call = Call.of("send --key id --label class" + rate + " --bootstrap-servers", kafka.servers(), file);
            assertThat(call.exitCode()).isZero();
            assertThat(call.err()).contains("sent 3000 samples", "rejected 1");
        }
        List<String> arrived =
                SampleRows.in(kafka, List.of(new TopicPartition(kafka.topics().samples(), 0)));
        assertThat(arrived.subList(0, 3000)).isEqualTo(expected).isEqualTo(arrived.subList(3000, 6000));
    }

    @Test
    void aProducersClockDoesNotMakeItsSamplesLookLate() throws Exception {
        KafkaSettings own = Config.load(Files.writeString(
                        folder.resolve("clock.yaml"),
                        "kafka: {topics: {samples: clock}}\nmodels: [{task: pca, rank: 1}]"))
                .kafka()
                .withBootstrapServers(kafka.servers());
        long before = System.currentTimeMillis();
        try (TopicAdmin admin = new TopicAdmin(own);
                var producer =
                        new KafkaProducer<>(own.producerProperties(), new StringSerializer(), new StringSerializer())) {
            admin.createMissing();
            var dayOld = new ProducerRecord<>("clock", 0, before - 86_400_000, "slow", "[1,2]");
            assertThat(producer.send(dayOld).get().timestamp()).isGreaterThanOrEqualTo(before);
        }
    }

    @Test
    void compareTakesTheLastEstimatesInTheTopicAndNoneThatWasDropped() throws Exception {
        Path config = Files.writeString(
                folder.resolve("compare.yaml"),
                "kafka: {bootstrap-servers: '%s', topics: {estimates: peers}}\nmodels: [{task: pca, rank: 1}]"
                        .formatted(kafka.servers()));
        KafkaSettings own = Config.load(config).kafka();
        try (TopicAdmin admin = new TopicAdmin(own);
                var producer =
                        new KafkaProducer<>(own.producerProperties(), new StringSerializer(), new StringSerializer())) {
            admin.createMissing();
            assertThat(Call.of("compare --config", config).err()).contains("no model has an estimate yet");
            for (int[] pump : new int[][] {{3, 0}, {1, 1}, {2, 2}, {3, 9}, {4, 100}}) {
                String model = "pump-" + pump[0];
                producer.send(new ProducerRecord<>("peers", model, CompareCommandTest.mean(model, pump[1])))
                        .get();
            }
            producer.send(new ProducerRecord<>("peers", "pump-4", null)).get();
            producer.send(new ProducerRecord<>("peers", "stray", "not JSON")).get();
        }
        Call call = Call.of("compare --config", config);
        assertThat(call.out()).isEqualTo(CompareCommandTest.RANKED);
        assertThat(call.err()).hasLineCount(1).contains("left out 'stray': unreadable");
        assertThat(Call.of("compare --between pump-1 pump-4 --config", config).err())
                .contains("no model 'pump-4'");
    }

    @Test
    void watchPrintsEveryIncidentOfTheModelsThatMatch() throws Exception {
        assertThat(Call.of("watch --incidents --once --bootstrap-servers", kafka.servers())
                        .err())
                .contains("has no topic meridian.incidents", "task health");
        KafkaSettings watched = kafka.withTopics(
                kafka.topics().with(TopicRole.INCIDENTS, kafka.topics().incidents()));
        try (TopicAdmin admin = new TopicAdmin(watched);
                var producer = new KafkaProducer<>(
                        kafka.producerProperties(), new StringSerializer(), new StringSerializer())) {
            admin.createMissing();
            for (String state : List.of("open", "closed")) {
                for (String model : List.of("pump", "fan")) {
                    String record = "[\"" + model + "\",\"" + state + "\"]";
                    producer.send(new ProducerRecord<>(kafka.topics().incidents(), model, record))
                            .get();
                }
            }
        }
        assertThat(Call.of("watch pump --incidents --once --bootstrap-servers", kafka.servers()))
                .isEqualTo(new Call(0, "[\"pump\",\"open\"]\n[\"pump\",\"closed\"]\n", ""));
        assertThat(Call.of("watch --incidents --rejects").exitCode()).isEqualTo(2);
    }

    @Test
    void watchStartsWithTheLatestEstimatesAndFollows() throws Exception {
        publish("a-1", "{\"n\":1}");
        publish("a-1", "{\"n\":2}");
        publish("a-2", "{\"n\":3}");
        publish("a-2", null);
        publish("b-1", "{\"n\":4}");
        assertThat(Call.of("watch a-* --once --bootstrap-servers", kafka.servers()))
                .isEqualTo(new Call(0, "{\"n\":2}\n", ""));
        assertThat(Call.of("watch a --once --bootstrap-servers", kafka.servers())
                        .err())
                .contains("no model matches 'a'");

        try (Watcher watcher = new Watcher(kafka, kafka.topics().estimates(), new Glob("b-*"))) {
            assertThat(watcher.latest()).containsExactly(new Update("b-1", "{\"n\":4}"));
            publish("b-1", "{\"n\":5}");
            List<Update> updates = watcher.next();
            while (updates.isEmpty()) {
                updates = watcher.next();
            }
            assertThat(updates).containsExactly(new Update("b-1", "{\"n\":5}"));
        }
    }

    @Test
    void watchPrintsEveryRejectAsText() throws Exception {
        publish(kafka.topics().rejects(), "r-1", "{\"kind\":\"a\"}");
        publish(kafka.topics().rejects(), null, "{\"kind\":\"b\"}");
        publish(kafka.topics().rejects(), "r-1", "{\"kind\":\"\u009b\"}");
        assertThat(Call.of("watch --rejects --once --bootstrap-servers", kafka.servers())
                        .out()
                        .lines())
                .containsExactly("{\"kind\":\"a\"}", "{\"kind\":\"b\"}", "{\"kind\":\"\\u009b\"}");
        assertThat(Call.of("watch r-* --rejects --once --bootstrap-servers", kafka.servers())
                        .out())
                .hasLineCount(2);
    }

    @Test
    void theTableShowsNamesAsText() {
        EstimateTable table = new EstimateTable();
        table.update(new Update("a\033[2J%s", "{\"n\":12,\"point\":[[0.123456,2.0]],\"spread\":null}"));
        table.update(new Update("b", "{\"n\":"));
        assertThat(table.whole())
                .hasLineCount(3)
                .contains("a\\u001b[2J%s", "12", "0.1235 2.000", "not an estimate")
                .doesNotContain("\033");
    }

    @Test
    void theTableSaysWhereTheReasonsForRejectsAre() {
        EstimateTable table = new EstimateTable();
        table.update(new Update("a", "{\"rejected\":0}"));
        assertThat(table.frame()).doesNotContain("--rejects");
        table.update(new Update("a", "{\"rejected\":2}"));
        assertThat(table.frame()).contains("--rejects");
    }

    @Test
    void theTableSaysWhereTheReasonForAStopIs() {
        EstimateTable table = new EstimateTable();
        table.update(new Update("a", "{\"status\":\"learning\"}"));
        assertThat(table.frame()).doesNotContain("stopped");
        table.update(new Update("a", "{\"status\":\"stopped\"}"));
        assertThat(table.frame()).contains("watch --once", "why a model has stopped");
    }

    @Test
    void aRedrawnLineNeverEndsInADigitThatTheMarginCouldMisplace() {
        StringWriter screen = new StringWriter();
        new Output(new PrintWriter(screen)).redraw("0.1 0.2\n");
        assertThat(screen.toString()).contains("0.1 0.2>\b \n");
    }

    @Test
    void sendJudgesTheColumnsOfTheModelThatItSendsTo() throws IOException {
        Path file = Files.writeString(folder.resolve("c.csv"), "lat,lon\n1,2\n");
        Path config = Files.writeString(
                folder.resolve("c.yaml"),
                "models: [{match: ship, task: mean, manifold: sphere, as: latlon, columns: [lon, lat]}]");
        Call call = Call.of("send --model ship --config", config, "--bootstrap-servers", kafka.servers(), file);
        assertThat(call.exitCode()).isEqualTo(2);
        assertThat(call.err()).contains("sent 0 samples", "set columns to lat,lon");
    }

    @Test
    void aMissingTopicOrASilentBrokerGetsOneLine() throws IOException {
        Path file = Files.writeString(folder.resolve("b.csv"), "1,2\n");
        Path config = Files.writeString(
                folder.resolve("m.yaml"), "kafka: {topics: {samples: other}}\nmodels: [{task: pca, rank: 1}]");
        Call noTopic = Call.of("send --config", config, "--bootstrap-servers", kafka.servers(), file);
        assertThat(noTopic.exitCode()).isOne();
        assertThat(noTopic.err()).hasLineCount(1).contains("no topic other");
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Call noAnswer = Call.of("send --bootstrap-servers 127.0.0.1:" + silent.getLocalPort(), file);
            assertThat(noAnswer.exitCode()).isOne();
            assertThat(noAnswer.err()).hasLineCount(1).contains("does not answer");
        }
    }

    private static void publish(String model, String estimate) throws ExecutionException, InterruptedException {
        publish(kafka.topics().estimates(), model, estimate);
    }

    private static void publish(String topic, String model, String value)
            throws ExecutionException, InterruptedException {
        try (var producer =
                new KafkaProducer<>(kafka.producerProperties(), new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>(topic, model, value)).get();
        }
    }
}
