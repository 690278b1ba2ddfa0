package io.meridian.geometry.space;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.linalg.Matrices;
import io.meridian.geometry.linalg.Vectors;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import java.util.List;

/** Covariance matrices. */
public final class SpdSpace implements Layout {
    public static final Option<SpdMetric> METRIC = Option.choice(
            "metric",
            SpdMetric.class,
            "The geometry of spd: affine-invariant (default), log-euclidean or bures-wasserstein.");
    public static final Option<Double> SHRINKAGE = Option.real(
            "shrinkage",
            "A",
            "a share from 0 to 1",
            a -> a >= 0 && a <= 1,
            "Replace each SPD sample C by (1-A) C + A trace(C)/n I, which mends singular ones.");

    public static final ManifoldEntry ENTRY = new ManifoldEntry(
            "spd",
            "Positive definite matrices, such as covariances. as: upper (the triangle, by rows) or correlation (without"
                    + " the diagonal). Under bures-wasserstein, projection stands in for transport.",
            List.of(Shape.DIM, Spaces.AS, METRIC, SHRINKAGE),
            List.of(
                    "dim=1",
                    "dim=3",
                    "dim=8",
                    "dim=11",
                    "dim=3 metric=log-euclidean",
                    "dim=9 metric=log-euclidean",
                    "dim=3 metric=bures-wasserstein",
                    "dim=9 metric=bures-wasserstein"),
            SpdSpace::create,
            ManifoldEntry.Points.COVARIANCES);

    private enum Form {
        MATRIX,
        UPPER,
        CORRELATION;

        int numbers(int n) {
            return this == MATRIX ? n * n : this == UPPER ? n * (n + 1) / 2 : n * (n - 1) / 2;
        }

        int side(Shape shape) {
            Form form = shape.columns() > 1 && shape.columns() < shape.length() ? MATRIX : this;
            int n = 1;
            while (form.numbers(n) < shape.length()) {
                n++;
            }
            if (form.numbers(n) != shape.length()) {
                throw shape.misfit(
                        this == MATRIX
                                ? "a square matrix, or set window for raw rows, or as to upper for a triangle"
                                : "the triangle of a square matrix");
            }
            return n;
        }
    }

    private final int n;
    private final Form form;
    private final double shrinkage;
    private final SpdMetric metric;
    private final SpdMetric.Chart chart;
    private final double[] matrix;

    private SpdSpace(int n, Form form, double shrinkage, SpdMetric metric, SpdMetric.Chart chart) {
        this.n = n;
        this.form = form;
        this.shrinkage = shrinkage;
        this.metric = metric;
        this.chart = chart;
        matrix = new double[n * n];
    }

    private static Space create(Options options, Shape shape) {
        Form form = Option.constant(Form.class, options.oneOf(Spaces.AS, "matrix", "upper", "correlation"));
        SpdMetric metric = options.get(METRIC).orElse(SpdMetric.AFFINE_INVARIANT);
        int n = shape.size(options, Shape.DIM, () -> form.side(shape));
        Shape.requireRoom(n, n);
        SpdMetric.Chart chart = metric.chart(n, options.get(Spaces.APPROXIMATE).orElse(false));
        Layout layout = new SpdSpace(n, form, options.get(SHRINKAGE).orElse(0.0), metric, chart);
        return new Space("spd", "spd " + Option.spell(metric) + " " + n, chart.manifold, layout);
    }

    @Override
    public String metric() {
        return Option.spell(metric);
    }

    /** A nested sample is a full matrix in every form. */
    @Override
    public void read(Numbers numbers, double[] location) {
        if (form == Form.MATRIX || (n > 1 && numbers.columns() == n && numbers.length() == n * n)) {
            readMatrix(numbers);
        } else {
            readTriangle(numbers);
        }
        if (shrinkage > 0) {
            shrink(shrinkage, n, matrix);
        }
        chart.toLocation(matrix, location);
    }

    /** C ← (1 − a)·C + a·trace(C)/n·I. */
    public static void shrink(double a, int n, double[] c) {
        double level = Matrices.trace(c, n) / n;
        Vectors.scale(1 - a, c);
        Matrices.addDiagonal(a * level, n, c);
    }

    @Override
    public void readEstimate(Numbers numbers, double[] location) {
        readMatrix(numbers);
        chart.toLocation(matrix, location);
    }

    @Override
    public int sampleLength(int estimateLength) {
        return form.numbers(n);
    }

    private void readMatrix(Numbers numbers) {
        requireScale(numbers.readMatrix(n, n, matrix));
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < i; j++) {
                if (matrix[i * n + j] != matrix[j * n + i]) {
                    reconcile(i, j);
                }
            }
        }
    }

    private void readTriangle(Numbers numbers) {
        numbers.requireVector(form.numbers(n));
        requireScale(numbers.squaredNorm() + (form == Form.CORRELATION ? n : 0));
        int next = 0;
        for (int i = 0; i < n; i++) {
            for (int j = i; j < n; j++) {
                matrix[i * n + j] = matrix[j * n + i] = i == j && form == Form.CORRELATION ? 1 : numbers.get(next++);
            }
        }
    }

    private static void requireScale(double squaredNorm) {
        if (squaredNorm < 1 / (Numbers.LIMIT * Numbers.LIMIT)) {
            throw BadSample.of(
                    "singular",
                    "the matrix is zero (rank 0, which shrinkage cannot mend) or below %s; leave it out, or use smaller units",
                    1 / Numbers.LIMIT);
        }
    }

    /** Asymmetry is judged against the two channels' own scale, as channels may differ in their units. */
    private void reconcile(int i, int j) {
        double lower = matrix[i * n + j];
        double upper = matrix[j * n + i];
        double scale = Math.sqrt(Math.abs(matrix[i * n + i] * matrix[j * n + j]));
        if (Math.abs(lower - upper) >= SLACK * scale) {
            throw BadSample.of(
                    "not-symmetric",
                    "the matrix is not symmetric: entry (%d, %d) is %s, and (%d, %d) is %s; send both triangles alike",
                    j + 1,
                    i + 1,
                    upper,
                    i + 1,
                    j + 1,
                    lower);
        }
        matrix[i * n + j] = matrix[j * n + i] = (lower + upper) / 2;
    }

    @Override
    public Object write(double[] location) {
        double[] full = new double[n * n];
        chart.toMatrix(location, full);
        Matrices.symmetrize(n, full);
        return Matrices.rows(full, n, n);
    }

    @Override
    public void readVector(Numbers numbers, double[] x, VectorKind kind, double[] v) {
        numbers.readMatrix(n, n, matrix);
        Matrices.symmetrize(n, matrix);
        chart.toTangent(x, matrix, kind, v);
    }
}
