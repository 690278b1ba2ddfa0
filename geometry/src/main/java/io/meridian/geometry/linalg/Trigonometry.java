package io.meridian.geometry.linalg;

import java.util.Arrays;

/** Functions of an angle θ that take θ². Most steps are short, and a Taylor series then needs no root and no sine. */
public final class Trigonometry {
    /** Below this square, the series are exact to rounding. */
    private static final double SMALL = 1e-4;

    /** The same for the longer series, which reach the half angle of most rotations. The next term is below 2e-18. */
    private static final double MODERATE = 0.25;

    private static final int STEPS = 256;

    /** The sine and the angle for each cosine i/STEPS − 1. */
    private static final double[] SINES = new double[2 * STEPS + 1];

    private static final double[] ANGLES = new double[2 * STEPS + 1];

    static {
        Arrays.setAll(SINES, i -> Math.sqrt(i * (2.0 * STEPS - i)) / STEPS);
        Arrays.setAll(ANGLES, i -> Math.acos((double) i / STEPS - 1));
    }

    private Trigonometry() {}

    /**
     * The angle in [0, π] of a unit vector: the nearest angle in a table, plus the arcsine of the small rest. It is as
     * accurate as {@link Math#atan2}, which takes longer than the rest of a step on the sphere.
     */
    public static double angle(double sine, double cosine) {
        int i = Math.min((int) (cosine * STEPS + (STEPS + 0.5)), 2 * STEPS);
        double rest = sine * (i * (1.0 / STEPS) - 1) - cosine * SINES[i];
        double r2 = rest * rest;
        double r4 = r2 * r2;
        double series = (1.0 / 6 + r2 * (3.0 / 40)) + r4 * ((5.0 / 112 + r2 * (35.0 / 1152)) + r4 * (63.0 / 2816));
        return ANGLES[i] + (rest + rest * r2 * series);
    }

    /** cos θ. */
    public static double cos(double square) {
        if (square < SMALL) {
            return 1 - square * (1.0 / 2 - square * (1.0 / 24 - square * (1.0 / 720)));
        }
        if (square < MODERATE) {
            double tail = 1.0 / 40_320
                    - square * (1.0 / 3_628_800 - square * (1.0 / 479_001_600 - square * (1.0 / 87_178_291_200L)));
            return 1 - square * (1.0 / 2 - square * (1.0 / 24 - square * (1.0 / 720 - square * tail)));
        }
        return Math.cos(Math.sqrt(square));
    }

    /** sin(θ)/θ. */
    public static double sinc(double square) {
        if (square < SMALL) {
            return 1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040)));
        }
        if (square < MODERATE) {
            double tail = 1.0 / 362_880
                    - square
                            * (1.0 / 39_916_800
                                    - square * (1.0 / 6_227_020_800L - square * (1.0 / 1_307_674_368_000L)));
            return 1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040 - square * tail)));
        }
        double angle = Math.sqrt(square);
        return Math.sin(angle) / angle;
    }

    /** tanh(θ)/θ. */
    public static double tanhc(double square) {
        if (square < SMALL) {
            return 1 - square * (1.0 / 3 - square * (2.0 / 15 - square * (17.0 / 315)));
        }
        double angle = Math.sqrt(square);
        return Math.tanh(angle) / angle;
    }
}
