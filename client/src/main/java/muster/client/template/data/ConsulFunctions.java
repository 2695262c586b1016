package muster.client.template.data;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import muster.client.template.language.Library;
import muster.client.template.value.Arguments;
import muster.client.template.value.Nil;
import muster.client.template.value.Quoting;
import muster.client.template.value.Struct;
import muster.client.template.value.Utf8;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import muster.protocol.agent.TemplateQuery;
import muster.protocol.agent.TemplateQuery.Kind;

/** The functions that read keys and the catalog. A name may end in {@code @datacenter}, which must be the cluster's. */
public final class ConsulFunctions {
    private static final String PLACE = "(?:@(?<datacenter>[\\w.-]+))?(?:~[\\w.-]+)?";
    private static final Pattern KEY = Pattern.compile("/?(?<name>[^@]{0,4096}+)" + PLACE);
    private static final Pattern NODE = Pattern.compile("(?<name>[\\w.-]{0,1024}+)" + PLACE);
    private static final Pattern SERVICE = Pattern.compile(
            "(?:(?<tag>[\\w=:./-]{1,1024})\\.)?(?<name>[\\w-]{1,1024}+)" + PLACE + "(?:\\|(?<health>[\\w, ]*))?");
    /** From best to worst. */
    private static final List<String> STATUSES = List.of("passing", "warning", "critical", "maintenance");

    private final Source source;
    private final String ownNode;

    public ConsulFunctions(Source source, String ownNode) {
        this.source = source;
        this.ownNode = ownNode;
    }

    public void addTo(Library library) {
        library.add("key", 1, call -> call.text(0).isEmpty() ? "" : value(source.require(query(Kind.KEY, KEY, call))));
        library.add(
                "keyExists", 1, call -> !source.read(query(Kind.KEY, KEY, call)).isEmpty());
        library.add("keyOrDefault", 2, call -> {
            String value = value(source.read(query(Kind.KEY, KEY, call)));
            return value.isEmpty() ? call.text(1) : value;
        });
        library.add("ls", 1, call -> pairs(call, false, false));
        library.add("tree", 1, call -> pairs(call, true, false));
        library.add("safeLs", 1, call -> pairs(call, false, true));
        library.add("safeTree", 1, call -> pairs(call, true, true));
        library.add("datacenters", 0, 1, call -> datacenters());
        library.add("service", 1, 2, this::service);
        library.add("services", 0, 1, call -> {
            Document all = source.read(query(Kind.SERVICES, NODE, call));
            return all.names().stream()
                    .map(name -> new Struct("CatalogSnippet").with("Name", name).with("Tags", all.sortedTexts(name)))
                    .toList();
        });
        library.add(
                "nodes",
                0,
                1,
                call -> source.read(query(Kind.NODES, NODE, call))
                        .elements()
                        .map(ConsulFunctions::node)
                        .toList());
        library.add("node", 0, 1, this::nodeWithServices);
    }

    private List<String> datacenters() {
        return source.read(new TemplateQuery(Kind.DATACENTERS, "", ""))
                .elements()
                .map(name -> Values.text(name.json()))
                .toList();
    }

    private TemplateQuery query(Kind kind, Pattern form, Arguments call) {
        return new TemplateQuery(kind, "", parse(form, call.textOr(0, "")).group("name"));
    }

    private Matcher parse(Pattern form, String written) {
        Matcher parts = form.matcher(written);
        if (!parts.matches()) {
            throw new ValueException("invalid format: " + Quoting.quote(written));
        }
        String datacenter = parts.group("datacenter");
        List<String> known = datacenter == null ? List.of() : datacenters();
        if (!known.isEmpty() && !known.contains(datacenter)) {
            throw new ValueException("there is no datacenter %s, only %s".formatted(datacenter, known.get(0)));
        }
        return parts;
    }

    private static String value(Document entry) {
        return Utf8.decode(Base64.getDecoder().decode(entry.text("Value")));
    }

    /** Folders themselves are left out. */
    private List<Struct> pairs(Arguments call, boolean deep, boolean required) {
        if (call.text(0).isEmpty()) {
            return List.of();
        }
        TemplateQuery query = query(Kind.KEY_TREE, KEY, call);
        List<Struct> pairs = new ArrayList<>();
        (required ? source.require(query) : source.read(query)).elements().forEach(entry -> {
            String key = entry.text("Key").substring(query.name().length()).replaceFirst("^/+", "");
            if (!key.isEmpty() && (deep ? !key.endsWith("/") : !key.contains("/"))) {
                Struct pair = new Struct("KeyPair")
                        .with("Path", entry.text("Key"))
                        .with("Key", key)
                        .with("Value", value(entry));
                pairs.add(entry.copyTo(pair, "CreateIndex", "ModifyIndex", "LockIndex", "Flags", "Session"));
            }
        });
        return pairs;
    }

