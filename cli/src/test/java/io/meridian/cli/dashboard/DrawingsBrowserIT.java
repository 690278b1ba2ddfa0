package io.meridian.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.cli.demo.Fleet;
import io.meridian.cli.demo.Scenario;
import io.meridian.cli.local.Client;
import io.meridian.cli.local.LocalRun;
import io.meridian.job.config.Config;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the page draws of a real job's estimates. A round drawing has the radius 100, with y downwards. */
@Timeout(180)
class DrawingsBrowserIT {
    /** A group apart from the demo's: Flink's sink allows each transactional prefix once in a class loader. */
    private static final String MODELS = """
            kafka: {group: drawings}
            models:
              - {match: place, task: mean, manifold: sphere, as: latlon}
              - {match: turn-matrix, task: mean, manifold: so3}
              - {match: turn-xyzw, task: mean, manifold: so3, as: xyzw}
              - {match: turn-wxyz, task: mean, manifold: so3, as: wxyz}
              - {match: turn-rotvec, task: mean, manifold: so3, as: rotvec}
              - {match: turn-pose, task: mean, manifold: se3, as: xyzw}
              - {match: robot, task: mean, manifold: "torus(dim=2, as=degrees) x se3(as=wxyz)"}
              - {match: clock, task: mean, manifold: torus, dim: 1, period: 24}
              - {match: tree, task: mean, manifold: hyperbolic, as: hyperboloid, dim: 3}
              - {match: line, task: pca, dim: 3, rank: 1}
              - {match: groups, task: kmeans, clusters: 2, manifold: euclidean, dim: 2}
              - {match: classes, task: classify, manifold: spd, dim: 2, scores: true}
              - {match: phases, task: classify, manifold: torus, dim: 1}
              - {match: again, task: mean, manifold: sphere, as: latlon}
              - {match: tiny, task: mean, manifold: euclidean, dim: 1}
              - {match: pump, task: mean, manifold: euclidean, dim: 1, scores: true, alarm-rate: 0.05}
              - {task: mean, manifold: spd, dim: 2}
            """;

