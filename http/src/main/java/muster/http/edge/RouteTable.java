package muster.http.edge;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.text.Spelling;

/** Finds a request's route. Of the patterns that match a path, the one with the most fixed segments owns it. */
public final class RouteTable {
    /** Nearly every path starts with /v1, so the next segment is the one that tells them apart. */
    private static final int TELLING = 1;

    private final List<Resource> resources = new ArrayList<>();
    private final Map<String, List<Resource>> byTellingSegment = new HashMap<>();

    private record Resource(PathPattern pattern, SortedMap<String, Route> byMethod) {}

    public record Match(Route route, Map<String, String> variables) {}

    /** A path that exists, asked with a method that it does not take. */
    public static final class WrongMethod extends RuntimeException {
        public final String allowed;

        WrongMethod(String allowed) {
            super(null, null, false, false);
            this.allowed = allowed;
        }
    }

    public RouteTable(List<Route> routes) {
        Map<String, SortedMap<String, Route>> byPattern = new LinkedHashMap<>();
        for (Route route : routes) {
            for (String method : route.methods()) {
                if (byPattern
                                .computeIfAbsent(route.pattern(), pattern -> new TreeMap<>())
                                .put(method, route)
                        != null) {
                    throw new IllegalArgumentException("two routes for %s %s".formatted(method, route.pattern()));
                }
            }
        }
        byPattern.forEach((pattern, byMethod) -> resources.add(new Resource(new PathPattern(pattern), byMethod)));
        resources.sort(Comparator.comparingLong(resource -> -resource.pattern().literals()));
        resources.stream()
                .map(resource -> resource.pattern().fixedAt(TELLING))
                .filter(Objects::nonNull)
                .distinct()
                .forEach(segment -> byTellingSegment.put(
                        segment,
                        resources.stream()
                                .filter(resource -> resource.pattern().admits(TELLING, segment))
                                .toList()));
    }

    public Match find(String method, List<String> segments, Parameters parameters) {
        List<Resource> candidates =
                segments.size() > TELLING ? byTellingSegment.getOrDefault(segments.get(TELLING), resources) : resources;
        for (Resource resource : candidates) {
            Map<String, String> variables = resource.pattern().match(segments);
            if (variables != null) {
                Route route = resource.byMethod().get(method);
                if (route == null) {
                    throw new WrongMethod(String.join(", ", resource.byMethod().keySet()));
                }
                refuseUnhonoured(route, parameters);
                return new Match(route, variables);
            }
        }
        throw ApiException.notFound("no such route: /" + String.join("/", segments));
    }

    private static void refuseUnhonoured(Route route, Parameters parameters) {
        Set<String> known = route.parameters();
        for (String name : parameters.names()) {
            // Browsers' libraries add "_" to defeat caches.
            if (!known.contains(name)
                    && !known.contains(Route.ANY_PARAMETER)
                    && !name.equals("_")
                    && parameters.asksSomething(name)) {
                String cure = Spelling.nearest(name, known)
                        .map(": did you mean \"%s\"?"::formatted)
                        .orElse("");
                throw ApiException.badRequest("this route does not take the parameter \"%s\"%s".formatted(name, cure));
            }
        }
    }
}
