package io.meridian.connectors.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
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

    interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    private Json() {}

    static byte[] object(Fields fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
        try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
            json.writeStartObject();
            fields.write(json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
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
