package io.meridian.job.operator;

import io.meridian.connectors.record.Command;
import io.meridian.connectors.record.Origin;
import io.meridian.connectors.record.Reject;
import io.meridian.connectors.record.WireFormat;
import io.meridian.job.engine.PartReport;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** A {@link PartReport} between tasks. No checkpoint stores one, so the layout may change. */
final class PartReportFormat {
    private static final int SNAPSHOT = 1;
    private static final int BARRIER = 2;
    private static final int REJECTED = 3;
    private static final BytePrimitiveArraySerializer BYTES = BytePrimitiveArraySerializer.INSTANCE;

    private PartReportFormat() {}

    static void write(PartReport report, DataOutputView out) throws IOException {
        if (report instanceof PartReport.Snapshot snapshot) {
            out.writeByte(SNAPSHOT);
            out.writeUTF(snapshot.model());
            out.writeInt(snapshot.shard());
            BYTES.serialize(snapshot.saved(), out);
            out.writeLong(snapshot.count());
            out.writeLong(snapshot.rejected());
            out.writeBoolean(snapshot.isFinal());
            WireFormat.writeText(out, snapshot.warning());
            snapshot.origin().write(out);
        } else if (report instanceof PartReport.Barrier barrier) {
            out.writeByte(BARRIER);
            barrier.command().write(out);
            out.writeInt(barrier.shard());
            out.writeInt(barrier.shards());
        } else {
            out.writeByte(REJECTED);
            out.writeUTF(report.model());
            ((PartReport.Rejected) report).reject().write(out);
        }
    }

    static PartReport read(DataInputView in) throws IOException {
        int tag = in.readByte();
        return switch (tag) {
            case SNAPSHOT ->
                new PartReport.Snapshot(
                        in.readUTF(),
                        in.readInt(),
                        BYTES.deserialize(in),
                        in.readLong(),
                        in.readLong(),
                        in.readBoolean(),
                        WireFormat.readText(in),
                        Origin.read(in));
            case BARRIER -> new PartReport.Barrier(Command.read(in), in.readInt(), in.readInt());
            case REJECTED -> new PartReport.Rejected(in.readUTF(), Reject.read(in));
            default -> throw new IOException("a part's report has the unknown layout " + tag);
        };
    }
}