    private static final LocalRun RUN = new LocalRun();
    private static Dashboard dashboard;
    private static Browser browser;
    private static Client client;
    private static String address;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        client = new Client(RUN.startTemporary(Config.load(Files.writeString(folder.resolve("m.yaml"), MODELS)))
                .kafka());
        dashboard = Dashboard.bind(0);
        address = dashboard.serve(client.kafka(), Truth.UNKNOWN);
        browser = new Browser();
        browser.open(address);
    }

    @AfterEach
    void theConsoleIsClean() {
        assertThat(browser.errors()).isEmpty();
    }

    @AfterAll
    static void stop() {
        browser.close();
        dashboard.close();
        RUN.close();
    }

    @Test
    void aPlaceOnTheGlobeLeavesATrail() throws Exception {
        learn("place", "[0, 10]");
        browser.await(".globe", "Latitude 0°, longitude 10°");
        learn("place", "[0, 50]");
        browser.await(".globe", "Latitude 0°, longitude 30°");
        assertThat(browser.each(".globe .trail", "e.getTotalLength() > 25")).containsExactly("true");
        browser.await("#settling", "from the latest");
    }

    @Test
    void aResetOrADropEndsTheTrail() throws Exception {
        learn("again", "[0, -60]");
        browser.await(".globe", "longitude -60°");
        learn("again", "[0, -20]", "[0, -40]", "[0, -40]");
        browser.await("#facts", "samples4");
        client.send(List.of(Map.entry("again", "{\"command\": \"reset\"}")));
        learn("again", "[0, 10]", "[0, 10]");
        browser.await("#facts", "samples2");
        browser.await(".globe", "longitude 10°");
        assertThat(browser.each(".globe .trail", "e.getTotalLength() < 1")).containsExactly("true");

        client.send(List.of(Map.entry("again", "{\"command\": \"drop\"}")));
        browser.await("#notice", "dropped");
        assertThat(browser.text("#figures, #facts")).doesNotContainPattern("\\w");
    }

    /** A third of a turn about (1, 1, 1) takes x to Y, y to Z and z to X. */
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "turn-matrix; [[0, 0, 1], [1, 0, 0], [0, 1, 0]]",
                "turn-xyzw; [0.5, 0.5, 0.5, 0.5]",
                "turn-rotvec; [1.2091995762, 1.2091995762, 1.2091995762]",
                "turn-pose; [7, 8, 9, 0.5, 0.5, 0.5, 0.5]"
            })
    void aRotationTurnsTheFrame(String model, String point) throws Exception {
        learn(model, point);
        browser.await(".frame", "a turn of 120°");
        assertThat(List.of(tip(0), tip(1), tip(2))).containsExactly(axis(1), axis(2), axis(0));
    }

    @Test
    void theOrderOfAQuaternionCounts() throws Exception {
        learn("turn-wxyz", "[0.70710678, 0, 0, 0.70710678]");
        browser.await(".frame", "a turn of 90°");
        assertThat(List.of(tip(0), tip(2))).containsExactly(axis(1), axis(2));
    }

    private static String tip(int axis) {
        return ends(".frame .tint-" + axis + " .hand").get(0);
    }

    private static String axis(int axis) {
        List<String> lines = ends(".frame .grid");
        return lines.get(lines.size() - 3 + axis);
    }

    private static List<String> ends(String paths) {
        return browser.each(paths, "e.getAttribute('d').split('L').pop().split(',').map(c => Math.round(c) + 0)");
    }

    @Test
    void aProductHasADrawingForEachFactor() throws Exception {
        learn("robot", "[[90, -45], [1, 2, 3, 1, 0, 0, 0]]");
        browser.await(".dial .reading", "90°|315°");
        assertThat(ends(".dial .hand").get(0)).isEqualTo("0,-98");
        assertThat(browser.text(".frame")).contains("a turn of 0°");
        assertThat(browser.text(".bars rect")).isEqualTo("1: 1|2: 2|3: 3");
        browser.photograph("product");
    }

    @Test
    void aDialShowsOnePeriodAsAWholeTurn() throws Exception {
        learn("clock", "[30]");
        browser.await(".dial .reading", "6");
        assertThat(ends(".dial .hand").get(0)).isEqualTo("0,-98");
    }

    @Test
    void theHyperboloidIsShownInTheDisk() throws Exception {
        learn("tree", "[1.25, 0, 0.75]");
        browser.await(".disk", "Poincaré");
        assertThat(browser.each(".disk .mark", "[e.cx, e.cy].map(c => Math.round(c.baseVal.value) + 0)"))
                .containsExactly("0,-33");
    }

    @Test
    void aCovarianceIsAHeatMap() throws Exception {
        learn("covariance", "[[9, -1], [-1, 9]]");
        browser.await(".heat-map", "2 × 2");
        // Opacity goes with the root of the size, and a negative number is more red than blue.
        String pixels =
                "(p => [p[3], p[7], p[0] > p[2], p[4] > p[6]])(e.getContext('2d').getImageData(0, 0, 2, 1).data)";
        assertThat(browser.each("canvas.heat", pixels)).containsExactly("255,85,false,true");
        browser.point("canvas.heat", 20, -20);
        browser.await(".heat-map", "(1, 2): -1");
        browser.point("#name", 0, 0);
        browser.await(".heat-map", "2 × 2");
    }

    @Test
    void pcaWarmsUpAndThenShowsLoadingsAndVariances() throws Exception {
        learn("line", "[0, 0, 0]");
        browser.await("#figures", "Warming up");
        learn("line", "[3, 0, 4]", "[-3, 0, -4]");
        browser.await(".bars figcaption", "component 1, of variance 25|variances");
        assertThat(browser.text(".bars rect")).matches("1: -?0.6\\|.*\\|3: -?0.8\\|1: 25");
    }

    @Test
    void aChangeOfTheSizeOfRoundingIsPlotted() throws Exception {
        learn("tiny", "[1e-16]");
        browser.await("#facts", "samples1");
        learn("tiny", "[5e-16]");
        browser.await("#facts", "samples2");
        browser.await("#settling", "from the latest");
        browser.photograph("tiny");
    }

    @Test
    void clustersAndClassesShowTheirCentres() throws Exception {
        learn("groups", "[0, 0]", "[10, 4]", "[10, 6]");
        browser.await(".plane .label", "cluster 0 (1)|cluster 1 (2)");
        browser.photograph("clusters");

        String rest = "[[1, 0], [0, 1]], \"label\": \"rest\"";
        learn("classes", rest, "[[9, 2], [2, 1]], \"label\": \"<b>left\"", rest, rest, rest);
        browser.await(".heat-map", "rest (4)");
        assertThat(browser.text(".heat-map")).contains("<b>left (1)");
        browser.await("#facts", "accuracy100% of 3 tested");

        learn("phases", "[0], \"label\": \"open\"", "[2], \"label\": \"shut\"");
        browser.await(".hands span", "open (1)|shut (1)");
        browser.photograph("dials");
    }

    @Test
    void anAlarmShowsInTheListAndAgainstTheThreshold() throws Exception {
        Random random = new Random(1);
        learn(
                "pump",
                Stream.concat(
                                Stream.generate(() -> "[" + random.nextGaussian() + "]")
                                        .limit(300),
                                Stream.of("[9]"))
                        .toArray(String[]::new));
        browser.await("#badges", "alarm");
        browser.await("#scores .u-label", "distance|threshold|alarm");
        assertThat(browser.text("#row-0 .alarm")).isEqualTo("alarm");
        browser.photograph("alarm");
    }

    @Test
    void namesAndRejectsStayText() throws Exception {
        String markup = "<img src=x onerror=alert(1)>&amp;#%\"'";
        client.send(
                List.of(Map.entry(markup, "<script>alert(1)</script>"), Map.entry("a\u202Eb\u001B", "{\"x\": [1]}")));
        browser.choose(markup);
        browser.await("#rejects", "<script>alert(1)</script>");
        browser.await("#all-rejects", "a\\u202eb\\u001b: ");
        assertThat(browser.text("#rejects b")).isEqualTo("malformed");
        assertThat(browser.each("main img, main script, nav img", "e.outerHTML"))
                .isEmpty();
        browser.photograph("rejects");
    }

    @Test
    void itFitsANarrowWindowAndFollowsTheTheme() throws Exception {
        learn("x".repeat(200), "[[2, 1], [1, 2]]");
        browser.await(".heat-map", "2 × 2");
        String brightness = "getComputedStyle(e).backgroundColor.match(/\\d+/)[0] > 128";
        assertThat(browser.each("body", brightness)).containsExactly("true");
        browser.show(360, 1100, "dark");
        try {
            assertThat(browser.each("body", brightness)).containsExactly("false");
            assertThat(browser.each("html, main", "e.scrollWidth <= 360")).containsExactly("true", "true");
            browser.photograph("narrow");
        } finally {
            browser.show(1200, 760, "light");
        }
    }

    @Test
    void theDemoShowsTheTruth() throws Exception {
        try (LocalRun run = new LocalRun();
                Fleet fleet = new Fleet(
                        Scenario.SPHERE,
                        run.startTemporary(Scenario.SPHERE.config()).kafka());
                Dashboard demo = Dashboard.bind(0)) {
            fleet.sendUpTo(2000);
            browser.open(demo.serve(fleet.kafka(), fleet.scoreboard()));
            browser.await("#facts", "samples2,000");
            browser.await("#key", "truth");
            // The samples' spread is 0.8, so their mean is off by about 0.8/√2000.
            assertThat(browser.text("#facts")).containsPattern("distance from the truth0\\.0[0-5]");
            assertThat(browser.each(".globe .truth", "e.r.baseVal.value > 0")).containsExactly("true");
            browser.open(address);
        }
    }

    private static void learn(String model, String... points) throws Exception {
        client.send(Stream.of(points)
                .map(point -> Map.entry(model, "{\"x\": " + point + "}"))
                .toList());
        browser.choose(model);
    }
}
