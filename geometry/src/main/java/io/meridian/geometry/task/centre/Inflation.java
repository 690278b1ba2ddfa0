package io.meridian.geometry.task.centre;

import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.util.Arrays;

/**
 * The variance inflation of an estimate: how far it has moved over its latest stretches of samples, squared, against what
 * independent samples would do to a mean in flat space. A correlation from one move to the next is allowed for: a positive
 * one as an AR(1) process (Andrews and Monahan, 1992), and a negative one as jitter that the next move takes back.
 */
final class Inflation implements Part {
    /** The sums cover the present round of so many stretches and the one before, so that an upset is forgotten whole. */
    private static final int ROUND = 32;
    /** With fewer, the factor is little more than a guess. */
    private static final int LEAST_STRETCHES = 12;
    /** Beyond this, the moves are a trend: the stream drifts, or its memory is longer than a stretch. */
    private static final double MOST_CORRELATION = 0.7;
    /** So is a smaller correlation, once it is so many standard errors from 0. */
    private static final double MOST_SURE_CORRELATION = 0.4;

    private static final double SURE = 3.5;
    /** The standard errors from a correlation to its upper bound. */
    private static final double BOUND = 2;

    /** Moves that are nearly all jitter leave too little to measure. */
    private static final double LEAST_CORRELATION = -0.4;

    // The sums of a round: of the squared moves, of the products of neighbours, and of the squares of those.
    private static final int SQUARES = 0;
    private static final int EXPECTED_SQUARES = 1;
    private static final int PRODUCTS = 2;
    private static final int EXPECTED_PRODUCTS = 3;
    private static final int SQUARED_PRODUCTS = 4;

    private final double[] present = new double[SQUARED_PRODUCTS + 1];
    private final double[] former = new double[present.length];
    private long stretches;

    /** Notes a move by its square and its product with the move before, each beside its expectation. */
    void add(double square, double expectedSquare, double product, double expectedProduct) {
        if (stretches++ % ROUND == 0) {
            System.arraycopy(present, 0, former, 0, present.length);
            Arrays.fill(present, 0);
        }
        present[SQUARES] += square;
        present[EXPECTED_SQUARES] += expectedSquare;
        present[PRODUCTS] += product;
        present[EXPECTED_PRODUCTS] += expectedProduct;
        present[SQUARED_PRODUCTS] += product * product;
    }

    void clear() {
        Arrays.fill(present, 0);
        Arrays.fill(former, 0);
        stretches = 0;
    }

    boolean isKnown() {
        double correlation = correlation();
        boolean isSure = correlation * correlation > SURE * SURE * chance();
        return stretches >= LEAST_STRETCHES && correlation <= (isSure ? MOST_SURE_CORRELATION : MOST_CORRELATION);
    }

    /** The best guess, known or not. */
    double factor() {
        if (!(sum(SQUARES) > 0)) {
            return stretches == 0 ? 1 : 0;
        }
        double correlation = correlation();
        // As much of it as is no chance (James and Stein), which keeps the factor steady on independent samples.
        double chance = chance();
        double rho = correlation * correlation > chance ? correlation - chance / correlation : 0;
        return factorAt(rho);
    }

    /** The most that the factor may well be, as few stretches can hide a correlation. NaN if nothing has moved. */
    double upperBound() {
        return factorAt(correlation() + BOUND * Math.sqrt(chance()));
    }

    private double factorAt(double correlation) {
        double rho = Math.max(LEAST_CORRELATION, Math.min(correlation, MOST_CORRELATION));
        return sum(SQUARES) / sum(EXPECTED_SQUARES) * (rho > 0 ? (1 + rho) / (1 - rho) : 1 + 2 * rho);
    }

    /** NaN if nothing has moved. */
    private double correlation() {
        return sum(PRODUCTS) / sum(SQUARES) - sum(EXPECTED_PRODUCTS) / sum(EXPECTED_SQUARES);
    }

    /** The variance of that correlation, if there is none in truth. */
    private double chance() {
        return sum(SQUARED_PRODUCTS) / (sum(SQUARES) * sum(SQUARES));
    }

    private double sum(int which) {
        return present[which] + former[which];
    }

    @Override
    public void write(StateWriter out) {
        out.writeDoubles(present);
        out.writeDoubles(former);
        out.writeLong(stretches);
    }

    @Override
    public void read(StateReader in, int version) {
        in.readDoubles(present);
        in.readDoubles(former);
        stretches = in.readLong();
    }
}
