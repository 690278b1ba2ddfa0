package io.meridian.connectors.record;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which columns of a table, or fields of a device's own JSON, hold what.
 *
 * @param values the text of each option that is set, by its name in {@link #NAMES}
 * @param ownColumns from a model's name to the columns it reads instead of {@code columns}, or null; itself null if no
 *     model has any
 * @param binding whether input that has no columns or fields, and would ignore the options, is an error
 * @param nameCheck is given a model and the names of the columns that its sample was read from. It may throw, to stop the
 *     reading
 * @param router null if each record feeds just the model that its key names
 */
public record InputOptions(
        Map<String, String> values,
        @Nullable Function<String, @Nullable String> ownColumns,
        boolean binding,
        BiConsumer<String, List<String>> nameCheck,
        @Nullable Router router) {
    public static final List<String> NAMES =
            Stream.of(InputOption.values()).map(InputOption::key).toList();

    public static final InputOptions NONE = of(Map.of());

    private static final List<String> ROLES = NAMES.subList(0, NAMES.indexOf("where"));

    /** Throws an {@link IllegalArgumentException} with the remedy if an option is malformed. */
    public InputOptions {
        Condition.all(values.get("where"));
        List<String> kept = split(values.get("keep"));
        if (kept.size() > Limits.KEPT_FIELDS || kept.contains("")) {
            throw new IllegalArgumentException(
                    "keep takes from 1 to " + Limits.KEPT_FIELDS + " names, joined by commas");
        }
        requireApartFromMessages(values);
        TimeUnit.named(values.get("time-unit"));
        TimeFormat.of(values.get("time-format"));
        TableOptions.of(values);
        String decimal = values.getOrDefault("decimal", "point");
        if (!decimal.equals("point") && !decimal.equals("comma")) {
            throw new IllegalArgumentException("decimal is " + Text.quote(decimal) + "; use point or comma");
        }
    }

    public InputOptions(
            Map<String, String> values, @Nullable Function<String, @Nullable String> ownColumns, boolean binding) {
        this(values, ownColumns, binding, (model, names) -> {}, null);
    }

    private static void requireApartFromMessages(Map<String, String> values) {
        String list = values.get("messages");
        if (list == null) {
            return;
        }
        for (String path : mentioned(values)) {
            if ((list + ".").startsWith(path + ".") || path.startsWith(list + ".")) {
                throw new IllegalArgumentException(
                        Text.quote(path) + " overlaps the list of messages " + Text.quote(list)
                                + "; write a path from the top of one message, or to a field beside the list");
            }
        }
    }

    public InputOptions checkedBy(BiConsumer<String, List<String>> check) {
        return new InputOptions(values, ownColumns, binding, check, router);
    }

    public InputOptions routedBy(@Nullable Router other) {
        return new InputOptions(values, ownColumns, binding, nameCheck, other);
    }

    /** The sink for samples that have no named fields, and so go to each of their models whole. */
    public SampleSink routing(SampleSink sink) {
        return router == null ? sink : router.before(sink);
    }

    /** The same, where the samples that name no model have this one's columns. */
    public InputOptions withDefaultModel(String model) {
        UnaryOperator<String> rename = name -> name.equals(Names.DEFAULT_MODEL) ? model : name;
        return new InputOptions(
                values,
                ownColumns == null ? null : ownColumns.compose(rename),
                binding,
                (name, columns) -> nameCheck.accept(rename.apply(name), columns),
                router == null ? null : router.after(rename));
    }

    public static InputOptions of(Map<String, String> values) {
        return new InputOptions(values, null, false);
    }

    public boolean isEmpty() {
        return values.isEmpty() && ownColumns == null;
    }

    /** The list of this model's columns, as the user wrote it. */
    public @Nullable String columns(String model) {
        String own = ownColumns == null ? null : ownColumns.apply(model);
        return own == null ? values.get("columns") : own;
    }

    /** From a model to the items of that list. It splits each list once, as every score may ask. For one thread. */
    public Function<String, List<String>> columnNames() {
        Map<@Nullable String, List<String>> lists = new HashMap<>();
        return model -> lists.computeIfAbsent(columns(model), InputOptions::split);
    }

    /** What a row must meet to be a sample. */
    public List<Condition> conditions() {
        return Condition.all(values.get("where"));
    }

    /** Parses the option, so a reader asks once. */
    public MissingCodes missing() {
        return new MissingCodes(values.get("missing"));
    }

    /** The columns or fields to copy into scores. */
    public List<String> kept() {
        return split(values.get("keep")).stream().distinct().toList();
    }

    /** Parses the option, so a reader asks once. */
    public TimeFormat timeFormat() {
        return TimeFormat.of(values.get("time-format"));
    }

    public TableOptions table() {
        return TableOptions.of(values);
    }

    /** Every column that the options mention, as the user wrote it. Tags are no columns. */
    public List<String> mentioned() {
        return mentioned(values);
    }

    private static List<String> mentioned(Map<String, String> values) {
        return Stream.concat(
                        ROLES.stream()
                                .filter(role -> !(role.equals("columns") && values.containsKey("tag")))
                                .flatMap(role -> split(values.get(role)).stream()),
                        Condition.all(values.get("where")).stream().map(Condition::column))
                .toList();
    }

    public static List<String> split(@Nullable String list) {
        return list == null
                ? List.of()
                : Stream.of(list.split(",", -1)).map(String::strip).toList();
    }
}
