package muster.client.template.function;

import static java.util.Objects.requireNonNullElse;
import static muster.client.template.value.Function.ANY;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import muster.client.template.language.Library;
import muster.client.template.value.Function;
import muster.client.template.value.Nil;
import muster.client.template.value.Printf;
import muster.client.template.value.Struct;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import muster.protocol.text.VersionNumber;

/** Sprig's functions for defaults, types and versions. */
final class SprigLogic {
    private static final Pattern VERSION =
            Pattern.compile("v?(\\d{1,18})(?:\\.(\\d{1,18}))?(?:\\.(\\d{1,18}))?(?:-([\\w.-]+))?(?:\\+([\\w.-]+))?");
    private static final Pattern BOUND = Pattern.compile("\\s*+(!=|>=|<=|=>|=<|~>|[=<>~^]|)\\s*+([^\\s,]++)[\\s,]*+");
    private static final int LONGEST_CONSTRAINT = 1024;

    private SprigLogic() {}

    static void addTo(Library library) {
        library.add(
                "sprig_default", 1, 2, call -> call.count() == 1 || isEmpty(call.get(1)) ? call.get(0) : call.get(1));
        library.add("sprig_empty", 1, call -> isEmpty(call.get(0)));
        library.add(
                "sprig_coalesce",
                0,
                ANY,
                call -> call.all().stream()
                        .filter(each -> !isEmpty(each))
                        .findFirst()
                        .orElse(Nil.NIL));
        library.add("sprig_all", 0, ANY, call -> call.all().stream().noneMatch(SprigLogic::isEmpty));
        library.add("sprig_any", 0, ANY, call -> !call.all().stream().allMatch(SprigLogic::isEmpty));
        library.add("sprig_ternary", 3, call -> call.get(call.flag(2) ? 0 : 1));
        library.add("sprig_fail", 1, call -> {
            throw new ValueException(call.text(0));
        });
        library.add("sprig_deepEqual", 2, call -> Values.walkable(call.get(0)).equals(Values.walkable(call.get(1))));
        library.add("sprig_kindOf", 1, call -> Values.kind(call.get(0)));
        library.add("sprig_kindIs", 2, call -> Values.kind(call.get(1)).equals(call.text(0)));
        library.add("sprig_typeOf", 1, call -> Values.typeName(call.get(0)));
        library.add("sprig_typeIs", 2, call -> Values.typeName(call.get(1)).equals(call.text(0)));
        library.add("sprig_semver", 1, call -> version(call.text(0)));
        library.add("sprig_semverCompare", 2, call -> satisfies(call.text(1), call.text(0)));
    }

    /** A variable's item counts as its text, so that a default can stand in for one that is absent. */
    static boolean isEmpty(Object value) {
        return !Values.isTrue(Values.plain(value));
    }

    private static Matcher parts(String version) {
        Matcher parts = VERSION.matcher(version);
        if (!parts.matches()) {
            throw new ValueException("the text is no semantic version");
        }
        return parts;
    }

    private static Struct version(String text) {
        Matcher parts = parts(text);
        List<Long> numbers = numbers(parts);
        String prerelease = requireNonNullElse(parts.group(4), "");
        String metadata = requireNonNullElse(parts.group(5), "");
        return new Struct("Version")
                .with("Major", numbers.get(0))
                .with("Minor", numbers.get(1))
                .with("Patch", numbers.get(2))
                .with("Prerelease", prerelease)
                .with("Metadata", metadata)
                .with("Original", text)
                .withMethod("Compare", Function.of(1, call ->
                        (long) Integer.signum(ordered(parts).compareTo(ordered(parts(call.text(0)))))))
                .printedAs(Printf.join(".", numbers)
                        + (prerelease.isEmpty() ? "" : "-" + prerelease)
                        + (metadata.isEmpty() ? "" : "+" + metadata));
    }

    private static List<Long> numbers(Matcher parts) {
        return IntStream.rangeClosed(1, 3)
                .mapToObj(group -> Long.valueOf(requireNonNullElse(parts.group(group), "0")))
                .toList();
    }

    private static VersionNumber ordered(Matcher parts) {
        return new VersionNumber(
                numbers(parts),
                parts.group(4) == null ? List.of() : List.of(parts.group(4).split("\\.", -1)));
    }

    private static boolean satisfies(String version, String constraint) {
        if (constraint.isBlank() || constraint.length() > LONGEST_CONSTRAINT) {
            throw new ValueException("the constraint is empty or too long");
        }
        VersionNumber given = ordered(parts(version));
        return Arrays.stream(constraint
                        .replaceAll("([^\\s|]++) - (\\S++)", ">=$1 <=$2")
                        .split("\\|\\|", -1))
                .anyMatch(all ->
                        BOUND.matcher(all).results().allMatch(bound -> within(given, bound.group(1), bound.group(2))));
    }

    /** A bound that leaves numbers out, as in {@code 1.2} or {@code 1.2.x}, stands for all that begin so. */
    private static boolean within(VersionNumber given, String operator, String written) {
        String stem = written.replaceFirst("(^v?|\\.)[xX*].*", "");
        Matcher parts = parts(stem.isEmpty() ? "0" : stem);
        VersionNumber bound = ordered(parts);
        if (!given.isRelease() && bound.isRelease()) {
            return false;
        }
        int stated = stem.isEmpty() ? 0 : parts.group(2) == null ? 1 : parts.group(3) == null ? 2 : 3;
        int order = stated < 3 && shares(given, bound, stated) ? 0 : given.compareTo(bound);
        int leadingZeros =
                (int) bound.numbers().stream().takeWhile(number -> number == 0).count();
        return switch (operator) {
            case "!=" -> order != 0;
            case ">" -> order > 0;
            case "<" -> order < 0;
            case ">=", "=>" -> order >= 0;
            case "<=", "=<" -> order <= 0;
            case "~", "~>" -> order >= 0 && shares(given, bound, Math.min(stated, 2));
            case "^" -> order >= 0 && shares(given, bound, Math.min(stated, leadingZeros + 1));
            default -> order == 0;
        };
    }

    private static boolean shares(VersionNumber a, VersionNumber b, int numbers) {
        return a.numbers().subList(0, numbers).equals(b.numbers().subList(0, numbers));
    }
}
