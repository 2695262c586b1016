package muster.http.consul.catalog;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import muster.http.consul.Conventions;
import muster.http.json.Fields;
import muster.protocol.agent.CheckProcedure;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.catalog.CatalogCommand;
import muster.protocol.catalog.NodeIdentity;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The bodies of {@code /v1/catalog/register} and {@code deregister}. Libraries send whole structures back, so the fields
 * that only reads fill in are passed over.
 */
final class RegistrationJson {
    private static final int HIGHEST_PORT = 65_535;
    private static final int MOST_META = 64;
    private static final int LONGEST_META_KEY = 128;
    private static final int LONGEST_META_VALUE = 512;
    private static final int LONGEST_OUTPUT = 4096;

    private RegistrationJson() {}

    static CatalogCommand register(Fields body) {
        body.allowOnly(
                "ID",
                "Node",
                "Address",
                "TaggedAddresses",
                "NodeMeta",
                "Service",
                "Check",
                "Checks",
                "SkipNodeUpdate",
                "Datacenter",
                "Namespace",
                "Partition",
                "Locality",
                "WriteRequest",
                "Token");
        body.refuse("Locality", "only Connect uses it");
        boolean keepIdentity = body.flag("SkipNodeUpdate");
        NodeIdentity node = new NodeIdentity(
                name(body, "Node", body.requiredText("Node")),
                name(body, "ID", body.text("ID")),
                name(body, "Address", keepIdentity ? body.text("Address") : body.requiredText("Address")),
                meta(body, "TaggedAddresses"),
                meta(body, "NodeMeta"));
        Fields service = body.object("Service");
        List<LocalCheck> checks = Stream.concat(
                        Stream.ofNullable(body.object("Check")), body.objects("Checks").stream())
                .map(check -> check(check, node.name()))
                .toList();
        return new CatalogCommand.Register(node, keepIdentity, service == null ? null : service(service), checks);
    }

    static CatalogCommand deregister(Fields body) {
        body.allowOnly(
                "Node",
                "ServiceID",
                "CheckID",
                "Address",
                "Datacenter",
                "Namespace",
                "Partition",
                "WriteRequest",
                "Token");
        return new CatalogCommand.Deregister(
                name(body, "Node", body.requiredText("Node")), body.text("ServiceID"), body.text("CheckID"));
    }

    /** A node as reads show it, which is how a transaction takes it. */
    static NodeIdentity node(Fields body) {
        body.allowOnly(
                "ID",
                "Node",
                "Address",
                "TaggedAddresses",
                "Meta",
                "Datacenter",
                "Partition",
                "PeerName",
                "Locality",
                "CreateIndex",
                "ModifyIndex");
        Conventions.requireDefaultTenancy(body);
        return new NodeIdentity(
                name(body, "Node", body.requiredText("Node")),
                name(body, "ID", body.text("ID")),
                name(body, "Address", body.requiredText("Address")),
                meta(body, "TaggedAddresses"),
                meta(body, "Meta"));
    }

    static LocalService service(Fields body) {
        body.allowOnly(
                "ID",
                "Service",
                "Tags",
                "Address",
                "Port",
                "Meta",
                "TaggedAddresses",
                "Weights",
                "EnableTagOverride",
                "Kind",
                "Proxy",
                "Connect",
                "SocketPath",
                "Locality",
                "PeerName",
                "Datacenter",
                "Namespace",
                "Partition",
                "ContentHash",
                "CreateIndex",
                "ModifyIndex");
        Conventions.requireDefaultTenancy(body);
        Fields connect = body.objectOrEmpty("Connect");
        if (!body.text("Kind").isEmpty()
                || connect.flag("Native")
                || connect.get("SidecarService") != null
                || !body.objectOrEmpty("Proxy").text("DestinationServiceName").isEmpty()) {
            throw Conventions.unsupported("Connect");
        }
        Stream.of("SocketPath", "Locality", "PeerName").forEach(field -> body.refuse(field, "only Connect uses it"));
        String name = name(body, "Service", body.requiredText("Service"));
        return new LocalService(
                body.text("ID").isEmpty() ? name : name(body, "ID", body.text("ID")),
                name,
                body.texts("Tags"),
                name(body, "Address", body.text("Address")),
                port(body),
                meta(body, "Meta"),
                taggedAddresses(body.objectOrEmpty("TaggedAddresses")),
                weights(body.objectOrEmpty("Weights")),
                body.flag("EnableTagOverride"));
    }

