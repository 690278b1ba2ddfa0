package io.meridian.connectors.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.meridian.connectors.Collected;
import io.meridian.connectors.Mutations;
import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Origin;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceMessagesTest {
    private static Collected decode(Map<String, String> input, String key, String... records) {
        Collected found = new Collected();
        SampleDecoder decoder =
                new SampleDecoder(new InputOptions(input, model -> model.equals("scale") ? "weight" : null, false));
        for (int i = 0; i < records.length; i++) {
            byte[] value = records[i].replace('\'', '"').getBytes(StandardCharsets.UTF_8);
            decoder.decode(
                    key == null ? null : key.getBytes(StandardCharsets.UTF_8), value, Origin.kafka("in", 0, i), found);
        }
        return found;
    }

    @Test
    void onlyTheOptionsGiveAFieldAMeaning() {
        Collected found = decode(
                Map.of("key", "device", "columns", "z,y,x", "time", "ts", "label", "mode"),
                "gateway",
                "{'device': 'p7', 'model': 'XR-2', 'ts': 1798761600.5, 't': 21.5, 'x': 1, 'y': 2, 'z': 3, 'mode': 'run', 'tags': [1]}",
                "{'device': 'scale', 'ts': '2027-01-01T00:00:00Z', 'weight': -4}");
        assertThat(found.samples)
                .containsExactly(
                        new Collected.Sample(
                                "p7", List.of(3.0, 2.0, 1.0), List.of(), 1_798_761_600_500L, 1, Double.NaN, "run"),
                        new Collected.Sample(
                                "scale", List.of(-4.0), List.of(), 1_798_761_600_000L, 1, Double.NaN, null));
    }

    @Test
    void ordinarySamplesAndCommandsShareTheTopic() {
        Collected found = decode(
                Map.of("key", "device", "columns", "a,b", "where", "a > 0"),
                "p7",
                "{'x': [5, 6]}",
                "{'a': -1, 'b': 1}",
                "{'a': 1, 'b': null}",
                "{'command': 'thaw'}");
        assertThat(found.points()).containsExactly(List.of(5.0, 6.0), List.of(1.0, Double.NaN));
        assertThat(found.commands).extracting(Command::verb).containsExactly(Command.Verb.THAW);
        assertThat(found.rejects).isEmpty();
    }

    @Test
    void aDevicesOwnCommandIsNeverObeyed() {
        Collected found = decode(
                Map.of("key", "device", "columns", "a,b", "where", "type = data"),
                null,
                "{'device': 'p', 'type': 'data', 'command': 'reset', 'a': 1, 'b': 2}",
                "{'device': 'p', 'type': 'data', 'command': 7, 'a': 3, 'b': 4}",
                "{'device': 'p', 'type': 'data', 'command': 'drop', 'a': 5}",
                "{'device': 'p', 'type': 'ack', 'command': 'reset'}");
        assertThat(found.points()).containsExactly(List.of(1.0, 2.0), List.of(3.0, 4.0));
        assertThat(found.rejected()).containsExactly("2:no-field");
        assertThat(found.commands).isEmpty();
    }

    @Test
    void numbersMayStandInQuotesAndOtherTextIsAReject() {
        Collected found = decode(
                Map.of("key", "id", "columns", "x,y", "time", "ts", "weight", "w", "where", "rpm > 0"),
                null,
                "{'id': '007', 'x': '-1.5e1', 'y': '', 'ts': '1798761600', 'w': '2', 'rpm': '900'}",
                "{'id': '007', 'x': '1', 'y': '2', 'ts': 1, 'w': 1, 'rpm': '0'}",
                "{'id': '007', 'x': '1', 'y': '2', 'ts': 1, 'w': 1, 'rpm': 'fast'}",
                "{'id': '007', 'x': '1,5', 'y': '2', 'ts': 1, 'w': 1, 'rpm': 1}",
                "{'id': '007', 'x': '12f', 'y': '2', 'ts': 1, 'w': 1, 'rpm': 1}");
        assertThat(found.samples)
                .containsExactly(new Collected.Sample(
                        "007", List.of(-15.0, Double.NaN), List.of(), 1_798_761_600_000L, 2, Double.NaN, null));
        assertThat(found.rejected()).containsExactly("2:not-a-number", "3:not-a-number", "4:not-a-number");
    }

    @Test
    void namesThatTheKeyFieldOverridesMayBeAnything() {
        Map<String, String> input = Map.of("key", "device", "columns", "a");
        String message = "{'model': {'make': 'XR'}, 'device': 'p', 'a': 1}";
        for (String key : new String[] {null, "", "\uFFFD"}) {
            assertThat(decode(input, key, message).samples)
                    .extracting(Collected.Sample::model)
                    .containsExactly("p");
        }
    }

    @Test
    void theOptionsDoNotApplyAgainToASampleThatWasSent() {
        Annotations about = new Annotations(new long[] {5000}, null, null, new String[] {"rest"});
        Batch sent = new Batch("p", 1, Batch.FLAT, new double[] {1}, about, Origin.file("rows.csv", 2));
        String record = new String(SampleEncoder.encode(sent), StandardCharsets.UTF_8);
        assertThat(decode(Map.of("time", "t", "time-unit", "s"), "p", record).samples)
                .isEqualTo(Collected.of(sent).samples);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'device': 'p', 'ts': 1798761600, 'a': 0.5, 'b': null, 'w': 2, 'class': 'x'}",
                "{'device': 'p', 'ts': '2027-01-01T00:00:00Z', 'a': 1, 'b': 2, 'w': 1}",
                "{'device': 'p', 'command': 'set', 'point': [[1, 2], [3, 4]]}"
            })
    void aDamagedMessageIsASampleACommandOrAReject(String sound) {
        var input = Map.of("key", "device", "time", "ts", "columns", "a,b", "weight", "w", "label", "class");
        Mutations.of(sound.getBytes(StandardCharsets.UTF_8), 2000).forEach(damaged -> {
            Collected found = decode(input, null, new String(damaged, StandardCharsets.UTF_8));
            assertThat(found.samples.size() + found.commands.size() + found.rejects.size())
                    .isOne();
        });
    }

    @Test
    void aMistypedNameListsTheFields() {
        Collected found = decode(
                Map.of("key", "device", "columns", "a", "time", "ts"),
                null,
                "{'id': 'p', 'a': 1, 'ts': 1}",
                "{'device': 'p', 'A': 1, 'ts': 1}",
                "{'device': 'p', 'a': 1}",
                "{'device': 'p', 'a': 'high', 'ts': 1}",
                "{'device': 'p', 'command': 'stop'}");
        assertThat(found.rejected())
                .containsExactly("0:no-field", "1:no-field", "2:no-field", "3:not-a-number", "4:bad-command");
        assertThat(found.rejects.get(1).reason()).contains("'a'", "columns", "device, A, ts");
    }
}
