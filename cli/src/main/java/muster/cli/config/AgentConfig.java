package muster.cli.config;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.cli.terminal.CommandFailure;
import muster.client.ClientSettings;
import muster.client.volume.VolumeMounts;
import muster.persistence.embedded.Preflight;
import muster.protocol.tls.Tls;

/**
 * An agent's configuration once it is known to make sense as a whole.
 *
 * @param warnings what will not work as its author may expect
 */
public record AgentConfig(
        Configuration values,
        String name,
        Listener http,
        Listener rpc,
        Listener serf,
        DiscoveryPorts discovery,
        Tls tls,
        List<String> warnings) {
    private static final String OPEN = "whoever can reach ";
    private static final String OPT_OUT = "or, on a network you trust, allow_insecure_network = true";

    /** Throws {@link CommandFailure} for settings that contradict each other or would be unsafe */
    public static AgentConfig of(Configuration values, List<String> fileWarnings) {
        AgentConfig config = new AgentConfig(
                values,
                values.get(Keys.NAME).orElseGet(AgentConfig::hostName),
                Listener.of(values, Keys.HTTP),
                Listener.of(values, Keys.RPC),
                Listener.of(values, Keys.SERF),
                DiscoveryPorts.of(values),
                TlsConfig.load(values, DiscoveryPorts.of(values)),
                List.of());
        List<String> warnings = new ArrayList<>(fileWarnings);
        require(
                config.isServer() || config.isClient(),
                "the agent has no role: give -dev, -server or -client, or enable one in a -config file");
        if (config.isServer()) {
            config.checkServer(warnings);
        }
        if (config.isClient()) {
            config.checkClient(warnings);
        }
        config.checkDiscovery(warnings);
        warnings.addAll(TlsConfig.warnings(config));
        return config.with(values, warnings);
    }

    /** The same agent, at the same addresses, after a reload. */
    public AgentConfig with(Configuration newValues, List<String> newWarnings) {
        return new AgentConfig(newValues, name, http, rpc, serf, discovery, tls, List.copyOf(newWarnings));
    }

    /** Does without the Consul port if none was asked for and the usual one is taken, as it is beside a real Consul. */
    public AgentConfig yieldingConsulPort() {
        Optional<String> problem = get(Keys.CONSUL_PORT).isPresent()
                ? Optional.empty()
                : discovery.consul().flatMap(Preflight::portProblem);
        if (problem.isEmpty()) {
            return this;
        }
        List<String> more = new ArrayList<>(warnings);
        more.add("This agent does not serve Consul's API: " + problem.get()
                + ". Set ports.consul to another port, or to -1");
        return new AgentConfig(
                values,
                name,
                http,
                rpc,
                serf,
                new DiscoveryPorts(Optional.empty(), discovery.dns()),
                tls,
                List.copyOf(more));
    }

    public <T> T get(Key<T> key) {
        return values.get(key);
    }

    /** Where a process on the same machine reaches the API. */
    public String localUrl() {
        return (tls.policy().http() ? "https://" : "http://") + http.local();
    }

    public boolean isServer() {
        return get(Keys.SERVER);
    }

    public boolean isClient() {
        return get(Keys.CLIENT);
    }

    public boolean runsOwnJournal() {
        return isServer() && get(Keys.CONTACT_POINTS).isEmpty();
    }

    /** By default next to the agent's other ports, so that moving those moves it too. */
    public int ownJournalPort() {
        return get(Keys.JOURNAL_PORT).orElse(serf.bind().getPort() + 1);
    }

    /** The servers that a client dials first. */
    public List<Endpoint> servers() {
        Stream<Endpoint> own = isServer() ? Stream.of(rpc.local()) : Stream.empty();
        return Stream.concat(own, Stream.concat(get(Keys.SERVERS).stream(), get(Keys.RETRY_JOIN).stream()))
                .map(server -> server.orPort(Keys.RPC.port().fallback()))
                .distinct()
                .toList();
    }

    /** Every address that the agent itself listens on, by the key of its port. */
    public SortedMap<String, InetSocketAddress> listeners() {
        SortedMap<String, InetSocketAddress> all =
                new TreeMap<>(Map.of(Keys.HTTP.port().path(), http.bind()));
        if (isServer()) {
            all.put(Keys.RPC.port().path(), rpc.bind());
            all.put(Keys.SERF.port().path(), serf.bind());
        }
        discovery.consul().ifPresent(address -> all.put(Keys.CONSUL_PORT.path(), address));
        discovery.dns().ifPresent(address -> all.put(Keys.DNS_PORT.path(), address));
        return all;
    }

    private void checkDiscovery(List<String> warnings) {
        DiscoveryConfig.validate(this);
        require(
                Set.copyOf(listeners().values()).size() == listeners().size(),
                "ports.consul and ports.dns must differ from each other and from the agent's other ports");
        if (!knowsCallers(tls.policy().consul())
                && discovery
                        .consul()
                        .filter(address -> !address.getAddress().isLoopbackAddress())
                        .isPresent()) {
            String risk = OPEN + "this agent's Consul port can change every key and service";
            require(
                    get(Keys.ALLOW_INSECURE_NETWORK),
                    "refusing addresses.consul beyond loopback: " + risk
                            + ". Set acl.enabled, or tls.http and tls.verify_https_client, " + OPT_OUT);
            warnings.add(risk);
        }
    }

    private void checkServer(List<String> warnings) {
        List<Integer> ports = new ArrayList<>(
                List.of(http.bind().getPort(), rpc.bind().getPort(), serf.bind().getPort()));
        if (runsOwnJournal()) {
            ports.addAll(List.of(ownJournalPort(), ownJournalPort() + 1));
        }
        require(
                Set.copyOf(ports).size() == ports.size(),
                "ports.http, ports.rpc, ports.serf and the two that start at ports.journal must all differ, but are "
                        + ports);
        require(
                serf.advertised().port().orElseThrow() == serf.bind().getPort(),
                "advertise.serf cannot name another port than ports.serf");
        String risk = OPEN + "this server can run commands on every client";
        if (!tls.policy().rpc() && !(http.isLocalOnly() && rpc.isLocalOnly() && serf.isLocalOnly())) {
            require(
                    get(Keys.ALLOW_INSECURE_NETWORK),
                    "refusing to listen beyond loopback with no TLS: " + risk + ". Set tls.rpc, " + OPT_OUT);
            warnings.add("there is no TLS, so " + risk + ": firewall its ports");
        } else if (!http.isLocalOnly() && !knowsCallers(tls.policy().http())) {
            warnings.add("neither ACLs nor tls.verify_https_client guard the API, so " + risk);
        }
        if (ServerConfig.joinAddresses(this)
                .anyMatch(text -> Endpoint.parse(text).isEmpty())) {
            warnings.add(
                    "retry_join takes only host or host:port, so cloud auto-join and templates in it have no effect");
        }
        checkJournal();
    }

    private void checkJournal() {
        if (runsOwnJournal()) {
            require(
                    get(Keys.BOOTSTRAP_EXPECT) <= 1,
                    "servers that form a cluster must share a journal: run 'muster journal' and set journal.contact_points");
            List<String> stray = values.givenIn("journal").stream()
                    .filter(path -> !path.equals(Keys.RETENTION.path()))
                    .toList();
            require(
                    stray.isEmpty(),
                    "journal.contact_points must name a node, since the journal block has " + String.join(", ", stray));
        }
        require(get(Keys.RETENTION).toHours() >= 1, "journal.retention must be at least one hour");
        requireTogether(Keys.JOURNAL_USER, Keys.JOURNAL_PASSWORD);
        requireTogether(Keys.JOURNAL_CERT, Keys.JOURNAL_KEY);
        require(get(Keys.JOURNAL_CERT).isEmpty() || get(Keys.JOURNAL_CA).isPresent(), "journal.tls needs a ca_file");
        for (Key<Optional<Path>> key : List.of(Keys.JOURNAL_CA, Keys.JOURNAL_CERT, Keys.JOURNAL_KEY)) {
            get(key).ifPresent(
                            file -> require(Files.isReadable(file), "%s: cannot read %s".formatted(key.path(), file)));
        }
    }

    private void checkClient(List<String> warnings) {
        require(!servers().isEmpty(), "the client has no server to dial: set client.servers, or give -servers");
        require(
                get(Keys.MIN_DYNAMIC_PORT) <= get(Keys.MAX_DYNAMIC_PORT),
                "client.min_dynamic_port is above client.max_dynamic_port");
        try {
            VolumeMounts.requirePresent(RuntimeConfig.settings(this).hostVolumes());
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(e.getMessage(), e);
        }
        if (!isServer() && !http.isLocalOnly() && !knowsCallers(tls.policy().http())) {
            warnings.add(OPEN + "this client's HTTP port can use the whole API");
        }
        get(Keys.OPTIONS).keySet().stream()
                .filter(option ->
                        !ClientSettings.OPTIONS.contains(option) && !option.equals(ClientConfig.RAW_EXEC_OPTION))
                .forEach(option -> warnings.add("\"%s\" in client.options has no effect".formatted(option)));
    }

    /** Whether a port of the API turns strangers away. */
    private boolean knowsCallers(boolean secured) {
        return get(Keys.ACL) || (secured && tls.policy().verifyHttpsClient());
    }

    private <T> void requireTogether(Key<Optional<T>> one, Key<Optional<T>> other) {
        require(get(one).isPresent() == get(other).isPresent(), one.path() + " and " + other.path() + " go together");
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new CommandFailure(problem);
        }
    }

    /** Asks the kernel, since the JDK would look the name up, which can take seconds or fail. */
    private static String hostName() {
        try {
            Path linux = Path.of("/proc/sys/kernel/hostname");
            return Files.isReadable(linux)
                    ? Files.readString(linux).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            throw new CommandFailure("cannot tell this host's name: set name, or give -node", e);
        }
    }
}
