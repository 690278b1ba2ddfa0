package io.meridian.job.config;

import io.meridian.connectors.kafka.Causes;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Adds a remedy to SnakeYAML's account of a problem. Cites nothing from the file: the line may hold a password. */
final class YamlErrors {
    /** Where the account goes on to cite the text. */
    private static final Pattern CITATION = Pattern.compile("(?<=alias|character|handle) |,? but |: ");

    private YamlErrors() {}

    static BadConfig explain(String file, Exception e) {
        if (e instanceof MarkedYAMLException marked) {
            return invalid(file, marked);
        }
        if (e.getCause() instanceof CharacterCodingException) {
            return new BadConfig(file + " is not UTF-8 text; name a YAML file, saved as UTF-8");
        }
        String cause = e instanceof AccessDeniedException ? "permission denied" : Causes.root(e);
        return new BadConfig(file + " cannot be read as YAML: " + cause + "; check the path and the file");
    }

    private static BadConfig invalid(String file, MarkedYAMLException e) {
        Mark at = e.getProblemMark();
        String context = e.getContext() == null ? "" : e.getContext() + ", ";
        String problem = context + CITATION.split(e.getProblem(), 2)[0];
        int opened = Objects.requireNonNullElse(e.getContextMark(), at).getLine() + 1;
        String advice = e.getProblem().contains("(TAB)")
                ? "found a tab; use spaces instead"
                : problem + "; " + remedy(problem, opened);
        return new BadConfig(
                "%s:%d: not valid YAML at column %d: %s".formatted(file, at.getLine() + 1, at.getColumn() + 1, advice));
    }

    private static String remedy(String problem, int opened) {
        String quote = "put a value with punctuation in single quotes";
        if (problem.contains("alias")) {
            return "quote a glob or any other value that begins with *";
        }
        if (problem.contains("next token")) {
            return "remove it, or " + quote;
        }
        if (problem.contains("single document")) {
            return "remove the --- between them";
        }
        if (problem.contains("flow") || problem.contains("quoted scalar")) {
            return "close the bracket or quote that opens on line " + opened + ", or " + quote;
        }
        return "line up the names of each block, put a space after each dash and colon, and " + quote;
    }
}
