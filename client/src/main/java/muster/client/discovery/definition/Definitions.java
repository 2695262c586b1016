package muster.client.discovery.definition;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What an agent's configuration asks it to register and to watch. */
public record Definitions(List<ServiceDefinition> services, List<CheckDefinition> checks, List<WatchSpec> watches) {
    /** Of each of the three kinds, on one agent. */
    public static final int MOST = 2000;

    public static final Definitions NONE = new Definitions(List.of(), List.of(), List.of());

    /** Those inside services, too. */
    public List<CheckDefinition> allChecks() {
        return Stream.concat(services.stream().flatMap(service -> service.checks().stream()), checks.stream())
                .toList();
    }

    /** Throws {@link IllegalArgumentException} if the definitions do not fit each other or the agent. */
    public void validate(String datacenter) {
        Set<String> serviceIds = distinct(
                "service", services.stream().map(service -> service.service().id()));
        distinct("check", allChecks().stream().map(CheckDefinition::id));
        distinct("watch", watches.stream().map(WatchSpec::hash).distinct());
        for (CheckDefinition check : checks) {
            if (!check.serviceId().isEmpty() && !serviceIds.contains(check.serviceId())) {
                throw new IllegalArgumentException(
                        "check \"%s\" is for the service \"%s\", which the configuration does not define"
                                .formatted(check.id(), check.serviceId()));
            }
        }
        for (WatchSpec watch : watches) {
            if (!watch.datacenter().isEmpty() && !watch.datacenter().equalsIgnoreCase(datacenter)) {
                throw new IllegalArgumentException(
                        "a watch names the datacenter \"%s\", but this agent can watch only its own, \"%s\""
                                .formatted(watch.datacenter(), datacenter));
            }
        }
    }

    private static Set<String> distinct(String kind, Stream<String> ids) {
        Set<String> seen = new HashSet<>();
        ids.forEach(id -> {
            if (!seen.add(id)) {
                throw new IllegalArgumentException("more than one %s has the id \"%s\"".formatted(kind, id));
            }
        });
        if (seen.size() > MOST) {
            throw new IllegalArgumentException(
                    "an agent takes at most %d %s definitions, not %d".formatted(MOST, kind, seen.size()));
        }
        return seen;
    }
}
