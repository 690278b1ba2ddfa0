package io.meridian.connectors.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Limits;
import io.meridian.connectors.record.MissingCodes;
import io.meridian.connectors.record.Tags;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of the JSON record that was read last. What they mean is left to {@link JsonDecoder}. */
final class JsonRecord {
    /** The names that {@link #readField} knows. */
    private static final Set<String> OWN = Set.of(
            "x",
            "xs",
            "z",
            "model",
            "t",
            "weight",
            "y",
            "label",
            "query_id",
            "command",
            Tags.COUNT_FIELD,
            KeptFields.SENT);

    final JsonPoints points;
    final JsonField times = new JsonField("t");
    final JsonField weights = new JsonField("weight");
    final JsonField targets = new JsonField("y");
    final JsonField labels = new JsonField("label");
    final JsonField queries = new JsonField("query_id");
    final JsonField tagCounts = new JsonField(Tags.COUNT_FIELD);
    final JsonField commands = new JsonField("command");
    final JsonField keeps = new JsonField(KeptFields.SENT);

    private final JsonField[] fields = {times, weights, targets, labels, queries, commands, keeps, tagCounts};
    private final NumberListParser.Reuse parsers = new NumberListParser.Reuse();
    private final @Nullable JsonPaths paths;
    private List<MessageList.Span> messages = List.of();
    private @Nullable JsonScalar model;
    private boolean listed;
    private boolean hasList;
    private boolean hasZ;

    /** The paths, if there are any, are read in the same pass. */
    JsonRecord(@Nullable JsonPaths paths, MissingCodes missing) {
        this.paths = paths;
        points = new JsonPoints(missing, false);
    }

    /** Where the messages are if the record is a list of them. It then has no fields. */
    List<MessageList.Span> messages() {
        return messages;
    }

    /** A broken record leaves the fields that came before the fault. */
    void read(byte[] bytes, int offset, int length) throws BadRecord {
        clear();
        try (JsonParser json = parsers.parserOf(bytes, offset, length)) {
            try {
                readRecord(json);
            } catch (StreamConstraintsException e) {
                throw json.getParsingContext().getNestingDepth() > Limits.NESTING ? tooDeep() : Json.malformed(e);
            }
        } catch (IOException e) {
            throw Json.malformed(e);
        }
    }

    /** The name in the field {@code model}, if there is that field. */
    @Nullable
    String model() throws BadRecord {
        return model == null ? null : model.name();
    }

    /** Whether the points came in {@code xs}. */
    boolean isListed() {
        return listed;
    }

    /** Whether x or xs is a list. A plain x may as well be one of a device's fields. */
    boolean hasList() {
        return hasList;
    }

    void requireSamples() throws BadRecord {
        if (points.count() == 0) {
            throw new BadRecord(
                    "no-sample",
                    "the record has no sample in x or xs; " + Json.EXAMPLE
                            + ", or name the fields that hold its numbers with the option columns");
        }
        // A device's three axes would pass for a sample of one number and its target.
        if (hasZ && !hasList) {
            throw new BadRecord(
                    "no-sample",
                    "x is a single number beside z; set the option columns to x,y,z, or list the sample in x");
        }
        for (JsonField field : fields) {
            field.requireCount(points.count());
        }
    }

    /** Forgets the fields beside the points. */
    void clearFields() {
        for (JsonField field : fields) {
            field.clear();
        }
    }

    private void clear() {
        points.clear();
        clearFields();
        model = null;
        hasList = false;
        hasZ = false;
        messages = List.of();
        if (paths != null) {
            paths.clear();
        }
    }

    private void readRecord(JsonParser json) throws IOException, BadRecord {
        JsonToken first = json.nextToken();
        if (first == JsonToken.START_ARRAY) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new BadRecord(
                        "malformed", "the record is not a JSON object, nor a list of them; " + Json.EXAMPLE);
            }
            messages = MessageList.read(json);
        } else if (first == JsonToken.START_OBJECT) {
            readObject(json);
        } else {
            String found = first == null ? "empty" : "not a JSON object";
            throw new BadRecord("malformed", "the record is " + found + "; " + Json.EXAMPLE);
        }
        if (json.nextToken() != null) {
            throw new BadRecord("malformed", "more follows the record's object; list several samples in xs");
        }
    }

    private void readObject(JsonParser json) throws IOException, BadRecord {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            if (paths == null) {
                readField(name, json);
            } else if (token.isScalarValue()) {
                paths.read(name, json);
                readField(name, json);
            } else if (!OWN.contains(name)) {
                paths.read(name, json);
            } else if (paths.keeps(name) || (paths.enters(name) && !isPoints(name, token))) {
                readForBoth(paths, name, Json.copy(json));
            } else {
                readField(name, json);
            }
        }
    }

    private static boolean isPoints(String name, JsonToken token) {
        return token == JsonToken.START_ARRAY && (name.equals("x") || name.equals("xs"));
    }

    /** Until the record ends, it is not known whether a field such as {@code y} is a device's own. */
    private void readForBoth(JsonPaths named, String name, byte[] value) throws IOException, BadRecord {
        try (JsonParser first = Json.parserAtValue(value, 0, value.length);
                JsonParser second = Json.parserAtValue(value, 0, value.length)) {
            named.read(name, first);
            readField(name, second);
        }
    }

    private void readField(String name, JsonParser json) throws IOException, BadRecord {
        switch (name) {
            case "x" -> readPoints(json, false);
            case "xs" -> readPoints(json, true);
            case "model" -> readModel(json);
            case "t" -> times.read(json);
            case "weight" -> weights.read(json);
            case "y" -> targets.read(json);
            case "label" -> labels.read(json);
            case Tags.COUNT_FIELD -> tagCounts.read(json);
            case "query_id" -> queries.read(json);
            case "command" -> commands.read(json);
            case KeptFields.SENT -> keeps.read(json);
            default -> {
                hasZ |= name.equals("z");
                json.skipChildren();
            }
        }
    }

    private void readPoints(JsonParser json, boolean list) throws IOException, BadRecord {
        if (points.count() > 0) {
            throw new BadRecord("malformed", "the record has more than one x or xs; list all its samples in one xs");
        }
        listed = list;
        hasList = json.currentToken() == JsonToken.START_ARRAY;
        if (!list) {
            points.read("x", json);
        } else if (!hasList) {
            throw new BadRecord("malformed", "xs is not a list; write {\"xs\": [[1, 2], [3, 4]]}");
        }
        while (list && json.nextToken() != JsonToken.END_ARRAY) {
            points.read("x", json);
        }
    }

    private void readModel(JsonParser json) throws IOException {
        model = model == null ? JsonScalar.of(json) : model;
        json.skipChildren();
    }

    private static BadRecord tooDeep() {
        return new BadRecord(
                "too-deep", "the record is nested more than " + Limits.NESTING + " levels deep; flatten it");
    }
}
