package io.meridian.sql;

import java.util.Map;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.functions.FunctionContext;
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
    Definition define(Map<String, String> options) {
        return new Definition(options);
    }

    /**
     * Batch mode groups the rows by a sort that is not stable. Flink shows an aggregate neither the mode nor its
     * configuration, so the name of that operator, such as SortAggregate, has to tell.
     */
    @Override
    public void open(FunctionContext context) {
        if (context.getMetricGroup()
                .getAllVariables()
                .getOrDefault("<operator_name>", "")
                .startsWith("Sort")) {
            throw new TableException("the batch mode scrambles the order of a group's rows; set"
                    + " execution.runtime-mode to streaming, which takes bounded input too, or use "
                    + EstimateFunction.class.getName());
        }
    }
}
