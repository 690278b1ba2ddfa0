package io.meridian.sql;

import io.meridian.geometry.Learner;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate for any model: a group's rows go to one model, as they arrive. There is no {@code merge}, and so the planner
 * neither splits a group nor allows a window that is made of parts.
 */
public final class EstimateInOrderFunction extends ModelAggregate {
    private static final long serialVersionUID = 1;

    public EstimateInOrderFunction() {
        this(null);
    }

    private EstimateInOrderFunction(@Nullable PointReader reader) {
        super(reader);
    }

    @Override
    public UserDefinedFunction specialize(SpecializedContext context) {
        return new EstimateInOrderFunction(readerFor(context.getCallContext()));
    }

    @Override
    void check(Learner learner) {}
}
