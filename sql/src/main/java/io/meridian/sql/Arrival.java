package io.meridian.sql;

import io.meridian.geometry.Sample;
import java.util.Arrays;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.DataType;

/** The stored form of a sample that waits for the watermark. It is the same whatever other columns the table has or gains. */
final class Arrival {
    static final DataType TYPE = DataTypes.ROW(
                    DataTypes.FIELD(
                            "numbers", DataTypes.ARRAY(DataTypes.DOUBLE().notNull())),
                    DataTypes.FIELD("nesting", DataTypes.ARRAY(DataTypes.INT().notNull())),
                    DataTypes.FIELD("time", DataTypes.BIGINT()),
                    DataTypes.FIELD("weight", DataTypes.DOUBLE()),
                    DataTypes.FIELD("target", DataTypes.DOUBLE()),
                    DataTypes.FIELD("label", DataTypes.STRING()))
            .toInternal();

    private Arrival() {}

    static RowData of(Sample sample) {
        return GenericRowData.of(
                new GenericArrayData(
                        Arrays.copyOfRange(sample.values(), sample.offset(), sample.offset() + sample.length())),
                new GenericArrayData(sample.nesting()),
                sample.time(),
                sample.weight(),
                sample.target(),
                StringData.fromString(sample.label()));
    }

    static void read(RowData arrival, Sample sample) {
        double[] numbers = arrival.getArray(0).toDoubleArray();
        sample.set(numbers, 0, numbers.length, arrival.getArray(1).toIntArray());
        sample.time(arrival.getLong(2));
        sample.weight(arrival.getDouble(3));
        sample.target(arrival.getDouble(4));
        sample.label(arrival.isNullAt(5) ? null : arrival.getString(5).toString());
    }
}
