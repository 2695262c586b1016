package muster.client.node;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.client.ClientSettings;
import muster.client.os.DiskUsage;
import muster.client.os.Signal;
import muster.client.os.SystemFiles;
import muster.protocol.node.Capacity;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.NodeNetwork;
import org.pcollections.TreePMap;

/** Describes this machine from its own files. It makes no network call. */
public final class Fingerprint {
    private static final long MIB = 1024 * 1024;
    private static final int LAST_PORT = 65535;
    /** For processors that do not tell their speed. */
    private static final long ASSUMED_MHZ = 1000;

    /** Nomad adds constraints on these to jobs with services, and they stay in the JSON that users take along. */
    private static final Map<String, String> APIS_SERVED =
            Map.of("nomad.version", "1.11.3", "nomad.service_discovery", "true", "consul.version", "1.8.0");

    private Fingerprint() {}

    public static NodeInfo take(String id, ClientSettings settings) throws IOException {
        SortedMap<String, String> attributes = new TreeMap<>();
        int cores = Runtime.getRuntime().availableProcessors();
        Capacity total = measure(settings, cores, attributes);
        ClientSettings.Reserved kept = settings.reserved();
        Capacity reserved = new Capacity(kept.cpuMhz(), kept.memoryMb(), kept.diskMb());
        if (total.lacking(reserved) != null) {
            throw new IllegalArgumentException("client.reserved keeps %s, but the node has only %s"
                    .formatted(reserved.describe(), total.describe()));
        }
        NodeNetwork network = network(settings);
        describeSystem(attributes);
        attributes.put("cpu.usablecompute", String.valueOf(total.cpuMhz() - reserved.cpuMhz()));
        attributes.put("unique.network.ip-address", network.address());
        attributes.put("nomad.advertise.address", settings.httpAdvertise());
        attributes.put("muster.version", settings.version());
        attributes.putAll(APIS_SERVED);
        if (settings.tls().policy().http()) {
            attributes.put(NodeInfo.HTTPS_ATTRIBUTE, "true");
        }
        return new NodeInfo(
                id,
                settings.name(),
                settings.datacenter(),
                settings.nodeClass(),
                settings.nodePool(),
                settings.httpAdvertise(),
                TreePMap.from(attributes),
                TreePMap.from(settings.meta()),
                TreePMap.empty(),
                total,
                reserved,
                cores,
                network,
                TreePMap.from(settings.runtime().hostVolumes()));
    }

    private static Capacity measure(ClientSettings settings, int cores, Map<String, String> attributes)
            throws IOException {
        Map<String, String> cpu = SystemFiles.table("/proc/cpuinfo", ':');
        long mhz = SystemFiles.read("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq")
                .map(kilohertz -> Long.parseLong(kilohertz.strip()) / 1000)
                .or(() -> Optional.ofNullable(cpu.get("cpu MHz")).map(text -> (long) Double.parseDouble(text)))
                .orElse(ASSUMED_MHZ);
        ClientSettings.Capacity given = settings.capacity();
        Capacity total = new Capacity(
                given.cpuMhz() > 0 ? given.cpuMhz() : mhz * cores,
                given.memoryMb() > 0 ? given.memoryMb() : HostStats.memory().total() / MIB,
                given.diskMb() > 0
                        ? given.diskMb()
                        : DiskUsage.of(settings.allocDir()).size() / MIB);
        attributes.put("cpu.modelname", cpu.getOrDefault("model name", ""));
        attributes.put("cpu.frequency", String.valueOf(mhz));
        attributes.put("cpu.numcores", String.valueOf(cores));
        attributes.put("cpu.totalcompute", String.valueOf(total.cpuMhz()));
        attributes.put("memory.totalbytes", String.valueOf(total.memoryMb() * MIB));
        attributes.put("unique.storage.bytestotal", String.valueOf(total.diskMb() * MIB));
        attributes.put("unique.storage.volume", HostStats.deviceOf(settings.allocDir()));
        return total;
    }

    private static void describeSystem(Map<String, String> attributes) {
        String architecture = System.getProperty("os.arch");
        Map<String, String> release = SystemFiles.table("/etc/os-release", '=');
        attributes.put("cpu.arch", architecture.equals("aarch64") ? "arm64" : architecture);
        attributes.put("kernel.arch", architecture.equals("amd64") ? "x86_64" : architecture);
        attributes.put("kernel.name", "linux");
        attributes.put("kernel.version", System.getProperty("os.version"));
        attributes.put("os.name", release.getOrDefault("ID", "linux").replace("\"", ""));
        attributes.put("os.version", release.getOrDefault("VERSION_ID", "").replace("\"", ""));
        attributes.put(
                "os.signals", Arrays.stream(Signal.values()).map(Signal::name).collect(Collectors.joining(",")));
        attributes.put(
                "unique.hostname",
                SystemFiles.read("/proc/sys/kernel/hostname").orElse("").strip());
    }

    private static NodeNetwork network(ClientSettings settings) throws IOException {
        ClientSettings.Network wanted = settings.network();
        if (wanted.minDynamicPort() < 1
                || wanted.minDynamicPort() > wanted.maxDynamicPort()
                || wanted.maxDynamicPort() > LAST_PORT) {
            throw new IllegalArgumentException("min_dynamic_port %d and max_dynamic_port %d are not a range of ports"
                    .formatted(wanted.minDynamicPort(), wanted.maxDynamicPort()));
        }
        String device = wanted.device().isEmpty() ? defaultDevice() : wanted.device();
        NetworkInterface found = NetworkInterface.getByName(device);
        InetAddress address = (found == null ? Stream.<InetAddress>empty() : found.inetAddresses())
                .min(Comparator.comparing(InetAddress::isLinkLocalAddress)
                        .thenComparing(each -> each.getAddress().length))
                .orElseThrow(() -> new IllegalArgumentException(
                        "network_interface \"" + device + "\" does not exist or has no address"));
        return new NodeNetwork(
                device,
                address.getHostAddress().replaceFirst("%.*", ""),
                wanted.minDynamicPort(),
                wanted.maxDynamicPort(),
                ports(settings.reserved().ports()));
    }

    private static String defaultDevice() {
        return SystemFiles.read("/proc/net/route")
                .orElse("")
                .lines()
                .map(line -> line.split("\\s+", 3))
                .filter(route -> route.length == 3 && route[1].equals("00000000"))
                .map(route -> route[0])
                .findFirst()
                .orElse("lo");
    }

    static List<Integer> ports(String list) {
        Set<Integer> ports = new TreeSet<>();
        for (String item : list.isBlank() ? new String[0] : list.split(",", -1)) {
            Matcher range = Pattern.compile("\\s*([0-9]{1,5})(?:\\s*-\\s*([0-9]{1,5}))?\\s*")
                    .matcher(item);
            int first = range.matches() ? Integer.parseInt(range.group(1)) : 0;
            int last = first == 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first < 1 || last < first || last > LAST_PORT) {
                throw new IllegalArgumentException(
                        "reserved_ports: \"" + item.strip() + "\" is not a port or a range of ports");
            }
            IntStream.rangeClosed(first, last).forEach(ports::add);
        }
        return List.copyOf(ports);
    }
}
