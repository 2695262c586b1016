package muster.client.discovery.definition;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import muster.client.discovery.check.Cadence;
import muster.client.discovery.check.Probe;
import muster.client.discovery.check.Test;
import muster.client.discovery.run.Tls;
import muster.client.servers.ServerAddress;
import muster.protocol.agent.LocalService;
import muster.protocol.spec.ConfigValue;

/** Reads a check in the form that Consul's configuration and API share. */
public final class CheckDecoder {
    private static final Duration NETWORK_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration SCRIPT_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration UDP_PATIENCE = Duration.ofSeconds(1);
    private static final int MOST_IN_A_ROW = 1_000_000;
    private static final int MOST_OUTPUT_BYTES = 64 * 1024;

    private CheckDecoder() {}

    /** A check that stands by itself. Throws {@link IllegalArgumentException} naming the field at fault. */
    public static CheckDefinition decode(ConfigValue value, Author author) {
        Fields fields = Fields.of(value);
        String id = fields.text("id", fields.text("check_id", fields.text("name")));
        if (id.isEmpty()) {
            throw fields.problem("name", "is required");
        }
        return decode(fields, author, id, id, fields.text("service_id"));
    }

    /** A check inside its service, which lends it an id and a name. */
    static CheckDefinition decodeWithin(LocalService service, String usualId, Fields fields, Author author) {
        if (!fields.text("service_id", service.id()).equals(service.id())) {
            throw fields.problem("service_id", "names another service than the one that the check is in");
        }
        String id = fields.text("id", fields.text("check_id", usualId));
        return decode(fields, author, id, "Service '" + service.name() + "' check", service.id());
    }

    private static CheckDefinition decode(Fields fields, Author author, String id, String usualName, String serviceId) {
        if (id.equals("serfHealth")
                || id.startsWith("_nomad-")
                || id.matches("_node_maintenance|_service_maintenance:.*")) {
            throw fields.problem("id", Fields.quote(id) + " is reserved");
        }
        fields.refuse(
                "Muster runs TTL, HTTP, TCP, UDP, alias and script checks only",
                "grpc",
                "grpc_use_tls",
                "h2ping",
                "h2ping_use_tls",
                "os_service",
                "docker_container_id");
        fields.refuse("an alias stands for a service of its own agent", "alias_node");
        fields.refuse("write args instead", "script");
        fields.refuse("Muster has no Consul namespaces or partitions", "namespace", "partition");
        // Consul, too, takes these with a check of any type.
        fields.accept(
                "token",
                "shell",
                "method",
                "header",
                "body",
                "disable_redirects",
                "tcp_use_tls",
                "interval",
                "timeout");
        Probe probe = probe(fields, author);
        CheckDefinition check = new CheckDefinition(
                id,
                fields.text("name", usualName),
                serviceId,
                fields.text("notes"),
                probe,
                cadence(fields, probe),
                fields.has("status") ? fields.status("status") : null,
                fields.duration("deregister_critical_service_after", Duration.ZERO));
        fields.finish();
        return check;
    }

    private static Probe probe(Fields fields, Author author) {
        if (author == Author.API) {
            fields.refuse("scripts come only from an agent's own configuration", "args", "script_args");
        }
        List<String> kinds = Stream.of("ttl", "http", "tcp", "udp", "alias_service", "args", "script_args")
                .filter(kind -> fields.has(kind)
                        && !(kind.equals("ttl")
                                && fields.duration(kind, Duration.ZERO).isZero()))
                .toList();
        if (kinds.size() != 1) {
            throw new IllegalArgumentException(
                    "a check needs exactly one of ttl, http, tcp, udp, alias_service and args"
                            + (kinds.isEmpty() ? "" : ", but has " + String.join(" and ", kinds)));
        }
        Tls tls = new Tls(fields.text("tls_server_name"), fields.flag("tls_skip_verify"));
        return switch (kinds.get(0)) {
            case "ttl" -> new Probe.Ttl(fields.duration("ttl", Duration.ZERO));
            case "http" ->
                new Probe.Http(
                        fields.httpCall("http", "GET", tls, !fields.flag("disable_redirects")), fields.text("body"));
            case "tcp" -> {
                ServerAddress address = address(fields, "tcp");
                yield new Probe.Tcp(address.host(), address.port(), fields.flag("tcp_use_tls") ? tls : null);
            }
            case "udp" -> {
                ServerAddress address = address(fields, "udp");
                // The wait for an answer must end before the check as a whole times out.
                Duration patience = Collections.min(List.of(
                        UDP_PATIENCE,
                        fields.duration("timeout", NETWORK_TIMEOUT).dividedBy(2)));
                yield new Probe.Udp(address.host(), address.port(), patience);
            }
            case "alias_service" -> new Probe.Alias(fields.text("alias_service"));
            default -> new Probe.Program(fields.texts(kinds.get(0)));
        };
    }

    private static ServerAddress address(Fields fields, String name) {
        String text = fields.text(name);
        String problem = "must be of the form host:port, not " + Fields.quote(text);
        if (!text.matches(".*:[0-9]+")) {
            throw fields.problem(name, problem);
        }
        try {
            return ServerAddress.parse(text.startsWith(":") ? "localhost" + text : text);
        } catch (IllegalArgumentException e) {
            throw fields.problem(name, problem);
        }
    }

    private static Cadence cadence(Fields fields, Probe probe) {
        Duration interval = fields.duration("interval", Duration.ZERO);
        if (interval.isZero() == (probe instanceof Test)) {
            throw fields.problem(
                    "interval", interval.isZero() ? "is required" : "does not go with a check of type " + probe.type());
        }
        int warning = fields.number("failures_before_warning", 0, 0, MOST_IN_A_ROW);
        int critical = fields.number("failures_before_critical", 0, 0, MOST_IN_A_ROW);
        if (warning > critical) {
            throw fields.problem("failures_before_warning", "must not be above failures_before_critical");
        }
        int output = fields.number("output_max_size", 0, 0, MOST_OUTPUT_BYTES);
        return new Cadence(
                interval.isZero() ? interval : Collections.max(List.of(interval, Cadence.SHORTEST_INTERVAL)),
                fields.duration("timeout", probe instanceof Probe.Program ? SCRIPT_TIMEOUT : NETWORK_TIMEOUT),
                fields.number("success_before_passing", 0, 0, MOST_IN_A_ROW),
                warning,
                critical,
                output == 0 ? Cadence.USUAL_OUTPUT_LIMIT : output);
    }
}
