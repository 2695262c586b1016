package muster.client.cgroup;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The cgroup under which this node's tasks get theirs. Together they weigh as much as one of its siblings. */
public final class Cgroups implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Cgroups.class);
    private static final List<String> V2_CONTROLLERS = List.of("cpu", "memory");
    private static final Pattern OF_A_RUN = Pattern.compile("[0-9a-f-]{36}\\..*-[0-9a-f]+");
    private static final Duration TIME_TO_JOIN = Duration.ofMinutes(1);
    private static final int ATTEMPTS = 5;
    private static final int LONGEST_NAME = 200;

    /** A line of {@code mountinfo}: {@code root} is the cgroup that shows at {@code point}. */
    private record Hierarchy(String root, Path point, String type, List<String> options) {
        static Hierarchy parse(String line) {
            List<String> fields = List.of(line.split(" ", -1));
            int separator = fields.indexOf("-");
            return new Hierarchy(
                    fields.get(3),
                    Path.of(fields.get(4).replace("\\040", " ")),
                    fields.get(separator + 1),
                    List.of(fields.get(separator + 3).split(",", -1)));
        }
    }

    private final Cgroup parent;
    /** Where the unified hierarchy is mounted, if it is the one in use. */
    private final @Nullable Path unified;

    private Cgroups(Cgroup parent, @Nullable Path unified) {
        this.parent = parent;
        this.unified = unified;
    }

    /**
     * Throws, saying why, if this machine has no cgroups that the agent can use.
     *
     * @param parent a path from the top of each hierarchy, or empty for the usual place
     */
    public static Cgroups open(String parent) throws IOException {
        return open(
                ControlFiles.read(Path.of("/proc/self/mountinfo")),
                ControlFiles.read(Path.of("/proc/self/cgroup")),
                parent);
    }

    static Cgroups open(String mountInfo, String membership, String parent) throws IOException {
        List<Hierarchy> mounted = mountInfo
                .lines()
                .filter(line -> line.contains(" - cgroup"))
                .map(Hierarchy::parse)
                .toList();
        Cgroups found = withController(mounted, "memory").isPresent()
                ? new Cgroups(
                        new CgroupV1(
                                placeInV1(mounted, "memory", membership, parent),
                                placeInV1(mounted, "cpu", membership, parent),
                                placeInV1(mounted, "cpuacct", membership, parent)),
                        null)
                : inV2(mounted, parent);
        try {
            found.createParent();
        } catch (FileSystemException e) {
            throw new IOException(
                    "cannot create the cgroup " + e.getFile() + ": "
                            + requireNonNullElse(e.getReason(), "Permission denied"),
                    e);
        }
        if (!found.parent.folders().stream().allMatch(Files::isWritable)) {
            throw new IOException(
                    "cannot write to the cgroup " + found.parent.folders().get(0));
        }
        found.removeAbandoned();
        return found;
    }

    /** Those of a client that was killed and never came back. The kernel refuses to remove one that is in use. */
    private void removeAbandoned() {
        long settled = Instant.now().minus(TIME_TO_JOIN).toEpochMilli();
        for (Path folder : parent.folders()) {
            for (File child : requireNonNullElse(folder.toFile().listFiles(File::isDirectory), new File[0])) {
                if (OF_A_RUN.matcher(child.getName()).matches() && child.lastModified() < settled && child.delete()) {
                    LOG.debug("Removed the abandoned cgroup {}", child);
                }
            }
        }
    }

    private static Optional<Hierarchy> withController(List<Hierarchy> mounted, String controller) {
        return mounted.stream()
                .filter(each -> each.type().equals("cgroup") && each.options().contains(controller))
                .findFirst();
    }

    /** By default below the agent's own cgroup, so that a limit put on the agent from outside covers its tasks. */
    private static String placeInV1(List<Hierarchy> mounted, String controller, String membership, String parent)
            throws IOException {
        Hierarchy hierarchy = withController(mounted, controller)
                .orElseThrow(() -> new IOException("the cgroup controller " + controller + " is not mounted"));
        Path own = membership
                .lines()
                .map(line -> line.split(":", 3))
                .filter(fields -> List.of(fields[1].split(",", -1)).contains(controller))
                .map(fields -> Path.of(fields[2]))
                .filter(path -> path.startsWith(hierarchy.root()))
                .findFirst()
                .orElse(Path.of(hierarchy.root()));
        String below = parent.isEmpty() ? Path.of(hierarchy.root()).relativize(own) + "/muster" : parent;
        return Path.of(hierarchy.point().toString(), below).toString();
    }

    /** A cgroup with processes cannot hand controllers down, which rules out the agent's own. */
    private static Cgroups inV2(List<Hierarchy> mounted, String parent) throws IOException {
        Path top = mounted.stream()
                .filter(each -> each.type().equals("cgroup2"))
                .map(Hierarchy::point)
                .findFirst()
                .orElseThrow(() -> new IOException("no cgroup hierarchy is mounted"));
        for (String controller : V2_CONTROLLERS) {
            if (!lists(top.resolve("cgroup.controllers"), controller)) {
                throw new IOException("the cgroup controller " + controller + " is not available in " + top);
            }
        }
        Path folder = Path.of(top.toString(), parent.isEmpty() ? "muster.slice" : parent);
        return new Cgroups(new CgroupV2(folder.toString()), top);
    }

    private static boolean lists(Path file, String controller) {
        return List.of(ControlFiles.read(file).split(" ", -1)).contains(controller);
    }

    private void createParent() throws IOException {
        for (Path folder : parent.folders()) {
            Files.createDirectories(folder);
        }
        if (unified != null) {
            Path folder = unified;
            handDown(folder);
            for (Path step : unified.relativize(parent.folders().get(0))) {
                folder = folder.resolve(step);
                handDown(folder);
            }
        }
    }

    private static void handDown(Path folder) throws IOException {
        Path file = folder.resolve("cgroup.subtree_control");
        if (!V2_CONTROLLERS.stream().allMatch(controller -> lists(file, controller))) {
            ControlFiles.write(file, "+" + String.join(" +", V2_CONTROLLERS));
        }
    }

    /** As the node's attribute {@code os.cgroups.version} has it. */
    public String version() {
        return unified == null ? "1" : "2";
    }

    /** The cgroup of the run with this id. It does not exist before {@link #create}. */
    public Cgroup of(String runId) {
        String plain = runId.replace('/', '.').replaceAll("[^\\w.-]", "_");
        String name = plain.substring(0, Math.min(plain.length(), LONGEST_NAME)) + "-"
                + Integer.toHexString(runId.hashCode());
        return parent instanceof CgroupV1 v1
                ? new CgroupV1(v1.memory() + "/" + name, v1.cpu() + "/" + name, v1.accounting() + "/" + name)
                : new CgroupV2(parent.folders().get(0) + "/" + name);
    }

    public void create(Cgroup cgroup, Cgroup.Limits limits) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                // Another client on this machine removes an empty parent as it leaves, and systemd may reset
                // controllers.
                createParent();
                for (Path folder : cgroup.folders()) {
                    Files.createDirectories(folder);
                }
                cgroup.limit(limits);
                return;
            } catch (IOException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Removes the parent, unless tasks run on in it. */
    @Override
    public void close() {
        for (Path folder : parent.folders()) {
            try {
                Files.deleteIfExists(folder);
            } catch (IOException e) {
                LOG.debug("The cgroup {} is still in use", folder);
            }
        }
    }
}
