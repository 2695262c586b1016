package muster.http.filter;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Pattern;
import java.math.BigDecimal;
import java.util.function.Predicate;
import java.util.stream.Stream;
import muster.protocol.text.BoundedRegex;

/** What a filter can ask of one value. A literal is read as whatever type the value has. */
final class Comparisons {
    private Comparisons() {}

    static Predicate<JsonNode> equalTo(String literal) {
        return value -> {
            if (value.isNumber()) {
                return value.decimalValue().compareTo(number(literal)) == 0;
            }
            if (value.isBoolean()) {
                return value.booleanValue() == truth(literal);
            }
            return value.isArray()
                    ? value.valueStream().anyMatch(equalTo(literal))
                    : value.isTextual() && value.textValue().equals(literal);
        };
    }

    /** A list contains its elements, a map its keys, and a string its substrings. */
    static Predicate<JsonNode> contains(String literal) {
        Predicate<JsonNode> hasElement = equalTo(literal);
        return value -> value.isTextual()
                ? value.textValue().contains(literal)
                : value.has(literal) || (value.isArray() && hasElement.test(value));
    }

    /** RE2's syntax, matched in time linear in the value. Throws {@link IllegalArgumentException} for any other. */
    static Predicate<JsonNode> matches(String expression) {
        Pattern pattern = BoundedRegex.compile(expression);
        return value -> {
            if (value.isNumber() || value.isBoolean()) {
                throw Filter.invalid("\"matches\" needs a field that is text");
            }
            return (value.isArray() ? value.valueStream() : Stream.of(value))
                    .anyMatch(text -> text.isTextual()
                            && pattern.matcher(text.textValue()).find());
        };
    }

    static boolean isEmpty(JsonNode value) {
        return value.isNull()
                || (value.isContainerNode() ? value.isEmpty() : value.asText().isEmpty());
    }

    private static BigDecimal number(String literal) {
        try {
            return new BigDecimal(literal);
        } catch (NumberFormatException e) {
            throw Filter.invalid("\"%s\" is compared with a number".formatted(literal));
        }
    }

    private static boolean truth(String literal) {
        if (!literal.equalsIgnoreCase("true") && !literal.equalsIgnoreCase("false")) {
            throw Filter.invalid("\"%s\" is compared with a field that is true or false".formatted(literal));
        }
        return Boolean.parseBoolean(literal);
    }
}
