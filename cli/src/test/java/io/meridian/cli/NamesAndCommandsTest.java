package io.meridian.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.cli.local.EmbeddedBroker;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.kafka.TopicAdmin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(90)
class NamesAndCommandsTest {
    @Test
    void aNameThatTheJobWillRejectGetsOneWarning(@TempDir Path folder) throws IOException {
        Path rows = Files.writeString(folder.resolve("a.csv"), "id,a\np,1\nq,2\n");
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0);
                TopicAdmin admin =
                        new TopicAdmin(KafkaSettings.DEFAULT.withBootstrapServers(broker.bootstrapServers()))) {
            admin.createMissing();
            String to = " --bootstrap-servers " + broker.bootstrapServers();
            String job = to + " --config ../examples/meridian.yaml";
            assertThat(Call.of("send --columns a" + to, rows).err()).contains("'default'", "--model", "sent 2");
            assertThat(Call.of("send --key id" + job, rows).err())
                    .hasLineCount(3)
                    .contains("'p'", "cov-*", "sent 2");
            assertThat(Call.of("send --key id --model cov-1" + to, rows).err()).contains("--model had no effect");
            assertThat(Call.of("send --columns a --model cov-1" + job, rows).err())
                    .hasLineCount(2)
                    .doesNotContain("meridian:");
            assertThat(Call.of("tell freeze p" + job).err()).contains("no definition", "sent freeze");
            assertThat(Call.of("tell drop p" + job).err()).doesNotContain("no definition");
            assertThat(Call.of("tell drop --literal cov-*" + job).err()).contains("sent drop to 1 model");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tell reset                                 | name the models
            tell set a --point 0,0,1                   | --point takes JSON
            tell set a --from ../examples/readings.csv | no estimate
            tell set a --from ../examples              | is a folder
            """)
    void aMistakeInTellGetsItsRemedy(String words, String remedy) {
        Call call = Call.of(words);
        assertThat(call.exitCode()).isEqualTo(2);
        assertThat(call.err()).hasLineCount(1).contains(remedy);
    }
}
