package io.meridian.sql;

import io.meridian.geometry.Numbers;
import io.meridian.geometry.Sample;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/** Samples that are to be learnt later, as bytes. Savepoints hold those. */
final class SampleLog {
    private static final int VERSION = 1;
    private static final int FIRST_CAPACITY = 256;

    private final DataOutputSerializer out = new DataOutputSerializer(FIRST_CAPACITY);
    private int count;

    SampleLog add(Sample sample) {
        try {
            out.writeByte(VERSION);
            out.writeInt(sample.length());
            for (int i = 0; i < sample.length(); i++) {
                out.writeDouble(sample.get(i));
            }
            out.writeInt(sample.nesting().length);
            for (int size : sample.nesting()) {
                out.writeInt(size);
            }
            out.writeLong(sample.time());
            out.writeDouble(sample.weight());
            out.writeDouble(sample.target());
            StringValue.writeString(sample.label(), out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        count++;
        return this;
    }

    int count() {
        return count;
    }

    int sizeInBytes() {
        return out.length();
    }

    byte[] bytes() {
        return out.getCopyOfBuffer();
    }

    /** Each sample is valid only during its call. */
    static void replay(byte[] bytes, Consumer<Sample> learner) {
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        Sample sample = new Sample();
        try {
            while (in.available() > 0) {
                read(in, sample);
                learner.accept(sample);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void read(DataInputDeserializer in, Sample sample) throws IOException {
        Versions.require(in.readUnsignedByte(), VERSION);
        int length = in.readInt();
        double[] numbers = sample.values().length == length ? sample.values() : new double[length];
        for (int i = 0; i < length; i++) {
            numbers[i] = in.readDouble();
        }
        int rows = in.readInt();
        int[] nesting = rows == 0 ? Numbers.FLAT : new int[rows];
        for (int i = 0; i < rows; i++) {
            nesting[i] = in.readInt();
        }
        sample.set(numbers, 0, length, nesting);
        sample.time(in.readLong());
        sample.weight(in.readDouble());
        sample.target(in.readDouble());
        sample.label(StringValue.readString(in));
    }
}
