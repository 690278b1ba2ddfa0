package io.meridian.sql;

import io.meridian.geometry.BadSample;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;

/** The stored form of an {@link Accumulator}. Savepoints name this class and its snapshot. */
public final class AccumulatorSerializer extends TypeSerializerSingleton<Accumulator> {
    private static final long serialVersionUID = 1;

    private static final int VERSION = 1;

    @Override
    public void serialize(Accumulator accumulator, DataOutputView out) throws IOException {
        Accumulator.Saved saved = accumulator.save();
        out.writeByte(VERSION);
        out.writeBoolean(saved != null);
        if (saved == null) {
            return;
        }
        StringValue.writeString(saved.options(), out);
        out.writeBoolean(saved.isLog());
        BytePrimitiveArraySerializer.INSTANCE.serialize(saved.bytes(), out);
        BadSample reject = saved.lastReject();
        out.writeBoolean(reject != null);
        if (reject != null) {
            StringValue.writeString(reject.kind(), out);
            StringValue.writeString(reject.reason(), out);
        }
    }

    @Override
    public Accumulator deserialize(DataInputView in) throws IOException {
        Versions.require(in.readUnsignedByte(), VERSION);
        if (!in.readBoolean()) {
            return createInstance();
        }
        String options = StringValue.readString(in);
        boolean isLog = in.readBoolean();
        byte[] bytes = BytePrimitiveArraySerializer.INSTANCE.deserialize(in);
        BadSample reject =
                in.readBoolean() ? new BadSample(StringValue.readString(in), StringValue.readString(in)) : null;
        return new Accumulator(new Accumulator.Saved(options, isLog, bytes, reject));
    }

    @Override
    public Accumulator deserialize(Accumulator reuse, DataInputView in) throws IOException {
        return deserialize(in);
    }

    @Override
    public Accumulator createInstance() {
        return new Accumulator(null);
    }

    @Override
    public Accumulator copy(Accumulator from) {
        return new Accumulator(from.save());
    }

    @Override
    public Accumulator copy(Accumulator from, Accumulator reuse) {
        return copy(from);
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
        serialize(deserialize(in), out);
    }

    @Override
    public boolean isImmutableType() {
        return false;
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public TypeSerializerSnapshot<Accumulator> snapshotConfiguration() {
        return new Snapshot();
    }

    public static final class Snapshot extends SimpleTypeSerializerSnapshot<Accumulator> {
        public Snapshot() {
            super(AccumulatorSerializer::new);
        }
    }
}
