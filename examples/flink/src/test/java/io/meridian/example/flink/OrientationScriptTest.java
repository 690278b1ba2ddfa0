package io.meridian.example.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.Test;

class OrientationScriptTest {
    @Test
    void findsEachRobotsHeadingInEachHour() throws Exception {
        TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(Map.of(
                "parallelism.default", "2", "pipeline.generic-types", "false", "rest.bind-address", "127.0.0.1")));
        TableResult last = null;
        for (String statement :
                Files.readString(Path.of("orientation.sql")).strip().split(";", 0)) {
            // SET is the SQL client's own.
            if (!statement.contains("SET '")) {
                last = tables.executeSql(statement);
            }
        }

        // The file's headings lie in pairs about these, some with the quaternion's other sign. Its last row is all
        // zeros.
        assertThat(CollectionUtil.iteratorToList(last.collect()))
                .map(Row::toString)
                .containsExactlyInAnyOrder(
                        "+I[robot-0, 2027-01-04T08:00, 4, null, 10.0]",
                        "+I[robot-0, 2027-01-04T09:00, 4, null, 40.0]",
                        "+I[robot-1, 2027-01-04T08:00, 4, null, 170.0]",
                        "+I[robot-1, 2027-01-04T09:00, 4, off-manifold, 170.0]");
    }
}
