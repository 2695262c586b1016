package muster.client.driver.exec;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import muster.client.driver.Launch;
import muster.client.driver.Launch.Mount;
import muster.client.os.ConfinedRoot;
import muster.client.os.ConfinedRoot.Held;
import muster.client.os.ConfinedRoot.IfAbsent;
import muster.client.os.Folders;
import muster.client.os.Mounts;
import muster.client.os.PortableTool;
import org.jspecify.annotations.Nullable;

/**
 * Makes a task's folder fit to be its root. The host's files are mounted read-only rather than copied, so a start takes
 * milliseconds and no disk. All mounts are made in the calling thread's namespace, and go with the task.
 *
 * @param tool the program {@code env}, which the task needs to get its variables once it has no privileges
 */
record Chroot(ConfinedRoot root, SortedMap<String, String> contents, PortableTool tool) {
    private static final Path TOOL_FOLDER = Path.of("/.muster");
    private static final String RESOLVER = "/etc/resolv.conf";
    private static final List<String> DEVICES = List.of("null", "zero", "full", "random", "urandom", "tty");
    private static final Map<String, String> DEVICE_LINKS = Map.of(
            "fd", "/proc/self/fd",
            "stdin", "/proc/self/fd/0",
            "stdout", "/proc/self/fd/1",
            "stderr", "/proc/self/fd/2",
            "ptmx", "pts/ptmx");

    /** The command that runs {@code env} inside. */
    List<String> env() {
        return tool.command(Chroot::placeOfTool);
    }

    private static Path placeOfTool(Path file) {
        return TOOL_FOLDER.resolve(file.getFileName());
    }

    void build(Launch launch, List<Path> needed) throws IOException {
        List<Mount> fromHost = hostFiles(needed);
        List<Mount> added = new ArrayList<>(launch.network().files());
        boolean seesHostsEtc =
                fromHost.stream().anyMatch(mount -> Path.of(RESOLVER).startsWith(mount.target()));
        if (seesHostsEtc
                && Files.isSymbolicLink(Path.of(RESOLVER))
                && Files.exists(Path.of(RESOLVER))
                && added.stream().noneMatch(mount -> mount.target().equals(RESOLVER))) {
            // It points into /run, which the task does not have.
            added.add(new Mount(Path.of(RESOLVER), RESOLVER, true));
        }
        added.addAll(launch.mounts());
        added.sort(Comparator.comparing(mount -> absolute(mount.target())));
        for (Mount mount : added) {
            makeRoom(mount, fromHost);
        }
        for (Mount mount : fromHost) {
            show(mount);
        }
        bind(new Mount(launch.sharedFolder(), "/alloc", false));
        addKernelFiles();
        for (Mount mount : added) {
            bind(mount);
        }
        fresh("tmpfs", TOOL_FOLDER.toString(), "mode=755,size=64k");
        for (Path file : tool.files()) {
            bind(new Mount(file, placeOfTool(file).toString(), true));
        }
    }

    private static Path absolute(String path) {
        return Path.of("/", path).normalize();
    }

    /** Outer ones first. Those that this host lacks are left out. */
    private List<Mount> hostFiles(List<Path> needed) {
        List<Mount> mounts = new ArrayList<>();
        contents.forEach((source, target) ->
                mounts.add(new Mount(Path.of(source), absolute(target).toString(), true)));
        for (Path path : needed) {
            if (mounts.stream().noneMatch(mount -> path.startsWith(mount.target()))) {
                mounts.add(new Mount(path, path.toString(), true));
            }
        }
        mounts.removeIf(mount -> !Files.exists(mount.source()));
        mounts.sort(Comparator.comparing(mount -> Path.of(mount.target())));
        return mounts;
    }

    /** Nothing can be created below a read-only folder of the host, so a mount point is made in the folder beneath it. */
    private void makeRoom(Mount mount, List<Mount> fromHost) throws IOException {
        Path target = absolute(mount.target());
        for (Mount outer : fromHost) {
            if (target.startsWith(outer.target())) {
                Path onHost = outer.source().resolve(Path.of(outer.target()).relativize(target));
                if (!Files.exists(onHost, LinkOption.NOFOLLOW_LINKS)) {
                    mountPoint(mount).close();
                }
            }
        }
    }

