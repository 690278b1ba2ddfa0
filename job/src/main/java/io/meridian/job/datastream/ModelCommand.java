package io.meridian.job.datastream;

import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Command.Verb;
import io.meridian.connectors.record.Origin;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.annotation.PublicApi;
import io.meridian.job.config.Values;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an element can tell its model, in place of a sample. See {@link Learning#command}. */
@PublicApi
public final class ModelCommand {
    /** Forgets all that was learnt. */
    public static final ModelCommand RESET = new ModelCommand(Verb.RESET, "");

    /** Pauses learning. Samples are still counted and scored. */
    public static final ModelCommand FREEZE = new ModelCommand(Verb.FREEZE, "");

    /** Resumes learning, and revives a model that has stopped. */
    public static final ModelCommand THAW = new ModelCommand(Verb.THAW, "");

    /** Removes the model and its state. */
    public static final ModelCommand DROP = new ModelCommand(Verb.DROP, "");

    /** Closes the open incident, and takes what comes next as normal. */
    public static final ModelCommand ACCEPT = new ModelCommand(Verb.ACCEPT, "");

    /** Starts a new session of a model with the option {@code recenter}. */
    public static final ModelCommand RECENTER = new ModelCommand(Verb.RECENTER, "");

    private final Verb verb;

    /** The engine carries a command as text: the verb, and for {@code set} its {@link Values} in Base64. */
    private final String text;

    private ModelCommand(Verb verb, String argument) {
        this.verb = verb;
        text = (verb.word() + " " + argument).strip();
    }

    /** Goes on from an {@link Estimate}, or from a map with just its {@code point}. */
    public static ModelCommand set(Map<String, ? extends @Nullable Object> estimate) {
        return new ModelCommand(Verb.SET, Base64.getEncoder().encodeToString(Values.toBytes(estimate)));
    }

    Command to(String model, Origin origin) {
        return new Command(model, verb, text, origin);
    }

    /** The fields that a {@link #set} brings. */
    static Map<String, @Nullable Object> estimate(Command set) {
        return Values.fromBytes(Base64.getDecoder().decode(set.json().split(" ", 2)[1]));
    }

    @Override
    public String toString() {
        return verb.word();
    }
}
