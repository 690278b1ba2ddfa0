package io.meridian.geometry.task;

import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.space.Space;
import org.jspecify.annotations.Nullable;

/** A task at a fixed size, with the scratch space that its estimators share. It holds nothing learnt. */
@PublicApi
public interface Task {
    /** The manifold that it learns on, with the layout of its estimates. */
    Space space();

    /** Names the sizes and meaning of the state: stored state fits any task of the same name and signature. */
    default String signature() {
        return space().signature();
    }

    Estimator<?> newEstimator();

    /** Names the samples with which one of this label is averaged, as a point. Null if that is not settled in advance. */
    default @Nullable String averagedAmong(@Nullable String label) {
        return null;
    }

    /** The form of its estimators' {@linkplain Estimator#residual residuals}. */
    default Residuals residuals() {
        return Residuals.DISTANCE;
    }

    /** Whether a sample may have missing numbers. */
    default boolean takesGaps() {
        return false;
    }

    /** Whether a far minority of the samples is a group to be learnt, and so no outliers, even in a healthy baseline. */
    default boolean learnsGroups() {
        return false;
    }

    /** Whether its estimators judge their samples themselves, in the place of a threshold on the distance. */
    default boolean hasDetector() {
        return false;
    }

    /** Why its estimators cannot {@linkplain Estimator#merge merge}, as a clause to follow "as". Null if they can. */
    default @Nullable String mergeObstacle() {
        return "what it learns depends on the order of the samples";
    }
}
