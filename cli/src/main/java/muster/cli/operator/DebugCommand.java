package muster.cli.operator;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.RawReply;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Span;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import muster.persistence.IoFailures;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "debug",
        description =
                "Collect logs, profiles, metrics and the cluster's state over a while, without variables, tokens or keys.",
        footer = {"", "Example:", "  muster operator debug -duration 1m -node-id all"})
final class DebugCommand extends ApiCommand {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyy-MM-dd-HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    @Option(names = "-duration", paramLabel = "DURATION", description = "How long to collect. Default: 5m.")
    String duration = "5m";

    @Option(
            names = "-interval",
            paramLabel = "DURATION",
            description = "Between looks at the state and metrics. Default: 30s.")
    String interval = "30s";

    @Option(names = "-pprof-interval", paramLabel = "DURATION", description = "Between profiles. Default: 30s.")
    String profileInterval = "30s";

    @Option(names = "-pprof-duration", paramLabel = "DURATION", description = "Of each flight recording. Default: 1s.")
    String profileDuration = "1s";

    @Option(names = "-log-level", paramLabel = "LEVEL", description = "Default: debug.")
    String level = "debug";

    @Option(
            names = "-server-id",
            paramLabel = "NAMES",
            split = ",",
            description = "Servers' names, leader, or all, which is the default.")
    List<String> servers = new ArrayList<>();

    @Option(
            names = "-node-id",
            paramLabel = "IDS",
            split = ",",
            description = "The starts of clients' ids, or all, which is the default.")
    List<String> nodes = new ArrayList<>();

    @Option(names = "-node-class", paramLabel = "CLASS", description = "Only clients of this class.")
    String nodeClass = "";

    @Option(
            names = "-max-nodes",
            paramLabel = "COUNT",
            description = "At most so many clients, or 0 for any number. Default: 10.")
    int mostNodes = 10;

    @Option(names = "-stale", description = "Ask no leader for the state, as when there is none.")
    boolean stale;

    @Option(
            names = "-output",
            paramLabel = "FOLDER",
            description = "Leave the files in a folder under this one, and make no archive.")
    @Nullable
    Path output;

    /** One agent, and how a request names it. */
    private record Target(String folder, String parameter, String id) {
        Route route(String... segments) {
            return Route.of("agent").then(segments).with(parameter, id);
        }
    }

    @Override
    protected int run(Api api, Terminal terminal) {
        Duration length = Span.aboveZero("-duration", duration);
        Duration betweenLooks = Span.aboveZero("-interval", interval);
        Duration betweenProfiles = Span.aboveZero("-pprof-interval", profileInterval);
        Duration recording = Span.aboveZero("-pprof-duration", profileDuration);
        List<Target> targets = Stream.concat(servers(api), nodes(api, terminal)).toList();
        Path root = requireNonNullElse(output, Path.of("")).resolve("muster-debug-" + STAMP.format(Instant.now()));
        try {
            Bundle bundle = new Bundle(root, terminal);
            terminal.out().printf("Collecting from %s for %s%n", Words.count(targets.size(), "agent"), duration);
            Instant end = Instant.now().plus(length);
            List<Runnable> errands = new ArrayList<>();
            errands.add(() -> describeCluster(api, bundle));
            errands.add(() -> repeat(betweenLooks, end, round -> look(api, bundle, targets, round)));
            for (Target target : targets) {
                Route log = target.route("monitor").with("log_level", level);
                errands.add(() -> bundle.add(
                        target.folder() + "monitor.log",
                        file -> MonitorCommand.follow(
                                api, log, file, () -> Instant.now().isBefore(end))));
                errands.add(() -> {
                    bundle.fetch(target.folder() + "agent-host.json", api, target.route("host"), PATIENCE);
                    repeat(betweenProfiles, end, round -> profile(api, bundle, target, recording, round));
                });
            }
            sideBySide(errands);
            terminal.out()
                    .printf(
                            "Created %s%s%n",
                            output == null ? bundle.zip() : root,
                            bundle.missing() == 0 ? "" : ", without " + Words.count(bundle.missing(), "file"));
            return 0;
        } catch (IOException e) {
            throw new CommandFailure("cannot write %s: %s".formatted(root, IoFailures.reason(e)), e);
        }
    }

    private Stream<Target> servers(Api api) {
        List<String> names = servers.isEmpty() || servers.contains("all") ? livingServers(api) : servers;
        return names.stream()
                .distinct()
                .map(name -> new Target("server/" + Bundle.segment(name) + "/", "server_id", name));
    }

