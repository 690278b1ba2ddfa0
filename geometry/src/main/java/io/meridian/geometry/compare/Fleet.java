package io.meridian.geometry.compare;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.PeerGroup;
import io.meridian.geometry.Peers;
import io.meridian.geometry.linalg.DecompositionFailed;
import io.meridian.geometry.manifold.Geodesic;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.prepare.Sessions;
import io.meridian.geometry.space.Layout;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.task.centre.Classify;
import io.meridian.geometry.task.centre.KMeans;
import io.meridian.geometry.task.health.Health;
import io.meridian.geometry.task.health.ModeProfile;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads each estimate into the group of its definition. Layouts do not divide groups, as they are read to one form. */
public final class Fleet implements Peers {
    private static final Set<String> OF_SEVERAL_POINTS = Set.of(KMeans.ENTRY.name(), Classify.ENTRY.name());

    private final EstimateSpaces spaces;
    private final Map<String, Group<double[]>> points = new HashMap<>();
    private final Map<String, Group<List<ModeProfile>>> machines = new HashMap<>();
    private final Map<String, Group<?>> byModel = new HashMap<>();
    private final SortedMap<String, String> leftOut = new TreeMap<>();

    public Fleet(Spaces spaces, @Nullable String assumedMetric) {
        this.spaces = new EstimateSpaces(spaces, assumedMetric);
    }

    @Override
    public void put(String model, Estimate estimate) {
        remove(model);
        try {
            String obstacle = obstacle(estimate);
            if (obstacle != null) {
                leftOut.put(model, obstacle);
            } else {
                boolean isMachine = task(estimate).equals(Health.ENTRY.name());
                byModel.put(model, isMachine ? addMachine(model, estimate) : addPoint(model, estimate));
            }
        } catch (BadSample | BadOption | DecompositionFailed e) {
            leftOut.put(model, "unreadable: " + String.valueOf(e.getMessage()).replace(BadSample.CANNOT_BE_SET, ""));
        }
    }

    private static @Nullable String obstacle(Estimate estimate) {
        if (estimate.status() == Estimate.Status.STOPPED) {
            return "stopped";
        }
        if (estimate.status() == Estimate.Status.TOO_LARGE) {
            return "too large for the estimates topic";
        }
        if (estimate.point() == null) {
            return "warming up";
        }
        return OF_SEVERAL_POINTS.contains(task(estimate))
                ? "of " + task(estimate) + ", whose estimate is several points"
                : null;
    }

    private Group<?> addPoint(String model, Estimate estimate) {
        Numbers point = Numbers.of(estimate.requirePoint());
        Space space = spaces.of(estimate, point);
        Geodesic manifold = space.geodesic("a comparison");
        // Whitened, the means of all devices are the identity.
        boolean keepsError = !Sessions.areIn(estimate) || Sessions.unwhiten(estimate, point);
        double growth =
                RawUnits.of(estimate).map(units -> units.restore(point, space)).orElse(1.0);
        double[] location = new double[manifold.size()];
        space.layout().readEstimate(point, location);
        // Only this shows that a matrix is not positive definite.
        manifold.lift(location, new double[manifold.size()]);
        Group.Member<double[]> member = new Group.Member<>(
                location,
                keepsError ? growth * estimate.find(Estimate.STANDARD_ERROR).orElse(Double.NaN) : Double.NaN,
                estimate.find(Estimate.METRIC).isEmpty()
                        && !space.layout().metric().equals(Layout.DEFAULT));
        return points.computeIfAbsent(
                        definition(estimate, space.signature()), text -> new Group<>(text, new PointMeasure(manifold)))
                .add(model, member);
    }

    private Group<?> addMachine(String model, Estimate estimate) {
        List<ModeProfile> modes = ModeProfile.of(estimate);
        RawUnits.of(estimate).ifPresent(units -> modes.forEach(units::restore));
        return machines.computeIfAbsent(
                        definition(estimate, modes.get(0).mean().length + " channels"),
                        text -> new Group<>(text, new MachineMeasure()))
                .add(model, new Group.Member<>(modes, Double.NaN, false));
    }

    private static String definition(Estimate estimate, String space) {
        return task(estimate) + " on " + space
                + estimate.find(Estimate.BAND).map(band -> ", band " + band).orElse("")
                + RawUnits.of(estimate).map(units -> ", standardized").orElse("")
                + (Sessions.areIn(estimate) ? ", recentred" : "");
    }

    private static String task(Estimate estimate) {
        return estimate.find(Estimate.TASK).orElse("points");
    }

    @Override
    public void remove(String model) {
        leftOut.remove(model);
        Group<?> group = byModel.remove(model);
        if (group != null) {
            group.remove(model);
        }
    }

    @Override
    public List<PeerGroup> groups() {
        return Stream.<PeerGroup>concat(points.values().stream(), machines.values().stream())
                .filter(group -> !group.models().isEmpty())
                .sorted(Comparator.comparingInt(
                                (PeerGroup group) -> -group.models().size())
                        .thenComparing(PeerGroup::definition))
                .toList();
    }

    @Override
    public Optional<PeerGroup> groupOf(String model) {
        return Optional.ofNullable(byModel.get(model));
    }

    @Override
    public SortedMap<String, String> leftOut() {
        return Collections.unmodifiableSortedMap(leftOut);
    }
}
