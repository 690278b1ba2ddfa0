package io.meridian.job.datastream;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** Flink's serializer for a {@link ResultFormat}. */
public final class ResultSerializer<T> extends TypeSerializer<T> {
    private static final long serialVersionUID = 1;

    private final Class<T> results;
    private transient @Nullable ResultFormat<T> format;

    ResultSerializer(Class<T> results) {
        this.results = results;
    }

    /** An estimate's arrays are its receiver's to change. */
    @Override
    public boolean isImmutableType() {
        return !results.equals(ModelEstimate.class);
    }

    @Override
    public T copy(T from) {
        try {
            return isImmutableType()
                    ? from
                    : InstantiationUtil.deserializeFromByteArray(
                            this, InstantiationUtil.serializeToByteArray(this, from));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public T copy(T from, T reuse) {
        return copy(from);
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        serialize(deserialize(source), target);
    }

    @Override
    public void serialize(T result, DataOutputView out) throws IOException {
        format().writer().write(result, out);
    }

    @Override
    public T deserialize(DataInputView in) throws IOException {
        return format().reader().read(in);
    }

    @Override
    public T deserialize(T reuse, DataInputView in) throws IOException {
        return deserialize(in);
    }

    /** Nothing is read into an instance. */
    @Override
    public @Nullable T createInstance() {
        return null;
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public TypeSerializer<T> duplicate() {
        return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ResultSerializer<?> that && results.equals(that.results);
    }

    @Override
    public int hashCode() {
        return results.getName().hashCode();
    }

    @Override
    public TypeSerializerSnapshot<T> snapshotConfiguration() {
        Snapshot<T> snapshot = new Snapshot<>();
        snapshot.className = results.getName();
        return snapshot;
    }

    private ResultFormat<T> format() {
        if (format == null) {
            format = formatOf(results.getName());
        }
        return format;
    }

    @SuppressWarnings("unchecked") // The name is that of T.
    private static <T> ResultFormat<T> formatOf(String className) {
        return (ResultFormat<T>) ResultFormat.named(className);
    }

    /** Checkpoints name this class: do not move it. */
    public static final class Snapshot<T> implements TypeSerializerSnapshot<T> {
        private String className = "";

        @Override
        public int getCurrentVersion() {
            return ResultFormat.VERSION;
        }

        @Override
        public void writeSnapshot(DataOutputView out) throws IOException {
            out.writeUTF(className);
        }

        @Override
        public void readSnapshot(int version, DataInputView in, ClassLoader classes) throws IOException {
            if (version != ResultFormat.VERSION) {
                throw new IOException("a stored result has version " + version + ": damaged, or from a later release");
            }
            className = in.readUTF();
        }

        @Override
        public TypeSerializer<T> restoreSerializer() {
            return new ResultSerializer<>(
                    ResultSerializer.<T>formatOf(className).results());
        }

        @Override
        public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(TypeSerializerSnapshot<T> old) {
            return old instanceof Snapshot<T> that && className.equals(that.className)
                    ? TypeSerializerSchemaCompatibility.compatibleAsIs()
                    : TypeSerializerSchemaCompatibility.incompatible();
        }
    }
}
