package io.meridian.geometry;

import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.space.Layout;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.state.Archive;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known about one stream. Give it samples with {@link #learn}, and ask for its {@link #estimate} at any time. Its
 * memory does not grow with the stream. It belongs to the thread of the {@link Learner} that made it.
 */
public final class Model {
    private static final int FORMAT = 1;
    private static final double MOST_WEIGHT = 1e50;

    private final Learner learner;
    private @Nullable Pipeline pipeline;

    /** It never repeats, not even after a reset, so that no late answer can pass for a fresh one. */
    private long queryId;

    private long rejected;
    private long time = Sample.NO_TIME;
    private boolean frozen;

    Model(Learner learner) {
        this.learner = learner;
    }

    /** {@link #learn(Sample, Listener)} with nobody listening. */
    public void learn(Sample sample) {
        learn(sample, Listener.NONE);
    }

    /**
     * Takes in one sample, or one raw row where the options prepare samples from rows. The caller may then reuse it.
     *
     * @param listener hears of scores, and of bad samples that were prepared from good rows
     * @throws BadSample after counting it; nothing else has changed
     * @throws BadOption if this sample was to set the size, and the options make no sense at that size
     */
    public void learn(Sample sample, Listener listener) {
        try {
            requireWeight(sample.weight());
            if (learner.asks()) {
                requireAnswer(sample.queryId());
            }
            if (pipeline == null) {
                begin(sample, listener);
            } else {
                pipeline.take(sample, listener);
            }
        } catch (BadSample e) {
            rejected++;
            throw e;
        }
        stamp(sample.time());
    }

    /**
     * Takes in as many leading samples of a run as can be learnt together, which is quicker than one by one and has the
     * same effect, but for rounding. They have weight 1 and no time. It may be none, and is never a bad one: give the next
     * to {@link #learn}, and go on.
     *
     * @param run a view of the first of {@code count} samples that lie side by side in one array; it is moved
     * @return how many were taken in
     */
    public int learnRun(Numbers run, int count) {
        int learnt = pipeline == null || frozen ? 0 : pipeline.takeRun(run, count);
        queryId += learnt;
        return learnt;
    }

    /** Notes the time of a sample that was taken in, unless it is {@link Sample#NO_TIME}. */
    public void stamp(long sampleTime) {
        if (sampleTime != Sample.NO_TIME) {
            time = sampleTime;
        }
    }

    /** Only a good sample may fix the size. Where the options fix it, any other is bad, whatever it would imply. */
    private void begin(Sample sample, Listener listener) {
        if (learner.live()) {
            new Pipeline(learner.plan(Shape.UNKNOWN), this).validate(sample);
        }
        Pipeline fresh = new Pipeline(learner.plan(Shape.of(sample)), this);
        fresh.take(sample, listener);
        pipeline = fresh;
    }

    private static void requireWeight(double weight) {
        if (!(weight >= 0 && weight <= MOST_WEIGHT)) {
            throw BadSample.of("bad-weight", "the weight is %s; send a number from 0 to %s", weight, MOST_WEIGHT);
        }
    }

    private void requireAnswer(long answered) {
        if (answered == Sample.NO_QUERY && learner.live()) {
            throw new BadSample(
                    "no-query-id", "the answer names no query; copy query_id from the estimate into the sample");
        }
        if (answered != Sample.NO_QUERY && answered != queryId) {
            throw BadSample.of(
                    "stale",
                    "this answers query %d, but the open one is %d; answer the latest estimate's query, once",
                    answered,
                    queryId);
        }
    }

    /** The number of the open query, or {@link Sample#NO_QUERY} if the task asks none. Publish at once when it changes. */
    public long queryId() {
        return learner.asks() ? queryId : Sample.NO_QUERY;
    }

    void nextQuery() {
        queryId++;
    }

    /** Forgets all that was learnt and counted. */
    public void reset() {
        pipeline = null;
        rejected = 0;
        time = Sample.NO_TIME;
        frozen = false;
        nextQuery();
    }

    /** Fixes the model and its alarm threshold. Samples are still counted and scored. */
    public void freeze() {
        if (pipeline != null && !frozen) {
            pipeline.settle();
        }
        frozen = true;
    }

    /** Lets a frozen model learn again. */
    public void thaw() {
        frozen = false;
    }

    boolean frozen() {
        return frozen;
    }

    /**
     * Replaces what was learnt by an estimate, as {@link #estimate} gives it or as parsed JSON, or by its {@code point}
     * alone. A frozen model stays frozen, and a frozen estimate freezes it.
     *
     * @throws BadSample after counting it, if that does not fit this model; nothing else has changed
     */
    public void set(Map<String, ? extends @Nullable Object> estimate) {
        try {
            pipeline = seeded(new Seed(estimate));
        } catch (BadSample e) {
            rejected++;
            throw e;
        }
        frozen |= "frozen".equals(estimate.get("status"));
        nextQuery();
    }

    private Pipeline seeded(Seed seed) {
        BadSample failure = Seed.unusable("its point suggests no size that this model can have");
        for (Plan plan : pipeline == null ? learner.plansFor(seed.point()) : List.of(pipeline.plan())) {
            seed.requireOf(learner.taskName(), plan.task().space());
            try {
                Pipeline fresh = new Pipeline(plan, this);
                fresh.set(seed);
                return fresh;
            } catch (BadSample e) {
                failure = e;
            }
        }
        throw pipeline != null || learner.sized()
                ? failure
                : new BadSample(failure.kind(), failure.reason() + " (the size was a guess: try dim)");
    }

    /** Counts a reject that was found before it reached this model. */
    public void countReject() {
        rejected++;
    }

    /** The number of bad samples and commands. */
    public long rejected() {
        return rejected;
    }

    /** The number of samples taken in. A window is one. */
    public long count() {
        return pipeline == null ? 0 : pipeline.count();
    }

    /**
     * The fields of the estimate, in order, which are the caller's to keep. Asking changes nothing.
     *
     * <ul>
     *   <li>{@code task}, {@code manifold} and, unless the point's layout is the default, {@code as}: strings;
     *   <li>{@code status}: {@code "warming-up"}, {@code "learning"} or {@code "frozen"};
     *   <li>{@code n}, {@code rejected}, and {@code t} if a sample had a time: longs;
     *   <li>{@code point}: null while warming up, then a {@code double[]} for a vector, a {@code double[][]} for a matrix, or
     *       a list of such for a product or several centres;
     *   <li>the task's own, such as {@code spread}: values of the same kinds, doubles and booleans.
     * </ul>
     */
    public Map<String, @Nullable Object> estimate() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("task", learner.taskName());
        fields.put("manifold", learner.manifoldName());
        fields.put("as", Layout.DEFAULT);
        fields.put("status", null);
        fields.put("n", count());
        fields.put("rejected", rejected);
        fields.put("t", time == Sample.NO_TIME ? null : time);
        fields.put("point", null);
        if (pipeline != null) {
            pipeline.describe(fields);
        } else if (learner.sized()) {
            new Pipeline(learner.plan(Shape.UNKNOWN), this).describe(fields);
        }
        fields.remove("as", Layout.DEFAULT);
        if (fields.containsKey("query")) {
            fields.put("query_id", queryId);
        }
        fields.put("status", frozen ? "frozen" : fields.get("point") == null ? "warming-up" : "learning");
        return fields;
    }

    /** The whole state, for {@link Learner#restore}. */
    public byte[] save() {
        Archive archive = Archive.writer();
        persist(archive);
        return archive.bytes();
    }

    void persist(Archive archive) {
        int format = archive.keep(FORMAT);
        if (format != FORMAT) {
            throw new IncompatibleState("its state has format " + format + ", which only a later release can read");
        }
        rejected = archive.keep(rejected);
        queryId = archive.keep(queryId);
        time = archive.keep(time);
        frozen = archive.keep(frozen);
        if (!archive.keep(pipeline != null)) {
            return;
        }
        if (pipeline == null) {
            pipeline = new Pipeline(learner.planAfter(Shape.UNKNOWN.persist(archive)), this);
        } else {
            pipeline.plan().shape().persist(archive);
        }
        Plan plan = pipeline.plan();
        pipeline.persist(archive, learner.readerOf(archive.keep(plan.signature()), plan));
    }
}
