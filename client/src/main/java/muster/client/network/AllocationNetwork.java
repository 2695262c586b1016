package muster.client.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import muster.client.driver.Launch;
import muster.client.driver.TaskNetwork;
import muster.client.os.Mounts;
import muster.client.os.Namespaces;
import muster.client.state.StateFile;
import muster.client.task.Work;
import muster.client.task.hook.AllocationHook;
import muster.client.task.hook.RecoverableFailure;
import muster.protocol.allocation.PortClaim;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.network.Network;

/** The network that an allocation's tasks share. A mount holds its namespace, so it outlives both tasks and agent. */
final class AllocationNetwork implements AllocationHook {
    /** Written before the plugins run, so that the next agent can undo whatever they did, and again when they are done. */
    record Progress(Cni.Attachment attachment, boolean complete, String address) {}

    private final Networks networks;
    private final Work work;
    private final Network wanted;
    private final String container;
    private final Path state;
    private final NetworkRemains remains;
    private final Path namespace;
    private final StateFile<Progress> progress;
    private final UnaryOperator<String> interpolation;
    private volatile String address = "";
    private boolean released;

    /** @param container the name of the container that holds the network, or empty if no task needs one */
    AllocationNetwork(
            Networks networks,
            Work work,
            Network wanted,
            String container,
            Path state,
            UnaryOperator<String> interpolation) {
        this.networks = networks;
        this.work = work;
        this.wanted = wanted;
        this.container = container;
        this.state = state;
        this.interpolation = interpolation;
        remains = new NetworkRemains(work.allocation().id(), state);
        namespace = remains.namespace();
        progress = remains.progress();
        // Now, or the services of a restored allocation would lose their address for a moment.
        remains.stored().ifPresent(earlier -> address = earlier.address());
    }

    @Override
    public CompletableFuture<?> prepare() {
        CompletableFuture<Boolean> ready = new CompletableFuture<>();
        networks.workers().execute(() -> {
            try {
                ensure();
                ready.complete(true);
            } catch (IOException e) {
                ready.completeExceptionally(new RecoverableFailure("cannot set up the network: " + e.getMessage()));
            } catch (RuntimeException e) {
                ready.completeExceptionally(e);
            }
        });
        return ready;
    }

    /** An engine that restarts takes the holding container with it. */
    @Override
    public CompletableFuture<?> mend() {
        return container.isEmpty() ? CompletableFuture.completedFuture(true) : prepare();
    }

    private synchronized void ensure() throws IOException {
        if (!wanted.isolates() || released || isIntact()) {
            return;
        }
        Cni.Attachment planned = networks.plan(work, wanted);
        tearDown();
        progress.write(new Progress(planned, false, ""));
        Files.createFile(namespace);
        if (container.isEmpty()) {
            Namespaces.apart(thread -> {
                thread.create(Namespaces.Kind.NETWORK);
                Mounts.bind(Namespaces.Kind.NETWORK.ofThisThread(), namespace);
                return true;
            });
        } else {
            Mounts.bind(networks.holder().start(container, hostname(), state), namespace);
        }
        Cni.Attachment attached = networks.attach(planned, wanted.mode(), namespace);
        progress.write(new Progress(attached, true, attached.address()));
        address = attached.address();
    }

    private boolean isIntact() throws IOException {
        return remains.stored().filter(Progress::complete).isPresent()
                && Namespaces.isHeldBy(namespace)
                && (container.isEmpty() || networks.holder().isRunning(container));
    }

    private String hostname() {
        String name = interpolation.apply(wanted.hostname());
        if (!name.matches("[\\w.-]{0,64}")) {
            throw new IllegalArgumentException("the network's hostname \"" + name + "\" is not a host name");
        }
        return name.isEmpty() ? work.allocation().id().split("-", 2)[0] : name;
    }

    @Override
    public Optional<String> address() {
        return Optional.of(address).filter(known -> !known.isEmpty());
    }

    @Override
    public Map<String, String> environment() {
        SortedMap<String, String> variables = new TreeMap<>();
        address().ifPresent(ip -> {
            for (PortClaim port : work.allocation().claim().ports()) {
                variables.put("NOMAD_ALLOC_INTERFACE_" + port.label(), Cni.INTERFACE);
                variables.put("NOMAD_ALLOC_IP_" + port.label(), ip);
                variables.put(
                        "NOMAD_ALLOC_ADDR_" + port.label(),
                        (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + port.inside());
            }
        });
        return variables;
    }

    @Override
    public synchronized Launch adjust(TaskSpec task, Launch launch) throws IOException {
        Network.Dns written = wanted.dns() == null ? Network.Dns.NONE : wanted.dns();
        Network.Dns dns =
                new Network.Dns(filled(written.servers()), filled(written.searches()), filled(written.options()));
        List<Launch.Mount> files = new ArrayList<>();
        files.add(NameFiles.write(state, NameFiles.RESOLVER, NameFiles.resolver(dns, wanted.isolates())));
        if (!wanted.isolates()) {
            return launch.with(new TaskNetwork(null, "", "", dns, files));
        }
        files.add(NameFiles.write(state, NameFiles.HOSTS, NameFiles.hosts(address, hostname())));
        return launch.with(new TaskNetwork(namespace, container, hostname(), dns, files));
    }

    private List<String> filled(List<String> values) {
        return values.stream().map(interpolation).toList();
    }

    @Override
    public synchronized void release() throws IOException {
        released = true;
        if (wanted.isolates()) {
            tearDown();
        }
    }

    private void tearDown() throws IOException {
        remains.remove(networks, container);
    }
}
