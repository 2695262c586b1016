package muster.it.formats;

import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.schema.RecordShape;
import muster.protocol.schema.Sensitive;
import muster.protocol.schema.Shape;
import muster.protocol.schema.VariantShape;

/** What each field tag, variant number and enum position stands for, in all that some types can hold. */
final class Tags {
    private final SortedMap<String, String> meanings = new TreeMap<>();
    private final Set<Class<?>> visited = new HashSet<>();

    private Tags() {}

    /** Such as {@code journal.Batch#02} to {@code time: instant}. */
    static SortedMap<String, String> of(Collection<Class<?>> roots) {
        Tags tags = new Tags();
        roots.forEach(root -> tags.visit(Shape.of(root)));
        return tags.meanings;
    }

    /** Returns the shape's name. */
    private String visit(Shape shape) {
        if (shape instanceof Shape.Scalar scalar) {
            return scalar.name().toLowerCase(Locale.ROOT);
        }
        if (shape instanceof Shape.ListOf list) {
            return "list of " + visit(list.element());
        }
        if (shape instanceof Shape.MapOf map) {
            return "map of %s to %s".formatted(visit(map.key()), visit(map.value()));
        }
        if (shape instanceof Shape.EnumOf enumeration) {
            for (int position = 0; position < enumeration.constants().size(); position++) {
                note(
                        enumeration.type(),
                        position,
                        ((Enum<?>) enumeration.constants().get(position)).name());
            }
            return nameOf(enumeration.type());
        }
        if (shape instanceof VariantShape variant) {
            if (visited.add(variant.type())) {
                variant.cases().forEach((number, each) -> note(variant.type(), number, visit(each)));
            }
            return nameOf(variant.type());
        }
        RecordShape record = (RecordShape) shape;
        if (visited.add(record.type())) {
            int tag = 0;
            for (RecordShape.Component component : record.components()) {
                String marks = (component.nullable() ? "nullable " : "")
                        + (component.annotation(Sensitive.class) != null ? "sensitive " : "");
                note(record.type(), ++tag, component.name() + ": " + marks + visit(component.shape()));
            }
        }
        return nameOf(record.type());
    }

    private void note(Class<?> type, int number, String meaning) {
        meanings.put("%s#%02d".formatted(nameOf(type), number), meaning);
    }

    private static String nameOf(Class<?> type) {
        return type.getName().replaceFirst("^muster\\.(protocol\\.)?", "").replace('$', '.');
    }
}
