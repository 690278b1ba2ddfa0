package io.meridian.job.config;

import static java.util.stream.Collectors.joining;

import io.meridian.connectors.record.Text;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of estimates and scores as bytes: each value is a tag, and then its content. Checkpoints may hold the tags. */
public final class Values {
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

    private Values() {}

    /** Throws {@link IllegalArgumentException} for a value that has no tag. */
    public static byte[] toBytes(Map<?, ?> fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        try {
            writeFields(fields, new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static Map<String, @Nullable Object> fromBytes(byte[] bytes) {
        try {
            return readFields(new DataInputStream(new ByteArrayInputStream(bytes)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@code toString} would, but with the numbers of arrays. */
    public static String show(@Nullable Object value) {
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

    public static void writeFields(Map<?, ?> fields, DataOutput out) throws IOException {
        out.writeInt(fields.size());
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            writeText(String.valueOf(field.getKey()), out);
            write(field.getValue(), out);
        }
    }

    public static Map<String, @Nullable Object> readFields(DataInput in) throws IOException {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            fields.put(readText(in), read(in));
        }
        return fields;
    }

    private static void write(@Nullable Object value, DataOutput out) throws IOException {
        if (value == null) {
            out.writeByte(NULL);
        } else if (value instanceof String text) {
            out.writeByte(TEXT);
            writeText(text, out);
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
            out.writeInt(vector.length);
            for (double number : vector) {
                out.writeDouble(number);
            }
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

    private static void writeText(String text, DataOutput out) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private static double[] readVector(DataInput in) throws IOException {
        double[] vector = new double[in.readInt()];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = in.readDouble();
        }
        return vector;
    }

    private static void writeList(int tag, List<?> list, DataOutput out) throws IOException {
        out.writeByte(tag);
        out.writeInt(list.size());
        for (Object element : list) {
            write(element, out);
        }
    }

    private static @Nullable Object read(DataInput in) throws IOException {
        int tag = in.readByte();
        return switch (tag) {
            case NULL -> null;
            case TEXT -> readText(in);
            case FLAG -> in.readBoolean();
            case INT -> in.readInt();
            case LONG -> in.readLong();
            case DOUBLE -> in.readDouble();
            case VECTOR -> readVector(in);
            case MATRIX -> readList(in).toArray(new double[0][]);
            case LIST -> readList(in);
            case MAP -> readFields(in);
            default -> throw new IOException("a value has the tag " + tag + ": damaged, or from a later release");
        };
    }

    private static List<@Nullable Object> readList(DataInput in) throws IOException {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            list.add(read(in));
        }
        return list;
    }
}
