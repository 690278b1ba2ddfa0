package io.meridian.connectors.record;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * A command to a model, which takes effect between the samples before and after it.
 *
 * @param json the whole record, in which {@code set} has its point or estimate
 */
public record Command(String model, Verb verb, String json, Origin origin) {
    public enum Verb {
        RESET,
        FREEZE,
        THAW,
        DROP,
        SET,
        ACCEPT,
        RECENTER;

        /** Whether it closes the model's open incidents. */
        public boolean endsIncidents() {
            return this != FREEZE && this != THAW && this != RECENTER;
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public static Verb of(String word) throws BadRecord {
            for (Verb verb : values()) {
                if (verb.word().equals(word)) {
                    return verb;
                }
            }
            throw new BadRecord(
                    "bad-command",
                    Text.quote(word) + " is no command; use reset, freeze, thaw, drop, set, accept or recenter");
        }
    }

    public Reject reject(String kind, String reason) {
        return new Reject(kind, reason, model, json, origin);
    }

    public void write(DataOutput out) throws IOException {
        byte[] record = json.getBytes(StandardCharsets.UTF_8);
        out.writeUTF(model);
        out.writeUTF(verb.name());
        out.writeInt(record.length);
        out.write(record);
        origin.write(out);
    }

    public static Command read(DataInput in) throws IOException {
        String model = in.readUTF();
        Verb verb = Verb.valueOf(in.readUTF());
        byte[] record = new byte[in.readInt()];
        in.readFully(record);
        return new Command(model, verb, new String(record, StandardCharsets.UTF_8), Origin.read(in));
    }
}
