package muster.client.api;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.client.access.Gate;
import muster.client.discovery.LocalJobService;
import muster.client.discovery.Reloader;
import muster.client.discovery.check.Verdict;
import muster.client.discovery.definition.Author;
import muster.client.discovery.definition.CheckDecoder;
import muster.client.discovery.definition.Fields;
import muster.client.discovery.definition.JsonValues;
import muster.client.discovery.definition.ServiceDecoder;
import muster.client.discovery.registry.Registry;
import muster.client.os.Threads;
import muster.client.servers.Line;
import muster.client.task.Loop;
import muster.protocol.acl.Permissions;
import muster.protocol.agent.AgentApi;
import muster.protocol.agent.AgentNode;
import muster.protocol.agent.CheckStatus;
import muster.protocol.rpc.ClientApi;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.ConfigValue;

/** Consul's routes under {@code /v1/agent/}, on a server's Consul port or a client's. */
public final class ConsulAgentApi implements AgentApi, AutoCloseable {
    static final String PREFIX = "/v1/agent/";

    private static final int THREADS = 8;
    private static final int MOST_WAITING = 4096;
    private static final int MOST_BODY_BYTES = 512 * 1024;
    private static final int LONGEST_REASON = 4096;
    private static final Duration RELOAD_PATIENCE = Duration.ofMinutes(1);

    /** The routes that end in an id, which may hold slashes. */
    private static final Pattern WITH_ID = Pattern.compile(
            "(service/(?:deregister|maintenance)/|check/(?:deregister|pass|warn|fail|update)/|health/service/(?:id|name)/|service/(?!register$))(.*)",
            Pattern.DOTALL);

    /**
     * What the routes act on.
     *
     * @param awaitCatalog waits a moment for the servers to have every change, so that a caller can read its own write
     */
    public record Agent(
            Supplier<AgentNode> node,
            String version,
            Registry registry,
            Supplier<List<LocalJobService>> jobServices,
            Runnable awaitCatalog,
            Reloader reloader,
            Line servers,
            Gate gate) {}

    private interface Write {
        void apply() throws IOException;
    }

    private final Agent agent;
    private final ExecutorService threads = Threads.queueing("agent-api", THREADS);
    private final Semaphore room = new Semaphore(MOST_WAITING);

    public ConsulAgentApi(Agent agent) {
        this.agent = agent;
    }

    @Override
    public CompletionStage<Answer> serve(ClientApi.Call call) {
        if (threads.isShutdown() || !room.tryAcquire()) {
            return CompletableFuture.completedFuture(
                    new Answer(429, Exchange.TEXT, Bytes.utf8("this agent has too many requests waiting")));
        }
        return CompletableFuture.supplyAsync(() -> answer(call), threads)
                .whenComplete((answer, failure) -> room.release());
    }

