package io.meridian.geometry.manifold;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A product of manifolds, under the sum of their metrics. Its arrays are those of its factors, end to end. */
public class Product implements Manifold {
    /** A factor, with its place in the product's arrays and room for its slices of them. */
    static final class Slot {
        final Manifold manifold;
        final int at;
        final double[] a;
        final double[] b;
        final double[] c;
        final double[] result;

        Slot(Manifold manifold, int at) {
            this.manifold = manifold;
            this.at = at;
            a = new double[manifold.size()];
            b = a.clone();
            c = a.clone();
            result = a.clone();
        }

        double[] slice(double[] whole, double[] into) {
            System.arraycopy(whole, at, into, 0, into.length);
            return into;
        }

        void putResult(double[] whole) {
            System.arraycopy(result, 0, whole, at, result.length);
        }
    }

    final Slot[] slots;
    private final int size;

    private Product(List<? extends Manifold> factors) {
        slots = new Slot[factors.size()];
        int at = 0;
        for (int i = 0; i < slots.length; i++) {
            slots[i] = new Slot(factors.get(i), at);
            at += factors.get(i).size();
        }
        size = at;
    }

    /** The product, which is {@link Geodesic} if every factor is. A factor's tangents must be as long as its points. */
    public static Product of(List<? extends Manifold> factors) {
        return factors.stream().allMatch(Geodesic.class::isInstance) ? new WithLog(factors) : new Product(factors);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void origin(double[] x) {
        for (Slot s : slots) {
            s.manifold.origin(s.result);
            s.putResult(x);
        }
    }

    @Override
    public void exp(double[] x, double[] v, double t, double[] out) {
        for (Slot s : slots) {
            s.manifold.exp(s.slice(x, s.a), s.slice(v, s.b), t, s.result);
            s.putResult(out);
        }
    }

    @Override
    public void retract(double[] x, double[] v, double t, double[] out) {
        for (Slot s : slots) {
            s.manifold.retract(s.slice(x, s.a), s.slice(v, s.b), t, s.result);
            s.putResult(out);
        }
    }

    @Override
    public void transport(double[] from, double[] to, double[] along, double[] w) {
        for (Slot s : slots) {
            s.manifold.transport(s.slice(from, s.a), s.slice(to, s.b), s.slice(along, s.c), s.slice(w, s.result));
            s.putResult(w);
        }
    }

    @Override
    public boolean hasExactTransport() {
        return Stream.of(slots).allMatch(s -> s.manifold.hasExactTransport());
    }

    @Override
    public void project(double[] x, double[] v) {
        for (Slot s : slots) {
            s.manifold.project(s.slice(x, s.a), s.slice(v, s.result));
            s.putResult(v);
        }
    }

    @Override
    public void repair(double[] x) {
        for (Slot s : slots) {
            s.manifold.repair(s.slice(x, s.result));
            s.putResult(x);
        }
    }

    @Override
    public boolean supports(double[] x) {
        for (Slot s : slots) {
            if (!s.manifold.supports(s.slice(x, s.a))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void lift(double[] location, double[] x) {
        for (Slot s : slots) {
            s.manifold.lift(s.slice(location, s.a), s.result);
            s.putResult(x);
        }
    }

    @Override
    public void locate(double[] x, double[] location) {
        for (Slot s : slots) {
            s.manifold.locate(s.slice(x, s.a), s.result);
            s.putResult(location);
        }
    }

    private static final class WithLog extends Product implements Geodesic {
        private final List<Geodesic> parts;
        private final double injectivityRadius;

        WithLog(List<? extends Manifold> factors) {
            super(factors);
            parts = factors.stream().map(Geodesic.class::cast).toList();
            injectivityRadius = parts.stream()
                    .mapToDouble(Geodesic::injectivityRadius)
                    .min()
                    .orElseThrow();
        }

        @Override
        public double log(double[] x, double[] y, double[] v) {
            double square = 0;
            for (int i = 0; i < slots.length; i++) {
                Slot s = slots[i];
                double distance = parts.get(i).log(s.slice(x, s.a), s.slice(y, s.b), s.result);
                s.putResult(v);
                square += distance * distance;
            }
            return Math.sqrt(square);
        }

        @Override
        public boolean hasExactLog() {
            return parts.stream().allMatch(Geodesic::hasExactLog);
        }

        @Override
        public double resolution(double[] x) {
            return IntStream.range(0, slots.length)
                    .mapToDouble(i -> parts.get(i).resolution(slots[i].slice(x, slots[i].a)))
                    .sum();
        }

        @Override
        public double injectivityRadius() {
            return injectivityRadius;
        }

        @Override
        public double curvatureRadius(double[] x) {
            double least = Double.POSITIVE_INFINITY;
            for (int i = 0; i < slots.length; i++) {
                least = Math.min(least, parts.get(i).curvatureRadius(slots[i].slice(x, slots[i].a)));
            }
            return least;
        }

        @Override
        public List<Geodesic> factors() {
            return parts.stream().flatMap(part -> part.factors().stream()).toList();
        }
    }
}
