package io.meridian.geometry.task.centre;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Seed;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.method.Field;
import io.meridian.geometry.method.Iterate;
import io.meridian.geometry.method.Scheme;
import io.meridian.geometry.method.Schemes;
import io.meridian.geometry.method.Step;
import io.meridian.geometry.monitor.Score;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.prepare.Preparation;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.state.Archive;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the mean and the median share: a point that follows the samples' logarithms, with a survey beside it. */
abstract class Centre implements Task {

    final Geodesic manifold;
    final Scheme scheme;
    final @Nullable Step step;
    final double decay;

    /** The sample at hand. */
    final double[] location;

    /** Its logarithm at the estimate, and the length of that. */
    final double[] pull;

    double distance;

    /** For the field at other points. */
    final double[] tangent;

    final Space space;
    private final double @Nullable [] init;
    private final double initWeight;
    private final Survey.Plan plan;

    /** Unless it is surveyed, it takes plain steps whatever the order of the samples. */
    Centre(Setup setup, String name, Loss loss, boolean surveyed) {
        step = setup.step();
        decay = setup.decay();
        initWeight = setup.initWeight();
        space = setup.space();
        manifold = space.geodesic(name);
        scheme = Schemes.of(setup.options(), manifold, space.players(), false);
        tangent = new double[manifold.size()];
        init = setup.init(space);
        plan = new Survey.Plan(manifold, loss, decay, surveyed && step == null);
        location = new double[manifold.size()];
        pull = new double[manifold.size()];
    }

    /** The options of every task that is made of centres, and a task's own. */
    static List<Option<?>> options(Option<?>... own) {
        List<Option<?>> common =
                List.of(Spaces.MANIFOLD, Schemes.METHOD, Schemes.UPDATE, Schemes.PLAY, Step.OPTION, Setup.HALF_LIFE);
        return Stream.of(common, List.of(own), Preparation.ROW_OPTIONS, Preparation.WINDOW_OPTIONS)
                .flatMap(List::stream)
                .toList();
    }

    final void parse(Sample sample) {
        space.layout().read(sample, location);
    }

    @Override
    public Space space() {
        return space;
    }

    @Override
    public String signature() {
        return space.signature();
    }

    abstract class Running implements Estimator, Supplier<double[]> {
        final Iterate estimate = new Iterate(init == null ? new double[manifold.size()] : init.clone());
        Survey survey = new Survey(plan);
        private boolean started = init != null;
        double total = initWeight;

        /** Learns the sample at hand, which has this share of all the weight. */
        abstract void step(double weight, double share);

        final void stepExplicitly(Field field, double weight) {
            double gamma = Objects.requireNonNull(step).gamma(estimate.next());
            scheme.step(estimate, field, gamma, weight * gamma);
        }

        /** The samples' typical distance from the estimate, if the task keeps one. */
        double scale() {
            return 0;
        }

        /** The estimate with all that has been learnt, in a new array. */
        @Override
        public double[] get() {
            return estimate.point().clone();
        }

        /** Brings the iterate up to {@link #get}. */
        void catchUp() {}

        /** The step size to report. */
        double gamma() {
            return estimate.gamma();
        }

        /** The survey has moved the estimate. */
        void reviewed(double typicalDistance) {
            estimate.jump(estimate.point());
        }

        @Override
        public void read(Sample sample) {
            parse(sample);
            measure();
        }

        /** Finds the way to the sample at hand; before the start, its point. */
        final void measure() {
            if (started) {
                distance = manifold.log(estimate.point(), location, pull);
            } else {
                manifold.lift(location, pull);
            }
        }

        @Override
        public void score(Score score) {
            score.distance(started ? distance : Double.NaN);
        }

        @Override
        public double resolution() {
            return manifold.resolution(estimate.point());
        }

        @Override
        public void learn(double weight) {
            if (!started) {
                Vectors.copy(pull, estimate.point());
                estimate.countStart(1);
                started = true;
                total = weight;
                return;
            }
            double before = decay * total;
            // An explicit step may overflow, and then must leave no trace. An automatic one cannot, but the survey
            // has to see the estimate as it was.
            if (step != null) {
                step(weight, 0);
            }
            survey.watch(estimate.point(), this, location, pull, distance, weight, before, scale());
            total = before + weight;
            if (step == null) {
                step(weight, weight / total);
                if (survey.due()) {
                    catchUp();
                    reviewed(survey.review(estimate.point(), total));
                }
            }
        }

        /** The best estimate, with the weight and scatter of all the samples. */
        final Cluster conclude() {
            double[] x = get();
            return new Cluster(x, total, survey.conclude(x));
        }

        @Override
        public void settle() {
            catchUp();
            estimate.jump(conclude().point);
        }

        @Override
        public void describe(Map<String, @Nullable Object> fields) {
            if (started) {
                Cluster all = conclude();
                fields.put("point", space.write(all.point));
                fields.put("spread", total > 0 ? Math.sqrt(all.squares / total) : 0);
                fields.put("step", gamma());
                fields.put("weight", total);
            }
        }

        @Override
        public void set(Seed seed) {
            place(space.read(Numbers.of(seed.point())), seed.weight(), seed.number("spread", 0));
            estimate.countStart(Math.max(1, seed.count()));
        }

        /** Starts again from a point that stands for samples of this weight and spread. */
        void place(double[] point, double weight, double spread) {
            catchUp();
            estimate.jump(point);
            survey = new Survey(plan);
            survey.assume(weight * spread * spread);
            started = true;
            total = weight;
        }

        @Override
        public final void persist(Archive archive) {
            estimate.persist(archive);
            survey.persist(archive);
            started = archive.keep(started);
            total = archive.keep(total);
            persistOwn(archive);
            if (step != null) {
                // State that was learnt under auto: plain steps go on from its best estimate.
                catchUp();
                survey.close(estimate.point());
            }
        }

        abstract void persistOwn(Archive archive);
    }
}