    private Answer answer(ClientApi.Call call) {
        KeptReply reply = new KeptReply();
        try {
            Exchange.serve(call, reply, this::route);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Answer(reply.status, reply.contentType, Bytes.copyOf(reply.body.toByteArray()));
    }

    void route(Exchange exchange) throws IOException {
        if (exchange.call().body().size() > MOST_BODY_BYTES) {
            throw new Refusal(413, "the request's body is larger than " + (MOST_BODY_BYTES >> 10) + " KiB");
        }
        for (String scope : List.of("ns", "partition")) {
            if (!exchange.parameter(scope).orElse("").matches("|default")) {
                throw new Refusal(501, "Muster has no Consul namespaces or partitions");
            }
        }
        String path = exchange.path()
                .substring(Math.min(PREFIX.length(), exchange.path().length()));
        Matcher parts = WITH_ID.matcher(path);
        try {
            if (!parts.matches()) {
                route(exchange, path, "");
            } else if (parts.group(2).isEmpty()) {
                throw Refusal.badRequest("the path lacks an ID at its end");
            } else {
                route(
                        exchange,
                        parts.group(1),
                        URLDecoder.decode(parts.group(2).replace("+", "%2B"), StandardCharsets.UTF_8));
            }
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        } catch (NoSuchElementException e) {
            throw Refusal.notFound(String.valueOf(e.getMessage()));
        }
    }

    private void route(Exchange exchange, String route, String id) throws IOException {
        Registry registry = agent.registry();
        ConsulAgentRights rights = new ConsulAgentRights(
                agent,
                new Doorman(agent.gate()).require(exchange.call().token(), may -> !may.equals(Permissions.NONE)));
        Doorman.require(rights.permit(route, id, () -> body(exchange)));
        switch (route) {
            case "self" -> read(exchange, rights).self();
            case "version" -> read(exchange, rights).version();
            case "services" -> read(exchange, rights).services();
            case "checks" -> read(exchange, rights).checks();
            case "service/" -> read(exchange, rights).service(id);
            case "health/service/id/" -> read(exchange, rights).health(id, true);
            case "health/service/name/" -> read(exchange, rights).health(id, false);
            case "service/register" ->
                write(
                        exchange,
                        () -> registry.register(
                                ServiceDecoder.decode(body(exchange), Author.API),
                                exchange.flag("replace-existing-checks", false)));
            case "check/register" ->
                write(exchange, () -> registry.register(CheckDecoder.decode(body(exchange), Author.API)));
            case "service/deregister/" -> write(exchange, () -> registry.deregisterService(notOfAJob(id)));
            case "check/deregister/" -> write(exchange, () -> registry.deregisterCheck(notOfAJob(id)));
            case "check/pass/" -> write(exchange, () -> registry.report(id, noted(exchange, CheckStatus.PASSING)));
            case "check/warn/" -> write(exchange, () -> registry.report(id, noted(exchange, CheckStatus.WARNING)));
            case "check/fail/" -> write(exchange, () -> registry.report(id, noted(exchange, CheckStatus.CRITICAL)));
            case "check/update/" -> write(exchange, () -> registry.report(id, update(Fields.of(body(exchange)))));
            case "maintenance", "service/maintenance/" -> write(exchange, () -> maintain(exchange, notOfAJob(id)));
            case "reload" -> write(exchange, this::reload);
            default -> throw unserved(route);
        }
    }

    private ConsulAgentReads read(Exchange exchange, ConsulAgentRights rights) {
        exchange.allow("GET");
        return new ConsulAgentReads(agent, exchange, rights);
    }

    private void write(Exchange exchange, Write write) throws IOException {
        exchange.allow("PUT");
        write.apply();
        agent.awaitCatalog().run();
        exchange.text(200, "");
    }

    private static ConfigValue body(Exchange exchange) {
        return JsonValues.parse(exchange.call().body());
    }

    private static String notOfAJob(String id) {
        if (id.startsWith("_nomad-")) {
            throw Refusal.badRequest("\"" + id + "\" belongs to a job, and follows its allocation");
        }
        return id;
    }

    private static Verdict noted(Exchange exchange, CheckStatus status) {
        return new Verdict(status, exchange.parameter("note").orElse(""));
    }

    private static Verdict update(Fields fields) {
        Verdict verdict = new Verdict(fields.status("Status"), fields.anyText("Output"));
        fields.finish();
        return verdict;
    }

    private void maintain(Exchange exchange, String serviceId) throws IOException {
        exchange.required("enable");
        String reason = exchange.parameter("reason").orElse("");
        if (reason.length() > LONGEST_REASON) {
            throw Refusal.badRequest("parameter reason is longer than " + LONGEST_REASON + " characters");
        }
        agent.registry().maintain(serviceId, exchange.flag("enable", false), reason);
    }

    private void reload() {
        Loop.await(agent.reloader().reload(), RELOAD_PATIENCE).ifPresent(why -> {
            throw new Refusal(500, "The new configuration was refused, and the old one stays: " + why);
        });
    }

    private static Refusal unserved(String route) {
        return switch (route.split("/", 2)[0]) {
            case "connect" -> new Refusal(501, "Muster does not support Consul Connect");
            case "token" -> new Refusal(501, "an agent's tokens come from its configuration");
            case "join", "leave", "force-leave" ->
                new Refusal(
                        501,
                        "Muster has no gossip pool to join or leave: agents dial the servers in their configuration");
            case "metrics", "host", "monitor" ->
                new Refusal(
                        501,
                        "Muster does not serve Consul's agent " + route
                                + "; its own are at /v1/metrics on the http port");
            default -> Refusal.notFound("no such route: " + PREFIX + route);
        };
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    private static final class KeptReply implements ClientApi.Reply {
        final ByteArrayOutputStream body = new ByteArrayOutputStream();
        int status;
        String contentType = Exchange.TEXT;

        @Override
        public OutputStream begin(int givenStatus, String givenType) {
            status = givenStatus;
            contentType = givenType;
            return body;
        }

        @Override
        public boolean abandoned() {
            return false;
        }
    }
}
