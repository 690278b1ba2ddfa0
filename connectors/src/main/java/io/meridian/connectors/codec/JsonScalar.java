package io.meridian.connectors.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.meridian.connectors.record.Annotations;
import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Decimals;
import io.meridian.connectors.record.Names;
import io.meridian.connectors.record.Text;
import io.meridian.connectors.record.Times;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One value of a JSON record, to be read as the field that it stands in requires. */
record JsonScalar(JsonToken token, String text, double number) {
    static final JsonScalar ABSENT = new JsonScalar(JsonToken.VALUE_NULL, "null", Double.NaN);

    /** The largest whole number that a double holds exactly. */
    private static final double EXACT = 0x1p53;

    static JsonScalar of(JsonParser json) throws IOException {
        JsonToken token = json.currentToken();
        return new JsonScalar(token, json.getText(), token.isNumeric() ? json.getDoubleValue() : Double.NaN);
    }

    String textOrEmpty() {
        return token == JsonToken.VALUE_NULL ? "" : text;
    }

    /** Text that spells a number as that number, empty text as null, and anything else as it is. */
    JsonScalar unquoted() {
        if (token != JsonToken.VALUE_STRING) {
            return this;
        }
        double spelt = Decimals.parse(text.strip());
        return text.isBlank()
                ? ABSENT
                : Double.isNaN(spelt) ? this : new JsonScalar(JsonToken.VALUE_NUMBER_FLOAT, text, spelt);
    }

    double number(String name, double absent) throws BadRecord {
        if (token == JsonToken.VALUE_NULL) {
            return absent;
        }
        if (!token.isNumeric()) {
            throw new BadRecord("not-a-number", name + " is " + Text.quote(text) + "; write a number, without quotes");
        }
        if (Double.isInfinite(number)) {
            throw BadRecord.overflow(name, text);
        }
        return number;
    }

    long time() throws BadRecord {
        if (token == JsonToken.VALUE_NULL) {
            return Annotations.NO_TIME;
        }
        if (token == JsonToken.VALUE_STRING && unquoted().token.isNumeric()) {
            throw new BadRecord(
                    "bad-time", "t is the text " + Text.quote(text) + "; write epoch milliseconds without quotes");
        }
        return Math.abs(number) < EXACT ? Math.round(number) : Times.parse(text);
    }

    long query() throws BadRecord {
        if (token == JsonToken.VALUE_NULL) {
            return Annotations.NO_QUERY;
        }
        if (!(number >= 0 && number < EXACT && number % 1 == 0)) {
            throw new BadRecord(
                    "no-query-id", "query_id is " + Text.quote(text) + "; copy the number from the estimate");
        }
        return (long) number;
    }

    String name() throws BadRecord {
        if (token.isStructStart()) {
            throw new BadRecord("bad-name", "the model's name is a list or an object; write it as text");
        }
        return Names.model(textOrEmpty());
    }

    @Nullable
    String label() throws BadRecord {
        if (token.isStructStart()) {
            throw new BadRecord("bad-label", "the label is a list or an object; write it as text");
        }
        return Names.label(textOrEmpty());
    }
}
