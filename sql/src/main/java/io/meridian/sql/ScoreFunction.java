package io.meridian.sql;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Incident;
import io.meridian.geometry.Listener;
import io.meridian.geometry.Model;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.job.config.Starts;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.dataview.ListView;
import org.apache.flink.table.api.dataview.MapView;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ProcessTableFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.StateTypeStrategy;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Learns a model for each partition of a table, in the order of event time, and gives its scores, incidents and rejects.
 *
 * <p>A row is only appended to a list. When the watermark passes one, the model is restored once, and its own
 * {@code lateness} sorts all that have arrived. The time is not Flink's {@code on_time}, under which late rows never reach
 * a function.
 */
public final class ScoreFunction extends ProcessTableFunction<RowData> implements SpecializedFunction {
    private static final long serialVersionUID = 1;

    /** The watermark at the end of the input. */
    private static final long END = Long.MAX_VALUE;

    /** The one key of the map that holds the model. Flink would read and hash a plain value for each row. */
    private static final int MODEL = 0;

    /** Null until the function is specialized. */
    private final @Nullable ScoreCall call;

    private final @Nullable KeyedStarts starts;

    private transient @Nullable Definition definition;

    public ScoreFunction() {
        this(null, null);
    }

    private ScoreFunction(@Nullable ScoreCall call, @Nullable KeyedStarts starts) {
        this.call = call;
        this.starts = starts;
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        LinkedHashMap<String, StateTypeStrategy> state = new LinkedHashMap<>();
        state.put("model", stateOf(MapView.newMapViewDataType(DataTypes.INT(), DataTypes.BYTES())));
        state.put("arrivals", stateOf(ListView.newListViewDataType(DataTypes.BYTES())));
        state.put("progress", stateOf(DataTypes.ROW(DataTypes.FIELD("watermark", DataTypes.BIGINT()))));
        return TypeInference.newBuilder()
                .staticArguments(ScoreCall.ARGUMENTS)
                .inputTypeStrategy(
                        call == null ? Calls.declared(context -> new ScoreCall(context).check()) : Calls.CHECKED)
                .stateTypeStrategies(state)
                .outputTypeStrategy(context -> Optional.of(new ScoreCall(context).resultType()))
                .build();
    }

    private static StateTypeStrategy stateOf(DataType type) {
        return StateTypeStrategy.of(TypeStrategies.explicit(type));
    }

    @Override
    public UserDefinedFunction specialize(SpecializedContext context) {
        ScoreCall specialized = new ScoreCall(context.getCallContext());
        Starts given = specialized.readStarts();
        return new ScoreFunction(specialized, given == null ? null : KeyedStarts.of(given, context.getCallContext()));
    }

    @Override
    public void open(FunctionContext context) {
        definition = Objects.requireNonNull(call).definition();
    }

    /** The arguments after the row have been read while the query was planned. */
    public void eval(
            Context context,
            MapView<Integer, byte[]> saved,
            ListView<byte[]> arrivals,
            Row progress,
            RowData row,
            Object... planned)
            throws Exception {
        ScoreCall arguments = Objects.requireNonNull(call);
        Sample sample = new Sample();
        try {
            arguments.columns().read(row, sample);
        } catch (BadSample e) {
            collect(Results.event(e, arguments.columns().time(row)));
            return;
        }
        // A timer has no row to name the model. Once one has fired, there is a model.
        if (starts != null && progress.getField(0) == null && !saved.contains(MODEL)) {
            Model model = Objects.requireNonNull(definition).learner().newModel();
            starts.start(row, model);
            saved.put(MODEL, model.save());
        }
        arrivals.add(new SampleLog().add(sample).bytes());
        TimeContext<Long> clock = context.timeContext(Long.class);
        long watermark = Objects.requireNonNullElse(clock.currentWatermark(), Long.MIN_VALUE);
        // A late row is judged at the next watermark.
        clock.registerOnTime(Math.max(sample.time() + arguments.lateness(), watermark + 1));
    }

    public void onTimer(OnTimerContext context, MapView<Integer, byte[]> saved, ListView<byte[]> arrivals, Row progress)
            throws Exception {
        TimeContext<Long> clock = context.timeContext(Long.class);
        Long reached = progress.getFieldAs(0);
        Iterable<byte[]> waiting = arrivals.get();
        if (reached != null && clock.time() <= reached && !waiting.iterator().hasNext()) {
            // An earlier timer of the same watermark has done this one's work.
            return;
        }
        Definition models = Objects.requireNonNull(definition);
        byte[] stored = saved.get(MODEL);
        Model model = stored == null ? models.learner().newModel() : models.restore(stored);
        long watermark = clock.currentWatermark();
        new Output().learn(model, waiting, watermark);
        saved.put(MODEL, model.save());
        arrivals.clear();
        progress.setField(0, watermark);
        clock.registerOnTime(END);
    }

    private final class Output implements Listener {
        void learn(Model model, Iterable<byte[]> arrivals, long watermark) {
            for (byte[] arrival : arrivals) {
                SampleLog.replay(arrival, sample -> {
                    try {
                        model.offer(sample, this);
                    } catch (BadSample e) {
                        reject(e, sample);
                    }
                });
            }
            if (watermark == END) {
                model.release(this);
            } else {
                model.advance(watermark, this);
            }
        }

        @Override
        public void score(Score score) {
            collect(Results.event(score));
        }

        @Override
        public void incident(Incident incident) {
            collect(Results.event(incident));
        }

        @Override
        public void reject(BadSample reason) {
            collect(Results.event(reason, null));
        }

        @Override
        public void reject(BadSample reason, Sample row) {
            collect(Results.event(reason, row.time() == Sample.NO_TIME ? null : row.time()));
        }
    }
}
