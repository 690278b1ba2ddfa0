package io.meridian.connectors.codec;

import java.util.stream.LongStream;

/**
 * Rounds the usual decimal to the nearest double, from digits that have been read already. A general parser would read them
 * again. This is Clinger's exact division, with one correction for the 17 digits in which programs print doubles.
 */
final class ShortDecimal {
    /** Stands for more digits than a long holds. */
    static final long TOO_LONG = Long.MAX_VALUE;

    private static final int MOST_DIGITS = 18;

    /** The last power of ten that a double holds exactly. */
    private static final int MOST_PLACES = 22;

    private static final int FRACTION_BITS = 52;
    private static final long HIDDEN_BIT = 1L << FRACTION_BITS;
    private static final long[] FIVES =
            LongStream.iterate(1, power -> 5 * power).limit(MOST_PLACES + 1).toArray();

    private ShortDecimal() {}

    /** The digits with so many more after them, or {@link #TOO_LONG}. */
    static long append(long digits, long more, int count) {
        return digits < tenTo(MOST_DIGITS - count) ? digits * tenTo(count) + more : TOO_LONG;
    }

    /** The double nearest to digits / 10^places, or NaN where that takes a general parser. */
    static double toDouble(long digits, long places) {
        if (digits == TOO_LONG || places < 0 || places > MOST_PLACES) {
            return Double.NaN;
        }
        long five = FIVES[(int) places];
        double quotient = digits / ((double) five * (1L << places));
        if (digits <= 2 * HIDDEN_BIT) {
            return quotient;
        }
        // The digits were rounded too, so the quotient, significand · 2^exponent, is off by under 1.5 in its last
        // place.
        long bits = Double.doubleToRawLongBits(quotient);
        long significand = (bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
        int exponent = Math.getExponent(quotient) - FRACTION_BITS;
        long shift = -exponent - places;
        // Below a power of two the places are half as wide.
        if (shift < 0 || significand <= HIDDEN_BIT + 1) {
            return Double.NaN;
        }
        // It is off by exactly remainder / five. The terms overflow, but their difference is small. Five is odd: no
        // tie.
        long remainder = (digits << shift) - significand * five;
        long up = (five - 2 * remainder) >>> 63;
        long down = (five + 2 * remainder) >>> 63;
        return Double.longBitsToDouble(bits + up - down);
    }

    private static long tenTo(int power) {
        return FIVES[power] << power;
    }
}
