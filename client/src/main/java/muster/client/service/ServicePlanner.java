package muster.client.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.client.allocation.AllocationSite;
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
import muster.protocol.catalog.CatalogNode;
import muster.protocol.rpc.WireJson;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.service.Check;
import muster.protocol.spec.service.Service;

/** Resolves the {@code service} blocks of an allocation: its variables, its ports and its node's address. */
record ServicePlanner(Host host, Work work, AllocationSite site, SortedMap<String, TaskRunner> runners) {
    private static final int CHECK_ID_BYTES = 20;

    List<PlannedService> plan() {
        List<PlannedService> all = new ArrayList<>();
        List<TaskSpec> tasks = work.group().tasks();
        for (Service service : work.group().services()) {
            all.add(plan(
                    service,
                    "",
                    TaskEnvironment.ofGroup(work, site.folder(), host.node().get(), host.region())));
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
        Endpoints endpoints = endpointsOf(task);
        Endpoints.Endpoint endpoint =
                endpoints.of(written.addressMode().isEmpty() ? "auto" : written.addressMode(), label);
        int port = endpoint.port();
        SortedMap<String, LocalService.TaggedAddress> tagged = new TreeMap<>();
        values.interpolated(written.taggedAddresses())
                .forEach((tag, address) -> tagged.put(tag, new LocalService.TaggedAddress(address, port)));
        Service.Weights weights = written.weights();
        LocalService service = new LocalService(
                CatalogNode.JOB_PREFIX
                        + String.join("-", "task", work.allocation().id(), owner, name, label),
                name,
                interpolate(written.tags(), values),
                written.address().isEmpty() ? endpoint.address() : values.interpolate(written.address()),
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
                        .map(check -> plan(check, written, service.id(), values, endpoints))
                        .toList());
    }

    private static List<String> interpolate(List<String> texts, TaskEnvironment values) {
        return texts.stream().map(values::interpolate).toList();
    }

    private Endpoints endpointsOf(String task) {
        TaskRunner runner = runners.get(task);
        return new Endpoints(
                work.allocation().claim().ports(),
                host.node().get().network().address(),
                site.address().orElse(null),
                runner == null ? null : runner.progress().address());
    }

    private PlannedCheck plan(
            Check check, Service service, String serviceId, TaskEnvironment values, Endpoints endpoints) {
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
                first.type().equals("script") ? script(check) : overNetwork(check, service, values, endpoints),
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

    private Test overNetwork(Check check, Service service, TaskEnvironment values, Endpoints endpoints) {
        String label = values.interpolate(check.portLabel().isEmpty() ? service.portLabel() : check.portLabel());
        Endpoints.Endpoint endpoint = endpoints.of(check.addressMode().isEmpty() ? "host" : check.addressMode(), label);
        // A check that names an address mode wants that address, whatever the service advertises.
        String address = check.addressMode().isEmpty() && !service.address().isEmpty()
                ? values.interpolate(service.address())
                : endpoint.address();
        if (check.type().equalsIgnoreCase("tcp")) {
            return new Probe.Tcp(address, endpoint.port(), null);
        }
        String path = values.interpolate(check.path()).replace(" ", "%20");
        String url = (check.protocol().isEmpty() ? "http" : check.protocol()) + "://"
                + new ServerAddress(address, endpoint.port()) + (path.startsWith("/") ? "" : "/") + path;
        SortedMap<String, List<String>> headers = new TreeMap<>();
        check.header().forEach((name, texts) -> headers.put(values.interpolate(name), interpolate(texts, values)));
        Tls tls = new Tls(values.interpolate(check.tlsServerName()), check.tlsSkipVerify());
        return new Probe.Http(
                new HttpCall(url, check.method().isEmpty() ? "GET" : check.method(), headers, tls, true),
                values.interpolate(check.body()));
    }
}
