package io.meridian.geometry.model;

import io.meridian.geometry.BadSample;
import io.meridian.geometry.Estimate;
import io.meridian.geometry.Numbers;
import io.meridian.geometry.space.Layout;
import io.meridian.geometry.space.SignCheck;
import io.meridian.geometry.state.Part;
import io.meridian.geometry.state.StateReader;
import io.meridian.geometry.state.StateWriter;
import io.meridian.geometry.task.Forgetting;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The evidence that a model's samples, though each is valid, do not mean what its layout takes them to. */
final class InputCheck implements Part {
    /** Rarer rejects are more likely glitches. */
    private static final double LEAST_MISREAD_SHARE = 1e-3;

    /** A factor of the manifold, in the samples that are averaged under one name. */
    private record Direction(String group, int factor) {}

    private final Map<Direction, SignCheck> signs = new LinkedHashMap<>(2);
    private final CodeCheck codes = new CodeCheck();
    private long misread;
    private String firstReason = "";

    /** Which samples of a model are inspected: all of the first, and then ever fewer, so that a long stream pays nothing. */
    static final class Schedule {
        /** Primes, to miss no rhythm. */
        private static final int[] STRIDES = {1, 7, 31, 127};
        /** The last sample of each stride, and a multiple of it. */
        private static final int[] ENDS = {256, 3500, 31_000};
        /** However short the model's memory, the evidence must span enough samples to be significant. */
        private static final double LEAST_HALF_LIFE = 30;

        private final double halfLife;
        private final double[] decays;

        Schedule(double halfLife) {
            this.halfLife = Math.max(halfLife, LEAST_HALF_LIFE);
            decays = IntStream.of(STRIDES)
                    .mapToDouble(stride -> decayOver(stride, halfLife))
                    .toArray();
        }

        private static double decayOver(int stride, double samplesPerHalfLife) {
            return Math.pow(0.5, Math.min(stride / samplesPerHalfLife, 1 / LEAST_HALF_LIFE));
        }

        /** For a half-life in time, which may be few samples or many. */
        static Schedule forAnyRate() {
            return new Schedule(ENDS[1]);
        }

        /** How many samples pass before the next that is inspected, when so many have been taken. */
        int gap(long taken) {
            int stride = STRIDES[level(taken + 1)];
            return stride - 1 - (int) (taken % stride);
        }

        /** The factor by which the evidence has faded since the inspection before that of the n-th sample. */
        double decay(long n, Forgetting forgetting) {
            return forgetting.halfLife().isTime()
                    ? decayOver(STRIDES[level(n)], forgetting.samplesPerHalfLife())
                    : decays[level(n)];
        }

        private int level(long n) {
            int level = 0;
            while (level < ENDS.length && Math.min((double) n, halfLife) > ENDS[level]) {
                level++;
            }
            return level;
        }
    }

    /** Notes so many rows of channels, which lie side by side from an offset in the view's array. */
    void noteRows(Numbers view, int offset, int count) {
        codes.note(view, offset, count);
    }

    void noteReject(BadSample reject) {
        if (reject.kind().equals(Layout.MISREAD) && misread++ == 0) {
            firstReason = reject.reason();
        }
    }

    /** Inspects a sample that was averaged with the others of its group. */
    void inspect(Layout layout, Numbers sample, String group, double decay) {
        layout.forEachDirection(
                sample,
                (factor, from, size) -> signs.computeIfAbsent(new Direction(group, factor), key -> new SignCheck())
                        .add(sample, from, size, decay));
    }

    /** Adds the evidence of another part of the samples. */
    void merge(InputCheck part) {
        firstReason = misread == 0 ? part.firstReason : firstReason;
        misread += part.misread;
        codes.merge(part.codes);
        part.signs.forEach((direction, check) ->
                signs.computeIfAbsent(direction, key -> new SignCheck()).merge(check));
    }

    void describe(long taken, Estimate.Builder estimate) {
        if (taken > 0 && misread > 0 && misread >= LEAST_MISREAD_SHARE * (taken + misread)) {
            estimate.warn(misread + " of " + (taken + misread)
                    + " samples were rejected for their unit or order, so the others are probably misread,"
                    + " and the model needs a reset once that is mended. In the first, " + firstReason);
        }
        if (signs.values().stream().anyMatch(SignCheck::isMixed)) {
            estimate.warn("the samples have mixed signs: they gather at both v and -v, which are opposite points of the"
                    + " sphere; set as to axis if their sign means nothing, or manifold to so3 for quaternions");
        }
        codes.describe(estimate);
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(misread);
        out.writeString(firstReason);
        out.writePart(codes);
        out.writeInt(signs.size());
        signs.forEach((direction, check) -> {
            out.writeString(direction.group);
            out.writeInt(direction.factor);
            out.writePart(check);
        });
    }

    @Override
    public void read(StateReader in, int version) {
        misread = in.readLong();
        firstReason = in.readString();
        in.readPart(codes);
        for (int left = in.readCount(); left > 0; left--) {
            signs.put(new Direction(in.readString(), in.readInt()), in.readPart(new SignCheck()));
        }
    }
}
