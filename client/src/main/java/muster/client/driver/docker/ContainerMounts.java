package muster.client.driver.docker;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.client.allocation.AllocationFolder;
import muster.client.driver.Launch;
import muster.client.driver.docker.engine.Engine;
import muster.protocol.spec.driver.ConfigBlock;

/** What a container sees of its host. */
final class ContainerMounts {
    private static final String HOW_TO_ALLOW = ", which needs volumes { enabled = true } in the client's docker plugin";

    private static final long OPEN_TO_ALL = 01777;

    private final DockerSettings.Allowances allowed;
    private final Path taskFolder;
    private final ArrayNode binds = Engine.object().arrayNode();
    private final ArrayNode mounts = Engine.object().arrayNode();
    private final Set<Path> targets = new HashSet<>();

    ContainerMounts(DockerSettings.Allowances allowed, Path taskFolder) {
        this.allowed = allowed;
        this.taskFolder = taskFolder;
    }

    /** @param files stand in for {@code /etc/hosts} and its like. They and the usual folders yield to the task's own mounts. */
    void describe(ObjectNode host, Launch launch, ConfigBlock config, List<Launch.Mount> files) throws IOException {
        for (String volume : config.texts("volumes")) {
            addVolume(volume, !config.text("volume_driver").isEmpty());
        }
        for (String key : List.of("mount", "mounts")) {
            for (ConfigBlock mount : config.blocks(key)) {
                addMount(mount);
            }
        }
        launch.mounts().forEach(this::add);
        Stream.concat(
                        Stream.of(
                                new Launch.Mount(launch.sharedFolder(), "/alloc", false),
                                new Launch.Mount(withinAllocation("local"), "/local", false),
                                new Launch.Mount(withinAllocation("secrets"), "/secrets", false)),
                        files.stream())
                .filter(usual -> !targets.contains(Path.of(usual.target())))
                .forEach(usual -> bind(usual.source().toString(), usual.target(), allowed.selinuxLabel()));
        host.set("Binds", binds);
        host.set("Mounts", mounts);
    }

    private void add(Launch.Mount mount) {
        String propagation = switch (mount.propagation()) {
            case PRIVATE -> "rprivate";
            case HOST_TO_TASK -> "rslave";
            case BIDIRECTIONAL -> "rshared";
        };
        bind(
                mount.source().toString(),
                mount.target(),
                mount.readOnly() ? "ro" : "",
                propagation,
                mount.selinuxLabel());
    }

    private void addVolume(String written, boolean hasVolumeDriver) throws IOException {
        String[] parts = written.split(":", -1);
        if (parts.length < 2 || parts.length > 3 || parts[0].isEmpty() || parts[1].isEmpty()) {
            throw new IllegalArgumentException("volume \"" + written + "\" is not of the form source:target[:options]");
        }
        String options = parts.length == 3 ? parts[2] : "";
        String source = hasVolumeDriver && !parts[0].startsWith("/")
                ? namedVolume(parts[0])
                : source(parts[0], true).toString();
        bind(source, parts[1], options, options.matches("(.*,)?[zZ](,.*)?") ? "" : allowed.selinuxLabel());
    }

    private void bind(String source, String target, String... options) {
        if ((source + target).contains(":")) {
            throw new IllegalArgumentException("cannot mount " + source + " on " + target + ": a path has a colon");
        }
        String chosen = Stream.of(options).filter(option -> !option.isEmpty()).collect(Collectors.joining(","));
        binds.add(source + ":" + claim(target) + (chosen.isEmpty() ? "" : ":" + chosen));
    }

    private String claim(String target) {
        Path path = Path.of("/", target).normalize();
        if (!targets.add(path)) {
            throw new IllegalArgumentException("two mounts have the target " + path);
        }
        return path.toString();
    }

    private void addMount(ConfigBlock written) throws IOException {
        String type = written.text("type", "volume");
        String source = written.text("source");
        ObjectNode mount = mounts.addObject()
                .put("Type", type)
                .put("Target", claim(written.text("target")))
                .put("ReadOnly", written.flag("readonly"));
        if (type.equals("bind")) {
            mount.put("Source", source(source, false).toString());
            mount.putObject("BindOptions")
                    .put("Propagation", written.block("bind_options").text("propagation", "rprivate"));
        } else if (type.equals("tmpfs")) {
            if (!source.isEmpty()) {
                throw new IllegalArgumentException("a tmpfs mount has no source");
            }
            ConfigBlock options = written.block("tmpfs_options");
            mount.putObject("TmpfsOptions")
                    .put("SizeBytes", options.number("size"))
                    .put("Mode", options.has("mode") ? options.number("mode") : OPEN_TO_ALL);
        } else {
            ConfigBlock options = written.block("volume_options");
            ConfigBlock driver = options.block("driver_config");
            ObjectNode volume = mount.put("Source", namedVolume(source)).putObject("VolumeOptions");
            options.pairs("labels")
                    .forEach(volume.put("NoCopy", options.flag("no_copy")).putObject("Labels")::put);
            driver.pairs("options")
                    .forEach(volume.putObject("DriverConfig")
                            .put("Name", driver.text("name"))
                            .putObject("Options")::put);
        }
    }

    /** Its options can bind any path of the host, and other jobs' data may be in it. */
    private String namedVolume(String name) {
        if (!allowed.hostMounts()) {
            throw new IllegalArgumentException("\"" + name + "\" is a volume of the engine" + HOW_TO_ALLOW);
        }
        return name;
    }

    /** A file that the agent reads on the task's behalf, under the same rule as a mount. */
    Path file(String written) throws IOException {
        Path file = source(written, false);
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException("\"" + written + "\" is not a file");
        }
        return file;
    }

    private Path source(String written, boolean create) throws IOException {
        Path path = resolved(taskFolder.resolve(written).normalize());
        if (!isInAllocation(path) && !allowed.hostMounts()) {
            throw new IllegalArgumentException("\"" + written + "\" is outside the allocation" + HOW_TO_ALLOW);
        }
        if (create && isInAllocation(path) && !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectories(path);
        }
        return path;
    }

    private Path withinAllocation(String name) throws IOException {
        Path path = resolved(taskFolder.resolve(name));
        if (!isInAllocation(path)) {
            throw new IllegalArgumentException("the task's " + name + "/ is a link that leads out of the allocation");
        }
        return path;
    }

    /** Neither the root nor the agent's folder counts, since whoever could write there could redirect the agent. */
    private boolean isInAllocation(Path path) {
        AllocationFolder allocation = new AllocationFolder(requireNonNull(taskFolder.getParent()));
        return path.startsWith(allocation.root())
                && !path.equals(allocation.root())
                && !path.startsWith(allocation.agentFolder());
    }

    /** Follows the links in the part that exists, as the engine would: a task may have put them there. */
    private static Path resolved(Path path) throws IOException {
        Path existing = path;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = requireNonNull(existing.getParent());
        }
        if (!Files.exists(existing)) {
            throw new IllegalArgumentException(existing + " is a link that leads nowhere");
        }
        return existing.toRealPath().resolve(existing.relativize(path));
    }
}
