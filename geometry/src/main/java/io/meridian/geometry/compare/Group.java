package io.meridian.geometry.compare;

import io.meridian.geometry.PeerGroup;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The models of one definition, each with what it has learnt. They are kept by name, so their order plays no part. */
final class Group<P> implements PeerGroup {
    /** The standard error is NaN if it is unknown. */
    record Member<P>(P learnt, double standardError, boolean hasAssumedMetric) {}

    private final String definition;
    private final Measure<P> measure;
    private final TreeMap<String, Member<P>> members = new TreeMap<>();

    Group(String definition, Measure<P> measure) {
        this.definition = definition;
        this.measure = measure;
    }

    Group<P> add(String model, Member<P> member) {
        members.put(model, member);
        return this;
    }

    void remove(String model) {
        members.remove(model);
    }

    @Override
    public String definition() {
        return definition;
    }

    @Override
    public SortedSet<String> models() {
        return Collections.unmodifiableSortedSet(members.navigableKeySet());
    }

    @Override
    public int withAssumedMetric() {
        return (int) members.values().stream().filter(Member::hasAssumedMetric).count();
    }

    @Override
    public List<Place> rank() {
        if (members.isEmpty()) {
            return List.of();
        }
        List<String> models = List.copyOf(members.keySet());
        double[] distances =
                measure.fromMedian(members.values().stream().map(Member::learnt).toList());
        double median = Measure.median(distances);
        double usual = median > 0 ? median : Arrays.stream(distances).average().orElseThrow();
        return IntStream.range(0, distances.length)
                .mapToObj(i -> new Place(models.get(i), distances[i], usual > 0 ? ratio(distances[i], usual) : 0))
                .sorted(Comparator.comparingDouble(Place::distance).reversed())
                .toList();
    }

    @Override
    public Gap between(String a, String b) {
        Member<P> first = member(a);
        Member<P> second = member(b);
        double distance = measure.between(first.learnt, second.learnt);
        double error = Math.hypot(first.standardError, second.standardError);
        return new Gap(distance, error > 0 ? OptionalDouble.of(ratio(distance, error)) : OptionalDouble.empty());
    }

    /** Finite, as JSON needs. */
    private static double ratio(double distance, double unit) {
        return Math.min(distance / unit, Double.MAX_VALUE);
    }

    private Member<P> member(String model) {
        Member<P> member = members.get(model);
        if (member == null) {
            throw new IllegalArgumentException(model + " is not among the models of " + definition);
        }
        return member;
    }
}
