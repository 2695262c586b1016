package muster.protocol.text;

import java.util.List;

/** A pattern in which {@code *} stands for any text. */
public record Glob(List<String> literals) {
    public static Glob of(String pattern) {
        return new Glob(List.of(pattern.split("\\*", -1)));
    }

    public boolean matches(String text) {
        String first = literals.get(0);
        if (literals.size() == 1 || !text.startsWith(first)) {
            return text.equals(first);
        }
        int from = first.length();
        for (int i = 1; i < literals.size() - 1; i++) {
            int found = text.indexOf(literals.get(i), from);
            if (found < 0) {
                return false;
            }
            from = found + literals.get(i).length();
        }
        String last = literals.get(literals.size() - 1);
        return text.length() - last.length() >= from && text.endsWith(last);
    }
}
