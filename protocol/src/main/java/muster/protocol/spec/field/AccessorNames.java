package muster.protocol.spec.field;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Tells which component a method reference reads. */
final class AccessorNames {
    // One entry for each method reference in the source.
    private static final Map<Class<?>, String> NAMES = new ConcurrentHashMap<>();

    private AccessorNames() {}

    static String of(Copyable.Accessor<?, ?> accessor) {
        return NAMES.computeIfAbsent(accessor.getClass(), type -> {
            try {
                Method replacement = type.getDeclaredMethod("writeReplace");
                replacement.setAccessible(true);
                return ((SerializedLambda) replacement.invoke(accessor)).getImplMethodName();
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("expected a method reference such as JobSpec::priority", e);
            }
        });
    }
}
