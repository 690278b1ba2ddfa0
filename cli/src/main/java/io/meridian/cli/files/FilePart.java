package io.meridian.cli.files;

import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.InputOptions;
import io.meridian.connectors.record.Reject;
import io.meridian.connectors.record.SampleSink;
import io.meridian.connectors.record.Text;
import io.meridian.geometry.IncompatibleState;
import io.meridian.job.engine.Learners;
import io.meridian.job.engine.PartReport;
import io.meridian.job.engine.Parts;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Learns one file's part of each parallel model, on the thread that reads the file. All else, and each part as it ends,
 * is relayed to the {@link Fit}, which is never called on this thread.
 */
final class FilePart implements SampleSink {
    private final Path file;
    private final Learners learners;
    private final Fit fit;
    private final Relay relay;
    private final Parts parts;
    private final Map<String, Boolean> parallel = new HashMap<>();
    private final Map<String, List<String>> columnNames = new HashMap<>();

    /** The learners are this thread's own. */
    FilePart(Path file, Learners learners, Fit fit, Relay relay) {
        this.file = file;
        this.learners = learners;
        this.fit = fit;
        this.relay = relay;
        parts = new Parts(
                0,
                learners,
                () -> Long.MAX_VALUE,
                this::report,
                model -> relay.send(() -> fit.introduce(model), 0),
                (message, trace) -> relay.send(() -> fit.warnOfPart(message, trace), 0));
    }

    /** The same options, whose check of the columns' names runs on the fit's thread. A reader may ask at each row. */
    InputOptions relaying(InputOptions options) {
        return options.checkedBy((model, names) -> {
            if (!names.equals(columnNames.put(model, names))) {
                relay.send(() -> options.nameCheck().accept(model, names), 0);
            }
        });
    }

    @Override
    public void accept(Batch batch) {
        if (isParallel(batch.model())) {
            parts.learn(batch);
        } else {
            // The reader uses the array again.
            double[] values = batch.values().clone();
            Batch copy = new Batch(
                    batch.model(), batch.count(), batch.nesting(), values, batch.annotations(), batch.origin());
            relay.send(() -> fit.accept(copy), (long) Double.BYTES * values.length);
        }
    }

    @Override
    public void command(Command command) {
        parts.end(command.model());
        relay.send(() -> fit.command(command), command.json().length());
    }

    @Override
    public void reject(Reject reject) {
        relay.send(() -> fit.reject(reject), 0);
    }

    void end() {
        parts.endAll();
    }

    private boolean isParallel(String model) {
        return parallel.computeIfAbsent(model, learners::isParallel);
    }

    private void report(PartReport report) {
        relay.send(
                () -> {
                    try {
                        fit.merge(report);
                    } catch (IncompatibleState e) {
                        throw new IncompatibleState(
                                file + ": for the model " + Text.quote(report.model()) + ", " + e.getMessage());
                    }
                },
                report instanceof PartReport.Snapshot snapshot ? snapshot.saved().length : 0);
    }
}
