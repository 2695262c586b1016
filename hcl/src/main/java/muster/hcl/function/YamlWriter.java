package muster.hcl.function;

import java.util.HexFormat;
import muster.hcl.value.BoundedText;
import muster.hcl.value.Budget;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;

/**
 * Writes YAML byte for byte as Nomad does, since a template that differs by a byte restarts its task. Strings are
 * double-quoted, or literal blocks if they span lines. SnakeYAML folds and escapes differently, so it is not used.
 */
final class YamlWriter {
    private static final int WIDTH = 80;
    private static final int LONGEST_SIMPLE_KEY = 128;
    private static final String ESCAPED = "\0\007\b\t\n\013\f\r\033\"\\\u0085\u2028\u2029";
    private static final String ESCAPE_LETTERS = "0abtnvfre\"\\NLP";

    private final BoundedText out = new BoundedText();
    private final Budget budget;
    private int column;

    private YamlWriter(Budget budget) {
        this.budget = budget;
    }

    static Value encode(Value value, Budget budget) {
        YamlWriter writer = new YamlWriter(budget);
        writer.node(value, value.depth() == 0 ? 2 : 0);
        writer.lineAt(0);
        boolean plain = value.depth() == 0 && !(value instanceof Value.Str);
        return writer.out.append(plain ? "...\n" : "").toValue();
    }

    /** Writes from the current column. Further lines of the node start at {@code indent}. */
    private void node(Value value, int indent) {
        if (isEmpty(value)) {
            write(value instanceof Sequence ? "[]" : "{}");
        } else if (value instanceof Sequence) {
            for (Value item : value.asList()) {
                lineAt(indent);
                write("- ");
                node(item, indent + 2);
            }
        } else if (value instanceof Mapping) {
            value.asMap().forEach((key, item) -> entry(key, item, indent));
        } else if (value instanceof Value.Str) {
            string(value.asString(), indent);
        } else {
            write(value.isNull() ? "null" : value.asString());
        }
    }

    private static boolean isEmpty(Value value) {
        return value.depth() == 1 && value.weight() == Value.BASE_WEIGHT;
    }

    private void entry(String key, Value value, int indent) {
        lineAt(indent);
        if (key.chars().anyMatch(YamlWriter::isBreak) || EncodingFunctions.bytes(key).length > LONGEST_SIMPLE_KEY) {
            write("? ");
            string(key, indent + 2);
            lineAt(indent);
            write(": ");
            node(value, indent + 2);
            return;
        }
        quoted(key, indent, false);
        if (value.depth() == 0 || isEmpty(value)) {
            write(": ");
            node(value, indent + 2);
        } else {
            write(":");
            newLine();
            node(value, value instanceof Sequence ? indent : indent + 2);
        }
    }

    private void string(String text, int indent) {
        boolean block = text.contains("\n")
                && !text.endsWith(" ")
                && !text.contains(" \n")
                && text.codePoints().allMatch(c -> c == '\n' || (isPrintable(c) && !isBreak(c)));
        if (block) {
            literal(text, indent);
        } else {
            quoted(text, indent, true);
        }
    }

    private void literal(String text, int indent) {
        boolean keeps = text.equals("\n") || text.endsWith("\n\n");
        write("|" + (text.startsWith(" ") || text.startsWith("\n") ? "2" : ""));
        write(keeps ? "+" : text.endsWith("\n") ? "" : "-");
        newLine();
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == '\n') {
                newLine();
            } else {
                padTo(indent);
                write(text.charAt(i));
            }
        }
    }

    private void quoted(String text, int indent, boolean folds) {
        write('"');
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int c = text.codePointAt(i);
            if (c == ' ' && folds && column > WIDTH && i > 0 && i < text.length() - 1 && text.charAt(i - 1) != ' ') {
                newLine();
                padTo(indent);
                write(text.charAt(i + 1) == ' ' ? "\\" : "");
            } else if (ESCAPED.indexOf(c) >= 0) {
                write("\\" + ESCAPE_LETTERS.charAt(ESCAPED.indexOf(c)));
            } else if (isPrintable(c)) {
                write((char) c);
            } else {
                int digits = c <= 0xFF ? 2 : c <= 0xFFFF ? 4 : 8;
                write(digits == 2 ? "\\x" : digits == 4 ? "\\u" : "\\U");
                write(HexFormat.of().withUpperCase().toHexDigits(c, digits));
            }
        }
        write('"');
    }

    private static boolean isBreak(int c) {
        return c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029;
    }

    private static boolean isPrintable(int c) {
        return (c >= ' ' && c <= '~') || (c >= 0xA0 && c <= 0xD7FF) || (c >= 0xE000 && c <= 0xFFFD && c != 0xFEFF);
    }

    /** Moves to a column, on a new line unless only indicators such as "- " have led up to it. */
    private void lineAt(int indent) {
        if (column > indent) {
            newLine();
        }
        padTo(indent);
    }

    private void padTo(int indent) {
        while (column < indent) {
            write(' ');
        }
    }

    private void newLine() {
        budget.spend(1 + column / 8);
        out.append('\n');
        column = 0;
    }

    private void write(String text) {
        out.append(text);
        column += text.length();
    }

    private void write(char c) {
        out.append(c);
        column++;
    }
}
