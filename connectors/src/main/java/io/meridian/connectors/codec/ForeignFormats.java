package io.meridian.connectors.codec;

import io.meridian.connectors.record.Reject;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Names the format of a Kafka record that is neither JSON nor in the binary layout, as far as its bytes tell. */
final class ForeignFormats {
    private static final String REMEDY = "have the producer write JSON, as Kafka Connect does with its JsonConverter, "
            + "or learn from the topic with Flink SQL: see docs/sql.md";

    /** A zero byte and the schema's id. */
    private static final int REGISTRY_HEADER = 5;

    // Protobuf's wire types.
    private static final int VARINT = 0;
    private static final int FIXED_64 = 1;
    private static final int DELIMITED = 2;
    private static final int FIXED_32 = 5;

    private ForeignFormats() {}

    /** The reject of a record that could not be read, with its format as the cause unless it is text. */
    static Reject explain(Reject reject, byte[] bytes, int offset, int length) {
        if (!reject.kind().equals("malformed")) {
            return reject;
        }
        byte[] value = Arrays.copyOfRange(bytes, offset, offset + length);
        if (isText(value)) {
            return reject;
        }
        String format = format(value);
        String reason = format == null
                ? reject.reason() + ". If it is Avro or Protobuf, " + REMEDY
                : "the record is " + format + ", which Meridian does not read; " + REMEDY;
        return new Reject(reject.kind(), reason, reject.model(), excerpt(value), reject.origin());
    }

    static String excerpt(byte[] binary) {
        return HexFormat.of().formatHex(binary, 0, Math.min(binary.length, Reject.EXCERPT));
    }

    /** Binary formats are full of small numbers, which text has only as white space. */
    private static boolean isText(byte[] value) {
        if (startsWith(value, '{', '"') || startsWith(value, '[', '{')) {
            return true;
        }
        for (byte b : value) {
            if (b >= 0 && b < ' ' && b != '\t' && b != '\n' && b != '\r') {
                return false;
            }
        }
        return true;
    }

    private static @Nullable String format(byte[] value) {
        if (value.length > REGISTRY_HEADER && startsWith(value, 0, 0)) {
            return "Avro, Protobuf or JSON behind a schema registry's header (schema %d)"
                    .formatted(ByteBuffer.wrap(value).getInt(1));
        }
        if (startsWith(value, 0xC3, 1)) {
            return "Avro in the single-object encoding";
        }
        if (startsWith(value, 'O', 'b', 'j', 1)) {
            return "an Avro container file";
        }
        return isProtobuf(ByteBuffer.wrap(value)) ? "Protobuf, by its structure" : null;
    }

    private static boolean startsWith(byte[] value, int... magic) {
        for (int i = 0; i < magic.length; i++) {
            if (i == value.length || value[i] != (byte) magic[i]) {
                return false;
            }
        }
        return true;
    }

    /** Protobuf has no marker, but its fields must end exactly where the record does. */
    private static boolean isProtobuf(ByteBuffer in) {
        while (in.hasRemaining()) {
            long tag = varint(in);
            long size = switch ((int) (tag & 7)) {
                case VARINT -> varint(in) < 0 ? -1 : 0;
                case FIXED_64 -> Long.BYTES;
                case DELIMITED -> varint(in);
                case FIXED_32 -> Integer.BYTES;
                default -> -1;
            };
            if (tag >> 3 < 1 || size < 0 || size > in.remaining()) {
                return false;
            }
            in.position(in.position() + (int) size);
        }
        return true;
    }

    /** Without its sign, or -1 if it does not end. */
    private static long varint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && in.hasRemaining(); shift += 7) {
            byte next = in.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value & Long.MAX_VALUE;
            }
        }
        return -1;
    }
}
