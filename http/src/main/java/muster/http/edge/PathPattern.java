package muster.http.edge;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A route's path. At most one of its variables spans several segments. */
final class PathPattern {
    private final List<String> parts;
    private final boolean stretches;
    private final long fixedParts;

    PathPattern(String pattern) {
        parts = pattern.equals("/") ? List.of() : List.of(pattern.substring(1).split("/", -1));
        stretches = pattern.contains("*}");
        fixedParts = parts.stream().takeWhile(part -> !part.startsWith("{")).count();
    }

    long literals() {
        return parts.stream().filter(part -> !part.startsWith("{")).count();
    }

    /** Whether a path with this segment at this position could match. */
    boolean admits(int position, String segment) {
        String fixed = fixedAt(position);
        return fixed == null || fixed.equals(segment);
    }

    /** The segment that every matching path has at this position, if there is one. */
    @Nullable
    String fixedAt(int position) {
        return position < fixedParts ? parts.get(position) : null;
    }

    /** The variables' values, or null if the path is another. */
    @Nullable
    Map<String, String> match(List<String> segments) {
        int surplus = segments.size() - parts.size();
        if (surplus < 0 || (surplus > 0 && !stretches)) {
            return null;
        }
        Map<String, String> variables = Map.of();
        int at = 0;
        for (String part : parts) {
            if (!part.startsWith("{")) {
                if (!part.equals(segments.get(at++))) {
                    return null;
                }
                continue;
            }
            boolean greedy = part.endsWith("*}");
            int end = at + 1 + (greedy ? surplus : 0);
            variables = new HashMap<>(variables);
            variables.put(
                    part.substring(1, part.length() - (greedy ? 2 : 1)), String.join("/", segments.subList(at, end)));
            at = end;
        }
        return variables;
    }
}
