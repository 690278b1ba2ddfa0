package io.meridian.job.operator;

import io.meridian.connectors.record.Batch;
import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;
import io.meridian.job.engine.Decoded;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Records between tasks. An unaligned checkpoint stores them, so a new layout takes a new tag. */
public final class DecodedSerializer extends ImmutableSerializer<Decoded> {
    private static final long serialVersionUID = 1;
    private static final int SAMPLES = 1;
    private static final int REJECTED = 2;
    private static final int COMMAND = 3;
    private static final int REPORTED = 4;

    @Override
    public void serialize(Decoded decoded, DataOutputView out) throws IOException {
        if (decoded instanceof Decoded.Samples samples) {
            out.writeByte(SAMPLES);
            samples.batch().write(out);
        } else if (decoded instanceof Decoded.Commanded commanded) {
            out.writeByte(COMMAND);
            commanded.command().write(out);
        } else if (decoded instanceof Decoded.Reported reported) {
            out.writeByte(REPORTED);
            PartReportFormat.write(reported.report(), out);
        } else {
            out.writeByte(REJECTED);
            ((Decoded.Rejected) decoded).reject().write(out);
        }
    }

    @Override
    public Decoded deserialize(DataInputView in) throws IOException {
        int tag = in.readByte();
        return switch (tag) {
            case SAMPLES -> new Decoded.Samples(Batch.read(in));
            case REJECTED -> new Decoded.Rejected(Reject.read(in));
            case COMMAND -> new Decoded.Commanded(Command.read(in));
            case REPORTED -> new Decoded.Reported(PartReportFormat.read(in));
            default -> throw new IOException("a record in flight has the unknown layout " + tag);
        };
    }

    @Override
    public Decoded createInstance() {
        return new Decoded.Rejected(new Reject("", "", null, "", Origin.file("", 0)));
    }

    @Override
    public TypeSerializerSnapshot<Decoded> snapshotConfiguration() {
        return new Snapshot();
    }

    /** Checkpoints may name this class: do not move it. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<Decoded> {
        public Snapshot() {
            super(DecodedSerializer::new);
        }
    }
}