    private static SortedMap<String, LocalService.TaggedAddress> taggedAddresses(Fields body) {
        PSortedMap<String, LocalService.TaggedAddress> addresses = TreePMap.empty();
        for (String tag : body.names()) {
            Fields tagged = body.objectOrEmpty(tag);
            tagged.allowOnly("Address", "Port");
            addresses = addresses.plus(
                    tag, new LocalService.TaggedAddress(name(tagged, "Address", tagged.text("Address")), port(tagged)));
        }
        return addresses;
    }

    /** Go's library sends two zeros for weights that were never set. */
    private static LocalService.Weights weights(Fields body) {
        body.allowOnly("Passing", "Warning");
        int passing = requireNonNullElse(body.count("Passing"), 0);
        int warning = requireNonNullElse(body.count("Warning"), 0);
        if (passing == 0 && warning > 0) {
            throw body.invalid("Passing", "above 0");
        }
        return passing == 0 ? LocalService.Weights.DEFAULT : new LocalService.Weights(passing, warning);
    }

    static LocalCheck check(Fields body, String node) {
        body.allowOnly(
                "CheckID",
                "Name",
                "Status",
                "Notes",
                "Output",
                "ServiceID",
                "Type",
                "Definition",
                "Node",
                "ServiceName",
                "ServiceTags",
                "Interval",
                "Timeout",
                "ExposedPort",
                "PeerName",
                "Namespace",
                "Partition",
                "CreateIndex",
                "ModifyIndex");
        Conventions.requireDefaultTenancy(body);
        CheckProcedure procedure = ProcedureJson.read(body.objectOrEmpty("Definition"));
        if (!body.text("Node").isEmpty() && !body.text("Node").equalsIgnoreCase(node)) {
            throw body.invalid("Node", "the node that is being registered");
        }
        String output = body.text("Output");
        return new LocalCheck(
                name(
                        body,
                        "CheckID",
                        body.text("CheckID").isEmpty() ? body.requiredText("Name") : body.text("CheckID")),
                name(body, "Name", body.text("Name")),
                body.text("ServiceID"),
                body.text("Type").isEmpty() ? ProcedureJson.typeOf(procedure) : name(body, "Type", body.text("Type")),
                body.text("Notes"),
                body.text("Status").isEmpty()
                        ? CheckStatus.CRITICAL
                        : CheckStatus.labelled(body.text("Status"))
                                .orElseThrow(() -> body.invalid("Status", "passing, warning or critical")),
                output.substring(
                        0,
                        output.offsetByCodePoints(
                                0, Math.min(LONGEST_OUTPUT, output.codePointCount(0, output.length())))),
                procedure);
    }

    private static String name(Fields body, String field, String name) {
        return Conventions.name(body.nameOf(field), name);
    }

    private static int port(Fields body) {
        int port = requireNonNullElse(body.count("Port"), 0);
        if (port > HIGHEST_PORT) {
            throw body.invalid("Port", "at most " + HIGHEST_PORT);
        }
        return port;
    }

    private static SortedMap<String, String> meta(Fields body, String field) {
        SortedMap<String, String> meta = body.textMap(field);
        if (meta.size() > MOST_META
                || meta.entrySet().stream()
                        .anyMatch(pair -> pair.getKey().isEmpty()
                                || pair.getKey().length() > LONGEST_META_KEY
                                || pair.getValue().length() > LONGEST_META_VALUE)) {
            throw body.invalid(
                    field,
                    "at most %d pairs, with keys of 1 to %d characters and values of at most %d"
                            .formatted(MOST_META, LONGEST_META_KEY, LONGEST_META_VALUE));
        }
        return meta;
    }
}
