package io.meridian.geometry.compare;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.option.Options;
import io.meridian.geometry.space.FrameSize;
import io.meridian.geometry.space.FrameSpace;
import io.meridian.geometry.space.Layout;
import io.meridian.geometry.space.ProductSpace;
import io.meridian.geometry.space.Shape;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.space.Spaces;
import io.meridian.geometry.space.SpdSpace;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the space of an estimate from its fields and the shape of its point. */
final class EstimateSpaces {
    private static final String PERIOD = "period-";

    /** Each has its own scratch space; those of rare sizes are not worth keeping. */
    private static final int MOST_KEPT = 64;

    private record Factor(String manifold, String as, String metric, Shape shape) {}

    private final Spaces spaces;
    private final @Nullable String assumedMetric;
    private final Map<List<Factor>, Space> known = new HashMap<>();

    EstimateSpaces(Spaces spaces, @Nullable String assumedMetric) {
        this.spaces = spaces;
        this.assumedMetric = assumedMetric;
        if (assumedMetric != null) {
            SpdSpace.METRIC.parse(assumedMetric);
        }
    }

    Space of(Estimate estimate, Numbers point) {
        List<String> manifolds = split(
                estimate.find(Estimate.MANIFOLD).orElseThrow(() -> BadSample.badEstimate("it names no manifold")));
        int count = manifolds.size();
        List<String> layouts = ofFactors(estimate, Estimate.LAYOUT, count);
        List<String> metrics = ofFactors(estimate, Estimate.METRIC, count);
        List<Shape> shapes = count == 1
                ? List.of(Shape.of(point))
                : Numbers.elements(estimate.requirePoint()).stream()
                        .map(part -> Shape.of(Numbers.of(part)))
                        .toList();
        if (shapes.size() != count) {
            throw BadSample.badEstimate("its point must have a part for each factor of its manifold");
        }
        if (known.size() > MOST_KEPT) {
            known.clear();
        }
        return known.computeIfAbsent(
                IntStream.range(0, count)
                        .mapToObj(i -> new Factor(manifolds.get(i), layouts.get(i), metrics.get(i), shapes.get(i)))
                        .toList(),
                factors -> count == 1
                        ? create(factors.get(0))
                        : ProductSpace.of(factors.stream().map(this::create).toList()));
    }

    private static List<String> ofFactors(Estimate estimate, Key<String> key, int count) {
        List<String> values =
                estimate.find(key).map(EstimateSpaces::split).orElse(Collections.nCopies(count, Layout.DEFAULT));
        if (values.size() != count) {
            throw BadSample.badEstimate("its " + key.name() + " must have a part for each factor of its manifold");
        }
        return values;
    }

    private static List<String> split(String product) {
        return List.of(product.split(" x ", -1));
    }

    private Space create(Factor factor) {
        if (factor.manifold.equals(FrameSpace.GRASSMANN.name()) && factor.shape.columns() > 0) {
            // The rank of pca may be its dim, which the manifold's own options refuse.
            int rank = factor.shape.columns();
            return FrameSpace.grassmann(new FrameSize(factor.shape.length() / rank, rank));
        }
        Map<String, String> texts = new HashMap<>(Map.of(Spaces.MANIFOLD.name(), factor.manifold));
        if (factor.as.startsWith(PERIOD)) {
            texts.put("period", factor.as.substring(PERIOD.length()));
        } else if (!factor.as.equals(Layout.DEFAULT)) {
            texts.put(Spaces.AS.name(), factor.as);
        }
        if (!factor.metric.equals(Layout.DEFAULT)) {
            texts.put(SpdSpace.METRIC.name(), factor.metric);
        } else if (assumedMetric != null && factor.manifold.equals(SpdSpace.ENTRY.name())) {
            texts.put(SpdSpace.METRIC.name(), assumedMetric);
        }
        return spaces.create(new Options(texts), factor.shape);
    }
}
