package io.meridian.connectors.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Limits;
import io.meridian.connectors.record.Names;
import java.io.CharConversionException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the estimates that {@code fit} and {@code watch} print: JSON objects, one after another or in a list, on any
 * number of lines, with or without a byte order mark and gzip. Their fields are as {@link JsonValues} gives them.
 */
public final class EstimateFile {
    /** Plain Jackson, as the client of a user's DataStream job has no other parser. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .build())
            .build();

    private static final String REMEDY = "; give it the output of fit, or of watch --once";

    /** The message names the file, the cause and the remedy. */
    public static final class Unreadable extends IOException {
        private Unreadable(String message) {
            super(message);
        }
    }

    private EstimateFile() {}

    /** The last estimate of each model in a file, or for {@code -} in standard input. */
    public static Map<String, Map<String, @Nullable Object>> latest(Path file) throws IOException {
        Map<String, Map<String, @Nullable Object>> latest = new LinkedHashMap<>();
        read(file, (model, estimate) -> {
            if (!isBareNotice(estimate) || !latest.containsKey(model)) {
                latest.put(model, estimate);
            }
        });
        return latest;
    }

    /** Whether it only says that a model has stopped or that its estimate was too large, and so outdates no earlier one. */
    public static boolean isBareNotice(Map<String, ? extends @Nullable Object> estimate) {
        Object status = estimate.get("status");
        return estimate.get("point") == null && ("stopped".equals(status) || "too-large".equals(status));
    }

    /**
     * Passes on each estimate with its model's name, in the file's order, and keeps none. {@code -} is standard input.
     *
     * @throws Unreadable if the file is missing, is empty, or holds anything else
     */
    public static void read(Path file, BiConsumer<String, Map<String, @Nullable Object>> estimates) throws IOException {
        boolean piped = file.toString().equals("-");
        if (!piped && !Files.exists(file)) {
            throw new Unreadable(file + ": no such file; check the path");
        }
        if (Files.isDirectory(file)) {
            throw new Unreadable(file + " is a folder" + REMEDY);
        }
        try (InputStream bytes = piped ? System.in : Files.newInputStream(file);
                JsonParser json = FACTORY.createParser(Gzip.unpack(bytes))) {
            if (readAll(json, file, estimates) == 0) {
                throw new Unreadable(file + " holds no estimate" + REMEDY);
            }
        } catch (ZipException | EOFException | CharConversionException e) {
            throw new Unreadable(file + " is damaged or cut short; copy it again");
        }
    }

    private static long readAll(JsonParser json, Path file, BiConsumer<String, Map<String, @Nullable Object>> estimates)
            throws IOException {
        long count = 0;
        try {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                    Map<String, @Nullable Object> fields =
                            token == JsonToken.START_OBJECT ? JsonValues.object(json) : Map.of();
                    if (!fields.containsKey("point") && !isBareNotice(fields)) {
                        throw fault(json, file, "is no estimate, as it has no field point" + REMEDY);
                    }
                    if (!(fields.getOrDefault("model", Names.DEFAULT_MODEL) instanceof String model)) {
                        throw fault(json, file, "has a model whose name is no text; put it in quotes");
                    }
                    estimates.accept(Names.model(model), fields);
                    count++;
                }
            }
        } catch (JsonProcessingException e) {
            throw fault(json, file, "is no estimate, as it is not JSON or is cut short" + REMEDY);
        } catch (BadRecord e) {
            throw fault(json, file, "cannot be read: " + e.getMessage());
        }
        return count;
    }

    private static Unreadable fault(JsonParser json, Path file, String problem) {
        return new Unreadable(file + ": line " + json.currentLocation().getLineNr() + " " + problem);
    }
}
