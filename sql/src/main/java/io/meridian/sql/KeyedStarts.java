package io.meridian.sql;

import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Names;
import io.meridian.geometry.Model;
import io.meridian.job.config.Starts;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.logical.RowType;

/** Finds a new model's start by its name, which is the text of the columns of {@code PARTITION BY}, as that of a key is. */
record KeyedStarts(Starts starts, List<RowData.FieldGetter> key) implements Serializable {
    static KeyedStarts of(Starts starts, CallContext call) {
        RowType row = (RowType) Calls.type(call, 0);
        return new KeyedStarts(
                starts,
                Arrays.stream(call.getTableSemantics(0).orElseThrow().partitionByColumns())
                        .mapToObj(column -> RowData.createFieldGetter(row.getTypeAt(column), column))
                        .toList());
    }

    void start(RowData row, Model model) {
        try {
            starts.start(
                    Names.model(key.stream()
                            .map(column -> Objects.toString(column.getFieldOrNull(row), ""))
                            .toList()),
                    model);
        } catch (BadRecord e) {
            // No file has an estimate under such a name.
            starts.startAsNewDevice(model);
        }
    }
}
