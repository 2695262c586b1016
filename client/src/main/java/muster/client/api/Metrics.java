package muster.client.api;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import muster.client.allocation.AllocationView;
import muster.client.allocation.Allocations;
import muster.client.node.HostStats;
import muster.client.os.ProcessTable;
import muster.client.task.Work;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.job.Lineage;
import muster.protocol.node.Capacity;
import muster.protocol.node.NodeInfo;
import muster.protocol.spec.placement.Resources;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** A client's metrics. All are read off the present state at each scrape, so what has ended leaves no series. */
public record Metrics(
        Supplier<NodeInfo> node,
        Allocations allocations,
        HostStats host,
        AllocationStats usage,
        boolean perAllocation) {

    void serve(Exchange exchange) throws IOException {
        exchange.allow("GET");
        boolean json = exchange.choice("format", "json", "prometheus").equals("json");
        NodeInfo info = node.get();
        PSortedMap<String, String> labels = TreePMap.from(Map.of(
                "host", info.name(),
                "node_id", info.id(),
                "datacenter", info.datacenter(),
                "node_class", info.nodeClass().isEmpty() ? "none" : info.nodeClass(),
                "node_pool", info.nodePool()));
        Gauges gauges = new Gauges();
        List<AllocationView> all = allocations.list();
        measureHost(gauges, labels);
        measureAllocations(gauges, labels, info, all);
        if (perAllocation) {
            ProcessTable processes = ProcessTable.scan();
            all.forEach(allocation -> measureTasks(gauges, labels, allocation, processes));
        }
        if (json) {
            exchange.json(gauges.json());
        } else {
            exchange.begin(200, "text/plain; version=0.0.4; charset=utf-8")
                    .write(gauges.prometheus().getBytes(StandardCharsets.UTF_8));
        }
    }

    private void measureHost(Gauges gauges, PSortedMap<String, String> labels) throws IOException {
        HostStats.Sample sample = host.sample();
        HostStats.Memory memory = sample.memory();
        HostStats.Disk disk = sample.allocDirStats();
        Runtime jvm = Runtime.getRuntime();
        gauges.add(
                "runtime.",
                labels,
                Map.of(
                        "alloc_bytes",
                        jvm.totalMemory() - jvm.freeMemory(),
                        "sys_bytes",
                        jvm.totalMemory(),
                        "max_bytes",
                        jvm.maxMemory()));
        gauges.add("client.", labels, Map.of("uptime", sample.uptime()));
        gauges.add(
                "client.host.memory.",
                labels,
                Map.of(
                        "total",
                        memory.total(),
                        "available",
                        memory.available(),
                        "used",
                        memory.used(),
                        "free",
                        memory.free()));
        gauges.add(
                "client.host.disk.",
                labels.plus("disk", disk.device()),
                Map.of(
                        "size",
                        disk.size(),
                        "used",
                        disk.used(),
                        "available",
                        disk.available(),
                        "used_percent",
                        disk.usedPercent(),
                        "inodes_percent",
                        disk.inodesUsedPercent()));
        for (HostStats.Core core : sample.cores()) {
            gauges.add(
                    "client.host.cpu.",
                    labels.plus("cpu", core.cpu()),
                    Map.of(
                            "user",
                            core.user(),
                            "system",
                            core.system(),
                            "idle",
                            core.idle(),
                            "total_percent",
                            core.totalPercent()));
        }
    }

    private static void measureAllocations(
            Gauges gauges, PSortedMap<String, String> labels, NodeInfo info, List<AllocationView> all) {
        List<AllocationView> active = all.stream()
                .filter(each -> !each.report().status().isTerminal())
                .toList();
        long running = active.stream()
                .filter(each -> each.report().status() == ClientStatus.RUNNING)
                .count();
        gauges.add(
                "client.allocations.",
                labels,
                Map.of("running", running, "pending", active.size() - running, "terminal", all.size() - active.size()));
        Capacity taken = active.stream()
                .map(each -> each.work().allocation().claim().resources())
                .reduce(Capacity.NONE, Capacity::plus);
        Map.of("client.allocated.", taken, "client.unallocated.", info.usable().minus(taken))
                .forEach((prefix, amount) -> gauges.add(
                        prefix,
                        labels,
                        Map.of("cpu", amount.cpuMhz(), "memory", amount.memoryMb(), "disk", amount.diskMb())));
    }

    private void measureTasks(
            Gauges gauges, PSortedMap<String, String> labels, AllocationView allocation, ProcessTable processes) {
        Work work = allocation.work();
        Lineage lineage = work.version().lineage();
        PSortedMap<String, String> common = labels.plusAll(Map.of(
                "alloc_id", allocation.id(),
                "job", lineage == null ? work.job().id() : lineage.parent().id(),
                "namespace", work.job().namespace(),
                "task_group", work.group().name()));
        usage.measure(allocation, processes, any -> true).tasks().forEach((task, used) -> {
            AllocationStats.MemoryStats memory = used.resourceUsage().memoryStats();
            AllocationStats.CpuStats cpu = used.resourceUsage().cpuStats();
            Resources asked = requireNonNull(work.group().task(task)).resources();
            gauges.add(
                    "client.allocs.",
                    common.plus("task", task),
                    Map.of("memory.allocated", (long) asked.memoryMb() << 20, "cpu.allocated", asked.cpu()));
            gauges.add(
                    "client.allocs.",
                    common.plus("task", task),
                    Map.of(
                            "memory.rss",
                            memory.rss(),
                            "memory.swap",
                            memory.swap(),
                            "memory.usage",
                            memory.usage(),
                            "cpu.user",
                            cpu.userMode(),
                            "cpu.system",
                            cpu.systemMode(),
                            "cpu.total_percent",
                            cpu.percent(),
                            "cpu.total_ticks",
                            cpu.totalTicks()));
        });
    }
}