    /** Those of the region that is asked. */
    private static List<String> livingServers(Api api) {
        List<String> addresses =
                Json.readList(api.get(Route.of("status", "peers")).json(), String.class);
        return api.get(Route.of("agent", "members"))
                .json()
                .path("Members")
                .valueStream()
                .filter(member -> addresses.stream()
                        .anyMatch(address -> address.replaceAll("[\\[\\]]", "")
                                .equals(member.at("/Tags/rpc_addr").asText() + ":"
                                        + member.at("/Tags/port").asText())))
                .map(member -> member.path("Name").asText())
                .toList();
    }

    private Stream<Target> nodes(Api api, Terminal terminal) {
        boolean all = nodes.isEmpty() || nodes.contains("all");
        List<String> ids = api.get(Route.of("nodes").with("stale", true))
                .json()
                .valueStream()
                .filter(node ->
                        nodeClass.isEmpty() || node.path("NodeClass").asText().equals(nodeClass))
                .filter(node -> !all || node.path("Status").asText().equals("ready"))
                .map(node -> node.path("ID").asText())
                .filter(id -> all || nodes.stream().anyMatch(id::startsWith))
                .toList();
        for (String prefix : all ? List.<String>of() : nodes) {
            if (ids.stream().noneMatch(id -> id.startsWith(prefix))) {
                throw new CommandFailure("no client's id starts with \"%s\"".formatted(prefix));
            }
        }
        int taken = mostNodes > 0 ? Math.min(mostNodes, ids.size()) : ids.size();
        if (taken < ids.size()) {
            terminal.warn("taking %d of %d clients: raise -max-nodes for more".formatted(taken, ids.size()));
        }
        return ids.stream().limit(taken).map(id -> new Target("client/" + Bundle.segment(id) + "/", "node_id", id));
    }

    private void describeCluster(Api api, Bundle bundle) {
        for (String path : List.of("agent/self", "agent/members", "status/leader", "regions", "namespaces")) {
            read(api, bundle, "cluster/", path);
        }
    }

    private void look(Api api, Bundle bundle, List<Target> targets, int round) {
        String folder = "interval/%04d/".formatted(round);
        for (String path : List.of(
                "jobs",
                "allocations",
                "evaluations",
                "deployments",
                "nodes",
                "metrics",
                "operator/scheduler/configuration")) {
            read(api, bundle, folder, path);
        }
        // Its body matters most when its status says that the cluster is not healthy.
        bundle.add(folder + "operator-autopilot-health.json", file -> {
            try (RawReply reply = api.raw("GET", Route.of("operator", "autopilot", "health"), null, RawReply.PROMPT)) {
                (reply.status() == 429 ? reply.body() : reply.accepted()).transferTo(file);
            }
        });
        targets.stream()
                .filter(target -> target.parameter().equals("server_id"))
                .forEach(server -> bundle.fetch(
                        server.folder() + "load_%04d.json".formatted(round), api, server.route("load"), PATIENCE));
    }

    private void read(Api api, Bundle bundle, String folder, String path) {
        Route route = Route.parse("/v1/" + path).with("stale", stale ? true : null);
        boolean spansNamespaces =
                Set.of("jobs", "allocations", "evaluations", "deployments").contains(path);
        bundle.fetch(folder + path.replace('/', '-') + ".json", spansNamespaces ? api.in("*") : api, route, PATIENCE);
    }

    private static void profile(Api api, Bundle bundle, Target target, Duration recording, int round) {
        String folder = target.folder();
        bundle.fetch(folder + "threads_%04d.txt".formatted(round), api, target.route("pprof", "goroutine"), PATIENCE);
        bundle.fetch(folder + "heap_%04d.txt".formatted(round), api, target.route("pprof", "heap"), PATIENCE);
        bundle.fetch(
                folder + "recording_%04d.jfr".formatted(round),
                api,
                target.route("pprof", "trace").with("seconds", recording.toSeconds()),
                PATIENCE.plus(recording));
    }

    private static void repeat(Duration period, Instant end, IntConsumer round) {
        Instant due = Instant.now();
        for (int number = 0; number == 0 || (due.isBefore(end) && Instant.now().isBefore(end)); number++) {
            while (Instant.now().isBefore(due)) {
                LockSupport.parkUntil(due.toEpochMilli() + 1);
            }
            round.accept(number);
            due = due.plus(period);
        }
    }

    private static void sideBySide(List<Runnable> errands) {
        CompletableFuture<?>[] running = errands.stream()
                .map(errand -> CompletableFuture.runAsync(errand, task -> new Thread(task, "debug").start()))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(running).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof CommandFailure failure ? failure : e;
        }
    }
}
