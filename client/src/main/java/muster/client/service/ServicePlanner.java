package muster.client.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.client.allocation.AllocationFolder;
import muster.client.discovery.check.Cadence;
import muster.client.discovery.check.Probe;
import muster.client.discovery.check.Test;
import muster.client.discovery.run.HttpCall;
import muster.client.discovery.run.Tls;
import muster.client.servers.ServerAddress;
import muster.client.service.PlannedService.PlannedCheck;
import muster.client.task.Host;
import muster.client.task.TaskEnvironment;
import muster.client.task.TaskRunner;
import muster.client.task.Work;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.allocation.PortClaim;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.rpc.WireJson;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.service.Check;
import muster.protocol.spec.service.Service;
import org.pcollections.TreePMap;

/** Resolves the {@code service} blocks of an allocation: its variables, its ports and its node's address. */
record ServicePlanner(Host host, Work work, AllocationFolder folder, SortedMap<String, TaskRunner> runners) {
    private static final int CHECK_ID_BYTES = 20;

    List<PlannedService> plan() {
        List<PlannedService> all = new ArrayList<>();
        List<TaskSpec> tasks = work.group().tasks();
        for (Service service : work.group().services()) {
            // A group's service sees no task's own variables.
            TaskSpec neutral = tasks.get(0)
                    .with(TaskSpec::env, TreePMap.<String, String>empty())
                    .with(TaskSpec::meta, TreePMap.<String, String>empty());
            all.add(plan(
                    service,
                    "",
                    new TaskEnvironment(work, neutral, folder, host.node().get(), host.region(), Map.of())));
        }
        tasks.forEach(task -> task.services()
                .forEach(service ->
                        all.add(plan(service, task.name(), runner(task).environment()))));
        return all;
    }

    private TaskRunner runner(TaskSpec task) {
        return requireNonNull(runners.get(task.name()));
    }

    private PlannedService plan(Service written, String task, TaskEnvironment values) {
        String name = values.interpolate(written.name());
        String label = values.interpolate(written.portLabel());
        String owner = task.isEmpty() ? "group-" + work.group().name() : task;
        int port = portOf(label);
        SortedMap<String, LocalService.TaggedAddress> tagged = new TreeMap<>();
        values.interpolated(written.taggedAddresses())
                .forEach((tag, address) -> tagged.put(tag, new LocalService.TaggedAddress(address, port)));
        Service.Weights weights = written.weights();
        LocalService service = new LocalService(
                CatalogNode.JOB_PREFIX
                        + String.join("-", "task", work.allocation().id(), owner, name, label),
                name,
                interpolate(written.tags(), values),
                addressOf(written, label, values),
                port,
                values.interpolated(written.meta()),
                tagged,
                weights == null
                        ? LocalService.Weights.DEFAULT
                        : new LocalService.Weights(weights.passing(), weights.warning()),
                false);
        return new PlannedService(
                task,
                written.provider(),
                service,
                interpolate(written.canaryTags(), values),
                values.interpolated(written.canaryMeta()),
                written.checks().stream()
                        .distinct()
                        .map(check -> plan(check, written, service.id(), values))
                        .toList());
    }

    private static List<String> interpolate(List<String> texts, TaskEnvironment values) {
        return texts.stream().map(values::interpolate).toList();
    }

    private Optional<PortClaim> claim(String label) {
        return work.allocation().claim().ports().stream()
                .filter(port -> port.label().equals(label))
                .findFirst();
    }

    private int portOf(String label) {
        return claim(label)
                .map(PortClaim::value)
                .orElseGet(() -> label.matches("[0-9]{1,5}") ? Integer.parseInt(label) : 0);
    }

    private String addressOf(Service service, String label, TaskEnvironment values) {
        return service.address().isEmpty()
                ? claim(label)
                        .map(PortClaim::address)
                        .orElseGet(() -> host.node().get().network().address())
                : values.interpolate(service.address());
    }

    private PlannedCheck plan(Check check, Service service, String serviceId, TaskEnvironment values) {
        byte[] digest = Bytes.sha256(Bytes.utf8(serviceId), Bytes.copyOf(WireJson.PLAIN.write(check)))
                .toArray();
        LocalCheck first = new LocalCheck(
                CatalogNode.JOB_PREFIX + "check-" + HexFormat.of().formatHex(digest, 0, CHECK_ID_BYTES),
                values.interpolate(check.name()),
                serviceId,
                check.type().toLowerCase(Locale.ROOT),
                values.interpolate(check.notes()),
                CheckStatus.labelled(check.initialStatus()).orElse(CheckStatus.CRITICAL),
                "");
        Cadence cadence = new Cadence(
                check.interval(),
                check.timeout(),
                check.successBeforePassing(),
                check.failuresBeforeWarning(),
                check.failuresBeforeCritical(),
                Cadence.USUAL_OUTPUT_LIMIT);
        return new PlannedCheck(
                first,
                first.type().equals("script") ? script(check) : overNetwork(check, service, values),
                cadence,
                check);
    }

    private Test script(Check check) {
        TaskSpec task = requireNonNullElse(
                work.group().task(check.taskName()), work.group().tasks().get(0));
        TaskEnvironment values = runner(task).environment();
        List<String> command = Stream.concat(Stream.of(check.command()), check.args().stream())
                .map(values::interpolate)
                .toList();
        return new TaskScript(command, runner(task));
    }

    private Test overNetwork(Check check, Service service, TaskEnvironment values) {
        String label = values.interpolate(check.portLabel().isEmpty() ? service.portLabel() : check.portLabel());
        // A check that names an address mode wants the port's own address, whatever the service advertises.
        String address =
                addressOf(check.addressMode().isEmpty() ? service : service.with(Service::address, ""), label, values);
        if (check.type().equalsIgnoreCase("tcp")) {
            return new Probe.Tcp(address, portOf(label), null);
        }
        String path = values.interpolate(check.path()).replace(" ", "%20");
        String url = (check.protocol().isEmpty() ? "http" : check.protocol()) + "://"
                + new ServerAddress(address, portOf(label)) + (path.startsWith("/") ? "" : "/") + path;
        SortedMap<String, List<String>> headers = new TreeMap<>();
        check.header().forEach((name, texts) -> headers.put(values.interpolate(name), interpolate(texts, values)));
        Tls tls = new Tls(values.interpolate(check.tlsServerName()), check.tlsSkipVerify());
        return new Probe.Http(
                new HttpCall(url, check.method().isEmpty() ? "GET" : check.method(), headers, tls, true),
                values.interpolate(check.body()));
    }
}
