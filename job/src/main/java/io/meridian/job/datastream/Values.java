package io.meridian.job.datastream;

import static java.util.stream.Collectors.joining;

import io.meridian.connectors.record.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeutils.base.array.DoublePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;
import org.jspecify.annotations.Nullable;

/** The fields of estimates and scores as bytes: each value is a tag, and then its content. Checkpoints may hold the tags. */
final class Values {
    private static final int NULL = 0;
    private static final int TEXT = 1;
    private static final int FLAG = 2;
    private static final int INT = 3;
    private static final int LONG = 4;
    private static final int DOUBLE = 5;
    private static final int VECTOR = 6;
    private static final int MATRIX = 7;
    private static final int LIST = 8;
    private static final int MAP = 9;

    private static final DoublePrimitiveArraySerializer DOUBLES = DoublePrimitiveArraySerializer.INSTANCE;

    private Values() {}

    /** Throws {@link IllegalArgumentException} for a value that has no tag. */
    static byte[] toBytes(Map<?, ?> fields) {
        DataOutputSerializer out = new DataOutputSerializer(256);
        try {
            writeFields(fields, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.getCopyOfBuffer();
    }

    static Map<String, @Nullable Object> fromBytes(byte[] bytes) throws IOException {
        return readFields(new DataInputDeserializer(bytes));
    }

    /** As {@code toString} would, but with the numbers of arrays. */
    static String show(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(field -> field.getKey() + "=" + show(field.getValue()))
                    .collect(joining(", ", "{", "}"));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Values::show).collect(joining(", ", "[", "]"));
        }
        if (value instanceof Object[] rows) {
            return show(Arrays.asList(rows));
        }
        return value instanceof double[] vector ? Arrays.toString(vector) : Text.printable(String.valueOf(value));
    }

    static void writeFields(Map<?, ?> fields, DataOutputView out) throws IOException {
        out.writeInt(fields.size());
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            StringValue.writeString(String.valueOf(field.getKey()), out);
            write(field.getValue(), out);
        }
    }

    static Map<String, @Nullable Object> readFields(DataInputView in) throws IOException {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            fields.put(StringValue.readString(in), read(in));
        }
        return fields;
    }

    private static void write(@Nullable Object value, DataOutputView out) throws IOException {
        if (value == null) {
            out.writeByte(NULL);
        } else if (value instanceof String text) {
            out.writeByte(TEXT);
            StringValue.writeString(text, out);
        } else if (value instanceof Boolean flag) {
            out.writeByte(FLAG);
            out.writeBoolean(flag);
        } else if (value instanceof Integer number) {
            out.writeByte(INT);
            out.writeInt(number);
        } else if (value instanceof Long number) {
            out.writeByte(LONG);
            out.writeLong(number);
        } else if (value instanceof Number number) {
            out.writeByte(DOUBLE);
            out.writeDouble(number.doubleValue());
        } else if (value instanceof double[] vector) {
            out.writeByte(VECTOR);
            DOUBLES.serialize(vector, out);
        } else if (value instanceof Object[] rows) {
            writeList(rows instanceof double[][] ? MATRIX : LIST, Arrays.asList(rows), out);
        } else if (value instanceof List<?> list) {
            writeList(LIST, list, out);
        } else if (value instanceof Map<?, ?> map) {
            out.writeByte(MAP);
            writeFields(map, out);
        } else {
            throw new IllegalArgumentException("a " + value.getClass().getTypeName()
                    + " is none of text, a number, a boolean, an array of doubles, or a list or map of those");
        }
    }

    private static void writeList(int tag, List<?> list, DataOutputView out) throws IOException {
        out.writeByte(tag);
        out.writeInt(list.size());
        for (Object element : list) {
            write(element, out);
        }
    }

    private static @Nullable Object read(DataInputView in) throws IOException {
        int tag = in.readByte();
        return switch (tag) {
            case NULL -> null;
            case TEXT -> StringValue.readString(in);
            case FLAG -> in.readBoolean();
            case INT -> in.readInt();
            case LONG -> in.readLong();
            case DOUBLE -> in.readDouble();
            case VECTOR -> DOUBLES.deserialize(in);
            case MATRIX -> readList(in).toArray(new double[0][]);
            case LIST -> readList(in);
            case MAP -> readFields(in);
            default -> throw new IOException("a value has the tag " + tag + ": damaged, or from a later release");
        };
    }

    private static List<@Nullable Object> readList(DataInputView in) throws IOException {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            list.add(read(in));
        }
        return list;
    }
}
