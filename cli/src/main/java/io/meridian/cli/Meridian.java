package io.meridian.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.meridian.cli.demo.Scenario;
import io.meridian.connectors.record.Command.Verb;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The root command. */
@Command(
        name = "meridian",
        description = "Online learning on manifolds, from Kafka topics or from files.",
        mixinStandardHelpOptions = true,
        versionProvider = Meridian.Version.class,
        scope = ScopeType.INHERIT,
        synopsisSubcommandLabel = "COMMAND")
public final class Meridian {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            RunCommand.class,
            FitCommand.class,
            SendCommand.class,
            WatchCommand.class,
            CompareCommand.class,
            DashboardCommand.class,
            TellCommand.class,
            ListCommand.class,
            CompletionCommand.class,
            HelpCommand.class);

    private Meridian() {}

    public static void main(String[] args) {
        VectorModule.load();
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        try {
            Plugins.load();
        } catch (Failure e) {
            Errors.print(err, String.valueOf(e.getMessage()));
            System.exit(e.exitCode());
        }
        System.exit(commandLine()
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(err)
                .execute(args));
    }

    /** All commands, ready to execute. */
    public static CommandLine commandLine() {
        CommandLine root = new CommandLine(new Meridian());
        // Given a bare class, picocli would skip its model transformer.
        COMMANDS.forEach(command -> root.addSubcommand(new CommandLine(command)));
        Errors errors = new Errors();
        return root.setExpandAtFiles(false)
                .registerConverter(Scenario.class, new EnumConverter<>(Scenario.values()))
                .registerConverter(Verb.class, new EnumConverter<>(Verb.values()))
                .setExecutionStrategy(errors)
                .setParameterExceptionHandler(errors)
                .setExecutionExceptionHandler(errors);
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"meridian " + Meridian.class.getPackage().getImplementationVersion()};
        }
    }
}
