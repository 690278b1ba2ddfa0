package io.meridian.geometry.task.centre;

import io.meridian.geometry.option.Option;
import io.meridian.geometry.space.ProductSpace;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Residuals;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.Collections;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The task {@code kmeans}: a {@link MacQueen} under an explicit step, and a {@link RefinedKMeans} under {@code auto}. */
public final class KMeans implements Task {
    private static final Option<Integer> CLUSTERS =
            Option.whole("clusters", 1, 256, "The number of centres of kmeans.");

    public static final TaskEntry ENTRY = CentreTask.entry(
            "kmeans",
            "The centres of so many clusters, as a list.",
            KMeans::new,
            CLUSTERS,
            Setup.INIT,
            Setup.INIT_WEIGHT);

    final int k;
    final Mean mean;
    final Assignment assignment;
    /** The k starting points, end to end. */
    final double @Nullable [] init;

    final double initWeight;
    private final Function<KMeans, MacQueen> stepRule;
    private @Nullable CentreTable table;

    private KMeans(Setup setup) {
        mean = new Mean(setup.withoutInit(), "kmeans", false);
        k = setup.options().require(CLUSTERS, "kmeans");
        Shape.requireRoom(k, mean.manifold.size());
        assignment = new Assignment(mean.manifold);
        init = setup.init(ProductSpace.of(Collections.nCopies(k, mean.space)));
        initWeight = setup.initWeight();
        stepRule = setup.step().isPresent() ? MacQueen::new : RefinedKMeans::new;
    }

    /** For runs in flat space. It is made when the first comes. */
    CentreTable table() {
        if (table == null) {
            table = new CentreTable(mean.manifold, k);
        }
        return table;
    }

    @Override
    public Space space() {
        return mean.space;
    }

    @Override
    public boolean learnsGroups() {
        return k > 1;
    }

    @Override
    public Residuals residuals() {
        return mean.logs(true);
    }

    @Override
    public String signature() {
        return k + " on " + mean.signature();
    }

    @Override
    public @Nullable String mergeObstacle() {
        return null;
    }

    @Override
    public Estimator<?> newEstimator() {
        return stepRule.apply(this);
    }
}
