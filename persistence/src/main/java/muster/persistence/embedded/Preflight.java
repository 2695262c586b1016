package muster.persistence.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import muster.persistence.IoFailures;

/** Finds in a moment what would otherwise end a start late and with a stack trace. */
public final class Preflight {
    /** A process that was just killed needs a moment to let go of its folder and ports. */
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(2);

    private static final Duration RETRY = Duration.ofMillis(25);

    private Preflight() {}

    /** Why nothing can listen on this address, if so. */
    public static Optional<String> portProblem(InetSocketAddress address) {
        return persistent(() -> {
            try (ServerSocket socket = new ServerSocket()) {
                socket.setReuseAddress(true);
                socket.bind(address);
                return Optional.empty();
            } catch (IOException e) {
                return Optional.of("cannot listen on %s: %s"
                        .formatted(
                                JournalNode.hostAndPort(address.getAddress(), address.getPort()),
                                IoFailures.reason(e)));
            }
        });
    }

    /** Creates the folder of {@code lockFile}, and says why it cannot be written or is taken, if so. */
    public static Optional<String> folderProblem(Path lockFile) {
        Path folder = requireNonNull(lockFile.toAbsolutePath().getParent());
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            try (FileChannel file = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                return persistent(
                        () -> canLock(file) ? Optional.empty() : Optional.of(folder + " is in use by another process"));
            }
        } catch (IOException e) {
            return Optional.of("cannot write to %s: %s".formatted(folder, IoFailures.reason(e)));
        } catch (UncheckedIOException e) {
            return Optional.of("cannot lock %s: %s".formatted(lockFile, IoFailures.reason(e.getCause())));
        }
    }

    private static boolean canLock(FileChannel file) {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<String> persistent(Supplier<Optional<String>> check) {
        long start = System.nanoTime();
        Optional<String> problem = check.get();
        while (problem.isPresent() && System.nanoTime() - start < RELEASE_WAIT.toNanos()) {
            LockSupport.parkNanos(RETRY.toNanos());
            problem = check.get();
        }
        return problem;
    }
}
