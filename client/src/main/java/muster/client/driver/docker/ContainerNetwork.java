package muster.client.driver.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.client.driver.Launch;
import muster.client.driver.TaskAddress;
import muster.client.network.NameFiles;
import muster.protocol.allocation.PortClaim;
import muster.protocol.spec.driver.ConfigBlock;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.network.Port;
import org.jspecify.annotations.Nullable;

/** A container's place on the network: in its allocation's own, or in one of the engine's with published ports. */
record ContainerNetwork(Launch launch, ConfigBlock config) {
    private static final int HIGHEST_PORT = 65_535;
    private static final Pattern SUBNET = Pattern.compile("([0-9.]+\\.)([0-9]{1,3})/[0-9]+");

    /** By label, the ports inside the container that the older {@code port_map} names. */
    static SortedMap<String, Integer> portMap(ConfigBlock config) {
        SortedMap<String, Integer> ports = new TreeMap<>();
        config.pairs("port_map").forEach((label, number) -> {
            if (!number.matches("[1-9][0-9]{0,4}") || Integer.parseInt(number) > HIGHEST_PORT) {
                throw new IllegalArgumentException("port_map gives \"" + label + "\" the port \"" + number + "\"");
            }
            ports.put(label, Integer.parseInt(number));
        });
        return ports;
    }

    /** Empty if it has none. Until its first restart, Docker names only the subnet, whose first address it has taken. */
    static String gatewayOf(JsonNode network) {
        JsonNode range = network.at("/IPAM/Config/0");
        Matcher subnet = SUBNET.matcher(range.path("Subnet").asText());
        String named = range.path("Gateway").asText();
        return named.isEmpty() && subnet.matches() ? subnet.group(1) + (Integer.parseInt(subnet.group(2)) + 1) : named;
    }

    private boolean joinsAllocation() {
        return config.text("network_mode").isEmpty()
                && !launch.network().container().isEmpty();
    }

    /** Returns the files that are to be mounted for it. */
    List<Launch.Mount> describe(ObjectNode container, ObjectNode host, boolean podman) throws IOException {
        List<PortClaim> published = published();
        if (joinsAllocation()) {
            for (String key : List.of("hostname", "mac_address", "ipv4_address", "ipv6_address", "network_aliases")) {
                if (config.has(key)) {
                    throw new IllegalArgumentException(
                            "config." + key + " cannot be set for one task of a group that has a network of its own");
                }
            }
            host.put("NetworkMode", "container:" + launch.network().container());
            if (podman) {
                // Docker passes on the name with the network, and refuses to be told it.
                container.put("Hostname", launch.network().hostname());
            }
            return ownNameFiles();
        }
        String mode = config.text("network_mode", "default");
        host.put("NetworkMode", mode);
        container.put("Hostname", config.text("hostname")).put("MacAddress", config.text("mac_address"));
        config.texts("extra_hosts").forEach(host.putArray("ExtraHosts")::add);
        Network.Dns dns = dns();
        dns.servers().forEach(host.putArray("Dns")::add);
        dns.searches().forEach(host.putArray("DnsSearch")::add);
        dns.options().forEach(host.putArray("DnsOptions")::add);
        if (!mode.matches("host|none|container:.*")) {
            published.forEach(port -> publish(port, container, host));
            describeEndpoint(container, mode, podman);
        }
        return List.of();
    }

    /** What the task leaves unsaid comes from its group. */
    private Network.Dns dns() {
        Network.Dns group = launch.network().dns();
        return new Network.Dns(
                config.has("dns_servers") ? config.texts("dns_servers") : group.servers(),
                config.has("dns_search_domains") ? config.texts("dns_search_domains") : group.searches(),
                config.has("dns_options") ? config.texts("dns_options") : group.options());
    }

    /** An engine refuses these settings for a container that joins another's network. */
    private List<Launch.Mount> ownNameFiles() throws IOException {
        List<Launch.Mount> files = new ArrayList<>();
        for (Launch.Mount shared : launch.network().files()) {
            String text = shared.target().equals(NameFiles.RESOLVER)
                    ? NameFiles.resolver(dns(), true)
                    : Files.readString(shared.source()) + NameFiles.extraHosts(config.texts("extra_hosts"));
            files.add(NameFiles.write(launch.run().folder(), shared.target(), text));
        }
        return files;
    }

    /** Those that {@code ports} and {@code port_map} name, and those of the task's own, older {@code network} block. */
    private List<PortClaim> published() {
        SortedMap<String, Integer> mapped = portMap(config);
        Stream<String> own = launch.subject().task().resources().networks().stream()
                .flatMap(network -> network.ports().stream())
                .map(Port::label);
        return Stream.concat(Stream.concat(config.texts("ports").stream(), mapped.keySet().stream()), own)
                .distinct()
                .map(this::claimOf)
                .map(port -> new PortClaim(
                        port.label(), port.address(), port.value(), mapped.getOrDefault(port.label(), port.inside())))
                .toList();
    }

    private PortClaim claimOf(String label) {
        return launch.subject().allocation().claim().ports().stream()
                .filter(port -> port.label().equals(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("port \"" + label + "\" is in no network block"));
    }

    private static void publish(PortClaim port, ObjectNode container, ObjectNode host) {
        for (String protocol : List.of("/tcp", "/udp")) {
            container.withObjectProperty("ExposedPorts").putObject(port.to() + protocol);
            host.withObjectProperty("PortBindings")
                    .withArrayProperty(port.to() + protocol)
                    .addObject()
                    .put("HostIp", port.address())
                    .put("HostPort", String.valueOf(port.value()));
        }
    }

    private void describeEndpoint(ObjectNode container, String mode, boolean podman) {
        // Podman overlooks the container's own field for it.
        boolean withMac = podman && config.has("mac_address");
        if (withMac
                || Stream.of("network_aliases", "ipv4_address", "ipv6_address").anyMatch(config::has)) {
            ObjectNode endpoint = container
                    .putObject("NetworkingConfig")
                    .putObject("EndpointsConfig")
                    .putObject(mode);
            config.texts("network_aliases").forEach(endpoint.putArray("Aliases")::add);
            if (withMac) {
                endpoint.put("MacAddress", config.text("mac_address"));
            }
            endpoint.putObject("IPAMConfig")
                    .put("IPv4Address", config.text("ipv4_address"))
                    .put("IPv6Address", config.text("ipv6_address"));
        }
    }

    /** All of the container's address that is known before it starts. A network that the job names is one that callers are on. */
    @Nullable
    TaskAddress plannedAddress() {
        return joinsAllocation()
                ? null
                : new TaskAddress(
                        "", portMap(config), !config.text("network_mode").matches("|default|bridge"));
    }

    /** Empty for a container that has no address of its own. */
    static Optional<String> ipIn(JsonNode inspected) {
        return inspected
                .at("/NetworkSettings/Networks")
                .valueStream()
                .map(network -> network.path("IPAddress").asText())
                .filter(ip -> !ip.isEmpty())
                .findFirst();
    }
}
