package io.meridian.connectors.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The header of a NumPy array, in format 1, 2 or 3. The first axis counts the samples.
 *
 * @param length of the header itself, in bytes
 * @param axes the lengths of the other axes
 * @param fortran whether the numbers are stored column by column
 */
record NpyHeader(int length, NpyType type, long count, List<Integer> axes, int width, boolean fortran) {
    static final byte[] MAGIC = "\u0093NUMPY".getBytes(ISO_8859_1);

    /** The magic string, and two bytes of version. */
    private static final int START_BYTES = MAGIC.length + 2;

    private static final int MAX_LENGTH = 1 << 16;
    private static final Pattern TYPE = Pattern.compile("'descr': *'([<>|])(f[48]|[iu][1248]|b1)'");
    private static final Pattern ORDER = Pattern.compile("'fortran_order': *(True|False)");
    private static final Pattern SHAPE = Pattern.compile("'shape': *\\(((?:\\d{1,18}+L?,? *){0,32})\\)");

    static NpyHeader read(String file, InputStream in) throws IOException {
        int fieldBytes = version(file, in) == 1 ? Short.BYTES : Integer.BYTES;
        String text = text(file, in, fieldBytes);
        Matcher type = TYPE.matcher(text);
        Matcher order = ORDER.matcher(text);
        Matcher shape = SHAPE.matcher(text);
        if (!order.find() || !shape.find()) {
            throw damaged(file);
        }
        if (!type.find()) {
            throw new BadFile(
                    file,
                    "the array holds neither integers, float32 nor float64; save array.astype('float64') instead");
        }
        long[] axes = Pattern.compile("\\d{1,18}")
                .matcher(shape.group(1))
                .results()
                .mapToLong(axis -> Long.parseLong(axis.group()))
                .toArray();
        boolean fortran = order.group(1).equals("True")
                && Arrays.stream(axes).filter(n -> n > 1).count() > 1;
        ByteOrder byteOrder = type.group(1).equals("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        String code = type.group(2);
        int length = START_BYTES + fieldBytes + text.length();
        return of(file, length, new NpyType(byteOrder, code.charAt(0), code.charAt(1) - '0'), axes, fortran);
    }

    int sampleBytes() {
        return width * type.size();
    }

    /** At most the largest long, whatever the header claims. */
    long arrayBytes() {
        return (long) ((double) count * sampleBytes());
    }

    int[] nesting() {
        return axes.size() < 2 ? Batch.FLAT : Batch.matrix(axes.get(0), width / axes.get(0));
    }

    private static NpyHeader of(String file, int length, NpyType type, long[] axes, boolean fortran) throws BadFile {
        double width = Arrays.stream(axes).skip(1).asDoubleStream().reduce(1, (a, b) -> a * b);
        if (axes.length == 0 || !(width >= 1 && width * type.size() <= Limits.RECORD_BYTES)) {
            throw new BadFile(
                    file,
                    "the shape is %s; let the first axis count the samples, each of 1 number to %d MiB"
                            .formatted(Arrays.toString(axes), Limits.RECORD_BYTES >> 20));
        }
        List<Integer> others =
                Arrays.stream(axes).skip(1).mapToObj(n -> (int) n).toList();
        return new NpyHeader(length, type, axes[0], others, (int) width, fortran);
    }

    private static int version(String file, InputStream in) throws IOException {
        byte[] start = in.readNBytes(START_BYTES);
        if (start.length < START_BYTES || !Arrays.equals(start, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw damaged(file);
        }
        int version = start[MAGIC.length];
        if (version < 1 || version > 3) {
            throw damaged(file);
        }
        return version;
    }

    private static String text(String file, InputStream in, int fieldBytes) throws IOException {
        byte[] field = Arrays.copyOf(in.readNBytes(fieldBytes), Integer.BYTES);
        int length = ByteBuffer.wrap(field).order(ByteOrder.LITTLE_ENDIAN).getInt();
        if (length < 0 || length > MAX_LENGTH) {
            throw damaged(file);
        }
        byte[] text = new byte[length];
        if (in.readNBytes(text, 0, length) < length) {
            throw damaged(file);
        }
        return new String(text, ISO_8859_1);
    }

    private static BadFile damaged(String file) {
        return new BadFile(file, "the .npy header is missing or damaged; write the file with numpy.save");
    }
}
