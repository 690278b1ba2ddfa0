package io.meridian.sql;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Distance;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.option.BadSize;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.ConstantArgumentCount;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.jspecify.annotations.Nullable;

/** {@code f(options, a, b)} is the distance between two points, or NULL if either is not on the manifold. */
public final class DistanceFunction extends ScalarFunction implements SpecializedFunction {
    private static final long serialVersionUID = 1;

    private record Call(Map<String, String> options, PointReader a, PointReader b) implements Serializable {
        static Call of(CallContext call) {
            return new Call(
                    Calls.options(call, 0),
                    new PointReader(List.of(Calls.type(call, 1))),
                    new PointReader(List.of(Calls.type(call, 2))));
        }

        Distance distance() {
            return Definition.catalog().distance(options);
        }
    }

    /** Null until the function is specialized. */
    private final @Nullable Call call;

    private transient @Nullable Distance distance;

    public DistanceFunction() {
        this(null);
    }

    private DistanceFunction(@Nullable Call call) {
        this.call = call;
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(Calls.internal(
                        ConstantArgumentCount.of(3), context -> Call.of(context).distance(), "options", "a", "b"))
                .outputTypeStrategy(TypeStrategies.explicit(DataTypes.DOUBLE()))
                .build();
    }

    @Override
    public UserDefinedFunction specialize(SpecializedContext context) {
        return new DistanceFunction(Call.of(context.getCallContext()));
    }

    @Override
    public void open(FunctionContext context) {
        distance = Objects.requireNonNull(call).distance();
    }

    public @Nullable Double eval(StringData options, @Nullable Object a, @Nullable Object b) {
        Call readers = Objects.requireNonNull(call);
        Numbers from = new Numbers();
        Numbers to = new Numbers();
        try {
            readers.a.read(a, from);
            readers.b.read(b, to);
            return Objects.requireNonNull(distance).between(from, to);
        } catch (BadSample | BadSize e) {
            return null;
        }
    }
}
