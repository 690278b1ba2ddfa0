package io.meridian.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A request's parameters. What is malformed throws an {@link IllegalArgumentException}. */
final class Query {
    private final Map<String, String> values = new HashMap<>();

    Query(@Nullable String raw) {
        for (String pair : Objects.requireNonNullElse(raw, "").split("&", 8)) {
            String[] parts = pair.split("=", 2);
            values.put(parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1], UTF_8));
        }
    }

    String text(String name) {
        return values.getOrDefault(name, "");
    }

    /** −1 if there is none. */
    long offset(String name) {
        return text(name).isEmpty() ? -1 : Long.parseLong(text(name));
    }

    /** Offsets by partition, written as {@code 0:17,1:4}. */
    Map<Integer, Long> cursor(String name) {
        return Pattern.compile("(\\d+):(\\d+)")
                .matcher(text(name))
                .results()
                .collect(Collectors.toMap(
                        pair -> Integer.valueOf(pair.group(1)), pair -> Long.valueOf(pair.group(2)), Math::max));
    }
}
