package muster.client.template.value;

import static java.util.Objects.requireNonNullElse;

import java.util.List;

/**
 * What holds for every value of a template. A value is a {@link Nil}, Boolean, Long, Double, {@link Complex}, String (see
 * {@link Utf8}), List, {@link Dict} or {@link Struct}.
 */
public final class Values {
    /** The most characters in a string, and in a rendered file. */
    public static final int MOST_CHARACTERS = 16 << 20;

    public static final int MOST_ELEMENTS = 1 << 20;
    public static final int MOST_DEPTH = 100;

    private Values() {}

    public static boolean isTrue(Object value) {
        if (value instanceof Boolean flag) {
            return flag;
        }
        if (value instanceof Number number) {
            return number.doubleValue() != 0;
        }
        if (value instanceof Complex complex) {
            return complex.real() != 0 || complex.imaginary() != 0;
        }
        if (value instanceof String text) {
            return !text.isEmpty();
        }
        if (value instanceof List<?> list) {
            return !list.isEmpty();
        }
        return value instanceof Dict dict ? !dict.entries().isEmpty() : value != Nil.NIL;
    }

    /** The text of a struct that stands for one, such as a variable's item, or else the value itself. */
    public static Object plain(Object value) {
        return value instanceof Struct struct ? requireNonNullElse(struct.text(), value) : value;
    }

    /** The name that Go has for the value's type. */
    public static String typeName(Object value) {
        if (value instanceof Struct struct) {
            return struct.type();
        }
        return switch (kind(value)) {
            case "slice" -> "[]interface {}";
            case "map" -> "map[string]interface {}";
            case "invalid" -> "<nil>";
            default -> kind(value);
        };
    }

    public static String kind(Object value) {
        if (value instanceof String) {
            return "string";
        }
        if (value instanceof Number) {
            return value instanceof Long ? "int" : "float64";
        }
        if (value instanceof Boolean) {
            return "bool";
        }
        if (value instanceof List<?>) {
            return "slice";
        }
        if (value instanceof Dict) {
            return "map";
        }
        if (value instanceof Complex) {
            return "complex128";
        }
        return value instanceof Struct ? "struct" : "invalid";
    }

    /** As {@code print} writes it. */
    public static String text(Object value) {
        return value instanceof String text ? text : Verb.PLAIN.format(value);
    }

    /** Refuses a string of this length before it is built. */
    public static int checkLength(long characters) {
        if (characters > MOST_CHARACTERS) {
            throw new ValueException("the text would be longer than %d MiB".formatted(MOST_CHARACTERS >> 20));
        }
        return (int) characters;
    }

    /** Refuses a list of this length before it is built. */
    public static int checkCount(long elements) {
        if (elements > MOST_ELEMENTS) {
            throw new ValueException("the value would have more than %d elements".formatted(MOST_ELEMENTS));
        }
        return (int) elements;
    }

    /**
     * Returns a value that is safe to walk. A list may hold another twice and a map may hold itself, so a few steps can
     * build what would take for ever to print or compare.
     */
    public static <T> T walkable(T value) {
        new Measure().add(value, 0);
        return value;
    }

    private static final class Measure {
        private long elements;
        private long characters;

        void add(Object value, int depth) {
            checkCount(++elements);
            if (depth > MOST_DEPTH) {
                throw new ValueException("the value is nested more than %d deep".formatted(MOST_DEPTH));
            }
            if (value instanceof String text) {
                characters += text.length();
                checkLength(characters);
            } else if (value instanceof List<?> list) {
                list.forEach(element -> add(element, depth + 1));
            } else if (value instanceof Dict dict) {
                dict.entries().forEach((key, element) -> {
                    add(key, depth);
                    add(element, depth + 1);
                });
            } else if (value instanceof Struct struct) {
                struct.fields().values().forEach(element -> add(element, depth + 1));
            }
        }
    }
}
