package muster.protocol.spec.check;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import muster.protocol.spec.JobType;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.placement.Affinity;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.spec.placement.Spread;
import muster.protocol.text.BoundedRegex;
import muster.protocol.text.VersionRange;
import org.jspecify.annotations.Nullable;

/** The rules for constraints, affinities and spreads. */
final class PlacementRules {
    private static final List<String> MATCHING = List.of(
            "=",
            "==",
            "is",
            "!=",
            "not",
            "<",
            "<=",
            ">",
            ">=",
            "regexp",
            "version",
            "semver",
            "set_contains",
            "set_contains_all",
            "set_contains_any",
            "is_set",
            "is_not_set");
    private static final List<String> ALL = Stream.concat(
                    MATCHING.stream(), Stream.of("distinct_hosts", "distinct_property"))
            .toList();

    private static final List<String> NODE_PROPERTIES = List.of(
            "${node.unique.id}",
            "${node.unique.name}",
            "${node.datacenter}",
            "${node.class}",
            "${node.pool}",
            "${node.region}");

    private PlacementRules() {}

    static void constraint(Place<Constraint> at) {
        Constraint constraint = at.value();
        at.oneOf(Constraint::operator, ALL);
        if (!constraint.operator().equals("distinct_hosts")) {
            at.required(Constraint::attribute);
        }
        attribute(at, Constraint::attribute);
        operandProblem(constraint.operator(), constraint.value())
                .ifPresent(problem -> at.error(Constraint::value, problem));
    }

    static void taskConstraint(Place<Constraint> at) {
        constraint(at);
        at.require(
                !at.value().operator().startsWith("distinct_"),
                Constraint::operator,
                Wording.quote(at.value().operator()) + " belongs in a job or a group, not in a task");
    }

    static void affinity(Place<Affinity> at, JobType type) {
        Affinity affinity = at.value();
        refuseInSystemJob(at, type);
        at.oneOf(Affinity::operator, MATCHING);
        at.required(Affinity::attribute);
        attribute(at, Affinity::attribute);
        at.between(Affinity::weight, -100, 100);
        at.require(affinity.weight() != 0, Affinity::weight, "must not be 0");
        operandProblem(affinity.operator(), affinity.value()).ifPresent(problem -> at.error(Affinity::value, problem));
    }

    static void spread(Place<Spread> at, JobType type) {
        List<Spread.Target> targets = at.value().targets();
        refuseInSystemJob(at, type);
        at.required(Spread::attribute);
        attribute(at, Spread::attribute);
        at.between(Spread::weight, 1, 100);
        at.distinct(Spread::targets, targets.stream().map(Spread.Target::value));
        at.each(Spread::targets, target -> target.between(Spread.Target::percent, 0, 100));
        long total = targets.stream().mapToLong(Spread.Target::percent).sum();
        at.require(total <= 100, Spread::targets, "the percentages add up to " + total + ", which is more than 100");
    }

    /** A reference to something that no node has would quietly match nothing. */
    private static <R extends Record> void attribute(Place<R> at, Copyable.Accessor<R, String> field) {
        String text = field.present(at.value());
        boolean open = text.endsWith("}") && (text.startsWith("${attr.") || text.startsWith("${meta."));
        if (text.startsWith("${") && !open && !NODE_PROPERTIES.contains(text)) {
            at.error(
                    field,
                    Wording.quote(text) + " is not ${attr.NAME}, ${meta.NAME} or a property of a node"
                            + Wording.suggestion(text, NODE_PROPERTIES));
        }
    }

    private static void refuseInSystemJob(Place<?> at, JobType type) {
        if (type == JobType.SYSTEM) {
            at.error("is not allowed in a system job, which runs on every node that suits it");
        }
    }

    private static Optional<String> operandProblem(String operator, String value) {
        String quoted = Wording.quote(value);
        return Optional.ofNullable(
                switch (operator) {
                    case "is_set", "is_not_set" -> value.isEmpty() ? null : "must be left out with " + operator;
                    case "distinct_hosts" ->
                        value.matches("(?i)|true|false|[tf01]") ? null : "must be true or false, not " + quoted;
                    case "distinct_property" ->
                        value.matches("|0*[1-9]\\d{0,8}") ? null : "must be a count of at least 1, not " + quoted;
                    case "regexp" -> refusal(value, BoundedRegex::compile);
                    case "version", "semver" ->
                        refusal(value, text -> VersionRange.parse(text, operator.equals("semver")));
                    default -> value.isEmpty() ? "is required" : null;
                });
    }

    private static @Nullable String refusal(String value, Consumer<String> parser) {
        try {
            parser.accept(value);
            return null;
        } catch (IllegalArgumentException e) {
            return e.getMessage();
        }
    }
}
