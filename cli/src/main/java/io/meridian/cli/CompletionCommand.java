package io.meridian.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print the script that completes commands and options in bash and zsh.",
        footerHeading = "%nExamples:%n",
        footer = "  source <(meridian completion)")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompletionCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Override
    public void run() {
        CommandSpec root = spec.root();
        new Output(spec.commandLine().getOut()).print(AutoComplete.bash(root.name(), root.commandLine()));
    }
}
