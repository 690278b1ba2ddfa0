package io.meridian.sql;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;

/** Runs the statements of a file, and writes the first row of the last one to another file. It knows nothing of Meridian. */
final class ScriptRunner {
    private ScriptRunner() {}

    public static void main(String[] arguments) throws Exception {
        TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(Map.of(
                "parallelism.default", "1",
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1")));
        TableResult last = null;
        for (String statement : Files.readString(Path.of(arguments[0])).strip().split(";", 0)) {
            last = tables.executeSql(statement);
        }
        Files.writeString(Path.of(arguments[1]), last.collect().next() + "\n");
        Runtime.getRuntime().halt(0);
    }
}
