package muster.http.nomad.node;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.http.json.Json;
import muster.http.nomad.Stamps;
import muster.protocol.node.Capacity;
import muster.protocol.node.Drain;
import muster.protocol.node.DrainRecord;
import muster.protocol.node.Node;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.NodeNetwork;
import muster.protocol.node.NodeNote;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** A node, whole or as an entry of a list. */
public final class NodeJson {
    private NodeJson() {}

    static ObjectNode stub(ClusterState state, Node node) {
        NodeInfo info = node.info();
        return common(state, node)
                .put("Address", info.httpAddress().replaceFirst(":\\d+$", "").replaceAll("[\\[\\]]", ""))
                .put("Version", info.attributes().getOrDefault("muster.version", ""));
    }

    public static ObjectNode whole(ClusterState state, Node node) {
        NodeInfo info = node.info();
        ObjectNode json = common(state, node)
                .put("HTTPAddr", info.httpAddress())
                .put("TLSEnabled", info.attributes().containsKey(NodeInfo.HTTPS_ATTRIBUTE))
                .put("SecretID", "")
                .put("StatusUpdatedAt", node.statusSince().getEpochSecond())
                .put("NodeMaxAllocs", 0)
                .putNull("HostNetworks");
        Stream.of("Links", "CSIControllerPlugins", "CSINodePlugins").forEach(json::putObject);
        json.set("Attributes", Json.texts(info.attributes()));
        json.set("Meta", Json.texts(info.meta()));
        json.set("DrainStrategy", Json.orNull(node.maintenance().drain(), NodeJson::drain));
        json.set("Events", Json.array(node.notes(), NodeJson::note));
        return withResources(json, info);
    }

    private static ObjectNode common(ClusterState state, Node node) {
        NodeInfo info = node.info();
        Stamp stamp = state.stamp(Table.NODE.row(node.id()));
        ObjectNode json = Stamps.indexes(stamp)
                .put("ID", info.id())
                .put("Name", info.name())
                .put("Datacenter", info.datacenter())
                .put("NodeClass", info.nodeClass())
                .put("NodePool", info.nodePool())
                .put("Status", node.status().label())
                .put("StatusDescription", "")
                .put("Drain", node.maintenance().drain() != null)
                .put("SchedulingEligibility", node.maintenance().eligible() ? "eligible" : "ineligible");
        ObjectNode volumes = json.putObject("HostVolumes");
        info.hostVolumes()
                .forEach((name, volume) -> volumes.putObject(name)
                        .put("Name", name)
                        .put("ID", "")
                        .put("Path", volume.path())
                        .put("ReadOnly", volume.readOnly()));
        ObjectNode drivers = json.putObject("Drivers");
        info.drivers()
                .forEach((name, driver) -> drivers.putObject(name)
                        .put("Detected", driver.detected())
                        .put("Healthy", driver.healthy())
                        .put("HealthDescription", driver.description())
                        .put("UpdateTime", Json.time(node.statusSince()))
                        .set("Attributes", attributesOf(name, info)));
        return json.set("LastDrain", Json.orNull(node.maintenance().lastDrain(), NodeJson::lastDrain));
    }

    private static ObjectNode attributesOf(String driver, NodeInfo info) {
        String key = "driver." + driver;
        ObjectNode json = Json.texts(info.attributes().subMap(key + ".", key + "/"));
        String presence = info.attributes().get(key);
        return presence == null ? json : json.put(key, presence);
    }

    static ObjectNode withResources(ObjectNode json, NodeInfo info) {
        NodeNetwork network = info.network();
        ObjectNode total = amounts(info.total())
                .put("MinDynamicPort", network.minDynamicPort())
                .put("MaxDynamicPort", network.maxDynamicPort())
                .putNull("Devices");
        total.withObjectProperty("Cpu").put("TotalCpuCores", info.cpuCores()).putNull("ReservableCpuCores");
        boolean v6 = network.address().contains(":");
        total.putArray("Networks")
                .addObject()
                .put("Mode", "host")
                .put("Device", network.device())
                .put("IP", network.address())
                .put("CIDR", network.address() + (v6 ? "/128" : "/32"));
        total.putArray("NodeNetworks")
                .addObject()
                .put("Mode", "host")
                .put("Device", network.device())
                .putArray("Addresses")
                .addObject()
                .put("Address", network.address())
                .put("Alias", "default")
                .put("Family", v6 ? "ipv6" : "ipv4");
        ObjectNode reserved = amounts(info.reserved());
        reserved.putObject("Networks")
                .put(
                        "ReservedHostPorts",
                        network.reservedPorts().stream().map(String::valueOf).collect(Collectors.joining(",")));
        json.set("NodeResources", total);
        return json.set("ReservedResources", reserved);
    }

    private static ObjectNode amounts(Capacity capacity) {
        ObjectNode json = Json.object();
        json.putObject("Cpu").put("CpuShares", capacity.cpuMhz());
        json.putObject("Memory").put("MemoryMB", capacity.memoryMb());
        json.putObject("Disk").put("DiskMB", capacity.diskMb());
        return json;
    }

    private static ObjectNode drain(Drain drain) {
        return Json.object()
                .put("Deadline", drain.deadline().toNanos())
                .put("IgnoreSystemJobs", drain.ignoreSystemJobs())
                .put("StartedAt", Json.time(drain.startedAt()))
                .put("ForceDeadline", Json.time(drain.forceAt()));
    }

    private static ObjectNode lastDrain(DrainRecord drain) {
        return Json.object()
                .put("Status", drain.status().name().toLowerCase(Locale.ROOT))
                .put("StartedAt", Json.time(drain.startedAt()))
                .put("UpdatedAt", Json.time(drain.updatedAt()))
                .put("AccessorID", "")
                .set("Meta", Json.textsOrNull(drain.meta()));
    }

    private static ObjectNode note(NodeNote note) {
        return Json.object()
                .put("Message", note.message())
                .put("Subsystem", note.subsystem())
                .put("Timestamp", Json.time(note.time()))
                .put("CreateIndex", 0)
                .putNull("Details");
    }
}
