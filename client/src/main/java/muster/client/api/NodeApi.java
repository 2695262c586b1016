package muster.client.api;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.client.access.Gate;
import muster.client.allocation.AllocationView;
import muster.client.allocation.Allocations;
import muster.client.node.HostStats;
import muster.client.node.NodeDescription;
import muster.client.os.Signal;
import muster.client.service.CheckResult;
import muster.client.task.TaskRunner;
import muster.protocol.acl.NodeRights;
import muster.protocol.acl.Permissions;
import muster.protocol.agent.Diagnostics;
import muster.protocol.rpc.ClientApi;
import muster.protocol.schema.Shape;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Field;

/** The routes under {@code /v1/client/}, whether asked on the agent's own port or through a server. */
public final class NodeApi implements ClientApi {
    private static final Pattern FILES = Pattern.compile("/v1/client/fs/(\\w+)/([^/]+)/?");
    private static final Pattern ALLOCATION = Pattern.compile("/v1/client/allocation/([^/]+)/(\\w+)");
    private static final Pattern ACTION = Pattern.compile("/v1/job/(.+)/action");

    /** Less than a server waits for an answer. */
    private static final Duration RESTART_PATIENCE = Duration.ofSeconds(45);

    private record RestartRequest(String taskName, boolean allTasks) {}

    private record NodeRequest(@Field(json = "NodeID") String nodeId) {}

    private record SignalRequest(String task, String signal) {}

    private final NodeDescription node;
    private final Allocations allocations;
    private final HostStats host;
    private final AllocationStats usage;
    private final boolean allowsExec;
    private final Doorman doorman;
    private final Diagnostics diagnostics;

    public NodeApi(
            NodeDescription node,
            Allocations allocations,
            HostStats host,
            AllocationStats usage,
            boolean allowsExec,
            Gate gate,
            Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        doorman = new Doorman(gate);
        this.allowsExec = allowsExec;
        this.node = node;
        this.allocations = allocations;
        this.host = host;
        this.usage = usage;
    }

    @Override
    public void serve(Call call, Reply reply) throws IOException {
        Exchange.serve(call, reply, this::route);
    }

    /** Whether the request concerns this node, rather than one that a server must find. */
    boolean isLocal(Exchange exchange) {
        Matcher files = FILES.matcher(exchange.path());
        Matcher allocation = ALLOCATION.matcher(exchange.path());
        if (files.matches() || allocation.matches()) {
            return allocations
                    .find(files.matches() ? files.group(2) : allocation.group(1))
                    .isPresent();
        }
        if (ACTION.matcher(exchange.path()).matches()) {
            return exchange.parameter("allocID").flatMap(allocations::find).isPresent();
        }
        if (Diagnostics.serves(exchange.path())) {
            return exchange.parameter("server_id").orElse("").isEmpty()
                    && List.of("", node.get().id())
                            .contains(exchange.parameter("node_id").orElse(""));
        }
        if (!Set.of("/v1/client/stats", "/v1/client/gc", MetadataRoute.PATH).contains(exchange.path())) {
            return false;
        }
        String named = exchange.parameter("node_id")
                .orElseGet(() -> exchange.body(NodeRequest.class).nodeId());
        return named.isEmpty() || named.equals(node.get().id());
    }

    /** What a {@linkplain #isLocal local} request needs. Exec judges its caller itself, since the token may come later. */
    Predicate<Permissions> rightFor(Exchange exchange) {
        Matcher files = FILES.matcher(exchange.path());
        Matcher allocation = ALLOCATION.matcher(exchange.path());
        if (ACTION.matcher(exchange.path()).matches()
                || (allocation.matches() && allocation.group(2).equals("exec"))) {
            return any -> true;
        }
        if (files.matches() || allocation.matches()) {
            String namespace = find(files.matches() ? files.group(2) : allocation.group(1))
                    .work()
                    .job()
                    .namespace();
            String operation = files.matches() ? files.group(1) : allocation.group(2);
            return may -> NodeRights.onAllocation(may, namespace, operation);
        }
        if (Diagnostics.serves(exchange.path())) {
            return may -> Diagnostics.permits(may, exchange.path());
        }
        return may -> NodeRights.onNode(
                may,
                exchange.call().method(),
                exchange.path().substring(exchange.path().lastIndexOf('/') + 1));
    }

    void route(Exchange exchange) throws IOException {
        Matcher files = FILES.matcher(exchange.path());
        Matcher allocation = ALLOCATION.matcher(exchange.path());
        Matcher action = ACTION.matcher(exchange.path());
        if (files.matches()) {
            exchange.allow("GET");
            files(exchange, files.group(1), find(files.group(2)));
        } else if (action.matches()) {
            // In a path, a plus sign is not a space.
            String job = Exchange.decoded(action.group(1).replace("+", "%2B"), "the job's id");
            new ExecRoute(exchange, () -> find(exchange.required("allocID")), allowsExec, doorman).action(job);
        } else if (allocation.matches() && allocation.group(2).equals("exec")) {
            new ExecRoute(exchange, () -> find(allocation.group(1)), allowsExec, doorman).exec();
        } else if (allocation.matches()) {
            allocation(exchange, allocation.group(2), find(allocation.group(1)));
        } else if (Diagnostics.serves(exchange.path())) {
            new DiagnosticRoute(exchange, diagnostics).serve();
        } else if (exchange.path().equals("/v1/client/stats")) {
            exchange.allow("GET");
            exchange.json(host.sampleNow());
        } else if (exchange.path().equals(MetadataRoute.PATH)) {
            new MetadataRoute(exchange, node).serve();
        } else if (exchange.path().equals("/v1/client/gc")) {
            allocations.collect(any -> true);
            exchange.emptyObject();
        } else {
            throw noRoute(exchange);
        }
    }

