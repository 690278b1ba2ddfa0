package io.meridian.geometry.task.centre;

import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;

/** The weighted share of one class's tests that were predicted right. Tests of one run are not independent. */
final class Recall implements Part {
    /** The number of tests, after forgetting. */
    double tests;
    /** The number of runs that ever had one. */
    double runs;
    /** The weight of the tests, of the right ones, and of those that a guess would get right. */
    double weight;

    double hits;
    private double guesses;

    /** Σw², Σwh and Σh² over the runs, with a run's weight w and hits h. */
    private double sumWw;

    private double sumWh;
    private double sumHh;
    /** w and h of the latest run. */
    private double runWeight;

    private double runHits;

    void beginRun() {
        runWeight = 0;
        runHits = 0;
    }

    /** A test among so many classes. */
    void add(boolean right, int classes, double w) {
        double h = right ? w : 0;
        tests++;
        runs += runWeight == 0 ? 1 : 0;
        weight += w;
        hits += h;
        guesses += w / classes;
        sumWw += w * (2 * runWeight + w);
        sumWh += w * runHits + h * (runWeight + w);
        sumHh += h * (2 * runHits + h);
        runWeight += w;
        runHits += h;
    }

    void forget(double decay) {
        tests *= decay;
        weight *= decay;
        hits *= decay;
        guesses *= decay;
        sumWw *= decay * decay;
        sumWh *= decay * decay;
        sumHh *= decay * decay;
        runWeight *= decay;
        runHits *= decay;
    }

    void merge(Recall other) {
        tests += other.tests;
        runs += other.runs;
        weight += other.weight;
        hits += other.hits;
        guesses += other.guesses;
        sumWw += other.sumWw;
        sumWh += other.sumWh;
        sumHh += other.sumHh;
    }

    /** Whether it has a test that the half-life has not yet made negligible. */
    boolean isKnown() {
        return tests >= 0.5 && weight > 0;
    }

    double value() {
        return hits / weight;
    }

    double chance() {
        return guesses / weight;
    }

    /** The cluster-robust variance of the value, and at least that of independent guesses. */
    double variance() {
        double r = value();
        double ofRuns = (sumHh - 2 * r * sumWh + r * r * sumWw) / weight / weight;
        return Math.max(ofRuns, chance() * (1 - chance()) / tests);
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(new double[] {tests, runs, weight, hits, guesses, sumWw, sumWh, sumHh, runWeight, runHits});
    }

    @Override
    public void read(StateReader in, int version) {
        tests = in.readDouble();
        runs = in.readDouble();
        weight = in.readDouble();
        hits = in.readDouble();
        guesses = in.readDouble();
        sumWw = in.readDouble();
        sumWh = in.readDouble();
        sumHh = in.readDouble();
        runWeight = in.readDouble();
        runHits = in.readDouble();
    }
}
