package io.meridian.geometry.prepare;

import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.Option;
import io.meridian.geometry.option.Options;
import java.util.List;
import java.util.stream.IntStream;
import uk.me.berndporr.iirj.Butterworth;
import uk.me.berndporr.iirj.Cascade;

/** The Butterworth band-stop filters of the option {@code notch}: one at the mains frequency, and one at each harmonic. */
final class Notch {
    static final Option<Double> NOTCH = Option.real(
            "notch",
            "HZ",
            "the mains frequency in hertz, such as 50 or 60",
            hertz -> hertz > 0,
            "Remove mains hum of this frequency, such as 50 or 60, and its harmonics. Needs rate.");

    private static final int ORDER = 3;

    /** A stop band's width over the mains frequency. Mains that is 0.4% off, as 50.2 Hz is, still falls by 60 dB. */
    private static final double WIDTH = 0.08;

    /** Each takes time, and those of over 2 kHz are faint. */
    private static final int MOST_HARMONICS = 40;

    private Notch() {}

    static FilterBank filters(Options options, int channels) {
        double mains = options.require(NOTCH, "a filter");
        double rate = options.require(FilterBank.RATE, "notch");
        double width = WIDTH * mains;
        if (mains >= rate / 2) {
            throw new BadOption(
                    NOTCH,
                    "the notch at " + mains + " Hz reaches half the rate, " + rate / 2
                            + " Hz, above which rows hold nothing; correct rate, or leave notch out");
        }
        if (width < 1e-6 * rate) {
            throw new BadOption(
                    NOTCH,
                    "the notch at " + mains + " Hz is too low for a stable filter at this rate; give both in hertz");
        }
        List<Cascade> series = IntStream.rangeClosed(1, MOST_HARMONICS)
                .filter(harmonic -> harmonic * mains <= rate / 2)
                .mapToObj(harmonic -> stop(harmonic * mains, width, rate))
                .toList();
        return new FilterBank(List.of(series), channels, true);
    }

    private static Cascade stop(double hertz, double width, double rate) {
        Butterworth filter = new Butterworth();
        if (hertz + width / 100 >= rate / 2) {
            // Half the rate is a mirror, so this is a stop band around it.
            filter.lowPass(ORDER, rate, hertz - width / 2);
            return filter;
        }
        // The zero lies at the geometric mean of the warped edges, and so not midway between the edges themselves.
        double radians = Math.PI / rate;
        double centre = Math.tan(radians * hertz);
        double half = radians * width / 2 * (1 + centre * centre);
        double high = Math.atan(Math.hypot(centre, half) + half) / radians;
        double low = Math.atan(Math.hypot(centre, half) - half) / radians;
        filter.bandStop(ORDER, rate, (low + high) / 2, high - low);
        return filter;
    }
}
