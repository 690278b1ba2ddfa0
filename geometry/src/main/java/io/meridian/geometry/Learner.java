package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.option.BadOption;
import java.util.List;

/**
 * One definition of a model, with the scratch space that all its models share. Get one from {@link Catalog#learner}, and
 * from it a {@link #newModel} for each stream.
 *
 * <p>A learner and all its models belong to one thread at a time. To work in parallel, give each thread its own learner;
 * {@link Model#save} and {@link #restore} carry a model from one to another.
 */
@PublicApi
public interface Learner {
    /**
     * For a live stream: insists that the options alone fix the size of a sample, and that an oracle's answers name their
     * queries. Otherwise each model takes its size from its first good sample, and answers may come just in order.
     *
     * @throws BadOption if the size is open
     */
    void requireSize();

    /**
     * Checks the names of the columns that a sample is made of, in their order, against the layout of its points.
     *
     * @throws BadOption if they clearly contradict it, as qw,qx,qy,qz do under {@code as: xyzw}
     */
    void checkNames(List<String> names);

    /** Whether its models can have incidents. It is certain only where the options fix the size. */
    boolean hasIncidents();

    /**
     * Insists that its models can {@linkplain Model#merge merge}.
     *
     * @throws BadOption with the reason, if the task or an option needs the whole stream in its order
     */
    void requireMergeable();

    /** Whether the options ask for each model to be learnt in parts. Such models can merge. */
    boolean isParallel();

    /** A model that has seen nothing. */
    default Model newModel() {
        return newModel(0);
    }

    /** A new model in the place of another, whose late answers must not pass for answers to its own queries. */
    Model newModel(long firstQueryId);

    /**
     * The model that {@link Model#save} stored, in this release or an earlier one. It goes on as if it had never stopped.
     * Options that only tune the learning, such as {@code step} or {@code half-life}, may have changed since.
     *
     * @throws IncompatibleState if it was learnt with another task, manifold, size or preparation, or is damaged
     */
    Model restore(byte[] saved);
}
