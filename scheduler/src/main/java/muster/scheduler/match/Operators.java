package muster.scheduler.match;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.protocol.node.NodeInfo;
import muster.protocol.text.BoundedRegex;
import muster.protocol.text.VersionRange;
import org.jspecify.annotations.Nullable;

/** The comparisons of constraints and affinities. One that is unknown, or whose value is malformed, never holds. */
public final class Operators {
    private static final int COMPILED_KEPT = 256;
    private static final int MAX_NUMBER_LENGTH = 100;
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");
    private static final Cache<Operand, Predicate<String>> COMPILED = Caffeine.newBuilder()
            .maximumSize(COMPILED_KEPT)
            .executor(Runnable::run)
            .build();

    private record Operand(String operator, String text) {}

    private Operators() {}

    public static Predicate<NodeInfo> condition(String attribute, String operator, String value, String region) {
        NodeProperty left = NodeProperty.parse(attribute, region);
        NodeProperty right = NodeProperty.parse(value, region);
        return node -> holds(left.of(node), operator, right.of(node));
    }

    /** A side is null where the node lacks the property that it names. */
    static boolean holds(@Nullable String left, String operator, @Nullable String right) {
        return switch (operator) {
            case "is_set" -> left != null;
            case "is_not_set" -> left == null;
            case "!=", "not" -> !Objects.equals(left, right);
            default -> left != null && right != null && compares(left, operator, right);
        };
    }

    private static boolean compares(String left, String operator, String right) {
        return switch (operator) {
            case "=", "==", "is" -> left.equals(right);
            case "<" -> order(left, right) < 0;
            case "<=" -> order(left, right) <= 0;
            case ">" -> order(left, right) > 0;
            case ">=" -> order(left, right) >= 0;
            case "set_contains", "set_contains_all" -> members(left).containsAll(members(right));
            case "set_contains_any" -> !Collections.disjoint(members(left), members(right));
            case "regexp", "version", "semver" ->
                COMPILED.get(new Operand(operator, right), Operators::compile).test(left);
            default -> false;
        };
    }

    private static Predicate<String> compile(Operand operand) {
        try {
            if (operand.operator().equals("regexp")) {
                var pattern = BoundedRegex.compile(operand.text());
                return text -> pattern.matcher(text).find();
            }
            return VersionRange.parse(operand.text(), operand.operator().equals("semver"))::contains;
        } catch (IllegalArgumentException malformed) {
            // Validation catches literals. This one came from a node's property.
            return text -> false;
        }
    }

    private static int order(String left, String right) {
        return isNumber(left) && isNumber(right)
                ? new BigDecimal(left).compareTo(new BigDecimal(right))
                : left.compareTo(right);
    }

    private static boolean isNumber(String text) {
        return text.length() <= MAX_NUMBER_LENGTH && NUMBER.matcher(text).matches();
    }

    private static Set<String> members(String list) {
        return Stream.of(list.split(",", -1)).map(String::strip).collect(Collectors.toSet());
    }
}