    private List<Struct> service(Arguments call) {
        if (call.text(0).isEmpty()) {
            return List.of();
        }
        Matcher parts = parse(SERVICE, call.text(0) + (call.count() > 1 ? "|" + call.text(1) : ""));
        Set<String> wanted = statuses(requireNonNullElse(parts.group("health"), ""));
        String tag = parts.group("tag");
        return source.read(new TemplateQuery(Kind.SERVICE, "", parts.group("name")))
                .elements()
                .filter(each -> wanted.contains("any") || wanted.contains(status(each)))
                .filter(each -> tag == null
                        || each.get("Service").sortedTexts("Tags").stream().anyMatch(tag::equalsIgnoreCase))
                .sorted(Comparator.<Document, String>comparing(
                                each -> each.get("Node").text("Node"))
                        .thenComparing(each -> each.get("Service").text("ID")))
                .map(ConsulFunctions::instance)
                .toList();
    }

    private static Set<String> statuses(String written) {
        Set<String> wanted = Arrays.stream(written.split(",", -1))
                .map(String::strip)
                .filter(each -> !each.isEmpty())
                .collect(Collectors.toSet());
        if (!wanted.stream().allMatch(each -> each.equals("any") || STATUSES.contains(each))) {
            throw new ValueException(
                    "invalid filter %s: use any, %s".formatted(Quoting.quote(written), String.join(", ", STATUSES)));
        }
        return wanted.isEmpty() ? Set.of("passing") : wanted;
    }

    private static String status(Document instance) {
        return instance.get("Checks")
                .elements()
                .map(check -> check.text("CheckID").matches("_(node|service)_maintenance.*")
                        ? "maintenance"
                        : check.text("Status"))
                .max(Comparator.comparingInt(STATUSES::indexOf))
                .orElse("passing");
    }

    private static Struct instance(Document instance) {
        Document node = instance.get("Node");
        Document service = instance.get("Service");
        return new Struct("HealthService")
                .with("Node", node.text("Node"))
                .with("NodeID", node.text("ID"))
                .with("NodeAddress", node.text("Address"))
                .with("NodeTaggedAddresses", node.textMap("TaggedAddresses"))
                .with("NodeMeta", node.textMap("Meta"))
                .with("ServiceMeta", service.textMap("Meta"))
                .with("Address", (service.text("Address").isEmpty() ? node : service).text("Address"))
                .with("ServiceTaggedAddresses", service.get("TaggedAddresses").json())
                .with("ID", service.text("ID"))
                .with("Name", service.text("Service"))
                .with("Tags", service.sortedTexts("Tags"))
                .with(
                        "Checks",
                        instance.get("Checks")
                                .elements()
                                .map(ConsulFunctions::check)
                                .toList())
                .with("Status", status(instance))
                .with("Port", service.number("Port"))
                .with("Weights", service.get("Weights").copyTo(new Struct("AgentWeights"), "Passing", "Warning"));
    }

    private static Struct check(Document check) {
        return check.copyTo(
                        new Struct("HealthCheck"),
                        "Node",
                        "CheckID",
                        "Name",
                        "Status",
                        "Notes",
                        "Output",
                        "ServiceID",
                        "ServiceName")
                .with("ServiceTags", check.sortedTexts("ServiceTags"))
                .with("Type", check.text("Type"));
    }

    private static Struct node(Document node) {
        return node.copyTo(new Struct("Node"), "ID", "Node", "Address", "Datacenter")
                .with("TaggedAddresses", node.textMap("TaggedAddresses"))
                .with("Meta", node.textMap("Meta"));
    }

    /** Without a name it is the client's own node, which is waited for, since its agent may only just have started. */
    private Struct nodeWithServices(Arguments call) {
        TemplateQuery query = query(Kind.NODE, NODE, call);
        Document found =
                query.name().isEmpty() ? source.require(new TemplateQuery(Kind.NODE, "", ownNode)) : source.read(query);
        List<Struct> services = found.isEmpty()
                ? List.of()
                : found.get("Services").names().stream()
                        .map(id -> nodeService(found.get("Services").get(id)))
                        .toList();
        return new Struct("CatalogNode")
                .with("Node", found.isEmpty() ? Nil.NIL : node(found.get("Node")))
                .with("Services", services);
    }

    private static Struct nodeService(Document service) {
        Struct struct = service.copyTo(new Struct("CatalogNodeService"), "ID", "Service")
                .with("Tags", service.sortedTexts("Tags"))
                .with("Meta", service.textMap("Meta"));
        return service.copyTo(struct, "Port", "Address", "EnableTagOverride");
    }
}
