package muster.http.nomad.allocation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import muster.http.json.Json;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.PortClaim;
import muster.protocol.node.Capacity;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.network.Port;
import muster.protocol.spec.placement.Resources;

/** What an allocation holds, in today's form and in the older one that Nomad's CLI still reads. */
final class ResourceJson {
    private final Claim claim;
    private final List<TaskSpec> tasks;
    private final List<Network> networks;

    ResourceJson(Allocation allocation, JobSpec job) {
        claim = allocation.claim();
        GroupSpec group = job.group(allocation.group());
        tasks = group == null ? List.of() : group.tasks();
        networks = group == null ? List.of() : group.networks();
    }

    ObjectNode allocated() {
        ObjectNode json = Json.object();
        ObjectNode byTask = json.putObject("Tasks");
        ObjectNode lifecycles = json.putObject("TaskLifecycles");
        for (TaskSpec task : tasks) {
            ObjectNode held = byTask.putObject(task.name()).putNull("Devices").putNull("Networks");
            held.putObject("Cpu").put("CpuShares", task.resources().cpu()).putNull("ReservedCores");
            held.putObject("Memory")
                    .put("MemoryMB", task.resources().memoryMb())
                    .put("MemoryMaxMB", claim.memoryMaxMb(task.resources()));
            lifecycles.set(
                    task.name(),
                    Json.orNull(
                            task.lifecycle(),
                            lifecycle -> Json.object()
                                    .put("Hook", lifecycle.hook().text())
                                    .put("Sidecar", lifecycle.sidecar())));
        }
        ObjectNode shared =
                json.putObject("Shared").put("DiskMB", claim.resources().diskMb());
        shared.set("Networks", networks());
        shared.set("Ports", Json.listOrNull(claim.ports(), port -> port(port).put("HostIP", port.address())));
        return json;
    }

    void addOlderForms(ObjectNode allocation) {
        Capacity total = claim.resources();
        long mostMemory = tasks.stream()
                .mapToLong(task -> Math.max(task.resources().memoryMb(), claim.memoryMaxMb(task.resources())))
                .sum();
        allocation.set("Resources", older(total, mostMemory).set("Networks", networks()));
        allocation.set(
                "SharedResources", older(new Capacity(0, 0, total.diskMb()), 0).set("Networks", networks()));
        ObjectNode byTask = allocation.putObject("TaskResources");
        for (TaskSpec task : tasks) {
            Resources asked = task.resources();
            byTask.set(
                    task.name(),
                    older(new Capacity(asked.cpu(), asked.memoryMb(), 0), claim.memoryMaxMb(asked))
                            .put("Cores", asked.cores()));
        }
    }

    private static ObjectNode older(Capacity amounts, long mostMemoryMb) {
        return Json.object()
                .put("CPU", amounts.cpuMhz())
                .put("MemoryMB", amounts.memoryMb())
                .put("MemoryMaxMB", mostMemoryMb)
                .put("DiskMB", amounts.diskMb())
                .put("Cores", 0)
                .put("IOPS", 0)
                .put("SecretsMB", 0)
                .putNull("Devices")
                .putNull("NUMA")
                .putNull("Networks");
    }

    private JsonNode networks() {
        if (claim.ports().isEmpty()) {
            return Json.object().nullNode();
        }
        Set<String> fixed = networks.stream()
                .flatMap(network -> network.reservedPorts().stream())
                .map(Port::label)
                .collect(Collectors.toSet());
        ObjectNode network = Json.object().put("IP", claim.ports().get(0).address());
        if (!networks.isEmpty() && !networks.get(0).mode().isEmpty()) {
            network.put("Mode", networks.get(0).mode());
        }
        for (PortClaim port : claim.ports()) {
            network.withArrayProperty(fixed.contains(port.label()) ? "ReservedPorts" : "DynamicPorts")
                    .add(port(port).put("HostNetwork", "default"));
        }
        return Json.array().add(network);
    }

    private static ObjectNode port(PortClaim port) {
        ObjectNode json = Json.object().put("Label", port.label()).put("Value", port.value());
        return port.to() == 0 ? json : json.put("To", port.to());
    }
}
