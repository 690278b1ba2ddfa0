package io.meridian.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.meridian.cli.client.IncidentTable;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** Writes incidents to a file if one is wanted, and sums them up in a table. */
public final class IncidentLog implements Closeable {
    private final IncidentTable table = new IncidentTable();
    private final RecordFile records;
    private final String whereAllAre;

    public IncidentLog(@Nullable Path file) throws IOException {
        records = new RecordFile(file);
        whereAllAre = file == null ? "--incidents FILE writes them all" : "the file has them all";
    }

    /** Incidents are rare, and a pipe may never end, so each is written at once. */
    public void write(byte[] incident) {
        records.write(incident);
        records.flush();
        table.add(new String(incident, UTF_8));
    }

    public boolean isEmpty() {
        return table.isEmpty();
    }

    /** The table, and what it cannot show, given the counts of samples at which the models armed. */
    public String summary(LongSummaryStatistics armed) {
        String found = table.frame(whereAllAre);
        if (armed.getMax() <= 0) {
            return found;
        }
        return found
                + "armed after "
                + (armed.getMin() < armed.getMax() ? armed.getMin() + " to " : "")
                + armed.getMax()
                + " samples, which were taken for healthy; freeze-after sets how many\n";
    }

    @Override
    public void close() throws IOException {
        records.close();
    }
}
