package io.meridian.job.flink;

import io.meridian.job.engine.Decoded;
import io.meridian.job.operator.DecodedSerializer;

/** Tells Flink to use {@link DecodedSerializer}. */
public final class DecodedType extends SerializedType<Decoded> {
    private static final long serialVersionUID = 1;

    public DecodedType() {
        super(Decoded.class, new DecodedSerializer());
    }
}
