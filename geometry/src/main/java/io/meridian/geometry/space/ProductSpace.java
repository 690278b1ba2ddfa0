package io.meridian.geometry.space;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.manifold.Manifold;
import io.meridian.geometry.manifold.Product;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Points that are lists of other spaces' points. A flat sample holds the factors' numbers end to end. */
public final class ProductSpace implements Layout {
    private final List<Space> factors;
    private final int[] sampleLengths;
    private final int[] estimateLengths;
    private final double[][] points;
    private final double[][] results;
    private final Numbers part = new Numbers();

    private ProductSpace(List<Space> factors) {
        this.factors = factors;
        estimateLengths = factors.stream().mapToInt(Space::estimateLength).toArray();
        sampleLengths = IntStream.range(0, factors.size())
                .map(i -> factors.get(i).layout().sampleLength(estimateLengths[i]))
                .toArray();
        points = factors.stream().map(f -> new double[f.manifold().size()]).toArray(double[][]::new);
        results = Stream.of(points).map(double[]::clone).toArray(double[][]::new);
    }

    public static Space of(List<Space> factors) {
        Manifold product = Product.of(factors.stream().map(Space::manifold).toList());
        Shape.requireRoom(product.size(), 1);
        return new Space(
                join(factors, Space::name), join(factors, Space::signature), product, new ProductSpace(factors));
    }

    private static String join(List<Space> factors, Function<Space, String> text) {
        return factors.stream().map(text).collect(Collectors.joining(" x "));
    }

    List<Manifold> manifolds() {
        return factors.stream().map(Space::manifold).toList();
    }

    @Override
    public String as() {
        return ofFactors(Layout::as);
    }

    @Override
    public String metric() {
        return ofFactors(Layout::metric);
    }

    private String ofFactors(Function<Layout, String> property) {
        return factors.stream()
                        .allMatch(factor -> property.apply(factor.layout()).equals(DEFAULT))
                ? DEFAULT
                : join(factors, factor -> property.apply(factor.layout()));
    }

    @Override
    public void read(Numbers numbers, double[] location) {
        readEach(
                numbers,
                sampleLengths,
                location,
                (layout, part, x, kind, out) -> layout.read(part, out),
                location,
                VectorKind.VELOCITY);
    }

    @Override
    public void readEstimate(Numbers numbers, double[] location) {
        readEach(
                numbers,
                estimateLengths,
                location,
                (layout, part, x, kind, out) -> layout.readEstimate(part, out),
                location,
                VectorKind.VELOCITY);
    }

    @Override
    public void readVector(Numbers numbers, double[] x, VectorKind kind, double[] v) {
        readEach(numbers, estimateLengths, v, Layout::readVector, x, kind);
    }

    @Override
    public void checkNames(List<String> names) {
        if (names.size() == IntStream.of(sampleLengths).sum()) {
            for (int i = 0, from = 0; i < sampleLengths.length; from += sampleLengths[i], i++) {
                factors.get(i).layout().checkNames(names.subList(from, from + sampleLengths[i]));
            }
        }
    }

    @Override
    public void forEachDirection(Numbers sample, DirectionVisitor visitor) {
        int[] lengths = sample.nesting().length == 0 ? sampleLengths : sample.nesting();
        for (int i = 0, start = 0; i < lengths.length; start += lengths[i], i++) {
            int factor = i;
            int offset = start;
            part.set(sample.values(), sample.offset() + start, lengths[i], Numbers.FLAT);
            factors.get(i)
                    .layout()
                    .forEachDirection(part, (own, from, size) -> visitor.visit(factor, offset + from, size));
        }
    }

    /** The widest of the three ways to read; the others ignore the point and the kind. */
    private interface Reading {
        void read(Layout layout, Numbers part, double[] x, VectorKind kind, double[] out);
    }

    private void readEach(
            Numbers numbers, int[] flatLengths, double[] out, Reading reading, double[] x, VectorKind kind) {
        int[] lengths = numbers.nesting().length == 0 ? flatLengths : numbers.nesting();
        int sum = 0;
        for (int length : lengths) {
            sum += length;
        }
        if (lengths.length != factors.size() || sum != numbers.length()) {
            throw numbers.wrongSize(
                    "a list of " + factors.size() + " points, with " + Arrays.toString(flatLengths) + " numbers");
        }
        for (int i = 0, from = 0, to = 0; i < lengths.length; from += lengths[i], to += results[i].length, i++) {
            part.set(numbers.values(), numbers.offset() + from, lengths[i], Numbers.FLAT);
            System.arraycopy(x, to, points[i], 0, points[i].length);
            try {
                reading.read(factors.get(i).layout(), part, points[i], kind, results[i]);
            } catch (BadSample e) {
                throw new BadSample(
                        e.kind(), "in factor " + (i + 1) + " (" + factors.get(i).name() + "), " + e.reason());
            }
            System.arraycopy(results[i], 0, out, to, results[i].length);
        }
    }

    @Override
    public Object write(double[] location) {
        List<Object> points = new ArrayList<>();
        int from = 0;
        for (Space factor : factors) {
            int to = from + factor.manifold().size();
            points.add(factor.layout().write(Arrays.copyOfRange(location, from, to)));
            from = to;
        }
        return points;
    }
}
