package muster.client.template;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code NAME=value} lines of a template with {@code env = true}. No message quotes a value. */
final class EnvFile {
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?:export[ \\t]+)?([^=]*?)[ \\t]*=[ \\t]*(.*)", Pattern.DOTALL);
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w./-]*");
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private EnvFile() {}

    static Map<String, String> parse(String content) throws IOException {
        Map<String, String> variables = new LinkedHashMap<>();
        String[] lines = content.replaceFirst("^\uFEFF", "").split("\n", -1);
        for (int at = 0; at < lines.length; at++) {
            String line = lines[at].strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            try {
                Matcher assignment = ASSIGNMENT.matcher(line);
                if (line.indexOf('=') < 0
                        || !assignment.matches()
                        || !NAME.matcher(assignment.group(1)).matches()) {
                    throw new IOException("expected NAME=value");
                }
                variables.put(assignment.group(1), value(assignment.group(2)));
            } catch (IOException e) {
                throw new IOException(
                        "line %d of the result cannot set a variable: %s".formatted(at + 1, e.getMessage()), e);
            }
        }
        return variables;
    }

    /** Bare, single-quoted and double-quoted parts may follow each other. A bare {@code #} starts a comment. */
    private static String value(String written) throws IOException {
        StringBuilder value = new StringBuilder();
        int significant = 0;
        char quote = 0;
        for (int at = 0; at < written.length() && (quote != 0 || written.charAt(at) != '#'); at++) {
            char next = written.charAt(at);
            if (next == quote || (quote == 0 && (next == '"' || next == '\''))) {
                quote = quote == 0 ? next : 0;
            } else if (quote == '"' && next == '\\') {
                at = unescape(written, at + 1, value);
            } else {
                value.append(next);
            }
            significant = quote == 0 && (next == ' ' || next == '\t') ? significant : value.length();
        }
        if (quote != 0) {
            throw new IOException("unmatched %c; pipe a value through toJSON to quote it".formatted(quote));
        }
        if (value.indexOf("\0") >= 0) {
            throw new IOException("the value holds a null character");
        }
        return value.substring(0, significant);
    }

    /** Returns the position of the escape's last character. */
    private static int unescape(String written, int at, StringBuilder value) throws IOException {
        String escape = written.substring(at, Math.min(written.length(), at + 5));
        if (escape.matches("u\\p{XDigit}{4}")) {
            value.append((char) Integer.parseInt(escape.substring(1), 16));
            return at + 4;
        }
        int simple = escape.isEmpty() ? -1 : ESCAPES.indexOf(escape.charAt(0));
        if (simple < 0) {
            throw new IOException("a backslash in double quotes must start one of JSON's escapes");
        }
        value.append(ESCAPED.charAt(simple));
        return at;
    }
}
