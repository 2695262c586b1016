package muster.client.network;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import muster.client.os.Program;
import muster.client.os.SystemFiles;

/** The network of {@code mode = "bridge"}: addresses from one subnet, masqueraded outwards, with ports mapped inwards. */
record Bridge(NetworkSettings settings, Cni cni) {
    static final List<String> PLUGINS = List.of("loopback", "bridge", "host-local", "firewall", "portmap");

    private static final String ADMIN_CHAIN = "NOMAD-ADMIN";

    ObjectNode list() {
        ObjectNode list = Cni.JSON.createObjectNode().put("cniVersion", "0.4.0").put("name", settings.bridge());
        ArrayNode plugins = list.putArray("plugins");
        ObjectNode addresses = plugins.addObject()
                .put("type", "bridge")
                .put("bridge", settings.bridge())
                .put("isGateway", true)
                .put("forceAddress", true)
                .put("ipMasq", true)
                .put("hairpinMode", settings.hairpin())
                .putObject("ipam")
                .put("type", "host-local");
        for (String subnet : subnets()) {
            addresses.withArrayProperty("ranges").addArray().addObject().put("subnet", subnet);
            addresses.withArrayProperty("routes").addObject().put("dst", subnet.contains(":") ? "::/0" : "0.0.0.0/0");
        }
        plugins.addObject()
                .put("type", "firewall")
                .put("backend", "iptables")
                .put("iptablesAdminChainName", ADMIN_CHAIN);
        plugins.addObject()
                .put("type", "portmap")
                .put("snat", true)
                .putObject("capabilities")
                .put("portMappings", true);
        return list;
    }

    private List<String> subnets() {
        return Stream.of(settings.subnet(), settings.subnet6())
                .filter(subnet -> !subnet.isEmpty())
                .toList();
    }

    /**
     * The firewall plugin lets only answers in, and Docker makes a host drop all other forwarding, mapped ports included. The
     * rule is checked each time, since a firewall that reloads loses it.
     */
    void admitCallers() throws IOException {
        for (String subnet : subnets()) {
            if (iptables("-C", subnet).code() != 0) {
                Program.Result added = iptables("-A", subnet);
                if (added.code() != 0) {
                    throw new IOException("cannot open the firewall to " + subnet + ": " + added.text());
                }
            }
        }
    }

    private Program.Result iptables(String action, String subnet) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(tool(subnet.contains(":") ? "ip6tables" : "iptables"), "-w", action, ADMIN_CHAIN));
        command.addAll(List.of("-o", settings.bridge(), "-d", subnet, "-j", "ACCEPT"));
        return Program.run(new ProcessBuilder(command).redirectErrorStream(true), new byte[0], Duration.ofMinutes(1));
    }

    /** One beside the plugins comes first, as where a host has both the legacy and the nftables kind. */
    String tool(String name) throws IOException {
        Optional<Path> beside = cni.find(name);
        return beside.isPresent() ? beside.get().toString() : SystemFiles.requiredTool(name);
    }
}
