package io.meridian.job.datastream;

import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Limits;
import io.meridian.connectors.record.Tags;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The numbers of one element, laid out as in a {@link Batch}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Samples(int count, int[] nesting, double[] values) {
    /** The user's array needs no copy: it is serialized for the shuffle before the next element is read. */
    static <T> Extractor<T, Samples> vector(Extractor<T, double[]> numbers) {
        return element -> checked(1, Batch.FLAT, present(numbers.from(element)));
    }

    static <T> Extractor<T, Samples> floats(Extractor<T, float[]> numbers) {
        return element -> {
            float[] given = present(numbers.from(element));
            double[] values = new double[given.length];
            Arrays.setAll(values, i -> given[i]);
            return checked(1, Batch.FLAT, values);
        };
    }

    static <T> Extractor<T, Samples> matrix(Extractor<T, double[][]> matrix) {
        return element -> {
            double[][] rows = present(matrix.from(element));
            double[] values = join(rows);
            int[] nesting = new int[rows.length];
            Arrays.setAll(nesting, i -> rows[i].length);
            return checked(1, nesting, values);
        };
    }

    static <T> Extractor<T, Samples> vectors(Extractor<T, double[][]> samples) {
        return element -> {
            double[][] rows = present(samples.from(element));
            double[] values = join(rows);
            for (double[] row : rows) {
                if (row.length != rows[0].length) {
                    throw new BadRecord("malformed", "the element's samples differ in length; give them all one size");
                }
            }
            return checked(rows.length, Batch.FLAT, values);
        };
    }

    /** Gives null for a tag that is not listed. */
    static <T> Extractor<T, Samples> reading(List<String> names, Extractor<T, String> tag, Extractor<T, Number> value) {
        Tags tags = new Tags(names);
        return element -> {
            int place = tags.place(present(tag.from(element)));
            return place == 0
                    ? null
                    : new Samples(
                            1,
                            tags.nesting(),
                            tags.reading(place, present(value.from(element)).doubleValue()));
        };
    }

    private static Samples checked(int count, int[] nesting, double[] values) throws BadRecord {
        if (values.length == 0) {
            throw noSample();
        }
        if (values.length > (long) count * Limits.VALUES) {
            throw BadRecord.tooManyValues();
        }
        return new Samples(count, nesting, values);
    }

    private static double[] join(double[][] rows) throws BadRecord {
        long length = 0;
        for (double[] row : rows) {
            length += present(row).length;
        }
        if (length > Limits.RECORD_BYTES / Double.BYTES) {
            throw BadRecord.tooLarge();
        }
        double[] values = new double[(int) length];
        int at = 0;
        for (double[] row : rows) {
            System.arraycopy(row, 0, values, at, row.length);
            at += row.length;
        }
        return values;
    }

    private static <A> A present(@Nullable A numbers) throws BadRecord {
        if (numbers == null) {
            throw noSample();
        }
        return numbers;
    }

    private static BadRecord noSample() {
        return new BadRecord(
                "no-sample",
                "the element's numbers are null or empty; filter such elements out, or write a gap as NaN");
    }
}
