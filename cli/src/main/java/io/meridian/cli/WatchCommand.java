package io.meridian.cli;

import io.meridian.cli.client.EstimateTable;
import io.meridian.cli.client.Watcher;
import io.meridian.connectors.record.Text;
import io.meridian.job.config.Glob;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "watch",
        description = {
            "Follow the estimates: a table on a terminal, JSON lines in a pipe.",
            "Starts with each model's latest estimate."
        },
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {"  meridian watch", "  meridian watch 'cov-*' | jq .point", "  meridian watch --once > latest.jsonl"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class WatchCommand implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "PATTERN", description = "Only models whose names match this glob.")
    String pattern = "*";

    @Option(names = "--once", description = "Print each model's latest estimate, and exit.")
    boolean once;

    @Mixin
    Connection connection;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        Output out = new Output(spec.commandLine().getOut());
        EstimateTable table = new EstimateTable();
        try (Watcher watcher = new Watcher(connection.kafka(connection.config()), new Glob(pattern))) {
            List<Watcher.Update> latest = watcher.latest();
            if (latest.stream().allMatch(update -> update.estimate() == null)) {
                Errors.print(
                        spec.commandLine().getErr(),
                        pattern.equals("*")
                                ? "no model has an estimate yet; if samples were sent, the dashboard shows why they were rejected"
                                : "no model matches " + Text.quote(pattern)
                                        + " yet; a pattern fits the whole name, as 'cov-*' does");
            }
            show(latest, table, out);
            if (!once) {
                follow(watcher, table, out);
            }
        }
        return ExitCode.OK;
    }

    /** Outlasts the broker, and says so once for each outage. */
    private void follow(Watcher watcher, EstimateTable table, Output out) throws IOException {
        for (boolean away = false; ; ) {
            try {
                show(watcher.next(), table, out);
                away = false;
            } catch (Watcher.Silence e) {
                if (!away) {
                    // The next table then starts below the message.
                    out.print("");
                    Errors.print(spec.commandLine().getErr(), e.getMessage() + " (still trying)");
                }
                away = true;
            }
        }
    }

    private void show(List<Watcher.Update> updates, EstimateTable table, Output out) {
        if (Output.isTerminal()) {
            updates.forEach(table::update);
            if (once) {
                out.print(table.whole());
            } else {
                out.redraw(table.frame());
            }
            return;
        }
        for (Watcher.Update update : updates) {
            if (update.estimate() != null) {
                out.print(Text.printable(update.estimate()) + "\n");
            }
        }
    }
}
