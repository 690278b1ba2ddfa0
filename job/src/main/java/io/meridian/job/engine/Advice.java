package io.meridian.job.engine;

import io.meridian.connectors.record.Text;

/** Tells the user why a model has stopped, and what to do. */
final class Advice {
    private static final String REMEDY_IN_FIT =
            "Put the cause right, in the samples, the options or the plug-in, and run fit again";

    private Advice() {}

    /** Only a live stream has a job that can be told commands. */
    static String of(Stop stop, String model, boolean live) {
        String remedy = live ? remedyInJob(stop.kind(), model) : REMEDY_IN_FIT;
        return "the model '%s' cannot go on: %s. %s"
                .formatted(Text.printable(model), Text.printable(stop.cause()), remedy);
    }

    /** A new part takes a stopped one's place at any command, so nothing that was learnt need be given up. */
    static String ofPart(Stop stop, String model, boolean live) {
        String remedy = live ? "Start a new part with " + tell("thaw", model) : REMEDY_IN_FIT;
        return "a part of the model '%s' cannot go on, and its samples are rejected: %s. %s"
                .formatted(Text.printable(model), Text.printable(stop.cause()), remedy);
    }

    private static String remedyInJob(Stop.Kind kind, String model) {
        String reset = "it afresh with " + tell("reset", model);
        return switch (kind) {
            case FAILED -> "Go on from the state shown with " + tell("thaw", model) + ", or start " + reset;
            case STATE_LOST -> "Start " + reset;
            case NOT_RESTORED -> "Its state is kept: fix the cause and restart the job, or start " + reset;
            case INCOMPATIBLE -> "Its state is kept: put its definition back, or start " + reset;
            case UNDEFINED -> "Its state is kept: put its definition back, or remove it with " + tell("drop", model);
        };
    }

    /** A line that is safe to paste into a shell, unless the name cannot be shown, or tell would take it for a pattern. */
    private static String tell(String verb, String model) {
        if (model.contains("*") || !Text.printable(model).equals(model)) {
            return "the command " + verb + ", sent as a record";
        }
        String word = model.matches("[\\w./-]+") ? model : "'" + model.replace("'", "'\\''") + "'";
        return "`meridian tell " + verb + (model.startsWith("-") ? " -- " : " ") + word + "`";
    }
}
