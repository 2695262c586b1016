package muster.protocol.text;

import java.util.List;
import java.util.stream.Stream;

/**
 * The value of a {@code version} or {@code semver} constraint, such as {@code >= 1.2, < 2}.
 *
 * @param semver whether prereleases are ordered like any version. Otherwise only a bound that is a prerelease of the
 *     same numbers admits one, and {@code ~>} is allowed.
 */
public record VersionRange(List<Bound> bounds, boolean semver) {
    private static final List<String> OPERATORS = List.of("~>", ">=", "<=", "!=", ">", "<", "=");

    public record Bound(String operator, VersionNumber version) {}

    /** Throws {@link IllegalArgumentException} if the text is no range. */
    public static VersionRange parse(String text, boolean semver) {
        return new VersionRange(
                Stream.of(text.split(",", -1))
                        .map(part -> bound(part.strip(), semver))
                        .toList(),
                semver);
    }

    /** False also if the text is no version. */
    public boolean contains(String text) {
        VersionNumber version = VersionNumber.parse(text);
        return version != null && bounds.stream().allMatch(bound -> admits(bound, version));
    }

    private static Bound bound(String text, boolean semver) {
        String operator =
                OPERATORS.stream().filter(text::startsWith).findFirst().orElse("");
        VersionNumber version =
                VersionNumber.parse(text.substring(operator.length()).strip());
        if (version == null) {
            throw new IllegalArgumentException("\"%s\" is no bound on a version, such as \">= 1.2\"".formatted(text));
        }
        if (semver && operator.equals("~>")) {
            throw new IllegalArgumentException("\"~>\" needs the operator \"version\", not \"semver\"");
        }
        return new Bound(operator, version);
    }

    private boolean admits(Bound bound, VersionNumber version) {
        VersionNumber limit = bound.version();
        int order = version.compareTo(limit);
        boolean comparable =
                semver || version.isRelease() || (!limit.isRelease() && version.compareNumbers(limit) == 0);
        return switch (bound.operator()) {
            case "!=" -> order != 0;
            case ">" -> comparable && order > 0;
            case ">=" -> comparable && order >= 0;
            case "<" -> comparable && order < 0;
            case "<=" -> comparable && order <= 0;
            case "~>" ->
                comparable
                        && order >= 0
                        && version.isRelease() == limit.isRelease()
                        && version.compareNumbers(limit, limit.numbers().size() - 1) == 0;
            default -> order == 0;
        };
    }
}