    /** What the task has of its own in such a folder, such as a template in {@code etc/}, shows over the host's. */
    private void show(Mount mount) throws IOException {
        try (Held own = mountPoint(mount)) {
            if (Files.isDirectory(own.path()) && !Folders.list(own.path()).isEmpty()) {
                try (Held hosts =
                        new ConfinedRoot(Path.of("/")).open(mount.source().toString(), IfAbsent.FAIL)) {
                    Mounts.fresh("overlay", own.path(), "lowerdir=" + own.path() + ":" + hosts.path());
                } catch (IOException e) {
                    throw new IOException(
                            "cannot add the task's own files to " + mount.target() + ": " + e.getMessage(), e);
                }
                return;
            }
        }
        bind(mount);
    }

    private Held mountPoint(Mount mount) throws IOException {
        Held point = root.open(
                mount.target(), Files.isDirectory(mount.source()) ? IfAbsent.CREATE_FOLDER : IfAbsent.CREATE_FILE);
        if (point.inside().getNameCount() == 0) {
            point.close();
            throw new IllegalArgumentException("cannot mount " + mount.source() + " on the task's root");
        }
        return point;
    }

    private void bind(Mount mount) throws IOException {
        if (mount.propagation() == Launch.Propagation.BIDIRECTIONAL) {
            throw new IllegalArgumentException("propagation_mode \"bidirectional\" works only with the docker driver");
        }
        try (Held point = mountPoint(mount)) {
            if (mount.readOnly()) {
                Mounts.bindForSealing(mount.source(), point.path());
            } else {
                Mounts.bind(mount.source(), point.path());
            }
        }
        // A descriptor keeps naming what was there before the mount.
        try (Held mounted = root.open(mount.target(), IfAbsent.FAIL)) {
            if (mount.propagation() == Launch.Propagation.PRIVATE) {
                Mounts.makePrivate(mounted.path());
            }
            if (mount.readOnly()) {
                Mounts.seal(mounted.path());
            }
        }
    }

    private void fresh(String type, String target, String options) throws IOException {
        try (Held point = root.open(target, IfAbsent.CREATE_FOLDER)) {
            Mounts.fresh(type, point.path(), options);
        }
    }

    /** Only a process inside the PID namespace can mount its {@code /proc}, so that is left to the launcher. */
    private void addKernelFiles() throws IOException {
        root.open("/proc", IfAbsent.CREATE_FOLDER).close();
        fresh("sysfs", "/sys", "ro");
        fresh("tmpfs", "/dev", "mode=755,size=64k");
        fresh("tmpfs", "/dev/shm", "mode=1777,size=64m");
        fresh("devpts", "/dev/pts", "newinstance,ptmxmode=0666,mode=0620");
        for (String device : DEVICES) {
            if (Files.exists(Path.of("/dev", device))) {
                bind(new Mount(Path.of("/dev", device), "/dev/" + device, false));
            }
        }
        try (Held devices = root.open("/dev", IfAbsent.FAIL)) {
            for (Map.Entry<String, String> link : DEVICE_LINKS.entrySet()) {
                Files.createSymbolicLink(devices.path().resolve(link.getKey()), Path.of(link.getValue()));
            }
        }
    }

    void requireFolder(String path) throws IOException {
        try (Held folder = root.open(path, IfAbsent.FAIL)) {
            if (!Files.isDirectory(folder.path())) {
                throw new NoSuchFileException(path);
            }
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("work_dir " + path + " is not a folder in the task's chroot", e);
        }
    }

    /** Looks in {@code /local}, then in the root, then on the task's {@code PATH}. */
    String locate(String command, @Nullable String searchPath) throws IOException {
        List<String> folders = new ArrayList<>(command.startsWith("/") ? List.of("/") : List.of("/local", "/"));
        if (!command.contains("/")) {
            folders.addAll(List.of(requireNonNullElse(searchPath, "").split(":", -1)));
            folders.addAll(List.of("/usr/local/bin", "/usr/bin", "/bin"));
        }
        for (String folder : folders) {
            String candidate = Path.of("/", folder, command).toString();
            if (makeRunnable(candidate)) {
                return candidate;
            }
        }
        throw new IllegalArgumentException("command \"" + command
                + "\" was not found in the task's chroot, which has the task's files and the client's chroot_env");
    }

    /** Returns whether there is such a file. One that was delivered to the task arrives without permission to run. */
    private boolean makeRunnable(String path) throws IOException {
        try (Held file = root.open(path, IfAbsent.FAIL)) {
            if (!Files.isRegularFile(file.path())) {
                return false;
            }
            boolean delivered = file.inside().getNameCount() == 1
                    || Stream.of("/local", "/alloc", "/secrets").anyMatch(file.inside()::startsWith);
            if (!Files.isExecutable(file.path())
                    && !(delivered && file.path().toFile().setExecutable(true, false))) {
                throw new IllegalArgumentException("command " + path + " is not executable");
            }
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }
}
