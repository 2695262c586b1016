package muster.client.api;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.client.discovery.LocalJobService;
import muster.client.discovery.registry.Registry;
import muster.protocol.agent.AgentNode;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.rpc.WireJson;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** What an agent has, in the shapes of Consul's {@code /v1/agent/} routes. */
record ConsulJson(AgentNode node, List<LocalService> services, List<LocalCheck> checks) {
    static final WireJson WRITER = new WireJson(component -> {
        String name = component.name();
        return (Character.toUpperCase(name.charAt(0)) + name.substring(1)).replaceFirst("Id$", "ID");
    });

    private static final int ALIVE = 1;

    record Service(
            String kind,
            String id,
            String service,
            List<String> tags,
            SortedMap<String, String> meta,
            int port,
            String address,
            SortedMap<String, LocalService.TaggedAddress> taggedAddresses,
            LocalService.Weights weights,
            boolean enableTagOverride,
            String contentHash,
            String datacenter) {}

    record Check(
            String node,
            String checkId,
            String name,
            String status,
            String notes,
            String output,
            String serviceId,
            String serviceName,
            List<String> serviceTags,
            String type,
            String interval,
            String timeout,
            Nothing definition,
            long createIndex,
            long modifyIndex) {}

    record Health(String aggregatedStatus, Service service, List<Check> checks) {}

    record Self(
            Config config,
            Config debugConfig,
            Member member,
            SortedMap<String, SortedMap<String, String>> stats,
            SortedMap<String, String> meta) {}

    record Config(
            String datacenter,
            String primaryDatacenter,
            String nodeName,
            String nodeId,
            boolean server,
            String version,
            String revision) {}

    record Member(String name, String addr, int port, SortedMap<String, String> tags, int status) {}

    record Version(String humanVersion) {}

    record Nothing() {}

    static ConsulJson of(AgentNode node, Registry.Contents own, List<LocalJobService> ofJobs) {
        List<LocalService> services = new ArrayList<>(own.services());
        List<LocalCheck> checks = new ArrayList<>(own.checks());
        for (LocalJobService entry : ofJobs) {
            services.add(entry.service());
            checks.addAll(entry.checks());
        }
        return new ConsulJson(node, services, checks);
    }

    /** One blank service and one blank check, which show a filter what fields there are. */
    ConsulJson specimen() {
        return new ConsulJson(node, List.of(LocalService.BLANK), List.of(LocalCheck.BLANK));
    }

    SortedMap<String, Service> servicesById() {
        SortedMap<String, Service> byId = new TreeMap<>();
        services.forEach(service -> byId.put(service.id(), describe(service)));
        return byId;
    }

    private Service describe(LocalService service) {
        return new Service(
                "",
                service.id(),
                service.name(),
                service.tags(),
                service.meta(),
                service.port(),
                service.address(),
                service.taggedAddresses(),
                service.weights(),
                service.enableTagOverride(),
                HexFormat.of()
                        .formatHex(
                                Bytes.sha256(Bytes.copyOf(WRITER.write(service)))
                                        .toArray(),
                                0,
                                Long.BYTES),
                node.datacenter());
    }

    SortedMap<String, Check> checksById() {
        Map<String, LocalService> owners = new HashMap<>();
        services.forEach(service -> owners.put(service.id(), service));
        SortedMap<String, Check> byId = new TreeMap<>();
        checks.forEach(check -> byId.put(check.id(), describe(check, owners.get(check.serviceId()))));
        return byId;
    }

    private Check describe(LocalCheck check, @Nullable LocalService owner) {
        return new Check(
                node.name(),
                check.id(),
                check.name(),
                check.status().label(),
                check.notes(),
                check.output(),
                check.serviceId(),
                owner == null ? "" : owner.name(),
                owner == null ? List.of() : owner.tags(),
                check.type(),
                check.procedure().intervalText(),
                check.procedure().timeoutText(),
                new Nothing(),
                0,
                0);
    }

    /** Its own checks and the node's. */
    private Stream<LocalCheck> checksOf(LocalService service) {
        return checks.stream()
                .filter(check ->
                        check.serviceId().isEmpty() || check.serviceId().equals(service.id()));
    }

    CheckStatus statusOf(LocalService service) {
        return checksOf(service).map(LocalCheck::status).reduce(CheckStatus.PASSING, CheckStatus::orWorse);
    }

    Health healthOf(LocalService service) {
        boolean maintained = checksOf(service).anyMatch(check -> check.type().equals("maintenance"));
        return new Health(
                maintained ? "maintenance" : statusOf(service).label(),
                describe(service),
                checksOf(service)
                        .map(check -> describe(check, check.serviceId().isEmpty() ? null : service))
                        .toList());
    }

    Self self(String version) {
        Config config =
                new Config(node.datacenter(), node.datacenter(), node.name(), node.id(), node.server(), version, "");
        Map<String, String> tags = Map.of(
                "role",
                node.server() ? "consul" : "node",
                "dc",
                node.datacenter(),
                "id",
                node.id(),
                "build",
                version,
                "vsn",
                "2");
        Map<String, SortedMap<String, String>> stats = Map.of(
                "agent",
                        TreePMap.from(Map.of(
                                "services",
                                Integer.toString(services.size()),
                                "checks",
                                Integer.toString(checks.size()))),
                "build", TreePMap.singleton("version", version),
                "consul", TreePMap.singleton("server", Boolean.toString(node.server())));
        return new Self(
                config,
                config,
                new Member(node.name(), node.address(), 0, TreePMap.from(tags), ALIVE),
                TreePMap.from(stats),
                node.meta());
    }
}
