package io.meridian.geometry.model;

import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Finds codes for missing values, such as -9999: a channel's largest or smallest value, where it recurs exactly and far from
 * all others. It inspects all of the first rows and then ever fewer, so that a long stream pays nothing.
 */
final class CodeCheck implements Part {
    /** Primes, to miss no rhythm. */
    private static final int[] STRIDES = {1, 7, 127};
    /** The row at which each stride ends. */
    private static final int[] ENDS = {2048, 32_768};

    /** Twice may be one spike in a row that was sent again. */
    private static final int LEAST_RECURRENCES = 3;
    /** Fewer other values say too little about their range. */
    private static final int LEAST_OTHERS = 10;
    /** The distance from the other values, in units of their range. */
    private static final double FAR = 4;
    /** Smaller constants are mostly the states of a switch, or the offset of a sensor at rest. */
    private static final double LEAST_CODE = 99;
    /** Round positive numbers below this are mostly set points, such as 100% or 1500 rpm. */
    private static final double MOST_SET_POINT = 1e4;

    private static final int MOST_NAMED = 5;

    /** An end of a channel's range is three numbers. The lower end is kept as the upper one of the negated values. */
    private static final int EXTREME = 0;

    private static final int RECURRENCES = 1;
    private static final int RUNNER_UP = 2;
    private static final int END = 3;
    private static final int CHANNEL = 2 * END;

    private double[] ends = {};
    private long rows;
    private long inspected;
    /** The row to inspect next, from 0. */
    private long due;

    /** Notes so many rows, which lie side by side from an offset in the view's array. */
    void note(Numbers view, int offset, int count) {
        long first = rows;
        rows += count;
        while (due < rows) {
            inspect(view.values(), offset + (int) (due - first) * view.length(), view.length());
            due += STRIDES[due < ENDS[0] ? 0 : due < ENDS[1] ? 1 : 2];
        }
    }

    private void inspect(double[] values, int offset, int channels) {
        if (ends.length != channels * CHANNEL) {
            ends = new double[channels * CHANNEL];
            for (int end = 0; end < ends.length; end += END) {
                ends[end + EXTREME] = Double.NEGATIVE_INFINITY;
                ends[end + RUNNER_UP] = Double.NEGATIVE_INFINITY;
            }
        }
        for (int i = 0; i < channels; i++) {
            extend(i * CHANNEL, values[offset + i]);
            extend(i * CHANNEL + END, -values[offset + i]);
        }
        inspected++;
    }

    private void extend(int end, double value) {
        if (value > ends[end + RUNNER_UP]) {
            double extreme = ends[end + EXTREME];
            if (value == extreme) {
                ends[end + RECURRENCES]++;
            } else if (value < extreme) {
                ends[end + RUNNER_UP] = value;
            } else {
                ends[end + RUNNER_UP] = extreme;
                ends[end + EXTREME] = value;
                ends[end + RECURRENCES] = 1;
            }
        }
    }

    /** Adds the rows that another has noted. */
    void merge(CodeCheck part) {
        if (ends.length == 0) {
            ends = part.ends.clone();
        } else if (ends.length == part.ends.length) {
            for (int end = 0; end < ends.length; end += END) {
                double extreme = part.ends[end + EXTREME];
                extend(end, extreme);
                extend(end, part.ends[end + RUNNER_UP]);
                if (extreme == ends[end + EXTREME] && Double.isFinite(extreme)) {
                    ends[end + RECURRENCES] += part.ends[end + RECURRENCES] - 1;
                }
            }
        }
        rows += part.rows;
        due += part.rows;
        inspected += part.inspected;
    }

    private boolean isCode(int end, int opposite) {
        // A code or a spike at the other end is no part of the range.
        double otherEnd = ends[opposite + (isFar(opposite, ends[end + RUNNER_UP]) ? RUNNER_UP : EXTREME)];
        double recurrences = ends[end + RECURRENCES];
        return recurrences >= LEAST_RECURRENCES && inspected - recurrences >= LEAST_OTHERS && isFar(end, otherEnd);
    }

    /** The gap must also exceed the others' distance from 0: all between them and 0 is a machine that is off or idle. */
    private boolean isFar(int end, double otherEnd) {
        double nearest = ends[end + RUNNER_UP];
        double gap = ends[end + EXTREME] - nearest;
        double range = nearest + otherEnd;
        return range > 0 && gap > FAR * range && gap > Math.abs(nearest);
    }

    private static boolean isUsualConstant(double value) {
        return Math.abs(value) < LEAST_CODE || (value > 0 && value < MOST_SET_POINT && value % 10 == 0);
    }

    void describe(Estimate.Builder estimate) {
        Map<String, List<Integer>> channelsByCode = new LinkedHashMap<>();
        for (int end = 0; end < ends.length; end += END) {
            boolean upper = end % CHANNEL == 0;
            double value = upper ? ends[end + EXTREME] : -ends[end + EXTREME];
            if (isCode(end, upper ? end + END : end - END) && !isUsualConstant(value)) {
                channelsByCode
                        .computeIfAbsent(text(value), code -> new ArrayList<>())
                        .add(end / CHANNEL + 1);
            }
        }
        List<String> codes = channelsByCode.keySet().stream().limit(MOST_NAMED).toList();
        if (!codes.isEmpty()) {
            String found = codes.stream()
                    .map(code -> code + " in " + channels(channelsByCode.getOrDefault(code, List.of())))
                    .collect(Collectors.joining(" and "));
            estimate.warn(found + (codes.size() == 1 ? " recurs" : " recur")
                    + " far from all other values; if that marks a gap, set the input option missing to "
                    + String.join(",", codes) + " and learn the model anew");
        }
    }

    private static String channels(List<Integer> channels) {
        String named = channels.stream().limit(MOST_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
        int more = channels.size() - MOST_NAMED;
        return (channels.size() == 1 ? "channel " : "channels ") + named + (more > 0 ? " and " + more + " more" : "");
    }

    /** It reads back as the same number. */
    private static String text(double code) {
        return Math.abs(code) < Long.MAX_VALUE
                ? BigDecimal.valueOf(code).stripTrailingZeros().toPlainString()
                : Double.toString(code);
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(rows);
        out.writeLong(inspected);
        out.writeLong(due);
        out.writeInt(ends.length);
        out.writeDoubles(ends);
    }

    @Override
    public void read(StateReader in, int version) {
        rows = in.readLong();
        inspected = in.readLong();
        due = in.readLong();
        ends = in.readDoubles(new double[in.readCount()]);
    }
}
