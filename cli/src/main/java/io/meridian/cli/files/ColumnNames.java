package io.meridian.cli.files;

import io.meridian.connectors.record.InputOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The names of each model's columns as a table's header has them, also where the options give positions or nothing. */
public final class ColumnNames {
    private final Map<String, List<String>> read = new HashMap<>();
    private final InputOptions options;
    private final Function<String, List<String>> given;

    public ColumnNames(InputOptions options) {
        this.options = options;
        given = options.columnNames();
    }

    /** The options under which a reader reports the names here. */
    public InputOptions noting() {
        return options.checkedBy(options.nameCheck().andThen(read::put));
    }

    public List<String> of(String model) {
        List<String> names = read.getOrDefault(model, List.of());
        return names.isEmpty() ? given.apply(model) : names;
    }
}
