package io.meridian.job.engine;

import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Reject;
import io.meridian.geometry.BadSample;
import io.meridian.geometry.Learner;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each command does to a model that runs, and to one that has stopped. */
final class Commands {
    private static final Set<Command.Verb> NEED_A_RUNNING_MODEL =
            Set.of(Command.Verb.FREEZE, Command.Verb.ACCEPT, Command.Verb.RECENTER);

    private final Learners learners;
    private final Quarantine quarantine;
    private final EstimateParser parser;

    Commands(Learners learners, Quarantine quarantine, EstimateParser parser) {
        this.learners = learners;
        this.quarantine = quarantine;
        this.parser = parser;
    }

    /** Returns the command's reject, if any. */
    @Nullable
    Reject carryOut(KeyedModel keyed, Command command) {
        Model model = keyed.model();
        if (model == null) {
            return revive(keyed, command);
        }
        try {
            return apply(command, model);
        } catch (Throwable e) {
            quarantine.stop(keyed, e);
            return refuse(keyed, command, keyed.stoppedState().stop());
        }
    }

    /** The model runs again only if the command succeeds. Returns the command's reject, if any. */
    private @Nullable Reject revive(KeyedModel keyed, Command command) {
        Learner learner = learners.find(keyed.name());
        if (learner == null || NEED_A_RUNNING_MODEL.contains(command.verb())) {
            return refuse(
                    keyed,
                    command,
                    learner == null ? Stop.UNDEFINED : keyed.stoppedState().stop());
        }
        try {
            Model model = switch (command.verb()) {
                case THAW -> quarantine.keptModel(keyed, learner);
                case SET -> quarantine.keptOrNewModel(keyed, learner);
                default -> learner.newModel(keyed.nextQueryId());
            };
            // A model that was frozen when it stopped comes back frozen.
            Reject refusal = command.verb() == Command.Verb.THAW ? null : apply(command, model);
            if (refusal == null) {
                quarantine.revive(keyed, model);
            } else {
                keyed.countRejects(1);
            }
            return refusal;
        } catch (Throwable e) {
            Stop failure = command.verb() == Command.Verb.THAW ? Stop.notRestored(e) : Stop.failed(e);
            // Whether thaw can help depends on the state that is kept, which the command has left alone.
            boolean lost = keyed.stoppedState().stop().kind() == Stop.Kind.STATE_LOST;
            return refuse(keyed, command, lost ? new Stop(Stop.Kind.STATE_LOST, failure.cause()) : failure);
        }
    }

    /** Returns the command's reject, if any, which the model has counted. */
    private @Nullable Reject apply(Command command, Model model) {
        try {
            switch (command.verb()) {
                case RESET, DROP -> learners.reset(command.model(), model);
                case FREEZE -> model.freeze();
                case THAW -> model.thaw();
                case ACCEPT -> model.accept(Listener.NONE);
                case RECENTER -> model.recenter();
                case SET -> model.set(parser.parse(command));
            }
            return null;
        } catch (BadSample e) {
            return command.reject(e.kind(), e.reason());
        } catch (BadRecord e) {
            model.countReject();
            return e.toReject(command.model(), command.json(), command.origin());
        }
    }

    private Reject refuse(KeyedModel keyed, Command command, Stop stop) {
        keyed.countRejects(1);
        return command.reject(stop.kind().rejectKind(), quarantine.advice(keyed, stop));
    }
}
