package muster.cli.diagnosis;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import muster.cli.api.Json;

/** What the machine looks like from the agent. Blocks. */
final class HostReport {
    static final String REDACTED = "<redacted>";

    /** Any other variable may hold a secret, whatever it is called. */
    private static final Pattern HARMLESS =
            Pattern.compile("PATH|HOME|USER|LOGNAME|SHELL|PWD|TMPDIR|TZ|TERM|LANG|LC_\\w+|JAVA_HOME|HOSTNAME");

    private HostReport() {}

    static ObjectNode take(Map<String, String> environment, String dataDir) throws IOException {
        ObjectNode json = Json.object()
                .put(
                        "OS",
                        String.join(
                                " ",
                                System.getProperty("os.name"),
                                System.getProperty("os.version"),
                                System.getProperty("os.arch")))
                .put("Java", System.getProperty("java.vm.name") + " " + Runtime.version())
                .put("Hostname", contents("/proc/sys/kernel/hostname").strip())
                .put("Hosts", contents("/etc/hosts"))
                .put("ResolvConf", contents("/etc/resolv.conf"));
        ObjectNode variables = json.putObject("Environment");
        new TreeMap<>(environment)
                .forEach((name, value) ->
                        variables.put(name, HARMLESS.matcher(name).matches() ? value : REDACTED));
        ArrayNode network = json.putArray("Network");
        for (NetworkInterface device : NetworkInterface.networkInterfaces().toList()) {
            for (InterfaceAddress address : device.getInterfaceAddresses()) {
                network.addObject()
                        .put("name", device.getName())
                        .put("address", address.getAddress().getHostAddress())
                        .put("mask_bits", Short.toString(address.getNetworkPrefixLength()));
            }
        }
        ObjectNode disks = json.putObject("Disk");
        for (String folder : List.of("/", dataDir)) {
            FileStore store = Files.getFileStore(Path.of(folder));
            disks.putObject(folder)
                    .put("DiskMB", store.getTotalSpace() >> 20)
                    .put("UsedMB", (store.getTotalSpace() - store.getUnallocatedSpace()) >> 20);
        }
        return json;
    }

    private static String contents(String file) {
        try {
            return new String(Files.readAllBytes(Path.of(file)), StandardCharsets.UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