    private static void files(Exchange exchange, String verb, AllocationView allocation) throws IOException {
        ConfinedFiles files = new ConfinedFiles(allocation.folder());
        FileRoutes routes = new FileRoutes(exchange, files);
        switch (verb) {
            case "ls" -> routes.list();
            case "stat" -> routes.stat();
            case "cat" -> routes.cat();
            case "readat" -> routes.readAt();
            case "stream" -> routes.stream();
            case "logs" ->
                new LogRoute(
                                exchange,
                                files,
                                tasks(allocation, exchange.required("task")).get(0))
                        .serve();
            default -> throw noRoute(exchange);
        }
    }

    private void allocation(Exchange exchange, String verb, AllocationView allocation) throws IOException {
        if (verb.equals("stats")) {
            exchange.allow("GET");
            List<String> tasks = tasks(allocation, exchange.parameter("task").orElse(""));
            exchange.json(usage.measureNow(allocation, tasks::contains, allocations::list));
            return;
        }
        if (verb.equals("checks")) {
            exchange.allow("GET");
            Map<String, CheckResult> byId = new TreeMap<>();
            allocation.checks().forEach(check -> byId.put(check.id(), check));
            exchange.begin(200, Exchange.JSON)
                    .write(Exchange.NOMAD_JSON.write(
                            new Shape.MapOf(Shape.Scalar.STRING, Shape.of(CheckResult.class)), byId));
            return;
        }
        switch (verb) {
            case "restart" -> restart(exchange, allocation);
            case "signal" -> signal(exchange, allocation);
            case "gc" -> collect(allocation);
            default -> throw noRoute(exchange);
        }
        exchange.emptyObject();
    }

    private void restart(Exchange exchange, AllocationView allocation) {
        exchange.allow("PUT", "POST");
        RestartRequest request = exchange.body(RestartRequest.class);
        boolean named = !request.taskName().isEmpty();
        if (named && request.allTasks()) {
            throw Refusal.badRequest("TaskName and AllTasks cannot both be set");
        }
        String reason = "User requested " + (named ? "task" : request.allTasks() ? "all tasks" : "running tasks")
                + " to restart";
        control(allocation, request.taskName(), task -> task.restart(reason, request.allTasks()));
        // A rolling restart goes on to the next allocation when this call returns.
        CompletableFuture<?>[] exits = allocation.running().entrySet().stream()
                .filter(task -> !named || task.getKey().equals(request.taskName()))
                .map(task -> task.getValue().exit())
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(exits)
                .completeOnTimeout(null, RESTART_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    private void signal(Exchange exchange, AllocationView allocation) {
        exchange.allow("PUT", "POST");
        SignalRequest request = exchange.body(SignalRequest.class);
        Signal signal;
        try {
            signal = request.signal().isEmpty() ? Signal.SIGKILL : Signal.named(request.signal());
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        }
        control(allocation, request.task(), task -> task.signal(signal, ""));
    }

    private void control(AllocationView allocation, String task, Consumer<TaskRunner> action) {
        List<String> tasks = tasks(allocation, task);
        if (!task.isEmpty() && !allocation.running().containsKey(task)) {
            throw new Refusal(409, "Task not running: " + task);
        }
        if (!allocations.control(allocation.id(), tasks, action)) {
            throw new Refusal(409, "allocation " + allocation.id() + " is stopping or has ended");
        }
    }

    private void collect(AllocationView allocation) {
        if (allocations.collect(allocation.id()::equals) == 0) {
            throw new Refusal(
                    409, "allocation " + allocation.id() + " has not ended, or the servers do not know that yet");
        }
    }

    private AllocationView find(String id) {
        return allocations
                .find(id)
                .orElseThrow(() -> Refusal.notFound("Unknown allocation \"" + id + "\" on this node"));
    }

    /** The named task, or all of them if the name is empty. */
    private static List<String> tasks(AllocationView allocation, String name) {
        List<String> all =
                allocation.work().group().tasks().stream().map(TaskSpec::name).toList();
        if (!name.isEmpty() && !all.contains(name)) {
            throw Refusal.badRequest(
                    "unknown task name \"" + name + "\"; the allocation has " + String.join(", ", all));
        }
        return name.isEmpty() ? all : List.of(name);
    }

    private static Refusal noRoute(Exchange exchange) {
        return Refusal.notFound("no such route: " + exchange.path());
    }
}
