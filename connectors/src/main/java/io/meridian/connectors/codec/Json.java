package io.meridian.connectors.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The one configuration of Jackson. Its fast paths for doubles round correctly both ways. */
final class Json {
    static final JsonFactory FACTORY = new NumberListParser.Factory(new JsonFactoryBuilder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .build()));

    static final String EXAMPLE = "send one object such as {\"x\": [1, 2]}";

    interface Content {
        void write(JsonGenerator json) throws IOException;
    }

    private Json() {}

    static byte[] object(Content fields) {
        return value(json -> {
            json.writeStartObject();
            fields.write(json);
            json.writeEndObject();
        });
    }

    static byte[] value(Content content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
            content.write(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** A parser whose current token is the first. */
    static JsonParser parserAtValue(byte[] bytes, int offset, int length) throws IOException {
        JsonParser json = FACTORY.createParser(bytes, offset, length);
        json.nextToken();
        return json;
    }

    /** The list or object that starts at the current token, on one line. The parser moves to its last token. */
    static byte[] copy(JsonParser from) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator to = FACTORY.createGenerator(bytes)) {
            do {
                if (from.currentToken().isNumeric()) {
                    write(to, JsonScalar.of(from));
                } else {
                    to.copyCurrentEvent(from);
                }
            } while (!to.getOutputContext().inRoot() && from.nextToken() != null);
        }
        return bytes.toByteArray();
    }

    /** A number keeps its digits, since an id may have more than a double holds. NaN and Infinity become null. */
    static void write(JsonGenerator json, JsonScalar value) throws IOException {
        String text = value.text();
        if (value.token() == JsonToken.VALUE_STRING) {
            json.writeString(text);
        } else if (value.token().isNumeric() && !Character.isDigit(text.charAt(text.length() - 1))) {
            json.writeNull();
        } else {
            json.writeRawValue(text);
        }
    }

    static BadRecord malformed(IOException e) {
        String message = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
        // Jackson's messages go on to name its own settings, which are no remedy for a producer.
        String cause = String.valueOf(message).split(": | \\(", 2)[0];
        return new BadRecord("malformed", "the record is not valid JSON (" + cause + "); " + EXAMPLE);
    }

    /** JSON has no NaN and no infinity: they are written as null. */
    static void number(JsonGenerator json, double value) throws IOException {
        if (Double.isFinite(value)) {
            json.writeNumber(value);
        } else {
            json.writeNull();
        }
    }

    static void numbers(JsonGenerator json, double[] values, int offset, int length) throws IOException {
        json.writeStartArray();
        for (int i = offset; i < offset + length; i++) {
            number(json, values[i]);
        }
        json.writeEndArray();
    }
}
