package muster.client.api;

import static muster.protocol.acl.Capability.READ;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import muster.protocol.agent.AgentRpc;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalService;
import muster.protocol.agent.Sift;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Shape;

/** The routes under {@code /v1/agent/} that only look. */
record ConsulAgentReads(ConsulAgentApi.Agent agent, Exchange exchange, ConsulAgentRights rights) {
    private static final Duration SIFT_TIMEOUT = Duration.ofSeconds(5);

    private ConsulJson present() {
        return present(agent);
    }

    static ConsulJson present(ConsulAgentApi.Agent agent) {
        return ConsulJson.of(
                agent.node().get(),
                agent.registry().contents(),
                agent.jobServices().get());
    }

    void self() throws IOException {
        answer(200, Shape.of(ConsulJson.Self.class), present().self(agent.version()));
    }

    void version() throws IOException {
        answer(200, Shape.of(ConsulJson.Version.class), new ConsulJson.Version(agent.version()));
    }

    void services() throws IOException {
        list(ConsulJson::servicesById, ConsulJson.Service.class, service -> rights.onService(service.service(), READ));
    }

    void checks() throws IOException {
        list(ConsulJson::checksById, ConsulJson.Check.class, check -> rights.onOwner(check.serviceName(), READ));
    }

    void service(String id) throws IOException {
        if (!exchange.parameter("hash").orElse("").isEmpty()) {
            throw new Refusal(501, "waiting on a service's hash is for Consul Connect, which Muster does not support");
        }
        ConsulJson.Service service = present().servicesById().get(id);
        if (service == null) {
            throw Refusal.notFound("Unknown service ID \"" + id + "\"");
        }
        answer(200, Shape.of(ConsulJson.Service.class), service);
    }

    /** The status of the answer is that of the worst instance, so that a load balancer needs to read no more. */
    void health(String key, boolean byId) throws IOException {
        ConsulJson present = present();
        List<LocalService> found = present.services().stream()
                .filter(service -> key.equals(byId ? service.id() : service.name()))
                .toList();
        CheckStatus worst = found.stream()
                .map(present::statusOf)
                .reduce(CheckStatus::orWorse)
                .orElseThrow(() -> Refusal.notFound("Unknown service " + (byId ? "ID" : "name") + " \"" + key + "\""));
        int status = switch (worst) {
            case PASSING -> 200;
            case WARNING -> 429;
            case CRITICAL -> 503;
        };
        Shape health = Shape.of(ConsulJson.Health.class);
        if (exchange.choice("format", "json", "text").equals("text")) {
            exchange.text(status, worst.label());
        } else if (byId) {
            answer(status, health, present.healthOf(found.get(0)));
        } else {
            answer(
                    status,
                    new Shape.ListOf(health),
                    found.stream().map(present::healthOf).toList());
        }
    }

    private <T extends Record> void list(
            Function<ConsulJson, SortedMap<String, T>> items, Class<T> type, Predicate<T> shown) throws IOException {
        ConsulJson present = present();
        SortedMap<String, T> all = items.apply(present);
        all.values().removeIf(shown.negate());
        String filter = exchange.parameter("filter").orElse("");
        if (!filter.isBlank()) {
            all.keySet()
                    .retainAll(matching(
                            filter,
                            all,
                            items.apply(present.specimen()).values().iterator().next()));
        }
        answer(200, new Shape.MapOf(Shape.Scalar.STRING, Shape.of(type)), all);
    }

    private Set<String> matching(String filter, SortedMap<String, ? extends Record> all, Record specimen) {
        SortedMap<String, Bytes> objects = new TreeMap<>();
        all.forEach((id, object) -> objects.put(id, Bytes.copyOf(ConsulJson.WRITER.write(object))));
        Sift.Answer answer;
        try {
            answer = agent.servers()
                    .call(
                            AgentRpc.SIFT,
                            new Sift(filter, objects, Bytes.copyOf(ConsulJson.WRITER.write(specimen))),
                            SIFT_TIMEOUT);
        } catch (IOException e) {
            throw new Refusal(503, "a filter needs a server, and none answers: " + e.getMessage());
        }
        if (!answer.problem().isEmpty()) {
            throw Refusal.badRequest(answer.problem());
        }
        return Set.copyOf(answer.matching());
    }

    private void answer(int status, Shape shape, Object value) throws IOException {
        exchange.begin(status, Exchange.JSON).write(ConsulJson.WRITER.write(shape, value));
    }
}
