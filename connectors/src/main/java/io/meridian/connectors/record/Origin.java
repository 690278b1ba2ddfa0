package io.meridian.connectors.record;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Where a sample came from.
 *
 * @param source the file or the topic
 * @param partition {@link #NONE} for a file
 * @param position the line, from 1, or the offset
 * @param index the place among the samples of one record, from 0; {@link #NONE} if the sample is the whole record
 */
public record Origin(String source, int partition, long position, int index) {
    public static final int NONE = -1;

    public static Origin file(String file, long line) {
        return new Origin(file, NONE, line, NONE);
    }

    public static Origin kafka(String topic, int partition, long offset) {
        return new Origin(topic, partition, offset, NONE);
    }

    public boolean isFile() {
        return partition == NONE;
    }

    /** The origin of the first sample in this record, when it holds a list of them. */
    public Origin indexed() {
        return new Origin(source, partition, position, 0);
    }

    /** The origin so many samples later: further on in the record's list, or else further down the file. */
    public Origin plus(long samples) {
        if (samples == 0) {
            return this;
        }
        return new Origin(source, partition, positionAfter(samples), indexAfter(samples));
    }

    public long positionAfter(long samples) {
        return index == NONE ? position + samples : position;
    }

    public int indexAfter(long samples) {
        return index == NONE ? NONE : Math.toIntExact(index + samples);
    }

    public void write(DataOutput out) throws IOException {
        out.writeUTF(source);
        out.writeInt(partition);
        out.writeLong(position);
        out.writeInt(index);
    }

    public static Origin read(DataInput in) throws IOException {
        return new Origin(in.readUTF(), in.readInt(), in.readLong(), in.readInt());
    }
}
