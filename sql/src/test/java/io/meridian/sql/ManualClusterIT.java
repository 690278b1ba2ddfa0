package io.meridian.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's examples, in a JVM that has Meridian only from the finished jar, and not the Vector module. */
class ManualClusterIT {
    private static final Path JAR = Path.of("target/meridian-sql.jar").toAbsolutePath();
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final Schema IMU = SchemaBuilder.record("Imu")
            .fields()
            .requiredString("device")
            .requiredLong("ts")
            .name("q")
            .type(Schema.createArray(Schema.create(Schema.Type.FLOAT)))
            .noDefault()
            .endRecord();

    @TempDir
    Path folder;

    @Test
    void theJarHoldsNoClassThatFlinkOrAConnectorMayHave() throws IOException {
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
                    .contains("io/meridian/sql/EstimateFunction.class")
                    .allMatch(name -> name.matches("(io/meridian|org/ejml|pabeles|uk/me/berndporr/iirj)/.*"));
        }
    }

    @Test
    void averagesTheOrientationsOfAnAvroTopic() throws Exception {
        TestKitNodes node = new TestKitNodes.Builder()
                .setCombined(true)
                .setNumControllerNodes(1)
                .setNumBrokerNodes(1)
                .build();
        try (KafkaClusterTestKit broker = new KafkaClusterTestKit.Builder(node).build()) {
            broker.format();
            broker.startup();
            broker.waitForReadyBrokers();
            // Turns about one axis have the mean of their angles, whatever the quaternions' signs.
            send(
                    broker.bootstrapServers(),
                    turn(1000, 0.2, 1),
                    turn(2000, 0.6, -1),
                    avro(3000, List.of(1f, 2f)),
                    turn(4000, 1.0, 1),
                    turn(2 * HOUR, 0, 1));

            String row = run(example(0).replace("localhost:9092", broker.bootstrapServers()));

            assertThat(row).startsWith("+I[drone, 1970-01-01T00:00, 3, 1, [");
            double[] q = Stream.of(row.substring(row.lastIndexOf('[') + 1, row.indexOf(']'))
                            .split(","))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            assertThat(q[2] / q[3]).isCloseTo(Math.tan(0.6 / 2), within(1e-6));
            assertThat(Math.hypot(q[0], q[1])).isLessThan(1e-9);
        }
    }

    @Test
    void runsTheOtherFunctionsFromTheJar() throws Exception {
        String addJar = example(0).lines().findFirst().orElseThrow();
        String tables = """
                CREATE TABLE readings (
                  pump STRING, flow INT, pressure SMALLINT, temperature TINYINT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts
                ) WITH ('connector' = 'datagen', 'number-of-rows' = '3');
                CREATE VIEW covariances AS
                SELECT ARRAY[1, 0, 0, EXP(2)] AS today, ARRAY[1, 0, 0, 1] AS yesterday FROM readings;
                """;
        String anyScore = example(2).replace("WHERE incident IS NOT NULL", "WHERE score.n = 1");

        assertThat(run(addJar + tables + anyScore)).endsWith("null, null, null]\n");
        assertThat(Double.parseDouble(run(addJar + tables + example(3)).replaceAll("[^\\d.]", "")))
                .isCloseTo(2, within(1e-9));
    }

    private static String example(int index) throws IOException {
        String block = Files.readString(Path.of("../docs/sql.md")).split("```sql\n", -1)[index + 1];
        return block.substring(0, block.indexOf("```")).replace("/opt/meridian/lib/meridian-sql.jar", JAR.toString());
    }

    /** The first row of the script's last statement. */
    private String run(String script) throws Exception {
        Path rows = folder.resolve("rows");
        Path log = folder.resolve("log");
        Process session = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        flinkAlone(),
                        ScriptRunner.class.getName(),
                        Files.writeString(folder.resolve("script.sql"), script).toString(),
                        rows.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean done = session.waitFor(3, TimeUnit.MINUTES) && session.exitValue() == 0;
            assertThat(done).withFailMessage(Files.readString(log)).isTrue();
            return Files.readString(rows);
        } finally {
            session.destroyForcibly().waitFor();
        }
    }

    /** The tests' own classes and their libraries, without Meridian and the libraries that only it brings. */
    private static String flinkAlone() throws Exception {
        Path tests = Path.of(ScriptRunner.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Stream<String> libraries = Stream.of(
                        System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> Path.of(entry)
                        .getFileName()
                        .toString()
                        .matches("(?!meridian|ejml|iirj|snakeyaml-\\d).*\\.jar"));
        return Stream.concat(Stream.of(tests.toString()), libraries).collect(joining(File.pathSeparator));
    }

    private static void send(String servers, byte[]... values) throws Exception {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", servers),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            for (byte[] value : values) {
                producer.send(new ProducerRecord<>("imu", value)).get();
            }
        }
    }

    private static byte[] turn(long time, double angle, int sign) throws IOException {
        return avro(time, List.of(0f, 0f, sign * (float) Math.sin(angle / 2), sign * (float) Math.cos(angle / 2)));
    }

    private static byte[] avro(long time, List<Float> q) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new GenericDatumWriter<>(IMU)
                .write(
                        new GenericRecordBuilder(IMU)
                                .set("device", "drone")
                                .set("ts", time)
                                .set("q", q)
                                .build(),
                        EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }
}
