package io.meridian.geometry.prepare;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Svd;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.manifold.Spd;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.space.SpdSpace;
import io.meridian.geometry.task.Setup;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The option {@code recenter}: the geometry and the scratch space that the {@link Sessions} of one definition share. */
public final class Recentring {
    final int n;
    /** Under the affine-invariant metric, whatever the task's is. */
    final Space space;

    final Geodesic spd;
    /** Whether the task gives the same result if it is whitened after it has learnt, and not its samples before. */
    final boolean commutes;

    /** The sample at hand. */
    final double[] matrix;

    final double[] tangent;

    private final Setup setup;
    private final Svd svd;
    private final double[] work;
    private final double[] mapped;
    private final int[] nesting;
    private final Sample sample = new Sample();

    private Recentring(Setup setup) {
        this.setup = setup;
        Options options = setup.options();
        space = new Setup(options.without(SpdSpace.METRIC), setup.spaces(), setup.shape()).space();
        spd = space.geodesic(Setup.RECENTER.name());
        n = (int) Math.round(Math.sqrt(spd.size()));
        commutes = setup.space().manifold() instanceof Spd && !options.has(Setup.INIT);
        svd = new Svd(n, n);
        matrix = new double[n * n];
        tangent = new double[n * n];
        work = new double[n * n];
        mapped = new double[n * n];
        nesting = new int[n];
        Arrays.fill(nesting, n);
    }

    /** Null if the options do not ask for it. The setup is that of the matrices, after any other preparation. */
    public static @Nullable Recentring of(Setup setup) {
        return isOn(setup.options()) ? new Recentring(setup) : null;
    }

    public static boolean isOn(Options options) {
        return options.get(Setup.RECENTER).orElse(false);
    }

    /** The checks that need no size. */
    public static void requireOptions(Options options) {
        if (isOn(options)
                && !options.require(Spaces.MANIFOLD, Setup.RECENTER.name()).equals(SpdSpace.ENTRY.name())) {
            throw new BadOption(
                    Setup.RECENTER, "recenter whitens covariance matrices; use manifold spd, or leave it out");
        }
        if (isOn(options) && Preparation.isEvoked(options)) {
            throw new BadOption(
                    Setup.RECENTER,
                    "recenter cannot go with covariance: erp, whose matrices change with the responses learnt; leave it out");
        }
    }

    /** The setup of the task that learns what comes out, which has had its shrinkage. The features are not its to give. */
    public Setup forTask() {
        return new Setup(
                setup.options().without(SpdSpace.SHRINKAGE).without(Setup.FEATURES),
                setup.spaces(),
                setup.shape(),
                setup.forgetting());
    }

    boolean hasFeatures() {
        return setup.options().get(Setup.FEATURES).orElse(false);
    }

    /** Throws {@code BadSample} unless the numbers are a positive definite matrix. */
    public void validate(Numbers numbers) {
        space.layout().read(numbers, matrix);
        spd.lift(matrix, tangent);
    }

    /** FᵀCF for the matrix C at hand, with all else that its sample came with. It is scratch space. */
    Sample transformed(double @Nullable [] f, Sample from) {
        if (f == null) {
            Vectors.copy(matrix, mapped);
        } else {
            Matrices.congruence(matrix, f, n, work, mapped);
            Matrices.symmetrize(n, mapped);
        }
        sample.derive(from, mapped, nesting);
        return sample;
    }

    /** X^(−½), for a point X. As a point, that is X itself, in the one frame that depends on X alone. */
    double[] inverseRoot(double[] point) {
        return ofFactor(point, s -> s);
    }

    /** X^½. */
    double[] root(double[] point) {
        return ofFactor(point, s -> 1 / s);
    }

    /** U·f(Σ)·Uᵀ, for the whitening factor UΣWᵀ, which has twice the digits of X's own eigenvalues. */
    private double[] ofFactor(double[] factor, DoubleUnaryOperator f) {
        Vectors.copy(svd.of(factor).left(), work);
        for (int i = 0; i < n; i++) {
            Vectors.scale(f.applyAsDouble(svd.value(i)), work, i * n, n);
        }
        double[] result = new double[n * n];
        Matrices.multTransA(svd.left(), work, n, n, n, result);
        return result;
    }

    /** FᵀXF for a matrix X as an estimate shows it, or for each of a list of them. */
    Object congruence(Object point, double[] f, boolean isList) {
        if (isList) {
            return Numbers.elements(point).stream()
                    .map(element -> congruence(element == null ? new double[0] : element, f, false))
                    .toList();
        }
        double[] x = new double[n * n];
        space.layout().readEstimate(Numbers.of(point), x);
        Matrices.congruence(x, f, n, work, x);
        return space.layout().write(x);
    }
}
