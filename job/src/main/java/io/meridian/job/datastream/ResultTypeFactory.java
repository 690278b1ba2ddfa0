package io.meridian.job.datastream;

import java.lang.reflect.Type;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInfoFactory;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** Lets Flink find a result's serializer wherever the user's code names its class: in a function, a POJO or state. */
public final class ResultTypeFactory<T> extends TypeInfoFactory<T> {
    @Override
    @SuppressWarnings("unchecked") // Flink asks for the class that carries the annotation.
    public TypeInformation<T> createTypeInfo(Type type, Map<String, TypeInformation<?>> parameters) {
        return (TypeInformation<T>) ResultFormat.named(type.getTypeName()).type();
    }
}
