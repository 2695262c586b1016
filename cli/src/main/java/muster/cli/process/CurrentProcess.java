package muster.cli.process;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.List;
import muster.cli.terminal.CommandFailure;
import org.jspecify.annotations.Nullable;

/** What the JDK cannot do to its own process. */
public final class CurrentProcess {
    private static final int FIRST_AFTER_STDERR = 3;
    private static final int DESCRIPTORS_A_YOUNG_JVM_MAY_HOLD = 1024;
    private static final int F_SETFD = 2;
    private static final int FD_CLOEXEC = 1;

    private CurrentProcess() {}

    interface Libc extends Library {
        int chdir(String path) throws LastErrorException;

        int execv(String path, String[] arguments) throws LastErrorException;

        Pointer signal(int number, @Nullable Pointer handler);

        int fcntl(int descriptor, int command, Object... arguments);
    }

    /** Replaces this program, keeping the process id, so that signals and supervisors reach the new one. */
    public static void become(List<String> command, Path workingFolder) {
        Libc libc = libc();
        for (int descriptor = FIRST_AFTER_STDERR; descriptor < DESCRIPTORS_A_YOUNG_JVM_MAY_HOLD; descriptor++) {
            libc.fcntl(descriptor, F_SETFD, FD_CLOEXEC);
        }
        try {
            libc.chdir(workingFolder.toString());
            libc.execv(command.get(0), command.toArray(String[]::new));
        } catch (LastErrorException e) {
            throw new CommandFailure("cannot run %s: %s".formatted(command.get(0), e.getMessage()), e);
        }
    }

    static void stopIgnoring(int signal) {
        libc().signal(signal, null);
    }

    private static Libc libc() {
        return Native.load(Platform.C_LIBRARY_NAME, Libc.class);
    }
}
