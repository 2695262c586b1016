package muster.protocol.schema;

import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record's components, in order, and the means to read them and to build the record. */
public final class RecordShape implements Shape {
    private static final ClassValue<RecordShape> SHAPES = new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
            return new RecordShape(type);
        }
    };

    private final Class<?> type;
    private final Constructor<?> constructor;
    // Resolved on first use, since a record may contain its own type.
    private volatile @Nullable List<Component> components;

    private RecordShape(Class<?> type) {
        this.type = type;
        try {
            constructor = type.getDeclaredConstructor(Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("every record has a canonical constructor", e);
        }
        constructor.setAccessible(true);
    }

    public static RecordShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    public Class<?> type() {
        return type;
    }

    public List<Component> components() {
        List<Component> known = components;
        if (known == null) {
            known = Arrays.stream(type.getRecordComponents())
                    .map(Component::new)
                    .toList();
            components = known;
        }
        return known;
    }

    /** Calls the canonical constructor with one value for each component. */
    public Object create(@Nullable Object[] values) {
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw unwrapped(e);
        }
    }

    private static RuntimeException unwrapped(ReflectiveOperationException e) {
        return e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException thrown
                ? thrown
                : new IllegalStateException(e);
    }

    /** One component of a record. */
    public static final class Component {
        private final RecordComponent declared;
        private final Method accessor;
        private final Shape shape;
        private final boolean nullable;
        private final @Nullable Object absent;

        private Component(RecordComponent declared) {
            this.declared = declared;
            accessor = declared.getAccessor();
            accessor.setAccessible(true);
            shape = Shape.of(declared.getGenericType());
            nullable = declared.getAnnotatedType().isAnnotationPresent(Nullable.class);
            absent = nullable ? null : shape.empty();
        }

        public String name() {
            return declared.getName();
        }

        public Shape shape() {
            return shape;
        }

        public boolean nullable() {
            return nullable;
        }

        /** What the component holds when stored bytes do not mention it. */
        public @Nullable Object absent() {
            return absent;
        }

        public <A extends Annotation> @Nullable A annotation(Class<A> kind) {
            return declared.getAnnotation(kind);
        }

        public @Nullable Object of(Object record) {
            try {
                return accessor.invoke(record);
            } catch (ReflectiveOperationException e) {
                throw unwrapped(e);
            }
        }
    }
}
