package io.meridian.job.testing;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Key;
import io.meridian.geometry.Plugin;
import io.meridian.geometry.Sample;
import io.meridian.geometry.Score;
import io.meridian.geometry.monitor.Monitor;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.space.EuclideanSpace;
import io.meridian.geometry.space.Space;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Estimator;
import io.meridian.geometry.task.Setup;
import io.meridian.geometry.task.Task;
import io.meridian.geometry.task.TaskEntry;
import java.util.List;
import java.util.Objects;

/**
 * The tasks {@code faulty} and {@code faulty-oracle}, whose point is the sum of their samples. The option {@code fault}
 * names a place at which every model throws, and a sample's label one at which its own model does from then on.
 */
public final class FaultyPlugin implements Plugin {
    private static final Option<String> FAULT = new Option<>("fault", "PLACE", "Where to throw.", text -> text);
    private static final Key<Object> OPAQUE = Key.point("opaque");

    @Override
    public List<TaskEntry> tasks() {
        List<Option<?>> options = List.of(FAULT, Monitor.SCORES);
        return List.of(
                new TaskEntry("faulty", "A sum.", options, setup -> new Sums(setup, false)),
                new TaskEntry("faulty-oracle", "A sum.", options, s -> new Sums(s, true), TaskEntry.Input.ANSWERS));
    }

    private record Sums(Setup setup, boolean asks) implements Task {
        @Override
        public Space space() {
            return EuclideanSpace.of(1);
        }

        @Override
        public String mergeObstacle() {
            return asks ? "each answer is to one query" : null;
        }

        @Override
        public Estimator<?> newEstimator() {
            return new Sum(setup.options().get(FAULT).orElse(""), asks);
        }
    }

    private record Term(double value, String fault) {}

    private static final class Sum implements Estimator<Term> {
        private final String everywhere;
        private final boolean asks;
        private String fault = "";
        private double sum;

        Sum(String everywhere, boolean asks) {
            this.everywhere = everywhere;
            this.asks = asks;
            pass("create");
        }

        @Override
        public Term read(Sample sample) {
            if ("read".equals(sample.label())) {
                throw new BadOption(FAULT, "fault in read");
            }
            double[] value = new double[1];
            sample.readVector(value);
            return new Term(value[0], Objects.requireNonNullElse(sample.label(), ""));
        }

        @Override
        public void score(Term term, Score.Builder score) {
            score.distance(Math.abs(term.value));
            if (term.fault.equals("encode-score")) {
                score.put(OPAQUE, new Object());
            }
        }

        @Override
        public void learn(Term term, double weight) {
            switch (term.fault) {
                case "learn" -> throw new IllegalStateException("fault in learn");
                case "link" -> throw new NoClassDefFoundError("fault in link");
                case "assert" -> throw new AssertionError("fault in assert");
                case "stack" -> throw new StackOverflowError("fault in stack");
                case "option" -> throw new BadOption(FAULT, "fault in option");
                case "null" -> throw new BadSample(null, null);
                case "memory" -> throw new OutOfMemoryError("fault in memory");
                default -> sum += term.value;
            }
            fault = term.fault.isEmpty() ? fault : term.fault;
        }

        @Override
        public void merge(Estimator<?> other) {
            ((Sum) other).pass("merge");
            sum += ((Sum) other).sum;
        }

        @Override
        public void flush() {
            pass("freeze");
        }

        @Override
        public void describe(Estimate.Builder estimate) {
            pass("estimate");
            estimate.put(Estimate.POINT, new double[] {sum});
            if (asks) {
                estimate.put(Estimate.QUERY, new double[] {sum});
            }
            if (fault.equals("encode")) {
                estimate.put(OPAQUE, new Object());
            }
        }

        @Override
        public void set(Estimate estimate) {
            pass("set");
            sum = estimate.find(Key.vector("point")).orElseThrow()[0];
        }

        @Override
        public void write(StateWriter out) {
            pass("save");
            out.writeDouble(sum);
            out.writeString(fault);
        }

        @Override
        public void read(StateReader in, int version) {
            sum = in.readDouble();
            fault = in.readString();
            pass("restore");
        }

        private void pass(String place) {
            if (place.equals(fault) || place.equals(everywhere)) {
                throw new IllegalStateException("fault in " + place);
            }
        }
    }
}
