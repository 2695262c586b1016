package muster.client.os;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import com.sun.jna.StringArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts a process that shares nothing with the agent: its own session, default signal dispositions, an empty signal
 * mask and no inherited descriptor. {@code ProcessBuilder} can do none of this, and spends a thread on each child.
 */
public final class Spawn {
    private static final short SET_SIGNAL_DEFAULTS = 0x04;
    private static final short SET_SIGNAL_MASK = 0x08;
    private static final short NEW_SESSION = 0x80;
    /** Above the size of each opaque structure: file actions, attributes and signal sets. */
    private static final int OPAQUE_BYTES = 512;

    private static final Path NOWHERE = Path.of("/dev/null");
    private static final @Nullable Function CLOSE_FROM = findCloseFrom();

    /** The files that a process gets as its standard streams. A terminal becomes its controlling one. */
    public record Streams(Path stdin, Path stdout, Path stderr, boolean terminal) {
        public static Streams terminal(Path device) {
            return new Streams(device, device, device, true);
        }

        public static Streams writing(Path stdout, Path stderr) {
            return new Streams(NOWHERE, stdout, stderr, false);
        }
    }

    private Spawn() {}

    public static ProcessId detached(List<String> argv, List<String> environment, Path stdin) throws IOException {
        return detached(argv, environment, new Streams(stdin, NOWHERE, NOWHERE, false));
    }

    /** The caller must hand the process to an {@link ExitWatcher}, which reaps it. */
    public static ProcessId detached(List<String> argv, List<String> environment, Streams streams) throws IOException {
        if (Stream.concat(argv.stream(), environment.stream()).anyMatch(text -> text.indexOf(0) >= 0)) {
            throw new IOException("arguments and environment variables cannot contain a NUL character");
        }
        int[] pid = new int[1];
        try (Memory actions = new Memory(OPAQUE_BYTES);
                Memory attributes = new Memory(OPAQUE_BYTES);
                StringArray arguments = strings(argv);
                StringArray variables = strings(environment)) {
            describeFiles(actions, streams);
            describeAttributes(attributes);
            int errno = Libc.posix_spawn(pid, Libc.text(argv.get(0)), actions, attributes, arguments, variables);
            Libc.posix_spawn_file_actions_destroy(actions);
            Libc.posix_spawnattr_destroy(attributes);
            if (errno != 0) {
                throw Libc.failure("cannot start " + argv.get(0), errno);
            }
        }
        // Until it is reaped, even a child that has ended is listed.
        return ProcessStat.of(pid[0])
                .orElseThrow(() -> new IOException("/proc does not list process " + pid[0]))
                .id();
    }

    private static StringArray strings(List<String> values) {
        return new StringArray(values.toArray(String[]::new), "UTF-8");
    }

    private static void describeFiles(Pointer actions, Streams streams) throws IOException {
        Libc.posix_spawn_file_actions_init(actions);
        int reading = streams.terminal() ? Libc.O_RDWR : Libc.O_RDONLY;
        int writing = streams.terminal() ? Libc.O_RDWR : Libc.O_WRONLY;
        Libc.posix_spawn_file_actions_addopen(actions, 0, Libc.text(streams.stdin()), reading, 0);
        Libc.posix_spawn_file_actions_addopen(actions, 1, Libc.text(streams.stdout()), writing, 0);
        Libc.posix_spawn_file_actions_addopen(actions, 2, Libc.text(streams.stderr()), writing, 0);
        if (CLOSE_FROM != null) {
            CLOSE_FROM.invokeInt(new Object[] {actions, 3});
            return;
        }
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            open.map(link -> Integer.parseInt(link.getFileName().toString()))
                    .filter(descriptor -> descriptor > 2)
                    .forEach(descriptor -> Libc.posix_spawn_file_actions_addclose(actions, descriptor));
        }
    }

    private static void describeAttributes(Pointer attributes) {
        Libc.posix_spawnattr_init(attributes);
        try (Memory signals = new Memory(OPAQUE_BYTES)) {
            signals.clear();
            Libc.posix_spawnattr_setsigmask(attributes, signals);
            signals.setMemory(0, OPAQUE_BYTES, (byte) 0xff);
            Libc.posix_spawnattr_setsigdefault(attributes, signals);
        }
        Libc.posix_spawnattr_setflags(attributes, (short) (SET_SIGNAL_DEFAULTS | SET_SIGNAL_MASK | NEW_SESSION));
    }

    /** Absent before glibc 2.34. */
    private static @Nullable Function findCloseFrom() {
        try {
            return NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                    .getFunction("posix_spawn_file_actions_addclosefrom_np");
        } catch (UnsatisfiedLinkError e) {
            return null;
        }
    }
}
