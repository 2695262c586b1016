package muster.client.allocation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.client.os.Folders;
import muster.client.os.Mounts;
import muster.client.os.UnixUser;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a task's {@code secrets/} in memory, where the client may mount, and removes it when it is no longer needed. */
final class SecretsFolder {
    private static final Logger LOG = LoggerFactory.getLogger(SecretsFolder.class);
    private static final int FILES_PER_MB = 1024;
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private SecretsFolder() {}

    /**
     * Does nothing if it is in memory already.
     *
     * @param secrets a path that no task can lead elsewhere
     */
    static void mount(Path task, Path secrets, int megabytes) throws IOException {
        if (!UnixUser.agentIsRoot()) {
            warn("the client is not root");
        } else if (!isMounted(task, secrets)) {
            String options = "mode=0700,size=%dm,nr_inodes=%d".formatted(megabytes, (long) megabytes * FILES_PER_MB);
            try {
                mountUnswappable(secrets, options);
            } catch (IOException e) {
                warn(String.valueOf(e.getMessage()));
            }
        }
    }

    private static void mountUnswappable(Path secrets, String options) throws IOException {
        try {
            Mounts.fresh("tmpfs", secrets, options + ",noswap");
        } catch (IOException beforeLinux64) {
            Mounts.fresh("tmpfs", secrets, options);
        }
    }

    private static boolean isMounted(Path task, Path secrets) throws IOException {
        return !Files.getAttribute(task, "unix:dev").equals(Files.getAttribute(secrets, "unix:dev"));
    }

    private static void warn(String cause) {
        if (!WARNED.getAndSet(true)) {
            LOG.warn("Tasks' secrets/ folders are on disk, not in memory, until their allocation ends: {}", cause);
        }
    }

    /** For a task none of whose processes is left. The empty folder stays. */
    static void destroy(Path task, Path secrets) throws IOException {
        if (!Files.isDirectory(secrets, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (UnixUser.agentIsRoot() && isMounted(task, secrets)) {
            Mounts.detach(secrets);
        }
        for (Path secret : Folders.list(secrets)) {
            Folders.delete(secret);
        }
    }
}
