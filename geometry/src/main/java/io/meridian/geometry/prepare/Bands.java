package io.meridian.geometry.prepare;

import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import uk.me.berndporr.iirj.Butterworth;
import uk.me.berndporr.iirj.Cascade;

/** The Butterworth band-pass filters of the option {@code band}. */
final class Bands {
    /** A range of frequencies in hertz. */
    record Band(double low, double high) {
        @Override
        public String toString() {
            return low + "-" + high;
        }
    }

    static final Option<List<Band>> BAND = new Option<>(
            "band",
            "HZ",
            "Band-pass filters of order 4, such as 15-25,25-35. Their channels are stacked. Needs rate.",
            Bands::bands);

    /** A band-pass filter of order 4 is this many second-order sections. */
    private static final int ORDER = 4;

    private static final int MOST_BANDS = 64;

    private Bands() {}

    static FilterBank filters(Options options, int channels) {
        double rate = options.require(FilterBank.RATE, "band");
        List<List<Cascade>> designs = options.require(BAND, "a filter").stream()
                .map(band -> List.of(design(band, rate)))
                .toList();
        return new FilterBank(designs, channels, false);
    }

    /** As {@code 8-12,15-25}, however the option spells them. */
    static String spell(List<Band> bands) {
        return bands.stream()
                .map(band -> spell(band.low) + "-" + spell(band.high))
                .collect(Collectors.joining(","));
    }

    private static String spell(double hertz) {
        return BigDecimal.valueOf(hertz).stripTrailingZeros().toPlainString();
    }

    private static List<Band> bands(String text) {
        String expected = "up to " + MOST_BANDS + " ranges of hertz above 0, such as 8-12,15-25";
        List<String> ranges = Option.items(text);
        List<Band> bands = new ArrayList<>();
        for (String range : ranges) {
            String[] ends = range.split("-", 2);
            double low = Option.number(
                    ends[0], expected, hertz -> hertz > 0 && ends.length == 2 && ranges.size() <= MOST_BANDS);
            bands.add(new Band(low, Option.number(ends[1], expected, hertz -> hertz > low)));
        }
        return bands;
    }

    private static Cascade design(Band band, double rate) {
        if (band.high >= rate / 2) {
            throw new BadOption(
                    BAND,
                    "the band " + band + " reaches half the rate, " + rate / 2
                            + " Hz, above which rows hold nothing; lower it, or correct rate");
        }
        if (Math.min(band.low, band.high - band.low) < 1e-6 * rate) {
            throw new BadOption(
                    BAND,
                    "the band " + band
                            + " is too low or narrow for a stable filter at this rate; keep both above a millionth of the rate");
        }
        Butterworth filter = new Butterworth();
        filter.bandPass(ORDER, rate, (band.low + band.high) / 2, band.high - band.low);
        return filter;
    }
}
