package muster.client.driver.exec;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.client.os.ConfinedRoot;
import muster.client.os.PortableTool;
import muster.client.os.Program;
import muster.client.os.SystemFiles;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** What the roots of all isolated tasks on this node are made of. */
public final class Chroots {
    /** The default of {@code chroot_env}. */
    public static final SortedMap<String, String> USUAL_CONTENTS =
            TreePMap.from(Stream.of("/bin", "/etc", "/lib", "/lib32", "/lib64", "/run/resolvconf", "/sbin", "/usr")
                    .collect(Collectors.toMap(path -> path, path -> path)));

    private final SortedMap<String, String> contents;
    private @Nullable PortableTool env;

    /** The contents map each path on the host to its path in every root. */
    public Chroots(SortedMap<String, String> contents) {
        this.contents = contents;
    }

    /** Throws, saying why, if this host does not let the agent isolate a task. */
    synchronized PortableTool check() throws IOException {
        if (env == null) {
            ProcessBuilder trial = new ProcessBuilder(
                            SystemFiles.requiredTool("setpriv"),
                            "--no-new-privs",
                            "--securebits=+no_setuid_fixup",
                            SystemFiles.requiredTool("unshare"),
                            "--pid",
                            "--ipc",
                            "--fork",
                            "--mount-proc",
                            "--root=/",
                            "--setuid=65534",
                            SystemFiles.requiredTool("true"))
                    .redirectErrorStream(true);
            Program.Result result = Program.run(trial, new byte[0], Duration.ofSeconds(30));
            if (result.code() != 0) {
                throw new IOException("it needs namespaces and util-linux 2.34 or later: "
                        + result.text().lines().findFirst().orElse(""));
            }
            env = PortableTool.named("env");
        }
        return env;
    }

    /** A bit for each capability that the agent can pass on. */
    static long agentCapabilities() {
        return Long.parseUnsignedLong(
                SystemFiles.table("/proc/self/status", ':').getOrDefault("CapEff", "0"), 16);
    }

    Chroot of(Path taskFolder) throws IOException {
        return new Chroot(new ConfinedRoot(taskFolder), contents, check());
    }
}
