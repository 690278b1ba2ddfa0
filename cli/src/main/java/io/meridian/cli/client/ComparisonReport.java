package io.meridian.cli.client;

import io.meridian.connectors.codec.JsonEncoder;
import io.meridian.connectors.record.Text;
import io.meridian.geometry.PeerGroup;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The records, tables and notes of {@code compare}. */
public final class ComparisonReport {
    /** With the heading and the notes, they fit a screen. */
    private static final int ROWS = 20;

    /** The most names, reasons or definitions in a message. */
    private static final int LISTED = 10;

    private ComparisonReport() {}

    public static byte[] json(PeerGroup.Place place) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("distance", place.distance());
        fields.put("unlike", place.unlike());
        return JsonEncoder.estimate(place.model(), fields);
    }

    public static byte[] json(String model, String other, PeerGroup.Gap gap) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("other", other);
        fields.put("distance", gap.distance());
        gap.standardErrors().ifPresent(errors -> fields.put("standard_errors", errors));
        return JsonEncoder.estimate(model, fields);
    }

    public static byte[] json(String model, String reason) {
        return JsonEncoder.estimate(model, Map.of("left_out", reason));
    }

    public static String table(List<PeerGroup.Place> places) {
        Stream<List<String>> rows = places.stream()
                .limit(ROWS)
                .map(place -> List.of(number(place.unlike()), number(place.distance()), Text.printable(place.model())));
        // The name comes last and whole, as the names in a fleet often differ only in their ends.
        return TextTable.render(List.of("unlike", "distance", "model"), rows)
                + (places.size() > ROWS
                        ? "and " + (places.size() - ROWS) + " less unlike; a pipe gets them all\n"
                        : "");
    }

    public static String table(String model, String other, PeerGroup.Gap gap) {
        String errors =
                gap.standardErrors().isPresent() ? number(gap.standardErrors().getAsDouble()) : "unknown";
        return TextTable.render(
                List.of("model", "other", "distance", "standard errors"),
                Stream.of(List.of(TextTable.cell(model), TextTable.cell(other), number(gap.distance()), errors)));
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, "%.4g", value);
    }

    /** A line for each reason. */
    public static List<String> leftOut(Map<String, String> reasons) {
        Map<String, List<String>> byReason = new TreeMap<>();
        reasons.forEach((model, reason) ->
                byReason.computeIfAbsent(reason, any -> new ArrayList<>()).add(model));
        List<String> lines = byReason.entrySet().stream()
                .limit(LISTED)
                .map(entry -> "left out " + names(entry.getValue()) + ": " + entry.getKey())
                .collect(Collectors.toCollection(ArrayList::new));
        if (byReason.size() > LISTED || byReason.values().stream().anyMatch(models -> models.size() > LISTED)) {
            lines.add("--left-out lists all " + reasons.size() + " that were left out");
        }
        return lines;
    }

    public static String definitions(List<PeerGroup> groups) {
        return listed(
                groups,
                group -> group.models().size() + " of " + group.definition() + ", such as "
                        + Text.quote(group.models().first()),
                "; ");
    }

    public static String names(Collection<String> models) {
        return listed(models, Text::quote, ", ");
    }

    private static <T> String listed(Collection<T> items, Function<T, String> text, String separator) {
        return items.stream().limit(LISTED).map(text).collect(Collectors.joining(separator))
                + (items.size() > LISTED ? " and " + (items.size() - LISTED) + " more" : "");
    }
}
