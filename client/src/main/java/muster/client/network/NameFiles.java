package muster.client.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.client.driver.Launch;
import muster.client.os.SystemFiles;
import muster.protocol.spec.network.Network;

/** The {@code resolv.conf} and {@code hosts} of tasks that cannot use the node's. */
public final class NameFiles {
    public static final String RESOLVER = "/etc/resolv.conf";
    static final String HOSTS = "/etc/hosts";

    /** The servers to which systemd's stub on the node's loopback forwards. */
    private static final String UPSTREAM = "/run/systemd/resolve/resolv.conf";

    private NameFiles() {}

    /**
     * What the job leaves unsaid is as on the node.
     *
     * @param ownLoopback whether servers on the node's loopback are out of the task's reach
     */
    public static String resolver(Network.Dns wanted, boolean ownLoopback) {
        return resolver(
                wanted,
                ownLoopback,
                SystemFiles.read(RESOLVER).orElse(""),
                SystemFiles.read(UPSTREAM).orElse(""));
    }

    static String resolver(Network.Dns wanted, boolean ownLoopback, String node, String upstream) {
        List<String> inherited = Stream.of(node, upstream)
                .map(file -> values(file, "nameserver").stream()
                        .filter(server -> !ownLoopback || !server.matches("127\\..*|::1"))
                        .toList())
                .filter(servers -> !servers.isEmpty())
                .findFirst()
                .orElse(List.of());
        StringBuilder text = new StringBuilder();
        or(wanted.servers(), inherited).forEach(server -> text.append(line("nameserver", List.of(server))));
        return text
                + line("search", or(wanted.searches(), values(node, "search")))
                + line("options", or(wanted.options(), values(node, "options")));
    }

    private static List<String> or(List<String> wanted, List<String> otherwise) {
        return wanted.isEmpty() ? otherwise : wanted;
    }

    private static List<String> values(String file, String keyword) {
        return file.lines()
                .map(line -> List.of(line.replaceFirst("[#;].*", "").strip().split("\\s+", -1)))
                .filter(words -> words.get(0).equals(keyword))
                .flatMap(words -> words.stream().skip(1))
                .toList();
    }

    private static String line(String keyword, List<String> values) {
        return values.isEmpty() ? "" : keyword + " " + String.join(" ", values) + "\n";
    }

    static String hosts(String address, String hostname) {
        return "127.0.0.1 localhost\n::1 localhost ip6-localhost ip6-loopback\n"
                + (address.isEmpty() ? "127.0.1.1" : address) + " " + hostname + "\n";
    }

    /** Lines for entries of the form {@code name:address}. */
    public static String extraHosts(List<String> entries) {
        return entries.stream()
                .map(entry -> {
                    if (!entry.matches("[^\\s:]+:[0-9a-fA-F:.]+")) {
                        throw new IllegalArgumentException(
                                "extra_hosts has \"" + entry + "\", which is not name:address");
                    }
                    String[] parts = entry.split(":", 2);
                    return parts[1] + " " + parts[0] + "\n";
                })
                .collect(Collectors.joining());
    }

    /** Rewrites the file in place and only if it differs, since a running task may have it mounted. */
    public static Launch.Mount write(Path folder, String target, String text) throws IOException {
        Path file = folder.resolve(Path.of(target).getFileName());
        if (!SystemFiles.read(file.toString()).equals(Optional.of(text))) {
            Files.writeString(file, text);
        }
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        return new Launch.Mount(file, target, false);
    }
}
