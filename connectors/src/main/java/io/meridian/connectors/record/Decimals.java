package io.meridian.connectors.record;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.regex.Pattern;

/** Text that may be a number. */
public final class Decimals {
    /** Java's own syntax goes further: it would read 12f and 0x1p3. */
    private static final Pattern PLAIN = Pattern.compile("[-+]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?+\\d++)?+");

    private Decimals() {}

    /** The number that the text spells with a decimal point, or NaN if it spells none. */
    public static double parse(String text) {
        return PLAIN.matcher(text).matches() ? JavaDoubleParser.parseDouble(text) : Double.NaN;
    }
}
