package io.meridian.geometry.task.field;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Seed;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Manifold;
import io.meridian.geometry.method.Field;
import io.meridian.geometry.method.Iterate;
import io.meridian.geometry.method.Scheme;
import io.meridian.geometry.method.Schemes;
import io.meridian.geometry.method.Step;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.state.Archive;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task that is just a vector field. A subclass reads a sample and evaluates V(x; sample); every method, update and
 * step, the state and the estimate come from here. Under {@code step: auto} it takes an {@link AdaptiveStep}.
 */
public abstract class FieldTask implements Task {
    /** The options that every such task takes. */
    public static final List<Option<?>> OPTIONS =
            List.of(Schemes.METHOD, Schemes.UPDATE, Schemes.PLAY, Step.OPTION, Setup.INIT);

    protected final Space space;
    protected final Manifold manifold;
    final Scheme scheme;
    final @Nullable Step step;
    final double @Nullable [] init;
    final double[] tangent;

    protected FieldTask(Setup setup, Space space) {
        this(setup, space, false);
    }

    FieldTask(Setup setup, Space space, boolean sampleEach) {
        this.space = space;
        manifold = space.manifold();
        scheme = Schemes.of(setup.options(), manifold, space.players(), sampleEach);
        step = setup.step();
        init = setup.init(space);
        tangent = new double[manifold.tangentSize()];
    }

    /** {@link #OPTIONS} and a task's own. */
    public static List<Option<?>> options(Option<?>... own) {
        return Stream.concat(Stream.of(own), OPTIONS.stream()).toList();
    }

    /** Validates the sample and keeps what {@link #field} needs of it. Throws {@link BadSample} for a bad one. */
    protected abstract void read(Sample sample);

    /** Writes V(x; sample), in the manifold's own arrays. It need not be tangent: it is projected. */
    protected abstract void field(double[] x, double[] v);

    /** Writes the proximal step's tangent and returns true, if there is a closed form. See {@link Field#implicit}. */
    protected boolean implicit(double[] x, double gamma, double[] v) {
        return false;
    }

    /** Writes the start of a model without {@code init}. */
    protected void start(double[] x) {
        manifold.origin(x);
    }

    @Override
    public final Space space() {
        return space;
    }

    @Override
    public String signature() {
        return space.signature();
    }

    @Override
    public Estimator newEstimator() {
        return new Follower();
    }

    class Follower implements Estimator, Field {
        final Iterate x = new Iterate(new double[manifold.size()]);
        final AdaptiveStep adaptive = new AdaptiveStep();

        Follower() {
            if (init == null) {
                start(x.point());
            } else {
                x.jump(init);
            }
        }

        @Override
        public void read(Sample sample) {
            FieldTask.this.read(sample);
        }

        @Override
        public double[] at(double[] point) {
            field(point, tangent);
            // Twice: the point is off its manifold by rounding, and one pass leaves that share of the field's
            // normal part, which would push the point further off at every step.
            manifold.project(point, tangent);
            manifold.project(point, tangent);
            return tangent;
        }

        @Override
        public double @Nullable [] implicit(double[] point, double gamma) {
            return FieldTask.this.implicit(point, gamma, tangent) ? tangent : null;
        }

        @Override
        public void learn(double weight) {
            if (step == null) {
                learnAutomatically(weight);
            } else {
                scheme.step(x, this, reach(), weight * reach());
            }
        }

        void learnAutomatically(double weight) {
            double size = weight * Vectors.norm(at(x.point()));
            double gamma = adaptive.gamma(size, x.next(), AdaptiveStep.length(manifold, x.point()));
            scheme.step(x, this, reach(), weight * gamma);
            adaptive.commit(size, gamma);
        }

        /** The step that a method looks ahead by. It is known before the sample is. */
        final double reach() {
            return step == null ? adaptive.last() : step.gamma(x.next());
        }

        @Override
        public void describe(Map<String, @Nullable Object> estimate) {
            estimate.put("point", space.write(x.point()));
            estimate.put("step", x.gamma());
        }

        @Override
        public void set(Seed seed) {
            x.jump(space.read(Numbers.of(seed.point())));
            x.countStart(Math.max(1, seed.count()));
        }

        @Override
        public void persist(Archive archive) {
            x.persist(archive);
            adaptive.persist(archive);
        }
    }
}
