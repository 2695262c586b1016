package muster.protocol.spec.field;

import java.util.List;
import muster.protocol.schema.RecordShape;
import org.jspecify.annotations.Nullable;

final class Copies {
    private Copies() {}

    @SuppressWarnings("unchecked") // A record implements Copyable of its own type.
    static <R extends Record & Copyable<R>> R self(Object record) {
        return (R) record;
    }

    static <R extends Record & Copyable<R>> R with(R record, Copyable.Accessor<R, ?> accessor, @Nullable Object value) {
        RecordShape shape = RecordShape.of(record.getClass());
        String name = AccessorNames.of(accessor);
        List<RecordShape.Component> components = shape.components();
        if (components.stream().noneMatch(component -> component.name().equals(name))) {
            throw new IllegalArgumentException(
                    name + " is no component of " + shape.type().getSimpleName());
        }
        @Nullable Object[] values = new Object[components.size()];
        for (int i = 0; i < values.length; i++) {
            RecordShape.Component component = components.get(i);
            values[i] = component.name().equals(name) ? value : component.of(record);
        }
        return self(shape.create(values));
    }
}
