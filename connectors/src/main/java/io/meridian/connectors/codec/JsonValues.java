package io.meridian.connectors.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON as maps, lists, strings, doubles, booleans and nulls: the inverse of {@link JsonEncoder}. */
public final class JsonValues {
    /** An object takes some fifty times the memory of its text. */
    private int values;

    private JsonValues() {}

    public static Map<String, @Nullable Object> object(String text) throws BadRecord {
        try (JsonParser json = Json.FACTORY.createParser(text)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new BadRecord("malformed", "this is not a JSON object; write one in braces");
            }
            return object(json);
        } catch (IOException e) {
            throw Json.malformed(e);
        }
    }

    /** The object that starts at the current token. */
    static Map<String, @Nullable Object> object(JsonParser json) throws IOException, BadRecord {
        return new JsonValues().fields(json);
    }

    /** What a {@code set} command brings: its field {@code estimate}, or else its own fields. */
    public static Map<String, @Nullable Object> estimate(Command set) throws BadRecord {
        Map<String, @Nullable Object> fields = object(set.json());
        if (fields.remove("estimate") instanceof Map<?, ?> estimate) {
            estimate.forEach((name, value) -> fields.put(String.valueOf(name), value));
        }
        return fields;
    }

    private Map<String, @Nullable Object> fields(JsonParser json) throws IOException, BadRecord {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            fields.put(name, value(json));
        }
        return fields;
    }

    private @Nullable Object value(JsonParser json) throws IOException, BadRecord {
        if (++values > Limits.VALUES) {
            throw BadRecord.tooManyValues();
        }
        return switch (json.currentToken()) {
            case START_OBJECT -> fields(json);
            case START_ARRAY -> {
                List<@Nullable Object> list = new ArrayList<>();
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    list.add(value(json));
                }
                yield list;
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.getDoubleValue();
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            case VALUE_NULL -> null;
            default -> json.getText();
        };
    }
}
