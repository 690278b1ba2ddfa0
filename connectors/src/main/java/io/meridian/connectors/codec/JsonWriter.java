package io.meridian.connectors.codec;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the records of models, one JSON object after another, through one buffer. The bytes are those of Jackson's
 * generator, which costs more to set up than a score does to write. Jackson still gives the digits and the escapes. For one
 * thread.
 */
public final class JsonWriter {
    /** No long or double takes more characters. */
    private static final int NUMBER_BYTES = 24;

    private byte[] bytes = new byte[256];
    private int end;

    /** Begins a record, and forgets any that was not finished. */
    public JsonWriter begin(String model) {
        end = 0;
        put('{');
        return field("model", model);
    }

    public JsonWriter field(String name, long value) {
        name(name);
        whole(value);
        return this;
    }

    /** JSON has no NaN and no infinity: they are written as null. */
    public JsonWriter field(String name, double value) {
        name(name);
        number(value);
        return this;
    }

    /** The value is text, a number, a boolean, null, or an array, list or map of those. */
    public JsonWriter field(String name, @Nullable Object value) {
        name(name);
        value(value);
        return this;
    }

    public JsonWriter fields(Map<?, ?> fields) {
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            field(String.valueOf(field.getKey()), field.getValue());
        }
        return this;
    }

    /** A field whose value is JSON already. */
    public JsonWriter verbatim(String name, String json) {
        name(name);
        put(json.getBytes(StandardCharsets.UTF_8));
        return this;
    }

    /** The record, as one line of UTF-8 without the line break. */
    public byte[] finish() {
        put('}');
        return Arrays.copyOf(bytes, end);
    }

    private void name(String name) {
        separate();
        text(name);
        put(':');
    }

    /** No value ends in an opening bracket, so the last byte tells whether one came before. */
    private void separate() {
        if (bytes[end - 1] != '{' && bytes[end - 1] != '[') {
            put(',');
        }
    }

    private void value(@Nullable Object value) {
        if (value == null) {
            ascii("null");
        } else if (value instanceof String text) {
            text(text);
        } else if (value instanceof Boolean flag) {
            ascii(flag.toString());
        } else if (value instanceof Double number) {
            number(number);
        } else if (value instanceof Long || value instanceof Integer) {
            whole(((Number) value).longValue());
        } else if (value instanceof double[] vector) {
            vector(vector);
        } else if (value instanceof Object[] rows) {
            list(Arrays.asList(rows));
        } else if (value instanceof List<?> list) {
            list(list);
        } else if (value instanceof Map<?, ?> map) {
            put('{');
            fields(map);
            put('}');
        } else {
            generate(value);
        }
    }

    private void vector(double[] vector) {
        put('[');
        for (double number : vector) {
            separate();
            number(number);
        }
        put(']');
    }

    private void list(List<?> list) {
        put('[');
        for (Object element : list) {
            separate();
            value(element);
        }
        put(']');
    }

    private void whole(long value) {
        reserve(NUMBER_BYTES);
        end = NumberOutput.outputLong(value, bytes, end);
    }

    private void number(double value) {
        ascii(Double.isFinite(value) ? NumberOutput.toString(value, true) : "null");
    }

    private void text(String text) {
        reserve(text.length() + 2);
        int at = end;
        bytes[at++] = '"';
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                generate(text);
                return;
            }
            bytes[at++] = (byte) c;
        }
        bytes[at++] = '"';
        end = at;
    }

    /** Throws for an object that JSON cannot express. */
    private void generate(Object value) {
        put(Json.value(json -> json.writeObject(value)));
    }

    @SuppressWarnings(
            "deprecation") // It is wrong only beyond ASCII, and the one way to copy a string's bytes in place.
    private void ascii(String text) {
        reserve(text.length());
        text.getBytes(0, text.length(), bytes, end);
        end += text.length();
    }

    private void put(char c) {
        reserve(1);
        bytes[end++] = (byte) c;
    }

    private void put(byte[] more) {
        reserve(more.length);
        System.arraycopy(more, 0, bytes, end, more.length);
        end += more.length;
    }

    private void reserve(int more) {
        if (more > bytes.length - end) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(end, more), 2 * bytes.length));
        }
    }
}
