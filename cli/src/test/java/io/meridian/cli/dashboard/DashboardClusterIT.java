package io.meridian.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.meridian.cli.Call;
import io.meridian.cli.client.Watcher;
import io.meridian.job.config.Glob;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class DashboardClusterIT {
    private static Stage stage;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        stage = new Stage(folder);
        stage.publish(IntStream.rangeClosed(1, 3000)
                .mapToObj(n -> Map.entry("m" + n % 2, "{\"n\": " + n + ", \"point\": [1]}")));
        stage.publish(Stream.of(
                Map.entry("large", "{\"point\": [" + "0.123456789,".repeat(150_000) + "1]}"),
                Map.entry("huge", "{\"point\": [" + "1,".repeat(2_000_000) + "1], \"n\": 7}")));
    }

    @AfterAll
    static void stop() {
        stage.close();
    }

    @ParameterizedTest
    @CsvSource({
        "GET /, 127.0.0.1:1, 200",
        "GET /api/overview, LocalHost, 200",
        "GET /draw/globe.js, [::1]:8000, 200",
        "GET /webjars/uplot/1.6.30/dist/uPlot.min.css, localhost, 200",
        "GET /, plant.example, 403",
        "GET /api/overview, localhost.plant.example, 403",
        "GET /api/overview, 127.0.0.1.plant.example:80, 403",
        "POST /api/overview, localhost, 405",
        "GET /api/detail?seen=many, localhost, 400",
        "GET /api/nothing, localhost, 404",
        "GET /../../../../../log4j2.properties, localhost, 404",
        "GET /webjars/%2e%2e/%2e%2e/%2e%2e/io/meridian/cli/dashboard/page/app.js, localhost, 404"
    })
    void answersOnlyReadsOfItsOwnUnderALoopbackName(String request, String host, int status) throws IOException {
        try (Socket socket = send(request, host)) {
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void givesTheLatestEstimateOnceAndAThinnedPast() throws IOException {
        awaitModels();
        JsonNode latest = ask("detail?model=m0").get("estimate");
        assertThat(latest.at("/fields/n").asInt()).isEqualTo(3000);
        assertThat(ask("detail?model=m0&seen=" + latest.get("offset"))
                        .get("estimate")
                        .isNull())
                .isTrue();
        assertThat(ask("past?model=m0").findValues("n").stream().map(JsonNode::asInt))
                .hasSizeBetween(50, 150)
                .startsWith(2, 4, 6)
                .isSorted()
                .allMatch(n -> n % 2 == 0);
        assertThat(ask("detail?model=huge").at("/estimate/fields")).hasToString("{\"n\":7}");
    }

    @Test
    void browsersThatStallAreDroppedAndOthersServed() throws IOException {
        awaitModels();
        List<Socket> stalled = new ArrayList<>();
        try {
            // More than there are threads. Each asks for more than the sockets' buffers hold, and reads nothing.
            for (int i = 0; i < 7; i++) {
                stalled.add(connect("GET /api/detail?model=large HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(20)));
            }
            awaitModels();
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    @Test
    void watchNoticesThatItsBrokerHasGone(@TempDir Path folder) throws IOException {
        try (Stage brief = new Stage(folder);
                Watcher watcher = new Watcher(brief.kafka, brief.kafka.topics().estimates(), new Glob("*"))) {
            assertThat(watcher.latest()).isEmpty();
            assertThat(watcher.next()).isEmpty();
            brief.stopBroker();
            assertThatExceptionOfType(Watcher.Silence.class)
                    .isThrownBy(watcher::next)
                    .withMessageContaining("does not answer");
        }
    }

    @Test
    void aTakenPortIsRefusedWithTheRemedy() {
        Call call =
                Call.of("dashboard --port " + stage.address.getPort() + " --bootstrap-servers", stage.kafka.servers());
        assertThat(call.exitCode()).isOne();
        assertThat(call.err())
                .hasLineCount(1)
                .contains("cannot listen on port " + stage.address.getPort(), "choose another");
    }

    private static void awaitModels() throws IOException {
        JsonNode overview;
        do {
            overview = ask("overview");
        } while (overview.get("loading").asBoolean());
        assertThat(overview.at("/models/total").asInt()).isEqualTo(4);
    }

    private static JsonNode ask(String question) throws IOException {
        try (InputStream in = stage.address.resolve("api/" + question).toURL().openStream()) {
            return Records.JSON.readTree(in);
        }
    }

    private static Socket send(String request, String host) throws IOException {
        return connect(request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n");
    }

    private static Socket connect(String text) throws IOException {
        Socket socket = new Socket(stage.address.getHost(), stage.address.getPort());
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }
}
