package muster.it.formats;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.RecordShape;

/**
 * A value as one line, made without the codecs under test. Empty components are left out, so appending one does not
 * change how old bytes are described.
 */
final class Description {
    private Description() {}

    static String of(Object value) {
        if (value instanceof Record) {
            return RecordShape.of(value.getClass()).components().stream()
                    .filter(component -> !Objects.equals(component.of(value), component.absent()))
                    .map(component -> component.name() + "=" + of(component.of(value)))
                    .collect(joining(", ", value.getClass().getSimpleName() + "(", ")"));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Description::of).collect(joining(", ", "[", "]"));
        }
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> of(entry.getKey()) + ": " + of(entry.getValue()))
                    .collect(joining(", ", "{", "}"));
        }
        if (value instanceof String text) {
            return '"' + text.replace("\n", "\\n").replace("\t", "\\t") + '"';
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        return value instanceof Bytes bytes ? bytes.toBase64() : value.toString();
    }
}
