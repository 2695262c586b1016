package muster.client.network;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import muster.client.os.Folders;
import muster.client.os.Namespaces;
import muster.client.os.Threads;
import muster.client.os.UnixUser;
import muster.client.task.Work;
import muster.client.task.hook.AllocationHook;
import muster.protocol.allocation.PortClaim;
import muster.protocol.spec.network.Network;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The network modes that this node offers, as found when the agent starts. */
public final class Networks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Networks.class);
    private static final int SET_UP_AT_ONCE = 4;

    private final NetworkSettings settings;
    private final NetworkHolder holder;
    private final Cni cni;
    private final Bridge bridge;
    private final SortedMap<String, JsonNode> listsByMode = new TreeMap<>();
    private final ExecutorService workers = Threads.queueing("network", SET_UP_AT_ONCE);

    public Networks(NetworkSettings settings, NetworkHolder holder) {
        this.settings = settings;
        this.holder = holder;
        cni = new Cni(settings.pluginFolders().stream().map(Path::of).toList());
        bridge = new Bridge(settings, cni);
        try {
            if (!UnixUser.agentIsRoot()) {
                throw new IOException("it needs a client that runs as root");
            }
            require(List.of("loopback"));
            Namespaces.apart(thread -> {
                thread.create(Namespaces.Kind.NETWORK);
                return true;
            });
            listsByMode.put("none", Cni.JSON.createObjectNode());
            readCustomLists();
            require(Bridge.PLUGINS);
            bridge.tool("iptables");
            listsByMode.put("bridge", bridge.list());
        } catch (IOException e) {
            LOG.info("Network mode bridge is off: {}", e.getMessage());
        }
    }

    private void require(List<String> plugins) throws IOException {
        String missing =
                plugins.stream().filter(name -> cni.find(name).isEmpty()).collect(Collectors.joining(", "));
        if (!missing.isEmpty()) {
            throw new IOException("the cni_path " + cni.searchPath() + " lacks the CNI plugins " + missing);
        }
    }

    private void readCustomLists() throws IOException {
        for (Path file : Folders.list(Path.of(settings.configFolder()))) {
            if (file.toString().matches(".*\\.(conflist|conf|json)")) {
                try {
                    JsonNode list = asList(Cni.JSON.readTree(file.toFile()));
                    listsByMode.putIfAbsent("cni/" + list.path("name").asText(), list);
                } catch (IOException e) {
                    LOG.warn("The network in {} is off: {}", file, e.getMessage());
                }
            }
        }
    }

    private JsonNode asList(JsonNode written) throws IOException {
        if (!(written instanceof ObjectNode object)
                || object.path("name").asText().isEmpty()) {
            throw new IOException("it has no name");
        }
        ObjectNode list = object.deepCopy();
        if (!list.path("plugins").isArray()) {
            list.putArray("plugins").add(object);
        }
        for (JsonNode plugin : list.path("plugins")) {
            require(List.of(plugin.path("type").asText("(no type)")));
        }
        return list;
    }

    /** The node attributes by which the scheduler knows the modes. */
    public SortedMap<String, String> attributes() {
        SortedMap<String, String> attributes = new TreeMap<>();
        listsByMode.keySet().forEach(mode -> attributes.put(Network.attributeOf(mode), "1"));
        return attributes;
    }

    /**
     * Empty for a group that uses the node's network as it is.
     *
     * @param hasContainers whether a task of the allocation is a container
     * @param interpolation fills in the references of a group's settings
     */
    public Optional<AllocationHook> forAllocation(
            Work work, Path state, boolean hasContainers, UnaryOperator<String> interpolation) {
        return work.group().networks().stream()
                .filter(network -> network.isolates() || network.dns() != null)
                .findFirst()
                .map(network -> {
                    String container = hasContainers && network.isolates()
                            ? holder.nameFor(work.allocation().id())
                            : "";
                    return new AllocationNetwork(this, work, network, container, state, interpolation);
                });
    }

    /** A container that held the network goes by itself, once the state folder has gone. */
    public void abandon(String allocationId, Path state) throws IOException {
        new NetworkRemains(allocationId, state).remove(this, "");
    }

    Executor workers() {
        return workers;
    }

    NetworkHolder holder() {
        return holder;
    }

    /** What the plugins will be told. Throws {@link IllegalArgumentException} for a mode that is not on offer. */
    Cni.Attachment plan(Work work, Network network) {
        JsonNode list = listsByMode.get(network.mode());
        if (list == null) {
            throw new IllegalArgumentException("network mode \"" + network.mode() + "\" is off on this node");
        }
        ArrayNode mappings = Cni.JSON.createArrayNode();
        for (PortClaim port : work.allocation().claim().ports()) {
            for (String protocol : List.of("tcp", "udp")) {
                mappings.addObject()
                        .put("hostPort", port.value())
                        .put("containerPort", port.inside())
                        .put("protocol", protocol)
                        .put("hostIP", settings.anyAddress() ? "" : port.address());
            }
        }
        SortedMap<String, String> arguments = new TreeMap<>();
        if (network.cni() != null) {
            arguments.putAll(network.cni().args());
        }
        arguments.put("NOMAD_ALLOC_ID", work.allocation().id());
        String joined = arguments.entrySet().stream()
                .map(argument -> ";" + argument.getKey() + "=" + argument.getValue())
                .collect(Collectors.joining("", "IgnoreUnknown=true", ""));
        return new Cni.Attachment(work.allocation().id(), list.toString(), joined, mappings.toString(), "");
    }

    /** One at a time, since plugins that run side by side trip over each other's new firewall chains. */
    synchronized Cni.Attachment attach(Cni.Attachment planned, String mode, Path namespace) throws IOException {
        cni.addLoopback(planned, namespace);
        Cni.Attachment attached = cni.add(planned, namespace);
        if (mode.equals("bridge")) {
            bridge.admitCallers();
        }
        return attached;
    }

    void detach(Cni.Attachment attachment, String namespace) throws IOException {
        cni.delete(attachment, namespace);
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }
}
