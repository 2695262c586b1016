package muster.protocol.acl;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import muster.protocol.text.Glob;
import org.jspecify.annotations.Nullable;

/**
 * What the policies of one caller add up to. Rules with the same pattern are merged, and a denial among them wins. Of
 * those that match a name, only the closest counts. Equal rules make equal permissions, so this can be part of a query.
 */
public final class Permissions {
    public static final Permissions MANAGEMENT = new Permissions(true, List.of());
    public static final Permissions NONE = of(List.of());

    private final boolean management;
    private final List<Grant> grants;
    private final Map<Realm, List<Compiled>> closestFirst = new EnumMap<>(Realm.class);
    private final int hash;

    private record Compiled(Grant grant, Glob name, Glob path, Set<Capability> allowed) {
        static Compiled of(Grant grant) {
            Set<Capability> allowed = EnumSet.noneOf(Capability.class);
            if (!grant.denies()) {
                allowed.addAll(grant.capabilities());
            }
            return new Compiled(grant, Glob.of(grant.pattern()), Glob.of(grant.path()), allowed);
        }

        int closeness() {
            String text = grant.pattern() + grant.path();
            return text.contains("*") ? text.replace("*", "").length() : Integer.MAX_VALUE;
        }
    }

    private Permissions(boolean management, List<Grant> grants) {
        this.management = management;
        this.grants = grants;
        hash = Objects.hash(management, grants);
        grants.stream()
                .map(Compiled::of)
                .sorted(Comparator.comparingInt(Compiled::closeness)
                        .thenComparing(rule -> rule.grant().denies())
                        .reversed())
                .forEach(rule -> closestFirst
                        .computeIfAbsent(rule.grant().realm(), realm -> new ArrayList<>())
                        .add(rule));
    }

    public static Permissions of(Collection<Grant> grants) {
        SortedMap<Grant, Set<Capability>> merged = new TreeMap<>(
                Comparator.comparing(Grant::realm).thenComparing(Grant::pattern).thenComparing(Grant::path));
        for (Grant grant : grants) {
            merged.computeIfAbsent(
                            new Grant(grant.realm(), grant.realm().fold(grant.pattern()), grant.path(), List.of()),
                            same -> EnumSet.noneOf(Capability.class))
                    .addAll(grant.capabilities());
        }
        List<Grant> distinct = new ArrayList<>();
        merged.forEach((subject, capabilities) ->
                distinct.add(new Grant(subject.realm(), subject.pattern(), subject.path(), List.copyOf(capabilities))));
        return new Permissions(false, List.copyOf(distinct));
    }

    public boolean isManagement() {
        return management;
    }

    public List<Grant> grants() {
        return grants;
    }

    /** For a realm's unnamed whole, such as the nodes or the operator's settings. */
    public boolean allows(Realm realm, Capability capability) {
        return allows(realm, "", capability);
    }

    /** A name that no rule matches falls under the rule for the whole realm, if there is one. */
    public boolean allows(Realm realm, String name, Capability capability) {
        return management || allowed(realm, name).contains(capability);
    }

    public boolean inNamespace(String namespace, Capability capability) {
        return allows(Realm.NAMESPACE, namespace, capability);
    }

    /** Nothing is allowed in a namespace that is denied. */
    public boolean onVariable(String namespace, String path, Capability capability) {
        if (management) {
            return true;
        }
        Compiled rule = closest(Realm.VARIABLES, namespace, path);
        return rule != null && rule.allowed().contains(capability) && !isDenied(Realm.NAMESPACE, namespace);
    }

    /** Whether some path of the namespace may be used so. */
    public boolean onSomeVariable(String namespace, Capability capability) {
        return management
                || (!isDenied(Realm.NAMESPACE, namespace)
                        && rulesOf(Realm.VARIABLES).stream()
                                .anyMatch(rule -> rule.name().matches(namespace)
                                        && rule.allowed().contains(capability)));
    }

    /** Whether anything at all is allowed in the namespace. */
    public boolean seesNamespace(String namespace) {
        return management
                || !allowed(Realm.NAMESPACE, namespace).isEmpty()
                || onSomeVariable(namespace, Capability.LIST);
    }

    /** Whether some rule of the realm allows it, whatever exists. */
    public boolean allowsSome(Realm realm, Capability capability) {
        for (Compiled rule : rulesOf(realm)) {
            if (rule.allowed().contains(capability)) {
                return true;
            }
        }
        return management;
    }

    /** Whether it could be allowed on a name that starts so, whatever exists. */
    public boolean allowsSomeUnder(Realm realm, String prefix, Capability capability) {
        return management || decidedUnder(realm, prefix, rule -> rule.allowed().contains(capability), false);
    }

    /** Whether it is allowed on every name that starts so, whatever exists. */
    public boolean allowsAllUnder(Realm realm, String prefix, Capability capability) {
        return management
                || !decidedUnder(realm, prefix, rule -> !rule.allowed().contains(capability), true);
    }

    /** Whether a name that starts so could fall under a rule of the wanted kind, or else under none. */
    private boolean decidedUnder(Realm realm, String prefix, Predicate<Compiled> wanted, boolean underNone) {
        for (Compiled rule : rulesOf(realm)) {
            String pattern = rule.grant().pattern();
            String start = rule.name().literals().get(0);
            if ((start.startsWith(prefix) || (pattern.contains("*") && prefix.startsWith(start)))
                    && wanted.test(rule)) {
                return true;
            }
            if (pattern.endsWith("*") && rule.name().matches(prefix)) {
                return false;
            }
        }
        return underNone;
    }

    private boolean isDenied(Realm realm, String name) {
        Compiled rule = closest(realm, name, "");
        return rule != null && rule.grant().denies();
    }

    private Set<Capability> allowed(Realm realm, String name) {
        Compiled rule = closest(realm, name, "");
        rule = rule != null || name.isEmpty() || !hasWhole(realm) ? rule : closest(realm, "", "");
        return rule == null ? Set.of() : rule.allowed();
    }

    private static boolean hasWhole(Realm realm) {
        return realm == Realm.NODE || realm == Realm.AGENT;
    }

    private @Nullable Compiled closest(Realm realm, String name, String path) {
        String folded = realm.fold(name);
        for (Compiled rule : rulesOf(realm)) {
            // A rule about the catalog's nodes, however wide, says nothing of the scheduler's.
            boolean matches = (name.isEmpty() && hasWhole(realm))
                    ? rule.grant().pattern().isEmpty()
                    : rule.name().matches(folded) && rule.path().matches(path);
            if (matches) {
                return rule;
            }
        }
        return null;
    }

    private List<Compiled> rulesOf(Realm realm) {
        return closestFirst.getOrDefault(realm, List.of());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Permissions that
                        && hash == that.hash
                        && management == that.management
                        && grants.equals(that.grants));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return management ? "management" : grants.toString();
    }
}
