package muster.hcl.function;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.hcl.syntax.Expression;
import muster.hcl.syntax.Hcl;
import muster.hcl.value.BoundedText;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** Values as JSON text, byte for byte as Nomad writes it: keys sorted, and the characters of HTML escaped. */
final class JsonCodec {
    private JsonCodec() {}

    static String encode(Value value) {
        BoundedText out = new BoundedText();
        write(value, out);
        return out.toString();
    }

    static Value decode(String text) {
        try {
            return valueOf(Hcl.parseJson(Source.of("JSON", text)));
        } catch (HclException e) {
            Diagnostic first = e.diagnostics().get(0);
            throw new ValueException(
                    "At character %d of the JSON: %s".formatted(first.range().start() + 1, first.problem()));
        }
    }

    private static Value valueOf(Expression json) {
        if (json instanceof Expression.Tuple tuple) {
            return Sequence.tuple(tuple.items().stream().map(JsonCodec::valueOf).toList());
        }
        if (json instanceof Expression.ObjectOf object) {
            Map<String, Value> entries = new HashMap<>();
            object.members().forEach(member -> entries.put(valueOf(member.key()).asString(), valueOf(member.value())));
            return Mapping.object(entries);
        }
        return ((Expression.Literal) json).value();
    }

    private static void write(Value value, BoundedText out) {
        String separator = "";
        if (value instanceof Sequence) {
            out.append('[');
            for (Value item : value.asList()) {
                write(item, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof Mapping) {
            out.append('{');
            for (Map.Entry<String, Value> entry : value.asMap().entrySet()) {
                quote(entry.getKey(), out.append(separator));
                write(entry.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else if (value instanceof Value.Str) {
            quote(value.asString(), out);
        } else {
            out.append(value.isNull() ? "null" : value.asString());
        }
    }

    private static void quote(String text, BoundedText out) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int shortEscape = "\"\\\n\r\t\b\f".indexOf(c);
            if (shortEscape >= 0) {
                out.append('\\').append("\"\\nrtbf".charAt(shortEscape));
            } else if (c < ' ' || "<>&\u2028\u2029".indexOf(c) >= 0) {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }
}
