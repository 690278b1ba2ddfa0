package io.meridian.job.datastream;

import io.meridian.connectors.record.BadRecord;
import io.meridian.connectors.record.Names;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.CompositeType;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.PojoTypeInfo;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.api.java.typeutils.TupleTypeInfo;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Names a model after its key. No two keys may share a name, and a name must outlast the JVM, so {@code toString} is trusted
 * only where the JDK defines it.
 */
record KeyNames<T>(KeySelector<T, ?> selector, TypeInformation<?> keyType) implements Serializable {
    private static final Set<Class<?>> SPELT = Set.of(String.class, Character.class, Boolean.class, UUID.class);

    static <T> KeyNames<T> of(KeyedStream<T, ?> stream) {
        requireSpelling(stream.getKeyType());
        return new KeyNames<>(stream.getKeySelector(), stream.getKeyType());
    }

    String of(T element) throws Exception {
        Object key = selector.getKey(element);
        if (key instanceof String text) {
            return Names.model(text);
        }
        List<String> parts = new ArrayList<>();
        spell(key, keyType, parts);
        return Names.model(parts);
    }

    private static void requireSpelling(TypeInformation<?> type) {
        Class<?> keys = type.getTypeClass();
        if (type instanceof TupleTypeInfo || type instanceof RowTypeInfo || type instanceof PojoTypeInfo) {
            for (int i = 0; i < type.getArity(); i++) {
                requireSpelling(((CompositeType<?>) type).getTypeAt(i));
            }
        } else if (!SPELT.contains(keys)
                && !keys.isEnum()
                && !(type.isBasicType() && Number.class.isAssignableFrom(keys))) {
            throw new IllegalArgumentException(
                    "a key of the type " + keys.getName()
                            + " cannot name a model; key the stream by text, a number, a UUID, or a tuple, row or POJO of those");
        }
    }

    private static void spell(@Nullable Object key, TypeInformation<?> type, List<String> parts) throws Exception {
        if (key == null) {
            throw new BadRecord("bad-name", "the key or a part of it is null; give every element a key");
        }
        if (type instanceof CompositeType<?> composite) {
            for (int i = 0; i < type.getArity(); i++) {
                spell(field(key, composite, i), composite.getTypeAt(i), parts);
            }
        } else {
            parts.add(key instanceof Enum<?> constant ? constant.name() : key.toString());
        }
    }

    private static @Nullable Object field(Object key, CompositeType<?> type, int i) throws IllegalAccessException {
        if (type instanceof PojoTypeInfo<?> pojo) {
            Field field = pojo.getPojoFieldAt(i).getField();
            field.setAccessible(true);
            return field.get(key);
        }
        return key instanceof Row row ? row.getField(i) : ((Tuple) key).getField(i);
    }
}
