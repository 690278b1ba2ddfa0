package io.meridian.benchmarks.paper;

/** How long the experiments with a falling step run, and how often. */
record Effort(int iterations, int seeds) {
    static final Effort FULL = new Effort(100_000, 5);
}
