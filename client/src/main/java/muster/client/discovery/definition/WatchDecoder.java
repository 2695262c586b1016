package muster.client.discovery.definition;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import muster.client.discovery.run.Tls;
import muster.protocol.spec.ConfigValue;
import muster.protocol.watch.WatchTarget;

/** Reads one entry of {@code watches}, with Consul's keys. */
public final class WatchDecoder {
    private static final List<String> TYPES =
            List.of("key", "keyprefix", "services", "nodes", "service", "checks", "event");
    private static final List<String> STATES = List.of("any", "passing", "warning", "critical");
    private static final Duration WEBHOOK_TIMEOUT = Duration.ofSeconds(10);

    private WatchDecoder() {}

    /** Throws {@link IllegalArgumentException} naming the field at fault. */
    public static WatchSpec decode(ConfigValue value) {
        Fields fields = Fields.of(value);
        // A result that is not stale is as good as one that is.
        fields.accept("stale");

        WatchSpec watch = new WatchSpec(
                filtered(target(fields), fields), handler(fields), fields.text("datacenter"), fields.text("token"));
        fields.finish();
        return watch;
    }

    private static WatchTarget filtered(WatchTarget.Discovery whole, Fields fields) {
        if (!whole.takesFilter()) {
            fields.refuse("only watches of services, nodes, a service and checks take one", "filter");
        }
        return fields.has("filter") ? new WatchTarget.Filtered(whole, fields.text("filter")) : whole;
    }

    private static WatchTarget.Discovery target(Fields fields) {
        return switch (fields.oneOf("type", TYPES)) {
            case "key" -> new WatchTarget.Key(unrooted(fields.required("key")));
            case "keyprefix" -> new WatchTarget.KeyPrefix(unrooted(fields.required("prefix")));
            case "services" -> new WatchTarget.AllServices();
            case "nodes" -> new WatchTarget.AllNodes();
            case "service" ->
                new WatchTarget.Service(fields.required("service"), tags(fields), fields.flag("passingonly"));
            case "checks" -> checks(fields);
            default -> new WatchTarget.Events(fields.text("name"));
        };
    }

    /** Consul's client drops a leading slash, so "/" is the prefix of every key. */
    private static String unrooted(String key) {
        return key.startsWith("/") ? key.substring(1) : key;
    }

    private static List<String> tags(Fields fields) {
        List<String> tags = fields.isList("tag") ? fields.texts("tag") : List.of(fields.text("tag"));
        return tags.stream().filter(tag -> !tag.isEmpty()).distinct().sorted().toList();
    }

    private static WatchTarget.Discovery checks(Fields fields) {
        if (fields.has("service")) {
            fields.refuse("a watch of checks takes either service or state", "state");
            return new WatchTarget.Checks(fields.text("service"), "");
        }
        return new WatchTarget.Checks("", fields.has("state") ? fields.oneOf("state", STATES) : "any");
    }

    private static WatchSpec.Handler handler(Fields fields) {
        if (fields.has("handler_type")
                && fields.oneOf("handler_type", List.of("script", "http")).equals("http")) {
            fields.refuse("handler_type is \"http\"", "args", "handler");
            return webhook(fields.object("http_handler_config"));
        }
        fields.refuse("it needs handler_type = \"http\"", "http_handler_config");
        if (fields.has("args") == fields.has("handler")) {
            throw new IllegalArgumentException(
                    "a watch needs exactly one of args, handler and handler_type = \"http\"");
        }
        if (fields.has("args")) {
            return new WatchSpec.Handler.Program(fields.texts("args"));
        }
        String shell = Optional.ofNullable(System.getenv("SHELL"))
                .filter(path -> path.endsWith("sh"))
                .orElse("/bin/sh");
        return new WatchSpec.Handler.Program(List.of(shell, "-c", fields.text("handler")));
    }

    private static WatchSpec.Handler webhook(Fields fields) {
        var webhook = new WatchSpec.Handler.Webhook(
                fields.httpCall("path", "POST", new Tls("", fields.flag("tls_skip_verify")), false),
                fields.duration("timeout", WEBHOOK_TIMEOUT));
        fields.finish();
        return webhook;
    }
}
