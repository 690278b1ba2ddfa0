package io.meridian.sql;

import io.meridian.geometry.option.BadOption;
import java.util.Map;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.jspecify.annotations.Nullable;

/** The aggregate for models that merge, in any window. The planner may learn a group in parts. */
public final class EstimateFunction extends ModelAggregate {
    private static final long serialVersionUID = 1;

    public EstimateFunction() {
        this(null);
    }

    private EstimateFunction(@Nullable PointReader reader) {
        super(reader);
    }

    @Override
    public UserDefinedFunction specialize(SpecializedContext context) {
        return new EstimateFunction(readerFor(context.getCallContext()));
    }

    @Override
    Definition define(Map<String, String> options) {
        // A fault that either aggregate would refuse gets no advice to try the other.
        var unused = new Definition(options);
        try {
            Definition parts = Definition.inParts(options);
            parts.learner().requireMergeable();
            return parts;
        } catch (BadOption e) {
            throw new BadOption(
                    e.option(),
                    e.getMessage() + ". For a GROUP BY or tumbling windows, " + EstimateInOrderFunction.class.getName()
                            + " learns it without merging");
        }
    }

    @Override
    public Accumulator createAccumulator() {
        return Accumulator.part();
    }

    public void merge(Accumulator accumulator, Iterable<Accumulator> parts) {
        parts.forEach(part -> accumulator.merge(part, workspace()));
    }
}
