package io.meridian.sql;

import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.test.util.MiniClusterWithClientResource;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;

/** A session with the functions, on the one cluster that all tests share. */
record Queries(StreamExecutionEnvironment streams, StreamTableEnvironment tables) {
    private static MiniClusterWithClientResource cluster;

    static Queries session() {
        return session(Map.of());
    }

    static Queries session(Map<String, String> settings) {
        startCluster();
        Configuration configuration = Configuration.fromMap(settings);
        configuration.setString("pipeline.generic-types", "false");
        configuration.setString("table.local-time-zone", "UTC");
        configuration.setString("restart-strategy.type", "none");
        StreamExecutionEnvironment streams = StreamExecutionEnvironment.getExecutionEnvironment(configuration);
        streams.setParallelism(Integer.parseInt(settings.getOrDefault("parallelism.default", "2")));
        StreamTableEnvironment tables = StreamTableEnvironment.create(streams);
        create(tables, "estimate", EstimateFunction.class);
        create(tables, "estimate_in_order", EstimateInOrderFunction.class);
        create(tables, "scores", ScoreFunction.class);
        create(tables, "distance", DistanceFunction.class);
        return new Queries(streams, tables);
    }

    private static void create(TableEnvironment tables, String name, Class<?> function) {
        tables.executeSql("CREATE TEMPORARY FUNCTION %s AS '%s'".formatted(name, function.getName()));
    }

    private static synchronized void startCluster() {
        if (cluster == null) {
            Configuration loopback = new Configuration();
            for (String key : List.of("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")) {
                loopback.setString(key, "127.0.0.1");
            }
            cluster = new MiniClusterWithClientResource(new MiniClusterResourceConfiguration.Builder()
                    .setConfiguration(loopback)
                    .setNumberSlotsPerTaskManager(4)
                    .build());
            try {
                cluster.before();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(cluster::after));
        }
    }

    List<Row> rows(String query) {
        return CollectionUtil.iteratorToList(tables.executeSql(query).collect());
    }

    static double[] numbers(Object array) {
        return List.of((Double[]) array).stream().mapToDouble(x -> x).toArray();
    }
}
