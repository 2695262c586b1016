package muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.http.edge.Route;
import muster.protocol.agent.AgentApi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Compares docs/routes.md with a server's route tables. */
class RouteReferenceTest {
    private static final Pattern ROW = Pattern.compile("\\| ([A-Z, ]+|any) \\| (`/[^|]+)\\|.*");
    private static final Pattern QUOTED = Pattern.compile("`([^`]+)`");
    private static final Pattern CHOICE = Pattern.compile("\\{([^}]*)}");
    private static final Pattern INTERNAL =
            Pattern.compile("/|/ui.*|/v1/ui/.*|/rpc/.*|" + AgentApi.FORWARD_PREFIX + "/.*");
    private static final String ANY = "any";
    private static final String BELOW = "…";

    @RegisterExtension
    final RunningApi api = new RunningApi(
            HttpSettings.at(RunningApi.ANY_PORT, RunningApi.ANY_PORT).withConsul(RunningApi.ANY_PORT));

    /** In the path, each name is a star. */
    private record Endpoint(boolean consul, String method, String path) {
        boolean describes(Endpoint served) {
            if (consul != served.consul) {
                return false;
            }
            if (served.method.equals(ANY)) {
                return path.endsWith(BELOW)
                        ? (served.path + "/").startsWith(path.replace(BELOW, "/"))
                        : path.matches(served.path.replace("*", "[^/]+"));
            }
            // Consul's routes also answer without their last name, if only to say that it is missing.
            return method.equals(served.method)
                    && (path.equals(served.path) || (consul && path.equals(served.path + "/*")));
        }
    }

    private static Stream<Endpoint> endpointsOf(Route route) {
        boolean consul = !route.parameters().contains("region");
        String path = CHOICE.matcher(route.pattern()).replaceAll("*");
        Stream<String> methods = route.methods().size() == 4 ? Stream.of(ANY) : route.methods().stream();
        return methods.filter(method -> !method.equals("POST")).map(method -> new Endpoint(consul, method, path));
    }

    private static Stream<String> expanded(String path) {
        Matcher choice = CHOICE.matcher(path);
        return choice.find()
                ? Stream.of(choice.group(1).split(",", -1)).map(choice::replaceFirst).toList().stream()
                        .flatMap(RouteReferenceTest::expanded)
                : Stream.of(path.replaceAll("[A-Z]+", "*"));
    }

    private static List<Endpoint> documented() throws IOException {
        List<Endpoint> all = new ArrayList<>();
        boolean consul = false;
        for (String line : Files.readAllLines(Path.of("../docs/routes.md"))) {
            consul |= line.equals("## On the `consul` port");
            Matcher row = ROW.matcher(line);
            if (!row.matches()) {
                continue;
            }
            for (String path : QUOTED.matcher(row.group(2))
                    .results()
                    .flatMap(quoted -> expanded(quoted.group(1)))
                    .toList()) {
                for (String method : row.group(1).split(", ", -1)) {
                    all.add(new Endpoint(consul, method, path));
                }
            }
        }
        return all;
    }

    @Test
    void theManualListsEveryRouteAndNoOther() throws IOException {
        List<Endpoint> documented = documented();
        List<Endpoint> served = api.server().routes().stream()
                .filter(route -> !INTERNAL.matcher(route.pattern()).matches())
                .flatMap(RouteReferenceTest::endpointsOf)
                .distinct()
                .toList();

        assertThat(served).hasSizeGreaterThan(150);
        assertThat(served.stream().filter(route -> documented.stream().noneMatch(row -> row.describes(route))))
                .as("served, but not in docs/routes.md")
                .isEmpty();
        assertThat(documented.stream().filter(row -> served.stream().noneMatch(row::describes)))
                .as("in docs/routes.md, but not served")
                .isEmpty();
    }
}
