package io.meridian.cli;

import io.meridian.cli.client.ComparisonReport;
import io.meridian.cli.client.Watcher;
import io.meridian.connectors.codec.EstimateFile;
import io.meridian.connectors.codec.JsonValues;
import io.meridian.connectors.kafka.KafkaSettings;
import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Text;
import io.meridian.geometry.Catalog;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.PeerGroup;
import io.meridian.geometry.Peers;
import io.meridian.geometry.option.Spelling;
import io.meridian.job.config.Glob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "compare",
        description = {
            "Rank models by how unlike their peers they are, or measure how far apart two are.",
            "A table on a terminal, JSON lines in a pipe."
        },
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  meridian compare estimates.jsonl",
            "  meridian compare --between pump-1 pump-7 estimates.jsonl",
            "  meridian compare --match 'cov-*' | head",
            "  meridian fit --task health --key device pumps.csv | meridian compare -"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompareCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            description = "Estimates from fit or watch, or - for standard input (default: the estimates topic).")
    List<Path> files = List.of();

    @Option(
            names = "--between",
            arity = "2",
            paramLabel = "MODEL",
            description = "Measure these two against each other.")
    List<String> between = List.of();

    @Option(names = "--match", paramLabel = "PATTERN", description = "Only models whose names match this glob.")
    String pattern = "*";

    @Option(names = "--like", paramLabel = "MODEL", description = "Only models of this one's definition.")
    @Nullable
    String like;

    @Option(names = "--left-out", description = "Print the models that cannot be compared instead, as JSON lines.")
    boolean listLeftOut;

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            description =
                    "The metric of spd estimates that name none, as in release 0.1.0 (default: affine-invariant).")
    @Nullable
    String metric;

    @Mixin
    Connection connection;

    @Spec
    CommandSpec spec;

    private Peers peers;

    /** All that match the pattern, of which {@code --between} keeps only two estimates. */
    private final Set<String> names = new HashSet<>();

    /** Why a model's record in the topic is no estimate. */
    private final Map<String, String> unreadable = new TreeMap<>();

    @Override
    public Integer call() throws IOException {
        requireOneJob();
        peers = Catalog.load().peers(metric);
        Glob glob = new Glob(pattern);
        if (files.isEmpty()) {
            readTopic(glob);
        }
        for (Path file : files) {
            EstimateFile.read(file, (model, fields) -> {
                if (glob.matches(model)) {
                    take(model, fields);
                }
            });
        }
        if (names.isEmpty()) {
            throw Failure.of(
                    pattern.equals("*")
                            ? "no model has an estimate yet; send samples, or give a file of estimates"
                            : "no model matches " + Text.quote(pattern)
                                    + "; a pattern fits the whole name, as 'cov-*' does");
        }
        Output out = new Output(spec.commandLine().getOut());
        if (listLeftOut) {
            leftOut().forEach((model, reason) -> out.json(ComparisonReport.json(model, reason)));
        } else if (between.isEmpty()) {
            rank(out);
        } else {
            measure(between.get(0), between.get(1), out);
        }
        return ExitCode.OK;
    }

    private void requireOneJob() {
        if (between.size() > 2) {
            throw Failure.usage("--between takes one pair; give it once");
        }
        if ((between.isEmpty() ? 0 : 1) + (like == null ? 0 : 1) + (listLeftOut ? 1 : 0) > 1) {
            throw Failure.usage("give only one of --between, --like and --left-out");
        }
        if (!files.isEmpty() && (connection.configFile != null || connection.servers != null)) {
            throw Failure.usage("--config and --bootstrap-servers find the topic; leave out either them or the file");
        }
    }

    private void readTopic(Glob glob) throws IOException {
        KafkaSettings kafka = connection.kafka(connection.config());
        try (Watcher watcher = new Watcher(kafka, kafka.topics().estimates(), glob)) {
            watcher.catchUp(update -> {
                String model = update.model();
                names.remove(model);
                peers.remove(model);
                unreadable.remove(model);
                String record = update.value();
                if (record != null) {
                    try {
                        take(model, JsonValues.object(record));
                    } catch (BadRecord e) {
                        names.add(model);
                        unreadable.put(model, "unreadable: " + e.getMessage());
                    }
                }
            });
        }
    }

    private void take(String model, Map<String, @Nullable Object> fields) {
        names.add(model);
        if (between.isEmpty() || between.contains(model)) {
            peers.put(model, Estimate.of(fields));
        }
    }

    private SortedMap<String, String> leftOut() {
        SortedMap<String, String> reasons = new TreeMap<>(peers.leftOut());
        reasons.putAll(unreadable);
        return reasons;
    }

    private void rank(Output out) {
        ComparisonReport.leftOut(leftOut()).forEach(this::note);
        PeerGroup group = like == null ? onlyGroup() : groupOf(like);
        noteAssumedMetric(group);
        List<PeerGroup.Place> places = group.rank();
        if (places.size() == 1) {
            note(Text.quote(places.get(0).model()) + " has no peers; --key gives fit a model for each device");
        } else if (places.size() == 2) {
            note("of two models neither is the odd one; --between says how far apart they are");
        }
        if (Output.isTerminal()) {
            out.print(ComparisonReport.table(places));
        } else {
            out.json(places.stream().map(ComparisonReport::json));
        }
    }

    private void measure(String a, String b, Output out) {
        PeerGroup group = groupOf(a);
        if (!group.models().contains(b)) {
            throw severalDefinitions(List.of(group, groupOf(b)), "name two of one definition");
        }
        noteAssumedMetric(group);
        PeerGroup.Gap gap = group.between(a, b);
        if (Output.isTerminal()) {
            out.print(ComparisonReport.table(a, b, gap));
        } else {
            out.json(ComparisonReport.json(a, b, gap));
        }
    }

    private PeerGroup onlyGroup() {
        List<PeerGroup> groups = peers.groups();
        if (groups.isEmpty()) {
            throw Failure.of("no model is left to compare");
        }
        if (groups.size() > 1) {
            throw severalDefinitions(groups, "choose with --like MODEL or --match PATTERN");
        }
        return groups.get(0);
    }

    private Failure severalDefinitions(List<PeerGroup> groups, String remedy) {
        groups.forEach(this::noteAssumedMetric);
        return Failure.usage("only models of one definition can be compared, and these have " + groups.size() + " ("
                + ComparisonReport.definitions(groups) + "); " + remedy);
    }

    private PeerGroup groupOf(String model) {
        if (!names.contains(model)) {
            String nearest = Spelling.nearest(model, new TreeSet<>(names));
            throw Failure.usage("there is no model " + Text.quote(model)
                    + (pattern.equals("*") ? "" : " that matches " + Text.quote(pattern))
                    + (Spelling.resembles(model, nearest) ? "; did you mean " : "; is it one like ")
                    + Text.quote(nearest) + "?");
        }
        return peers.groupOf(model)
                .orElseThrow(() -> Failure.of(Text.quote(model) + " cannot be compared, as it is "
                        + leftOut().get(model)));
    }

    private void noteAssumedMetric(PeerGroup group) {
        if (metric == null && group.withAssumedMetric() > 0) {
            note("took affine-invariant for the metric that " + group.withAssumedMetric()
                    + " of the estimates do not name; if they were learnt under another, give --metric");
        }
    }

    private void note(String message) {
        Errors.print(spec.commandLine().getErr(), message);
    }
}
