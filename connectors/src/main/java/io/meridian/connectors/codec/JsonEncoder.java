package io.meridian.connectors.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes estimates and rejects, each as one line of UTF-8 JSON without the line break. */
public final class JsonEncoder {
    private JsonEncoder() {}

    /** The values are text, numbers, booleans, null, or arrays, lists and maps of those. */
    public static byte[] estimate(String model, Map<String, ? extends @Nullable Object> fields) {
        return new JsonWriter().begin(model).fields(fields).finish();
    }

    public static byte[] reject(Reject reject) {
        return Json.object(json -> {
            json.writeStringField("kind", reject.kind());
            json.writeStringField("reason", reject.reason());
            if (reject.model() != null) {
                json.writeStringField("model", reject.model());
            }
            json.writeStringField("record", reject.excerpt());
            writeOrigin(json, reject.origin());
        });
    }

    private static void writeOrigin(JsonGenerator json, Origin origin) throws IOException {
        if (origin.isFile()) {
            json.writeStringField("file", origin.source());
            json.writeNumberField("line", origin.position());
        } else {
            json.writeStringField("topic", origin.source());
            json.writeNumberField("partition", origin.partition());
            json.writeNumberField("offset", origin.position());
        }
        if (origin.index() != Origin.NONE) {
            json.writeNumberField("index", origin.index());
        }
    }
}
