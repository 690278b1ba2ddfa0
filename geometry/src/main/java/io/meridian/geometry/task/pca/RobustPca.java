package io.meridian.geometry.task.pca;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.method.Method;
import io.meridian.geometry.method.Schemes;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Residuals;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.List;

/** The task {@code robust-pca}: a {@link Pca} of the rows less their {@link Outliers}. Each model's state is a {@link RobustSubspace}. */
public final class RobustPca implements Task {
    private static final String NAME = "robust-pca";

    public static final TaskEntry ENTRY = new TaskEntry(
            NAME,
            "As pca, but wrong cells and wrong rows hardly move it.",
            Pca.ENTRY.options(),
            RobustPca::new,
            TaskEntry.Input.ROWS);

    /** Enough for a deviation to within 7%, and to tell a share of 40% from a majority. */
    private static final int SAMPLE_ROWS = 256;

    /** Wider rows get a smaller sample. */
    private static final int SAMPLE_NUMBERS = 1 << 20;

    final Pca pca;
    private final double mostSampleRows;
    final Outliers outliers;
    final double[] row;
    final double[] cleaned;
    private final Numbers view = new Numbers();

    private RobustPca(Setup setup) {
        if (setup.options().get(Schemes.METHOD).orElse(List.of()).contains(Method.PROXIMAL)) {
            throw new BadOption(
                    Schemes.METHOD,
                    "the field of robust-pca jumps, so its proximal step may not exist; use gradient, extragradient or optimistic");
        }
        pca = Pca.create(setup, NAME, GrastaField::new);
        mostSampleRows = Math.min(Math.max(SAMPLE_ROWS, 16 * pca.k), SAMPLE_NUMBERS / pca.d);
        outliers = new Outliers(pca.d, pca.k);
        row = new double[pca.d];
        cleaned = new double[pca.d];
    }

    /** A sample of more rows than the half-life would follow a change later than the half-life says. */
    int sampleRows() {
        return (int) Math.max(32 + 4 * pca.k, Math.min(mostSampleRows, pca.forgetting.samplesPerHalfLife()));
    }

    Numbers view(double[] values) {
        view.set(values, 0, values.length, Numbers.FLAT);
        return view;
    }

    @Override
    public Space space() {
        return pca.space();
    }

    @Override
    public String signature() {
        return pca.signature();
    }

    @Override
    public Residuals residuals() {
        return pca.residuals();
    }

    @Override
    public boolean takesGaps() {
        return true;
    }

    @Override
    public String mergeObstacle() {
        return "each part leaves out the rows that differ from its own majority, which the pooled rows may not share";
    }

    @Override
    public Estimator<?> newEstimator() {
        return new RobustSubspace(this);
    }
}
