package io.meridian.sql;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Sample;
import io.meridian.geometry.task.Setup;
import io.meridian.job.config.ModelOptions;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.ConstantArgumentCount;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.jspecify.annotations.Nullable;

/**
 * {@code f(options, sample [, 'weight' | 'label' | 'target' | 'time', value]...)} is the estimate of a group's model. There
 * is no {@code retract}, since a model cannot unlearn, and so the planner refuses an updating input.
 *
 * <p>Flink shows an aggregate its literals only while it validates the call. At run time the options come with each row,
 * and one instance may serve several calls.
 */
public abstract class ModelAggregate extends AggregateFunction<RowData, Accumulator> implements SpecializedFunction {
    private static final long serialVersionUID = 1;
    private static final int OPTIONS = 0;
    private static final int SAMPLE = 1;
    private static final int FIRST_PAIR = 2;

    /** Null until the function is specialized to a call. */
    private final @Nullable PointReader reader;

    private transient @Nullable Workspace workspace;

    ModelAggregate(@Nullable PointReader reader) {
        this.reader = reader;
    }

    /** Throws if this function cannot learn such models. */
    abstract Definition define(Map<String, String> options);

    static PointReader readerFor(CallContext call) {
        return new PointReader(List.of(Calls.type(call, SAMPLE)));
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(
                        reader != null
                                ? Calls.CHECKED
                                : Calls.internal(
                                        ConstantArgumentCount.from(FIRST_PAIR),
                                        this::checkCall,
                                        "options",
                                        "sample",
                                        "['weight' | 'label' | 'target' | 'time', value]..."))
                .accumulatorTypeStrategy(
                        TypeStrategies.explicit(DataTypes.RAW(Accumulator.class, new AccumulatorSerializer())))
                .outputTypeStrategy(
                        call -> Optional.of(Results.estimateType(Results.timeType(call.getArgumentDataTypes().stream()
                                .map(DataType::getLogicalType)
                                .toList()))))
                .build();
    }

    private void checkCall(CallContext call) {
        Map<String, String> options = Calls.options(call, OPTIONS);
        if (options.containsKey(Setup.START_FROM.name())) {
            throw new ValidationException("start-from is for the function that scores, as an aggregate knows no model's"
                    + " name and would count the start in each of its parts; leave it out here");
        }
        define(options);
        readerFor(call);
        int count = call.getArgumentDataTypes().size();
        Set<Annotation> given = EnumSet.noneOf(Annotation.class);
        for (int i = FIRST_PAIR; i < count; i += 2) {
            String word = Calls.literal(call, i, "the name of a value, as in 'weight', w,");
            Annotation annotation = Annotation.named(StringData.fromString(word));
            if (i + 1 == count || !given.add(annotation)) {
                throw new ValidationException("'" + word + "' must come once, and before its value");
            }
            annotation.require(Calls.type(call, i + 1));
        }
    }

    @Override
    public Accumulator createAccumulator() {
        return new Accumulator(null);
    }

    public void accumulate(Accumulator accumulator, StringData options, @Nullable Object point, Object... pairs) {
        Workspace work = workspace();
        try {
            Objects.requireNonNull(reader).read(point, work.sample);
            for (int i = 0; i < pairs.length; i += 2) {
                Annotation.named((StringData) pairs[i]).set(work.sample, pairs[i + 1]);
            }
        } catch (BadSample e) {
            accumulator.reject(options, e, work);
            return;
        }
        accumulator.learn(options, work.sample, work);
    }

    @Override
    public @Nullable RowData getValue(Accumulator accumulator) {
        return accumulator.estimate(workspace());
    }

    final Workspace workspace() {
        if (workspace == null) {
            workspace = new Workspace(this::define);
        }
        return workspace;
    }

    /** What a subtask's models share: the sample at hand, and a definition for each text of options. */
    static final class Workspace implements Function<String, Definition> {
        private final Sample sample = new Sample();
        private final Map<String, Definition> definitions = new HashMap<>();
        private final Function<Map<String, String>, Definition> define;

        Workspace(Function<Map<String, String>, Definition> define) {
            this.define = define;
        }

        @Override
        public Definition apply(String options) {
            return definitions.computeIfAbsent(options, text -> define.apply(ModelOptions.parse(text)));
        }
    }
}
