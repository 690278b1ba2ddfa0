package io.meridian.benchmarks.operator;

import static java.util.stream.Collectors.joining;

import io.meridian.sql.EstimateFunction;
import io.meridian.sql.EstimateInOrderFunction;
import io.meridian.sql.ModelAggregate;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/**
 * An aggregate of Flink SQL, under the planner's defaults.
 *
 * @param groups what follows FROM in the query
 */
record SqlAggregate(String name, Class<? extends ModelAggregate> function, String groups) implements Contender<Row> {
    /** All the rows of a run fall in one window. */
    private static final String HOURS =
            "TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR) GROUP BY device, window_start, window_end";

    static final SqlAggregate WINDOW = new SqlAggregate("SQL window", EstimateFunction.class, HOURS);
    static final SqlAggregate WINDOW_IN_ORDER =
            new SqlAggregate("SQL window, in order", EstimateInOrderFunction.class, HOURS);
    static final SqlAggregate GROUP_BY =
            new SqlAggregate("SQL GROUP BY", EstimateFunction.class, "readings GROUP BY device");

    @Override
    public DataStream<Row> learn(DataStream<Long> numbers, Rows rows) {
        DataStream<Row> readings = numbers.assignTimestampsAndWatermarks(
                        WatermarkStrategy.<Long>forMonotonousTimestamps()
                                .withTimestampAssigner((row, previous) -> rows.millis(row)))
                .map(
                        row -> Row.of(rows.model(row), rows.values(row)),
                        Types.ROW_NAMED(
                                new String[] {"device", "x"}, Types.STRING, Types.PRIMITIVE_ARRAY(Types.DOUBLE)));
        StreamTableEnvironment tables = StreamTableEnvironment.create(numbers.getExecutionEnvironment());
        tables.createTemporaryFunction("estimate", function);
        tables.createTemporaryView(
                "readings",
                readings,
                Schema.newBuilder()
                        .columnByMetadata("ts", DataTypes.TIMESTAMP_LTZ(3), "rowtime")
                        .watermark("ts", "SOURCE_WATERMARK()")
                        .build());
        String options = rows.options.entrySet().stream()
                .map(option -> option.getKey() + ": " + option.getValue())
                .collect(joining(", ", "{", "}"));
        return tables.toChangelogStream(
                tables.sqlQuery("SELECT device, estimate('%s', x, 'time', ts) FROM %s".formatted(options, groups)));
    }

    @Override
    public String model(Row estimate) {
        return estimate.getFieldAs(0);
    }

    @Override
    public long count(Row estimate) {
        return estimate.<Row>getFieldAs(1).getFieldAs("n");
    }
}
