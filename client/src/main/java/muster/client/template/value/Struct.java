package muster.client.template.value;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import muster.protocol.text.Spelling;
import org.jspecify.annotations.Nullable;

/** A value with a fixed set of fields, such as a service's instance, and perhaps methods. */
public final class Struct {
    private final String type;
    private final Map<String, Object> fields = new LinkedHashMap<>();
    private final Map<String, Function> methods = new HashMap<>();
    private @Nullable String text;
    private @Nullable Object encoded;

    public Struct(String type) {
        this.type = type;
    }

    public Struct with(String field, Object value) {
        fields.put(field, value);
        return this;
    }

    public Struct withMethod(String name, Function method) {
        methods.put(name, method);
        return this;
    }

    public Struct withMethod(String name, Supplier<Object> result) {
        return withMethod(name, Function.of(0, none -> result.get()));
    }

    /** Has it print as this text, and pass for it where a string is wanted. */
    public Struct printedAs(String printed) {
        text = printed;
        return withMethod("String", () -> printed);
    }

    /** Has JSON, YAML and TOML hold this value instead of the fields. */
    public Struct encodedAs(Object value) {
        encoded = value;
        return this;
    }

    public String type() {
        return type;
    }

    public Map<String, Object> fields() {
        return Collections.unmodifiableMap(fields);
    }

    public Object field(String name) {
        Object value = fields.get(name);
        if (value == null) {
            throw new ValueException("can't evaluate field %s in type %s%s"
                    .formatted(
                            name,
                            type,
                            Spelling.nearest(name, fields.keySet())
                                    .map("; did you mean %s?"::formatted)
                                    .orElse("")));
        }
        return value;
    }

    public @Nullable Function method(String name) {
        return methods.get(name);
    }

    public @Nullable String text() {
        return text;
    }

    public @Nullable Object encoded() {
        return encoded;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Struct struct
                && type.equals(struct.type)
                && Objects.equals(text, struct.text)
                && fields.equals(struct.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }
}
