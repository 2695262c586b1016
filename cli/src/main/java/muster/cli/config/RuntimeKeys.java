package muster.cli.config;

import static muster.cli.config.Keys.key;
import static muster.cli.config.Keys.texts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Stream;
import muster.client.driver.Capabilities;
import muster.client.driver.process.ProcessPolicy;
import muster.client.network.NetworkSettings;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** The settings of drivers, volumes and the bridge network. */
final class RuntimeKeys {
    static final Key<List<String>> DENIED_VARIABLES = list("plugin.raw_exec.config.denied_envvars", List.of());
    static final Denials RAW_EXEC_DENIALS = denials("raw_exec");
    static final Isolating EXEC = isolating("exec");
    static final Isolating JAVA = isolating("java");
    static final Key<SortedMap<String, String>> CHROOT = texts("client.chroot_env");
    static final Key<String> CGROUP_PARENT = key(
            "client.cgroup_parent",
            Readers.matching("(/?[\\w@-][\\w@.-]*)(/[\\w@-][\\w@.-]*)*", "a path of cgroups, such as \"muster.slice\""),
            "");
    /** Each block gives the entries {@code NAME.path} and {@code NAME.read_only}. */
    static final Key<SortedMap<String, String>> HOST_VOLUMES = Keys.known(new Key<>(
            "client.host_volume", RuntimeKeys::volumeEntries, Collections.emptySortedMap(), Key.Merge.BY_NAME));

    static final Key<List<String>> CNI_PATH =
            key("client.cni_path", RuntimeKeys::folders, NetworkSettings.DEFAULT.pluginFolders());
    static final Key<String> CNI_CONFIG = key(
            "client.cni_config_dir", value -> Readers.path(value).toString(), NetworkSettings.DEFAULT.configFolder());
    static final Key<String> BRIDGE = key(
            "client.bridge_network_name",
            Readers.matching("[A-Za-z0-9][\\w.-]{0,14}", "an interface's name of up to 15 characters"),
            NetworkSettings.DEFAULT.bridge());
    static final Key<String> SUBNET = key(
            "client.bridge_network_subnet",
            Readers.matching(
                    "((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)/([12]?\\d|30)",
                    "a subnet such as \"172.26.64.0/20\""),
            NetworkSettings.DEFAULT.subnet());
    static final Key<String> SUBNET6 = key(
            "client.bridge_network_subnet_ipv6",
            Readers.matching("|[0-9a-fA-F:]+:[0-9a-fA-F]*/\\d{1,3}", "a subnet such as \"fd00:a110:c8::/80\""),
            "");
    static final Key<Boolean> HAIRPIN = Keys.flag("client.bridge_network_hairpin_mode");
    static final Key<Boolean> ANY_ADDRESS = key("client.bind_wildcard_default_host_network", Value::asBool, true);

    record Denials(Key<List<ProcessPolicy.Range>> uids, Key<List<ProcessPolicy.Range>> gids) {}

    /** The settings that {@code exec} and {@code java} each have. */
    record Isolating(Denials denials, Key<String> pidMode, Key<String> ipcMode, Key<List<String>> capabilities) {}

    private RuntimeKeys() {}

    /** Makes these keys known, as using any of them does. */
    static void register() {
        DockerKeys.register();
    }

    private static Denials denials(String driver) {
        String block = "plugin." + driver + ".config.";
        return new Denials(
                key(block + "denied_host_uids", RuntimeKeys::ranges, List.of()),
                key(block + "denied_host_gids", RuntimeKeys::ranges, List.of()));
    }

    private static Isolating isolating(String driver) {
        String block = "plugin." + driver + ".config.";
        Function<Value, String> mode = Readers.matching("private|host", "\"private\" or \"host\"");
        return new Isolating(
                denials(driver),
                key(block + "default_pid_mode", mode, "private"),
                key(block + "default_ipc_mode", mode, "private"),
                key(block + "allow_caps", RuntimeKeys::capabilities, Capabilities.USUAL));
    }

    static Key<List<String>> list(String path, List<String> fallback) {
        return key(path, RuntimeKeys::words, fallback);
    }

    private static List<String> folders(Value value) {
        return Stream.of(value.asString().split(":", -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Readers.path(Value.of(folder)).toString())
                .toList();
    }

    private static List<String> words(Value value) {
        return value.asList().stream().map(Value::asString).toList();
    }

    static List<String> capabilities(Value value) {
        try {
            return List.copyOf(Capabilities.named(words(value)));
        } catch (IllegalArgumentException e) {
            throw new ValueException(e.getMessage() + ".");
        }
    }

    private static List<ProcessPolicy.Range> ranges(Value value) {
        List<ProcessPolicy.Range> ranges = new ArrayList<>();
        for (String range : value.asString().replace(" ", "").split(",", -1)) {
            String[] ends = range.split("-", -1);
            if (!range.matches("\\d{1,10}(-\\d{1,10})?")
                    || Long.parseLong(ends[0]) > Long.parseLong(ends[ends.length - 1])) {
                throw value.unsuitable("ids such as \"0,10-15\"");
            }
            ranges.add(new ProcessPolicy.Range(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])));
        }
        return ranges;
    }

    private static SortedMap<String, String> volumeEntries(Value value) {
        SortedMap<String, String> entries = Readers.texts(value);
        entries.forEach((name, text) -> {
            if (name.endsWith(".path") ? !text.matches("/[^\\x00]*") : !name.endsWith(".read_only")) {
                throw new ValueException(
                        "\"" + name + "\" is not a volume's absolute path or its read_only.",
                        "Write host_volume \"NAME\" { path = \"/srv/data\" }.");
            }
            if (name.endsWith(".read_only") && !text.matches("true|false")) {
                throw new ValueException("\"" + name + "\" must be true or false.");
            }
        });
        return entries;
    }
}
