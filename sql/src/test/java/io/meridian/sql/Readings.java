package io.meridian.sql;

import java.time.Instant;
import java.util.List;
import java.util.stream.DoubleStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Schema;
import org.apache.flink.types.Row;

/** The table {@code readings (device, ts, x)}, whose watermark follows each row, so that a test knows which rows are late. */
final class Readings {
    static final TypeInformation<Row> TYPE = Types.ROW_NAMED(
            new String[] {"device", "ts", "x"}, Types.STRING, Types.INSTANT, Types.OBJECT_ARRAY(Types.DOUBLE));

    private Readings() {}

    static Row row(String device, long millis, double... x) {
        return Row.of(
                device, Instant.ofEpochMilli(millis), DoubleStream.of(x).boxed().toArray(Double[]::new));
    }

    static Queries of(Queries queries, long delayMillis, List<Row> rows) {
        return of(queries, delayMillis, queries.streams().fromData(rows, TYPE));
    }

    static Queries of(Queries queries, long delayMillis, DataStream<Row> rows) {
        WatermarkStrategy<Row> eachRow = context -> new WatermarkGenerator<>() {
            @Override
            public void onEvent(Row row, long time, WatermarkOutput output) {
                output.emitWatermark(new Watermark(time - delayMillis));
            }

            @Override
            public void onPeriodicEmit(WatermarkOutput output) {}
        };
        queries.tables()
                .createTemporaryView(
                        "readings",
                        rows.assignTimestampsAndWatermarks(eachRow.withTimestampAssigner(
                                (row, previous) -> row.<Instant>getFieldAs(1).toEpochMilli())),
                        Schema.newBuilder()
                                .column("device", "STRING")
                                .column("ts", "TIMESTAMP_LTZ(3)")
                                .column("x", "ARRAY<DOUBLE>")
                                .watermark("ts", "SOURCE_WATERMARK()")
                                .build());
        return queries;
    }
}
